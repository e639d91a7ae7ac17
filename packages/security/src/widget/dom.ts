export type Child = Node | string | false | undefined;

/** Children are nodes or text, never markup. `key` lets a control keep the focus when it is drawn anew. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { key, ...properties }: Partial<HTMLElementTagNameMap[Tag]> & { key?: string },
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  if (key) made.dataset.key = key;
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export const box = (className: string, ...children: Child[]): HTMLElement => element('div', { className }, ...children);

export const label = (className: string, text: string): HTMLElement => element('span', { className }, text);

export const button = (className: string, key: string, onclick: () => void, ...children: Child[]): HTMLButtonElement =>
  element('button', { type: 'button', className, key, onclick }, ...children);
