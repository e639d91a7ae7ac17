const HANDLES = ['text', 'label', 'placeholder', 'testid', 'css'] as const;

/** The roles that Playwright knows, and the words that a snapshot has for things without one. */
const ROLES = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog document emphasis feed figure form grid gridcell group heading
  img insertion link list listbox listitem log main marquee math meter menu menubar menuitem menuitemcheckbox
  menuitemradio navigation note option paragraph progressbar radio radiogroup region row rowgroup rowheader scrollbar
  search searchbox separator slider spinbutton status strong subscript superscript switch tab table tablist tabpanel
  term textbox time timer toolbar tooltip tree treegrid treeitem clickable editable scrollable iframe`.split(/\s+/),
);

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
  // An item copied from a snapshot has its ref among its words. A line with several does not say which is meant.
  const [ref, rival] =
    text.replace(/"(?:[^"\\]|\\.)*"/gs, '""').match(/^e\d+$|(?<=^@|^ref=|\[|\[ref=)e\d+(?=\]|$)/g) ?? [];
  if (ref) return rival ? undefined : { by: 'ref', ref };

  const [, word, quoted] = /^([a-z]+)\s*(["'“].*["'”])?$/is.exec(text) ?? [];
  if (!word) return undefined;
  const kind = word.toLowerCase();
  const name = quoted === undefined ? undefined : unquote(quoted);
  const handle = HANDLES.find((candidate) => candidate === kind);
  if (handle) return name?.trim() ? { by: handle, name } : undefined;
  const role = kind === 'image' ? 'img' : kind;
  return ROLES.has(role) ? { by: 'role', role, ...(name && { name }) } : undefined;
}

function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted);
  } catch {
    // Single quotes, or inner quotes that were not escaped: what is meant is still plain.
    return quoted.slice(1, -1);
  }
}
