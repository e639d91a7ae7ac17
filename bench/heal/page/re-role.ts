import { type Change, isField, lookOf } from './dom.ts';
import { copyComponents, copyHandlers, handlerSource } from './handlers.ts';

/** An element of another tag takes its place, with its attributes, content and behaviour. */
function retag(old: HTMLElement, tag: string): HTMLElement {
  const restoreLook = lookOf(old);
  const fresh = document.createElement(tag);
  const href = old.getAttribute('href');
  const submits = old instanceof HTMLButtonElement && old.form && old.type === 'submit';
  for (const { name, value } of old.attributes) if (!/^(href|type|role)$/.test(name)) fresh.setAttribute(name, value);
  if (tag === 'a') fresh.setAttribute('href', '#');
  if (tag === 'button') fresh.setAttribute('type', 'button');
  copyHandlers(old, fresh);
  copyComponents(old, fresh);
  if (submits) fresh.setAttribute('onclick', "this.closest('form').requestSubmit()");
  else if (href && href !== '#' && !handlerSource(old))
    fresh.setAttribute('onclick', `location.assign(${JSON.stringify(href)})`);
  old.replaceWith(fresh);
  fresh.append(...old.childNodes);
  restoreLook(fresh);
  if (tag === 'span') fresh.style.cursor = 'pointer';
  return fresh;
}

type Way = [description: string, change: (control: HTMLElement) => HTMLElement];

const asTag = (tag: string): Way => [`became <${tag}>`, (control) => retag(control, tag)];

const asRole = (role: string | null): Way => [
  role ? `got role ${role}` : 'lost its role attribute',
  (control) => Object.assign(control, { role }),
];

function waysFor(control: HTMLElement): Way[] {
  if (control.matches('input[type=checkbox]')) return [asRole(control.role ? null : 'switch')];
  if (control.matches('input[type=search]')) return [asRole('combobox')];
  if (control instanceof HTMLInputElement && control.type === 'text') return [asRole(control.role ? null : 'combobox')];
  if (isField(control) || !(control instanceof HTMLElement) || control.matches('input')) return [];
  // A toggle has to stay one, or the step could not check it.
  if (control.matches('[aria-checked], [role=switch], [role=checkbox]'))
    return [asRole(control.role === 'switch' ? 'checkbox' : 'switch')];
  if (control.role) return [asRole(null), asTag(control.matches('button') ? 'a' : 'button')];
  const inMenu = control.closest('[class*=menu], [class*=drop-down]') ? [asRole('menuitem')] : [];
  const inTabs = control.closest('[class*=tabs], [class*=tab-buttons]') ? [asRole('tab')] : [];
  if (control.matches('button')) return [asTag('a'), asTag('a'), asTag('span'), ...inMenu, ...inTabs];
  return [asTag('button'), asRole('button'), ...inMenu, ...inTabs];
}

export const reRole: Change = (subject) => {
  const { localName } = subject.control;
  const [description, change] = subject.dice.pick(waysFor(subject.control)) ?? [];
  if (!change) return undefined;
  const control = change(subject.control);
  const target = subject.target === subject.control ? control : subject.target;
  Object.assign(subject, { control, target, twins: subject.twins.map(change) });
  return `<${localName}> ${description}`;
};
