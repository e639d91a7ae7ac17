import type { Page } from '@playwright/test';

/** The tokens that a page has, and may not have sent yet. */
export interface HeldTokens {
  bearer?: string | undefined;
  /** Against forged requests, with the header or the form field that the page names for it. */
  csrf?: { value: string; header: string | undefined; field: string | undefined } | undefined;
}

/** The token under one of the usual names, in a sign-in's answer or in a page's storage, where JSON may be text. */
export function bearerIn(value: unknown, depth = 0): string | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || depth > 3) return undefined;
  const entries = Object.entries(value).map(([key, item]): [string, unknown] => {
    try {
      return [key, /^["{]/.test(item) ? JSON.parse(item) : item];
    } catch {
      return [key, item];
    }
  });
  const named = [/access[_-]?token$/i, /(auth[_-]?token|jwt|^token)$/i].flatMap((name) =>
    entries.flatMap(([key, item]) => (name.test(key) && typeof item === 'string' ? item.replace(/^Bearer /, '') : [])),
  );
  return (
    named.find((token) => /^[!-~]{8,}$/.test(token)) ??
    entries.map(([, item]) => bearerIn(item, depth + 1)).find(Boolean)
  );
}

/** Runs in the page. The names are those of Rails, Laravel, Spring, Django, Flask, Express and ASP.NET. */
function csrfTokenOnPage(): HeldTokens['csrf'] {
  const meta = (names: string) => document.querySelector<HTMLMetaElement>(`meta:is(${names})`)?.content;
  const input = [...document.querySelectorAll<HTMLInputElement>('input[type=hidden]')].find(({ name }) =>
    /[cx]srf|^(_token|authenticity_token|__RequestVerificationToken)$/i.test(name),
  );
  const value = meta('[name=csrf-token], [name=csrf_token], [name=csrf], [name=_csrf]') || input?.value;
  return value ? { value, header: meta('[name=_csrf_header]')?.toLowerCase(), field: input?.name } : undefined;
}

/** Nothing for an address on another origin than the page's. */
export async function tokensHeldFor(page: Page, url: URL): Promise<HeldTokens> {
  if (!page.url().startsWith(`${url.origin}/`)) return {};
  const [storage, csrf] = await Promise.all([
    page.evaluate(() => ({ ...localStorage, ...sessionStorage })).catch(() => undefined),
    page.evaluate(csrfTokenOnPage).catch(() => undefined),
  ]);
  return { bearer: bearerIn(storage), csrf };
}

/** A form's fields with the token that the page's own forms hold. */
export async function withCsrfField(page: Page, url: URL, form: Record<string, string>) {
  const { csrf } = await tokensHeldFor(page, url);
  return csrf?.field ? { [csrf.field]: csrf.value, ...form } : form;
}
