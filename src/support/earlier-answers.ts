import type { BrowserContext } from '@playwright/test';
import { hiddenValue } from './credentials.ts';

interface EarlierAnswer {
  method: string;
  url: URL;
  field(path: string): unknown;
}

const answersByContext = new WeakMap<BrowserContext, EarlierAnswer[]>();

/** `{{answer:id}}` is that field of the latest answer that has it, and `{{answer:POST /api/orders id}}` of that call's. */
export const answerReference = /\{\{answer:(?:([A-Z]+ \S+) )?([^\s{}]+)\}\}/g;

/** Newest first. */
export function earlierAnswers(context: BrowserContext): EarlierAnswer[] {
  const answers = answersByContext.get(context) ?? [];
  answersByContext.set(context, answers);
  return answers;
}

function referredValue(context: BrowserContext, [reference, call, path = '']: string[]): unknown {
  const value = earlierAnswers(context)
    .filter(({ method, url }) => !call || call === `${method} ${url.pathname}`)
    .map(({ field }) => field(path))
    .find((found) => found !== undefined);
  if (value === undefined || value === hiddenValue)
    throw new Error(`callApi: ${reference} is in no earlier answer, or is a token.`);
  return value;
}

export function addressWithAnswers(context: BrowserContext, address: string): string {
  return address.replace(answerReference, (...match) => encodeURIComponent(`${referredValue(context, match)}`));
}

/** A text that is one reference and no more gets the field's own type. */
export function dataWithAnswers<Data>(context: BrowserContext, data: Data): Data {
  if (data === undefined) return data;
  return JSON.parse(JSON.stringify(data), (_, value) => {
    if (typeof value !== 'string') return value;
    const [first] = value.matchAll(answerReference);
    if (first?.[0] === value) return referredValue(context, first);
    return value.replace(answerReference, (...match) => `${referredValue(context, match)}`);
  });
}
