// Runs inside Playwright: keeps the text and the source map of each of the app's scripts, while its server is up.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Response } from '@playwright/test';
import { isLocal } from '../../../project/local-url.ts';

const DOWNLOAD_LIMIT_MS = 8000;
/** Packages, and what bundlers and dev servers add of their own. */
const TOOLING =
  /\/node_modules\/|^\/(@(?!fs\/)|__hover\/)|\/(rolldown-runtime|preload-helper|modulepreload-polyfill)[^/]*$/;
/** A dev server serves these as modules. An edit to one runs everything anyway. */
const ASSET = /\.(css|s[ac]ss|less|styl|json|html|svg|png|jpe?g|gif|webp|avif|ico|woff2?|wasm|mdx?|txt|ya?ml)$/i;
const WRAPPER = /[?&](type=style|worker|url)(&|$)/;

export function isAppScript(response: Response): boolean {
  const status = response.status();
  if ((status >= 300 && status !== 304) || !isLocal(response.url())) return false;
  const isScript =
    response.request().resourceType() === 'script' ||
    /(java|ecma)script/.test(response.headers()['content-type'] ?? '');
  const { pathname, search } = new URL(response.url());
  return isScript && !TOOLING.test(pathname) && !ASSET.test(pathname) && !WRAPPER.test(search);
}

/** Gives a response's script id, or nothing when its text cannot be had. */
export function scriptKeeper(folder: string): (response: Response) => Promise<string | undefined> {
  const latest = new Map<string, { version?: string; id: Promise<string | undefined> }>();
  const kept = new Map<string, Promise<void>>();

  async function keep(id: string, text: string, url: string): Promise<void> {
    const map = await sourceMapOf(text, url).catch(() => undefined);
    writeFileSync(join(folder, `${id}.js`), text);
    if (map) writeFileSync(join(folder, `${id}.map`), map);
  }

  async function read(response: Response): Promise<string> {
    // The browser drops a body when its page moves on.
    const text = await response.body().then(
      (body) => new TextDecoder().decode(body),
      () => download(response.url()),
    );
    const id = createHash('sha1').update(response.url()).update(text).digest('hex');
    if (!kept.has(id)) kept.set(id, keep(id, text, response.url()));
    await kept.get(id);
    return id;
  }

  return async (response) => {
    const headers = response.headers();
    const version = headers.etag ?? headers['last-modified'];
    const earlier = latest.get(response.url());
    const isSame = response.status() === 304 || (version !== undefined && version === earlier?.version);
    const known = isSame && earlier && (await earlier.id);
    if (known) return known;
    const id = read(response).catch(() => undefined);
    latest.set(response.url(), { version, id });
    return id;
  };
}

async function sourceMapOf(text: string, scriptUrl: string): Promise<string | undefined> {
  const [, address] = /^\/\/# sourceMappingURL=(\S+)/.exec(text.slice(text.lastIndexOf('//# sourceMappingURL='))) ?? [];
  if (!address) return undefined;
  const inline = /^data:[^,]*;base64,/.exec(address);
  if (inline) return Buffer.from(address.slice(inline[0].length), 'base64').toString();
  const url = new URL(address, scriptUrl);
  if (url.origin !== new URL(scriptUrl).origin) return undefined;
  return download(url.href);
}

async function download(url: string): Promise<string> {
  const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(DOWNLOAD_LIMIT_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}
