import { isDeepStrictEqual } from 'node:util';
import { fill, showPhrase } from '../../flow/phrase.ts';
import { type ApiCall, type ApiField, callArguments, namesMany } from '../../flow/probe.ts';
import type { Step } from '../../flow/step.ts';
import { clip } from '../../flow/text.ts';
import { describeField } from '../../flow/wording.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { maskSecrets } from '../../project/secrets.ts';
import { type ApiAnswer, callApi } from '../../support/api.ts';
import type { Driver } from '../driver.ts';
import { IF_RIGHT, PageError, Unreachable } from '../errors.ts';
import type { Session } from '../session.ts';
import { readRequest } from './read-request.ts';

const LONGEST_SHOWN = 1000;

/** Calls the API, and records the call with the status that it got and the fields that were expected. */
export async function requestStep(session: Session, step: Step): Promise<void> {
  const { driver } = session;
  session.assertRoom();
  const tab = driver.tabs.current.index;
  const wanted = await readRequest(driver, step);
  const answer = await send(driver, { ...wanted, status: 0 }, tab);
  const isSuccess = answer.status >= 200 && answer.status < 300;
  const request = { ...wanted, status: step.status ?? (isSuccess ? answer.status : 0) };
  assertAnswer(driver, request, answer, session.mask);
  session.record({ check: { is: 'request', tab, request }, criterion: step.criterion });
  session.quotes.push(describeAnswer(request, answer, session.mask));
}

export async function replayRequest(driver: Driver, request: ApiCall, tab: number): Promise<void> {
  const mask = (text: string) => maskSecrets(text, driver.run.bindings.secrets);
  assertAnswer(driver, request, await send(driver, request, tab), mask);
}

async function send(driver: Driver, request: ApiCall, tab: number): Promise<ApiAnswer> {
  const args = callArguments(request).map((argument) => driver.evaluate(argument));
  try {
    return await driver.tabs.attend(callApi(driver.openTab(tab).page, ...(args as [string, string])));
  } catch (error) {
    if (error instanceof HoverError) throw error;
    const reason = messageOf(error).replace(/^callApi: |apiRequestContext\.fetch: /g, '');
    if (reason.startsWith('{{answer:')) throw new HoverError(`${reason} Make the request that gives it first.`);
    const Failure = /ECONNREFUSED|ENOTFOUND/.test(reason) ? Unreachable : PageError;
    throw new Failure("The request got no answer. Check that the app is running, and read the app's log.", [reason]);
  }
}

function assertAnswer(driver: Driver, request: ApiCall, answer: ApiAnswer, mask: Session['mask']): void {
  const shown = describeAnswer(request, answer, mask);
  if (answer.status !== request.status) {
    const hint =
      answer.status === 401 && !request.signedOut
        ? ' The request has the cookies of this session, and a token once the page has sent it to that origin or stored it under a usual name.'
        : '';
    const wanted = request.status || '2xx (to expect another, give status)';
    throw new PageError(`Expected status ${wanted}, and it was ${answer.status}.${hint} ${IF_RIGHT}`, [shown]);
  }
  const wrong = request.fields.flatMap((field) => {
    const found = answer.field(fill(field.path, driver.run.bindings));
    if (fieldHolds(driver, field, found)) return [];
    return `expected ${describeField(field)}, found ${clip(mask(JSON.stringify(found) ?? 'nothing'), 200)}`;
  });
  if (wrong.length > 0)
    throw new PageError(`The answer's fields are not as expected. ${IF_RIGHT}`, [...wrong.slice(0, 10), shown]);
}

function fieldHolds(driver: Driver, field: ApiField, found: unknown): boolean {
  const values = namesMany(field) ? (found as unknown[]) : found === undefined ? [] : [found];
  if (typeof field.expected === 'string') return values.length > 0 === (field.expected === 'present');
  const expected = driver.evaluate(field.expected);
  return values.some((value) =>
    expected instanceof RegExp ? typeof value === 'string' && expected.test(value) : isDeepStrictEqual(value, expected),
  );
}

function describeAnswer({ method, address }: ApiCall, { status, location, body }: ApiAnswer, mask: Session['mask']) {
  const text = mask(typeof body === 'string' ? body : JSON.stringify(body)).replace(/\s+/g, ' ');
  const redirect = location ? ` to ${clip(mask(location), 200)}` : '';
  return `${method} ${clip(showPhrase(address), 200)} ${status}${redirect} ${clip(text, LONGEST_SHOWN)}`.trim();
}
