import { accounts, startShop } from '../../../examples/shop/index.ts';
import type { App } from '../types.ts';
import { words } from '../words/shop.ts';

export const app: App = {
  start: startShop,
  words,
  data: '.history a, .brand',
  rows: '.products > li, .lines > li, .history tbody > tr',
  screens: {
    async 'sign-in'(page) {
      await page.goto('/sign-in');
      await page.getByLabel('Email').fill(accounts.alice.email);
    },
    async products(page) {
      await page.getByLabel('Password').fill(accounts.alice.password);
      await page.getByRole('button', { name: 'Sign in' }).click();
      await page.locator('.products li').first().waitFor();
    },
    async cart(page) {
      for (const index of [0, 1, 2]) {
        await page.locator('.products button').nth(index).click();
        await page.locator('.badge', { hasText: `${index + 1}` }).waitFor();
      }
      await page.goto('/cart');
      await page.getByLabel('Coupon code').waitFor();
    },
    async checkout(page) {
      await page.locator('a[href="/checkout"]').click();
      await page.getByLabel('Street').fill('1 Sample Street');
    },
  },
};
