import type { SignedInState } from 'hoverweave';
import { SIGNED_OUT } from '../protocol.ts';
import type { Flow, HeaderMap } from './flow.ts';
import { effectOf } from './kinds.ts';
import { loginOf, type Session } from './sessions.ts';

/** Someone as whom calls are replayed. */
export interface Viewer {
  name: string;
  kind: 'account' | 'session' | 'nobody';
  login?: string | undefined;
  /** What the app's pages called as it signed in. */
  arrival: Flow[];
  proofFor(url: URL): HeaderMap;
}

export const NOBODY: Viewer = { name: SIGNED_OUT, kind: 'nobody', arrival: [], proofFor: () => ({}) };

export function accountViewer(name: string, { cookies, headers }: SignedInState, arrival: Flow[]): Viewer {
  const signIns = arrival.filter(({ request }) => effectOf(request) === 'session');
  return {
    name,
    kind: 'account',
    login: signIns.map(({ request }) => loginOf(request)).find(Boolean),
    arrival,
    proofFor({ origin, hostname, pathname }) {
      const cookie = cookies
        .filter(({ domain }) => (domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : hostname === domain))
        .filter(({ path }) => `${pathname}/`.startsWith(path.replace(/\/?$/, '/')))
        .map((each) => `${each.name}=${each.value}`)
        .join('; ');
      return { ...headers[origin], ...(cookie && { cookie }) };
    },
  };
}

export function sessionViewer({ login, proofs }: Session): Viewer {
  return {
    name: 'the browser',
    kind: 'session',
    login,
    arrival: [],
    proofFor: ({ origin }) => proofs.get(origin) ?? {},
  };
}
