import type { Cart } from '../model.ts';

const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const days = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium' });

export const money = (cents: number) => dollars.format(cents / 100);
export const day = (time: string) => days.format(new Date(time));
export const pieceCount = (cart: Cart) => cart.lines.reduce((sum, line) => sum + line.quantity, 0);
