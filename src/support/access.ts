import type { Browser, Page } from '@playwright/test';
import { settled } from './activity.ts';
import { isRefusal, textsOfPage } from './answers.ts';
import { type ApiAnswer, type ApiOptions, callApi } from './api.ts';
import { credentialsFor, watchCredentials } from './credentials.ts';

export type ApiCall = [method: string, path: string, options?: ApiOptions];

/** An account, or someone who is signed out, with a browser context of their own. */
export interface ApiCaller {
  /** Fails when the app is not well enough for its answer to show anything. */
  send(...call: ApiCall): Promise<ApiAnswer>;
  /** The same for a call that has to work. */
  own(...call: ApiCall): Promise<ApiAnswer>;
}

interface CallerOptions {
  baseURL: string | undefined;
  signIn?: (page: Page) => Promise<void>;
  /** The header that proves who is calling, and a page that sends it. */
  token?: { header: string; page: string };
}

/** What shows that an answer holds the owner's data: JSON fields, or the texts of a page. */
type DataMarks = { fields: string[] } | { texts: string[] };

const openCallers = new Map<CallerOptions['signIn'], Promise<Page>>();

const notChecked = (reason: string) => new Error(`Access control cannot be checked: ${reason}`);

/** A token is known once the page has sent it. If none has been sent, this opens a page that does. */
export async function revealTokens(page: Page, tokenPage: string): Promise<void> {
  const sent = [...watchCredentials(page.context()).headers.values()].flatMap((known) => [...known.keys()]);
  if (sent.every((name) => /csrf|xsrf/.test(name))) await settled(page, () => page.goto(tokenPage));
}

async function openCaller(browser: Browser, { baseURL, signIn, token }: CallerOptions): Promise<Page> {
  const context = await browser.newContext({ baseURL, storageState: { cookies: [], origins: [] } });
  watchCredentials(context, { baseURL });
  const page = await context.newPage();
  if (signIn) await settled(page, () => signIn(page));
  if (signIn && token) await revealTokens(page, token.page);
  return page;
}

/** Signs in once, until `closeCallers`. Without `signIn`, the caller is signed out. */
export async function apiCaller(browser: Browser, options: CallerOptions): Promise<ApiCaller> {
  const { baseURL, signIn, token } = options;
  const opening = openCallers.get(signIn) ?? openCaller(browser, options);
  openCallers.set(signIn, opening);
  const page = await opening;
  const send: ApiCaller['send'] = async (method, path, rest) => {
    // Without its token an account would be refused everything, and every check would pass.
    if (signIn && token && !(await credentialsFor(page, new URL(path, baseURL)))[token.header])
      throw notChecked(`after ${signIn.name}, the page has sent no ${token.header} header to the API.`);
    const answer = await callApi(page, method, path, { ...rest, signedOut: !signIn });
    if (answer.status === 429 || answer.status > 500)
      throw notChecked(`${method} ${path} was answered with ${answer.status}.`);
    return answer;
  };
  return {
    send,
    async own(method, path, rest) {
      const answer = await send(method, path, rest);
      if (!isRefusal(answer)) return answer;
      throw notChecked(`${method} ${path} fails for its own account, with ${answer.status}. Is the data still there?`);
    },
  };
}

export async function closeCallers(): Promise<void> {
  const openings = [...openCallers.values()];
  openCallers.clear();
  await Promise.allSettled(openings.map(async (opening) => (await opening).context().close()));
}

function valuesOfField(answer: ApiAnswer, path: string): unknown[] {
  const found = answer.field(path);
  return (path.includes('*') ? (found as unknown[]) : [found]).filter((value) => value != null && value !== '');
}

/** An id from an answer: the `usual` one while it is there, or else the first at that path. */
export function idFrom(answer: ApiAnswer, path: string, usual?: string): string {
  const ids = valuesOfField(answer, path).map(String);
  const id = ids.find((each) => each === usual) ?? ids[0];
  if (id === undefined) throw notChecked(`the account has no data to try: nothing is at ${path}. Seed some.`);
  return id;
}

/** The marks of the owner's answer that another answer has too. Fails if the owner's has none of them. */
export function leakedData(own: ApiAnswer, other: ApiAnswer, marks: DataMarks): string[] {
  const valuesOf = (answer: ApiAnswer, mark: string) =>
    'fields' in marks
      ? valuesOfField(answer, mark).map((value) => JSON.stringify(value))
      : textsOfPage(String(answer.body)).filter((text) => text === mark);
  const all = 'fields' in marks ? marks.fields : marks.texts;
  const present = all.filter((mark) => valuesOf(own, mark).length > 0);
  if (present.length === 0) throw notChecked(`the owner's own answer no longer has ${all.join(', ')}.`);
  return present.filter((mark) => valuesOf(other, mark).some((value) => valuesOf(own, mark).includes(value)));
}
