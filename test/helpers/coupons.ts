import { createServer } from 'node:http';
import { listen } from './processes.ts';

/** A cart whose coupon field is there only once `built` is set, with a guard for it and the steps that prove it. */
export async function serveCoupons() {
  const app = { built: true, url: '' };
  const server = createServer((_, response) => {
    const apply = "code.value === 'SAVE10' ? (total.textContent = '$45') : (note.textContent = 'Unknown code')";
    response.setHeader('content-type', 'text/html');
    response.end(`<!doctype html><title>Cart</title><h1>Cart</h1>
      <p data-testid="total" id="total">$50</p><p role="alert" id="note"></p>
      ${app.built ? `<label>Code <input id="code"></label><button onclick="${apply}">Apply</button>` : ''}`);
  });
  app.url = await listen(server);
  return app;
}

export const couponGuard = {
  area: 'Cart',
  line: 'Coupon codes at checkout',
  route: '/cart',
  criteria: ["A wrong code isn't accepted; it says so", 'With SAVE10, a $50 cart totals $45'],
  rules: ['Coupons never stack.'],
};

const enter = (value) => [
  { do: 'fill', on: 'textbox "Code"', value },
  { do: 'click', on: 'button "Apply"' },
];
export const wrongCode = [
  ...enter('NOPE'),
  { do: 'expect', on: 'alert', is: 'text', value: 'Unknown code', criterion: 1 },
];
export const rightCode = [
  ...enter('SAVE10'),
  { do: 'expect', on: 'testid "total"', is: 'text', value: '$45', criterion: 2 },
];
