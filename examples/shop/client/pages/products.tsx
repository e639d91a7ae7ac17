import { useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import type { Product } from '../../model.ts';
import { useApi } from '../api.ts';
import { Page } from '../components/page.tsx';
import { Picture } from '../components/picture.tsx';
import { Problem } from '../components/problem.tsx';
import { money } from '../format.ts';
import { useSession } from '../session.tsx';
import { useToast } from '../toasts.tsx';

const TYPING_PAUSE_MS = 200;

export function ProductsPage() {
  const [typed, setTyped] = useState('');
  const [query, setQuery] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data: products, error } = useApi<Product[]>(`/products?q=${encodeURIComponent(query)}`);

  return (
    <Page title="Pottery for every day" lead="Small-batch stoneware. Take 10% off with the coupon WELCOME10.">
      <search>
        <input
          type="search"
          aria-label="Search products"
          placeholder="Search mugs, bowls, vases…"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </search>
      <Problem error={error} />
      {products?.length === 0 && <p className="card empty">Nothing matches that search.</p>}
      <ul className="products" aria-label="Products">
        {products?.map((product) => (
          <ProductCard key={product.id} product={product} />
        ))}
      </ul>
    </Page>
  );
}

function ProductCard({ product }: { product: Product }) {
  const { customer, update } = useSession();
  const [, navigate] = useLocation();
  const toast = useToast();

  function add() {
    if (!customer) return navigate('/sign-in');
    update('POST', `/cart/lines/${product.id}`).then(
      () => toast(`${product.name} added to your cart`),
      (error: Error) => toast(error.message),
    );
  }

  return (
    <li>
      <Picture product={product} />
      <h2>{product.name}</h2>
      <p>{product.description}</p>
      <div>
        <strong>{money(product.price)}</strong>
        <button type="button" className="button" onClick={add}>
          Add to cart
        </button>
      </div>
    </li>
  );
}
