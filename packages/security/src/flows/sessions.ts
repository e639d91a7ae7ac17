import {
  bareToken,
  type Cookie,
  cookiesSent,
  cookiesSet,
  FORGERY_GUARD,
  isSessionCookie,
  proofOf,
  tokensIssued,
  tokensSent,
} from './credentials.ts';
import { type Call, type Flow, fieldsOf, type HeaderMap, lastKey } from './flow.ts';
import { effectOf } from './kinds.ts';
import { Recent } from './recent.ts';

const USER_FIELD = /(e-?mail|user(_?name)?|login|identifier|handle|account|phone|^name)\]?$/i;

/** One sign-in in the browser, followed through the cookies and tokens that the app gives it. */
export interface Session {
  /** The user name that was typed, if the sign-in was seen. */
  login?: string | undefined;
  /** Its latest credentials, by origin. */
  proofs: Map<string, HeaderMap>;
}

export function loginOf(call: Call): string | undefined {
  const field = fieldsOf(call).find(({ keys, value }) => value && USER_FIELD.test(lastKey(keys)));
  return field && `${field.value}`.trim().toLowerCase();
}

export class Sessions {
  readonly #byCredential = new Recent<string, Session>(2000);
  /** Those that the app set as HttpOnly or at a sign-in, whatever they are called. */
  readonly #cookieNames = new Recent<string, true>(100);

  known(call: Call): Session | undefined {
    return this.#byCredential.get(this.#credentialOf(call));
  }

  /** The session that sends a call, unless the call has no credentials. */
  of(call: Call): Session | undefined {
    const credential = this.#credentialOf(call);
    if (!credential) return undefined;
    const session = this.#byCredential.get(credential) ?? { proofs: new Map() };
    this.#byCredential.set(credential, session);
    session.proofs.set(new URL(call.url).origin, proofOf(call.headers));
    return session;
  }

  /** A sign-in starts a session, even under the old cookie. Any other new cookie continues one. */
  follow(flow: Flow): void {
    const { request, response, session } = flow;
    const isSignIn = effectOf(request) === 'session' && (response?.status ?? 400) < 400;
    const set = cookiesSet(response?.headers);
    if (!isSignIn && set.length === 0) return;
    const login = isSignIn ? loginOf(request) : undefined;
    for (const cookie of set)
      if (isSessionCookie(cookie) || (login && !FORGERY_GUARD.test(cookie.name)))
        this.#cookieNames.set(cookie.name, true);
    const byCookie = this.#joined([...cookiesSent(request.headers), ...set]);
    if (!isSignIn) {
      if (session && byCookie && !request.headers.authorization) this.#byCredential.set(byCookie, session);
      return;
    }
    const issued = [byCookie, ...tokensIssued(flow)].filter(Boolean);
    // The page's next call can come before this answer has been read.
    const isBegun = (each?: Session) => each && each !== session && !each.login;
    const next: Session = issued.map((credential) => this.#byCredential.get(credential)).find(isBegun) ?? {
      proofs: new Map(),
    };
    next.login = login;
    for (const credential of issued) this.#byCredential.set(credential, next);
  }

  /** All of a call's credentials together, since any one of them may be the same for everyone, as an API key is. */
  #credentialOf(call: Call): string {
    if (call.headers.authorization) return bareToken(call.headers.authorization);
    return [...tokensSent(call), this.#joined(cookiesSent(call.headers))].filter(Boolean).join(' ');
  }

  /** A later cookie takes the place of an earlier one of its name. */
  #joined(cookies: Cookie[]): string {
    const named = cookies.filter((cookie) => isSessionCookie(cookie) || this.#cookieNames.has(cookie.name));
    const values = new Map((named.length > 0 ? named : cookies).map(({ name, value }) => [name, value]));
    return [...values]
      .map((pair) => pair.join('='))
      .sort()
      .join('; ');
  }
}
