import { useLocation } from 'wouter';
import { COUNTRIES, type Order } from '../../model.ts';
import { api } from '../api.ts';
import { Empty } from '../components/empty.tsx';
import { Field, Form } from '../components/form.tsx';
import { Page } from '../components/page.tsx';
import { Summary } from '../components/summary.tsx';
import { useSession } from '../session.tsx';
import { useToast } from '../toasts.tsx';

export function CheckoutPage() {
  const { customer, cart, flags, update } = useSession();
  const [, navigate] = useLocation();
  const toast = useToast();

  async function placeOrder(address: unknown) {
    const order = await api<Order>('POST', '/orders', address);
    navigate(`/orders/${order.number}`);
    toast('Order placed');
    await update('GET', '/session');
  }

  return (
    <Page title="Checkout">
      {cart.lines.length === 0 ? (
        <Empty>There is nothing to check out yet.</Empty>
      ) : (
        <div className="columns">
          <Form submitLabel={flags.newCheckoutWording ? 'Place your order' : 'Place order'} onSubmit={placeOrder}>
            <h2>Delivery address</h2>
            <Field label="Full name" name="name" autoComplete="name" defaultValue={customer?.name} />
            <Field label="Street" name="street" autoComplete="street-address" />
            <div className="pair">
              <Field label="City" name="city" autoComplete="address-level2" />
              <label>
                Country
                <select name="country" autoComplete="country-name" required>
                  <option value="">Choose…</option>
                  {COUNTRIES.map((country) => (
                    <option key={country}>{country}</option>
                  ))}
                </select>
              </label>
            </div>
          </Form>
          <Summary cart={cart} itemised />
        </div>
      )}
    </Page>
  );
}
