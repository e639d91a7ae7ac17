import { useEffect, useState } from 'react';

export async function api<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Loads a path, and keeps the last reply on show while the next one loads. */
export function useApi<Reply>(path: string) {
  const [state, setState] = useState<{ data?: Reply; error?: Error }>({});
  useEffect(() => {
    let wanted = true;
    api<Reply>('GET', path).then(
      (data) => wanted && setState({ data }),
      (error: Error) => wanted && setState({ error }),
    );
    return () => {
      wanted = false;
    };
  }, [path]);
  return state;
}
