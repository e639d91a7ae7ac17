/** A `problem` stops recording or running specs, or leaks a secret. A `warning` may do so later. */
export type Finding =
  { status: 'ok' | 'skipped'; message: string } | { status: 'warning' | 'problem'; message: string; fix?: string };

export const ok = (message: string): Finding => ({ status: 'ok', message });
export const warning = (message: string, fix: string): Finding => ({ status: 'warning', message, fix });
export const problem = (message: string, fix: string): Finding => ({ status: 'problem', message, fix });
