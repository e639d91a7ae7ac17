import { all, CONTROLS } from './dom.ts';

type Listening = Parameters<Element['addEventListener']>;
type Props = Record<string, unknown>;

const listeners = new WeakMap<EventTarget, Listening[]>();
const REACT_HANDLERS = ['onClick', 'onChange', 'onInput'];

/** The DOM does not tell which listeners an element has, so they are noted as the app adds them. */
export function trackListeners(): void {
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, self, args: Listening) {
      if (self instanceof Element) listeners.set(self, [...(listeners.get(self) ?? []), args]);
      return Reflect.apply(add, self, args);
    },
  });
}

function keptUnder(element: Element, prefix: RegExp): [key: string, kept: Props][] {
  return Object.entries(element).filter(([key]) => prefix.test(key));
}

const reactProps = (element: Element) => keptUnder(element, /^__reactProps\$/);
const jQueryData = (element: Element) => keptUnder(element, /^jQuery\d+$/);

/** The source of what a click or an edit runs. */
export function handlerSource(element: HTMLElement): string | undefined {
  const handlers = [
    ...reactProps(element).flatMap(([, props]) => REACT_HANDLERS.map((name) => props[name])),
    ...jQueryData(element).map(([, { events }]) => (events as Record<string, Props[]>)?.click?.[0]?.handler),
    element.onclick,
    listeners.get(element)?.find(([type]) => /^(click|change|input)$/.test(type))?.[1],
  ];
  return handlers.find(Boolean)?.toString();
}

export function copyHandlers(from: HTMLElement, to: HTMLElement): void {
  Object.assign(to, Object.fromEntries(Object.entries(from)));
  if (from.onclick && !from.hasAttribute('onclick')) to.onclick = from.onclick;
  for (const listening of listeners.get(from) ?? []) to.addEventListener(...listening);
}

/** Has React's components draw another element, with the names in their keys and props as `rename` has them. */
export function copyComponents(from: HTMLElement, to: HTMLElement, rename = (name: string) => name): void {
  const renamed = (value: unknown) => (typeof value === 'string' ? rename(value) : value);
  const copy = (fiber: Props | null): Props | null => {
    const drawn = fiber?.stateNode;
    if (!fiber || (drawn instanceof Element && drawn !== from && drawn.childElementCount > 1)) return fiber;
    const props = Object.entries(fiber.memoizedProps ?? {}).map(([name, value]) => [name, renamed(value)]);
    return {
      ...fiber,
      key: renamed(fiber.key),
      memoizedProps: Object.fromEntries(props),
      stateNode: drawn === from ? to : drawn,
      return: copy(fiber.return as Props | null),
    };
  };
  for (const [key, fiber] of keptUnder(from, /^__reactFiber\$/)) Reflect.set(to, key, copy(fiber));
}

/**
 * Gives a new control a handler of its own, kept where the old one's was. Where controls of different purposes run the
 * same code, as those of a router or a button widget do, a new one would run it too.
 */
export function giveHandler(old: HTMLElement, fresh: HTMLElement, name: string): string {
  const source = handlerSource(old);
  if (!source) return 'no handler';
  const saying = (control: HTMLElement) => `${control.ariaLabel} ${control.title} ${control.textContent}`;
  if (all(CONTROLS).some((other) => saying(other) !== saying(old) && handlerSource(other) === source)) {
    copyHandlers(old, fresh);
    return "the app's shared handler";
  }
  const own = new Function(`return function ${name}(event) { event.preventDefault(); actions.${name}(event); }`)();
  for (const [key, props] of reactProps(old)) {
    const replaced = REACT_HANDLERS.filter((handler) => props[handler]).map((handler) => [handler, own]);
    Reflect.set(fresh, key, Object.fromEntries(replaced));
  }
  for (const [key] of jQueryData(old)) Reflect.set(fresh, key, { events: { click: [{ handler: own }] } });
  fresh.removeAttribute('onclick');
  fresh.addEventListener('click', own);
  return 'its own handler';
}
