const HANDLES = ['text', 'label', 'placeholder', 'testid', 'css'] as const;

/** How an agent names an element. */
export type Target =
  | { by: 'ref'; ref: string }
  | { by: 'role'; role: string; name?: string }
  | { by: (typeof HANDLES)[number]; name: string };

export const TARGET_FORMS =
  'a ref (e12), a role and name (button "Save"), a role alone (dialog), or text, label, placeholder, testid or css with a quoted string';

/** Reads a target, or gives `undefined` for text that is none. */
export function parseTarget(written: string): Target | undefined {
  const text = written.trim();
  // A whole item copied from a snapshot ends in its ref.
  const ref = /^(e\d+)$|\[(e\d+)\]$/.exec(text);
  if (ref) return { by: 'ref', ref: ref[1] ?? ref[2] ?? '' };

  const [, word, quoted] = /^([a-z]+)\s*(["'“].*["'”])?$/is.exec(text) ?? [];
  if (!word) return undefined;
  const kind = word.toLowerCase();
  const name = quoted === undefined ? undefined : unquote(quoted);
  const handle = HANDLES.find((candidate) => candidate === kind);
  if (!handle) return name ? { by: 'role', role: kind, name } : { by: 'role', role: kind };
  return name?.trim() ? { by: handle, name } : undefined;
}

function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted);
  } catch {
    // Single quotes, or inner quotes that were not escaped: what is meant is still plain.
    return quoted.slice(1, -1);
  }
}
