import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { html, raw } from 'hono/html';
import type { Markup } from './format.ts';

// It is inlined, so that the sign-in page needs no second route without a token. Browsers hash it with plain newlines.
const STYLE = readFileSync(new URL('style.css', import.meta.url), 'utf8').replaceAll('\r\n', '\n');
export const STYLE_HASH = `sha256-${createHash('sha256').update(STYLE).digest('base64')}`;

const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" class="logo" aria-hidden="true"><rect width="32" height="32" rx="8" fill="#4f5bd5"/><path d="M6 11c7 0 13 10 20 10M6 21c7 0 13-10 20-10" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>';
const ICON = `data:image/svg+xml,${encodeURIComponent(LOGO)}`;
const REFRESH_SECONDS = 30;

export const logo = raw(LOGO);

export function page(title: string, body: Markup, { wall = false } = {}): Markup {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${wall && html`<meta http-equiv="refresh" content="${REFRESH_SECONDS}">`}
<title>${title} · Hoverweave</title>
<link rel="icon" href="${ICON}">
<style>${raw(STYLE)}</style>
</head>
<body class="${wall ? 'wall' : ''}">${body}</body>
</html>`;
}

export function header(project: string, controls?: Markup): Markup {
  return html`<header class="top">
  <a class="brand" href="/">${logo}<span>${project}</span></a>
  ${controls}
  <form method="post" action="/logout"><button class="quiet">Sign out</button></form>
</header>`;
}

export function panel(id: string, title: string, aside: Markup | string, body: Markup): Markup {
  return html`<section class="panel" id="${id}" aria-labelledby="${id}-title">
  <header><h2 id="${id}-title">${title}</h2><div class="aside">${aside}</div></header>${body}
</section>`;
}
