import { Link } from 'wouter';
import { type Line, MAX_QUANTITY } from '../../model.ts';
import { Empty } from '../components/empty.tsx';
import { Field, Form } from '../components/form.tsx';
import { Page } from '../components/page.tsx';
import { Picture } from '../components/picture.tsx';
import { Summary } from '../components/summary.tsx';
import { money } from '../format.ts';
import { useSession } from '../session.tsx';
import { useToast } from '../toasts.tsx';

const quantities = Array.from({ length: MAX_QUANTITY }, (_, index) => index + 1);

export function CartPage() {
  const { cart, update } = useSession();
  const toast = useToast();

  async function applyCoupon(fields: unknown) {
    await update('PUT', '/cart/coupon', fields);
    toast('Coupon applied');
  }

  return (
    <Page title="Your cart">
      {cart.lines.length === 0 ? (
        <Empty>Your cart is empty.</Empty>
      ) : (
        <div className="columns">
          <ul className="card lines" aria-label="Cart">
            {cart.lines.map((line) => (
              <CartLine key={line.product.id} {...line} />
            ))}
          </ul>
          <Summary cart={cart}>
            <Form submitLabel="Apply" onSubmit={applyCoupon} inline>
              <Field label="Coupon code" name="code" autoComplete="off" />
            </Form>
            <Link href="/checkout" className="button primary">
              Check out
            </Link>
          </Summary>
        </div>
      )}
    </Page>
  );
}

function CartLine({ product, quantity }: Line) {
  const { update } = useSession();
  const toast = useToast();

  function setQuantity(wanted: number) {
    update('PUT', `/cart/lines/${product.id}`, { quantity: wanted }).then(
      () => toast(wanted === 0 ? `${product.name} removed` : 'Cart updated'),
      (error: Error) => toast(error.message),
    );
  }

  return (
    <li>
      <Picture product={product} />
      <div>
        <h2>{product.name}</h2>
        <p>{product.description}</p>
      </div>
      <select aria-label="Quantity" value={quantity} onChange={(event) => setQuantity(Number(event.target.value))}>
        {quantities.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
      <strong>{money(product.price * quantity)}</strong>
      <button type="button" className="link" onClick={() => setQuantity(0)}>
        Remove
      </button>
    </li>
  );
}
