import { randomInt } from 'node:crypto';
import { HTTPException } from 'hono/http-exception';
import { type Address, type Cart, MAX_QUANTITY, type Order, type Product } from '../model.ts';
import { percentOffByCoupon, products, SHIPPING } from './sample-data.ts';

const refusal = (message: string) => new HTTPException(422, { message });

/** One account's cart and orders. */
export class Customer {
  readonly orders: Order[] = [];
  readonly #quantities = new Map<Product, number>();
  #coupon: string | undefined;

  get cart(): Cart {
    const lines = [...this.#quantities].map(([product, quantity]) => ({ product, quantity }));
    const subtotal = lines.reduce((sum, line) => sum + line.product.price * line.quantity, 0);
    const discount = Math.round((subtotal * (percentOffByCoupon.get(this.#coupon ?? '') ?? 0)) / 100);
    const shipping = lines.length > 0 ? SHIPPING : 0;
    return { lines, coupon: this.#coupon, subtotal, discount, shipping, total: subtotal - discount + shipping };
  }

  add(productId: string) {
    this.setQuantity(productId, (this.#quantities.get(productWith(productId)) ?? 0) + 1);
  }

  setQuantity(productId: string, quantity: number) {
    const product = productWith(productId);
    if (quantity > MAX_QUANTITY) throw refusal(`An order can hold at most ${MAX_QUANTITY} of each piece.`);
    if (quantity === 0) this.#quantities.delete(product);
    else this.#quantities.set(product, quantity);
  }

  applyCoupon(typed: string) {
    const code = typed.trim().toUpperCase();
    if (!percentOffByCoupon.has(code)) throw refusal('We do not know that coupon.');
    this.#coupon = code;
  }

  placeOrder(address: Address): Order {
    if (this.#quantities.size === 0) throw refusal('Your cart is empty.');
    const order = { ...this.cart, address, number: `KC-${randomInt(1e5, 1e6)}`, placedAt: new Date().toISOString() };
    this.orders.unshift(order);
    this.#quantities.clear();
    this.#coupon = undefined;
    return order;
  }
}

function productWith(id: string): Product {
  const product = products.find((candidate) => candidate.id === id);
  if (!product) throw new HTTPException(404, { message: 'We do not sell that piece.' });
  return product;
}
