// What the API sends to the page. Every amount is in cents.

export type Shape = 'mug' | 'cup' | 'bowl' | 'plates' | 'teapot' | 'jug' | 'vase' | 'planter';

export interface Product {
  id: string;
  name: string;
  description: string;
  price: number;
  picture: { shape: Shape; glaze: string; backdrop: string };
}

export interface Line {
  product: Product;
  quantity: number;
}

export const MAX_QUANTITY = 9;

export interface Cart {
  lines: Line[];
  coupon?: string;
  subtotal: number;
  discount: number;
  shipping: number;
  total: number;
}

export const COUNTRIES = ['Canada', 'Germany', 'Japan', 'United Kingdom', 'United States'] as const;

export interface Address {
  name: string;
  street: string;
  city: string;
  country: (typeof COUNTRIES)[number];
}

export interface Order extends Cart {
  number: string;
  placedAt: string;
  address: Address;
}

export interface Session {
  customer?: { name: string; email: string };
  cart: Cart;
  flags: { newCheckoutWording: boolean };
}
