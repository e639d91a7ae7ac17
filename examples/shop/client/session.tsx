import { createContext, type ReactNode, use, useState } from 'react';
import type { Session } from '../model.ts';
import { api, useApi } from './api.ts';
import { Problem } from './components/problem.tsx';

interface LiveSession extends Session {
  /** Calls a route that answers with the new session. */
  update(method: string, path: string, body?: unknown): Promise<void>;
}

const SessionContext = createContext<LiveSession | undefined>(undefined);

export function SessionProvider({ children }: { children: ReactNode }) {
  const first = useApi<Session>('/session');
  const [latest, setLatest] = useState<Session>();
  const session = latest ?? first.data;
  if (!session) return <Problem error={first.error} />;

  const update: LiveSession['update'] = async (...request) => setLatest(await api<Session>(...request));
  return <SessionContext value={{ ...session, update }}>{children}</SessionContext>;
}

export function useSession(): LiveSession {
  const session = use(SessionContext);
  if (!session) throw new Error('useSession needs a SessionProvider above it.');
  return session;
}
