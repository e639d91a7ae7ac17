import { printAct, printFile, printSuccess } from './print.ts';
import type { Stage } from './stage.ts';

const CHECKOUT = 'checkout-with-a-coupon';
// A failure quotes the total as text or, with its dot escaped, as part of a pattern.
const RIGHT_TOTAL = /110\\?\.40/;

export async function signInOnce({ call }: Stage) {
  printAct('Sign in once', 'The password stays out of the calls and the specs. Later flows start signed in.');
  await call('browser_navigate', { url: '/sign-in', fresh: true });
  await call('browser_act', {
    steps: [
      { do: 'fill', on: 'textbox "Email"', value: '{{env:HOVER_ALICE_USER}}' },
      { do: 'fill', on: 'textbox "Password"', value: '{{env:HOVER_ALICE_PASS}}' },
      { do: 'click', on: 'button "Sign in"' },
    ],
  });
  await call('crystallize_spec', { name: 'Sign in', signsIn: 'alice' });
}

export async function driveCheckout({ call }: Stage) {
  printAct('Drive a checkout', 'Each reply says what changed on the page. No step asserts anything.');
  await call('browser_navigate', { url: '/', as: 'alice' });
  await call('browser_act', {
    steps: [
      { do: 'click', on: 'button "Add to cart"', in: 'listitem "Morning mug"' },
      { do: 'click', on: 'button "Add to cart"', in: 'listitem "Moss teapot"' },
      { do: 'click', on: 'link "Cart"' },
    ],
  });
  await call('browser_act', {
    steps: [
      { do: 'select', on: 'combobox "Quantity"', in: 'listitem "Morning mug"', value: '2' },
      { do: 'fill', on: 'textbox "Coupon code"', value: 'WELCOME10' },
      { do: 'click', on: 'button "Apply"' },
      { do: 'click', on: 'link "Check out"' },
    ],
  });
  await call('browser_act', {
    steps: [
      { do: 'fill', on: 'textbox "Street"', value: '1 Sample Street' },
      { do: 'fill', on: 'textbox "City"', value: 'Leeds' },
      { do: 'select', on: 'combobox "Country"', value: 'United Kingdom' },
      { do: 'click', on: 'button "Place order"' },
    ],
  });
}

export async function saveSpec({ call, read }: Stage) {
  printAct(
    'Keep it as a spec',
    'Assertions come from what the steps caused. The file is saved only once it has passed.',
  );
  await call('crystallize_spec', { name: 'Checkout with a coupon' });
  const file = `__vibe_tests__/${CHECKOUT}.spec.ts`;
  printFile(file, read(file));
}

export async function seeItPass({ call }: Stage) {
  printAct('Run it', 'Playwright runs the saved files.');
  await call('verify_specs', {});
  printSuccess('The specs pass against the working shop.');
}

export async function seeItCatchABug({ shop, attempt }: Stage) {
  printAct('Break the shop', 'The server now charges shipping twice: $116.40 for $110.40. Every click still works.');
  shop.seed('wrong-total');
  const { isError, text } = await attempt('verify_specs', { specs: [CHECKOUT] });
  shop.seed(null);
  if (!isError) throw new Error('The spec missed the wrong total.');
  if (!RIGHT_TOTAL.test(text)) throw new Error('The spec failed, but not on the total.');
  printSuccess('The spec caught the wrong total.');
}

export async function seeItHeal({ shop, call, attempt, read }: Stage) {
  printAct('Heal it', 'A broken shop is refused. A renamed button is repaired, with no model.');
  const file = `__vibe_tests__/${CHECKOUT}.spec.ts`;
  const recorded = read(file);
  shop.seed('wrong-total');
  const refusal = await attempt('heal_spec', { slug: CHECKOUT });
  if (!refusal.isError || read(file) !== recorded) throw new Error('The spec was healed over the wrong total.');
  printSuccess('The wrong total is a bug, so the spec stays as it is.');

  shop.seed('renamed-button');
  await call('heal_spec', { slug: CHECKOUT });
  if (!read(file).includes("'Place your order'")) throw new Error('The spec does not use the renamed button.');
  printSuccess('The spec follows the renamed button, and asserts all that it did.');
}
