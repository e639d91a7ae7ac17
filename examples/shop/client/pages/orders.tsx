import { Link } from 'wouter';
import type { Order } from '../../model.ts';
import { useApi } from '../api.ts';
import { Empty } from '../components/empty.tsx';
import { Page } from '../components/page.tsx';
import { Problem } from '../components/problem.tsx';
import { day, money, pieceCount } from '../format.ts';

export function OrdersPage() {
  const { data: orders, error } = useApi<Order[]>('/orders');
  return (
    <Page title="Your orders">
      <Problem error={error} />
      {orders && (orders.length === 0 ? <Empty>You have no orders yet.</Empty> : <History orders={orders} />)}
    </Page>
  );
}

function History({ orders }: { orders: Order[] }) {
  return (
    <div className="card">
      <table className="history" aria-label="Orders">
        <thead>
          <tr>
            <th scope="col">Order</th>
            <th scope="col">Date</th>
            <th scope="col">Pieces</th>
            <th scope="col">Total</th>
          </tr>
        </thead>
        <tbody>
          {orders.map((order) => (
            <tr key={order.number}>
              <td>
                <Link href={`/orders/${order.number}`}>{order.number}</Link>
              </td>
              <td>{day(order.placedAt)}</td>
              <td>{pieceCount(order)}</td>
              <td>{money(order.total)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
