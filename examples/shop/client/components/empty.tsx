import { Link } from 'wouter';

export function Empty({ children }: { children: string }) {
  return (
    <div className="card empty">
      <p>{children}</p>
      <Link href="/" className="button primary">
        Browse the shop
      </Link>
    </div>
  );
}
