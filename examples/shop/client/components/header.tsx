import { Link, useRoute } from 'wouter';
import { pieceCount } from '../format.ts';
import { useSession } from '../session.tsx';
import { useToast } from '../toasts.tsx';

export function Header() {
  const { customer, cart, update } = useSession();
  const toast = useToast();

  function signOut() {
    update('DELETE', '/session').then(
      () => toast('Signed out'),
      (error: Error) => toast(error.message),
    );
  }

  return (
    <header>
      <Link href="/" className="brand">
        Kiln &amp; Co
      </Link>
      <nav aria-label="Main">
        <NavLink href="/" label="Shop" />
        <NavLink href="/orders" label="Orders" />
        <NavLink href="/cart" label="Cart" count={pieceCount(cart)} />
      </nav>
      <div className="account">
        {customer ? (
          <>
            <span>{customer.name}</span>
            <button type="button" className="button" onClick={signOut}>
              Sign out
            </button>
          </>
        ) : (
          <Link href="/sign-in" className="button">
            Sign in
          </Link>
        )}
      </div>
    </header>
  );
}

function NavLink({ href, label, count = 0 }: { href: string; label: string; count?: number }) {
  const [isCurrent] = useRoute(href);
  return (
    <Link href={href} aria-current={isCurrent ? 'page' : undefined}>
      {label} {count > 0 && <span className="badge">{count}</span>}
    </Link>
  );
}
