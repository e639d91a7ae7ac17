import { html } from 'hono/html';
import type { Markup } from './format.ts';
import { logo, page } from './layout.ts';

export function signInPage(next: string, problem?: string): Markup {
  return page(
    'Sign in',
    html`<main class="alone panel">
  ${logo}
  <h1>Sign in to Hoverweave</h1>
  <form method="post" action="/login">
    <input type="hidden" name="next" value="${next}">
    <label for="token">Project token</label>
    <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    <button class="primary">Sign in</button>
  </form>
  <p class="muted">Whoever runs this server makes one with <code>hover-cloud token add</code>.</p>
</main>`,
  );
}

export function problemPage(message: string): Markup {
  return page(
    'Problem',
    html`<main class="alone panel">${logo}<h1>${message}</h1><a href="/">Back to the dashboard</a></main>`,
  );
}
