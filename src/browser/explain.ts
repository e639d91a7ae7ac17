import type { Action } from '../flow/action.ts';
import { PageError, playwrightReason, Unreachable } from './errors.ts';

/** Why Playwright could not do an action, and what to try. */
export function explain(error: unknown, action: Action): PageError {
  const reason = playwrightReason(error);
  const [, problem, url] = /net::(ERR_\w+) at (\S+?)\.?$/.exec(reason) ?? [];
  if (problem?.startsWith('ERR_CERT'))
    return new Unreachable(
      `The certificate of ${url} is not trusted (${problem}). Set ignoreHTTPSErrors in the Playwright config.`,
    );
  if (problem?.includes('AUTH'))
    return new Unreachable(`${url} asks for HTTP authentication. Set httpCredentials in the Playwright config.`);
  if (problem && /CONNECTION|NAME_NOT|ADDRESS|EMPTY_RESPONSE|TIMED_OUT|INTERNET/.test(problem))
    return new Unreachable(
      `Nothing answers at ${url} (${problem}). Start the app, or set HOVER_TARGET to where it runs.`,
    );
  if (problem)
    return new PageError(`The browser could not load ${url} (${problem}). Check the address and the app's log.`);
  if (reason.startsWith('strict mode violation'))
    return new PageError('Another element like it appeared meanwhile. Try again.');
  if (!reason.startsWith('Timeout')) return new PageError(reason);
  if (!action.on) return new PageError(`The page did not finish loading. ${reason} Check the app's log.`);
  const log = String(error);
  const waitedFor = log.match(/element is (not \w+|outside of the viewport)|intercepts pointer events/g)?.at(-1);
  return new PageError(
    `The element did not become ready${waitedFor ? ` (${waitedFor})` : ''}. ${reason} Look at the page with browser_screenshot.`,
    log.match(/<.* intercepts pointer events/g)?.slice(-1),
  );
}
