import type { PageNode } from '../flow/page-node.ts';

type Props = Record<string, unknown>;

interface Fiber {
  key: unknown;
  memoizedProps: Props | null;
  stateNode: unknown;
  return: Fiber | null;
  alternate: Fiber | null;
}

interface VueInstance {
  vnode: { key: unknown; props: Props | null; el: unknown };
  parent: VueInstance | null;
}

/** A component above a control, or an element that one has drawn. */
interface Owner {
  key: unknown;
  /** An element's are left out, since its attributes say the same. */
  props?: Props | null;
  /** React keeps the props of the last two renders, and an element does not say which are the newer. */
  otherProps?: Props | null;
  element: unknown;
}

const REACH = 12;
const NAMING_PROPS = ['name', 'type', 'id', 'field', 'command', 'action'];
const IDENTIFIER = /^[a-z][a-z_.:-]{2,39}$/i;
const ROUTE = /^(?!.*%40)\/[^\s@]{0,200}$/;

function ownersOf(element: Element): Owner[] {
  const owners: Owner[] = [];
  const fiberKey = Object.keys(element).find((key) => key.startsWith('__reactFiber$'));
  let fiber: Fiber | null = fiberKey && Reflect.get(element, fiberKey);
  for (; fiber && owners.length < REACH; fiber = fiber.return) {
    const { key, memoizedProps, stateNode, alternate } = fiber;
    const props = stateNode instanceof Element ? undefined : memoizedProps;
    owners.push({ key, props, otherProps: alternate?.memoizedProps, element: stateNode });
  }
  // Vue leaves this on elements in development only.
  let instance: VueInstance | null = Reflect.get(element, '__vueParentComponent');
  for (; instance && owners.length < REACH; instance = instance.parent)
    owners.push({ key: instance.vnode.key, props: instance.vnode.props, element: instance.vnode.el });
  return owners;
}

/** Runs no getter, since that is the page's code. */
const held = (props: Props, name: string): unknown => Object.getOwnPropertyDescriptor(props, name)?.value;

/** Notes what the components that draw a control call it. A minifier leaves keys and the names of props alone. */
export function addOwnerTraits(element: Element, node: PageNode, handler: unknown): void {
  try {
    addNames(element, node, handler);
  } catch {
    // These are a framework's internals. A page that has others in their place still has to be read.
  }
}

function addNames(element: Element, node: PageNode, handler: unknown): void {
  const owners = ownersOf(element);
  if (owners.length === 0) return;
  const names = new Set<unknown>();
  let drawsOnlyIt = true;
  for (const { key, props, otherProps, element: drawn } of owners) {
    if (drawn instanceof Element && drawn !== element)
      drawsOnlyIt &&= drawn.childElementCount === 1 && drawn.contains(element);
    if (drawsOnlyIt) names.add(key);
    if (!props || typeof props !== 'object') continue;
    if (handler)
      for (const name of Object.keys(props)) if (name !== 'onClick' && held(props, name) === handler) names.add(name);
    if (!drawsOnlyIt) continue;
    const steady = (name: string) => {
      const value = held(props, name);
      return value && otherProps && held(otherProps, name) !== value ? undefined : value;
    };
    for (const name of NAMING_PROPS) names.add(steady(name));
    const route = steady('to') ?? steady('href');
    if (node.tag !== 'a' && typeof route === 'string' && ROUTE.test(route)) node.route = route;
  }
  // It says that a button submits, and not what.
  names.delete(node.attributes?.type);
  const aliases = [...names].filter((name): name is string => typeof name === 'string' && IDENTIFIER.test(name));
  if (aliases.length > 0) node.aliases = aliases;
}
