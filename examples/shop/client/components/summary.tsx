import type { ReactNode } from 'react';
import type { Cart } from '../../model.ts';
import { money } from '../format.ts';

export function Summary({ cart, itemised, children }: { cart: Cart; itemised?: boolean; children?: ReactNode }) {
  return (
    <section className="card summary" aria-label="Summary">
      <h2>Summary</h2>
      {itemised && (
        <ul>
          {cart.lines.map(({ product, quantity }) => (
            <li key={product.id}>
              <span>{`${quantity} × ${product.name}`}</span> <span>{money(product.price * quantity)}</span>
            </li>
          ))}
        </ul>
      )}
      <table>
        <tbody>
          <Amount label="Subtotal" cents={cart.subtotal} />
          {cart.coupon && <Amount label={`Coupon ${cart.coupon}`} cents={-cart.discount} />}
          <Amount label="Shipping" cents={cart.shipping} />
        </tbody>
        <tfoot>
          <Amount label="Total" cents={cart.total} />
        </tfoot>
      </table>
      {children}
    </section>
  );
}

function Amount({ label, cents }: { label: string; cents: number }) {
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>{money(cents)}</td>
    </tr>
  );
}
