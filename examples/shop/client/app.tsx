import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { Header } from './components/header.tsx';
import { Page } from './components/page.tsx';
import { CartPage } from './pages/cart.tsx';
import { CheckoutPage } from './pages/checkout.tsx';
import { OrderPage } from './pages/order.tsx';
import { OrdersPage } from './pages/orders.tsx';
import { ProductsPage } from './pages/products.tsx';
import { SignInPage } from './pages/sign-in.tsx';
import { useSession } from './session.tsx';

export function App() {
  const { customer } = useSession();
  const [location] = useLocation();
  return (
    <>
      <Header />
      <main>
        <Switch>
          <Route path="/" component={ProductsPage} />
          <Route path="/sign-in" component={SignInPage} />
          {!customer && <Redirect to="/sign-in" state={{ from: location }} replace />}
          <Route path="/cart" component={CartPage} />
          <Route path="/checkout" component={CheckoutPage} />
          <Route path="/orders" component={OrdersPage} />
          <Route path="/orders/:number">{({ number }) => <OrderPage number={number} />}</Route>
          <Page title="Page not found">
            <Link href="/">Back to the shop</Link>
          </Page>
        </Switch>
      </main>
      <footer>Kiln &amp; Co is a sample shop. Nothing is charged and nothing is sent.</footer>
    </>
  );
}
