import type { Order } from '../../model.ts';
import { useApi } from '../api.ts';
import { Page } from '../components/page.tsx';
import { Problem } from '../components/problem.tsx';
import { Summary } from '../components/summary.tsx';
import { day, money } from '../format.ts';

export function OrderPage({ number }: { number: string }) {
  const { data: order, error } = useApi<Order>(`/orders/${encodeURIComponent(number)}`);
  if (!order) return <Problem error={error} />;

  const { name, street, city, country } = order.address;
  return (
    <Page title="Thank you for your order" lead={`Order ${order.number} is confirmed. Total: ${money(order.total)}`}>
      <div className="columns">
        <section className="card" aria-label="Delivery">
          <h2>Delivery</h2>
          <address>{`${name}\n${street}\n${city}, ${country}`}</address>
          <p className="quiet">Ordered on {day(order.placedAt)}</p>
        </section>
        <Summary cart={order} itemised />
      </div>
    </Page>
  );
}
