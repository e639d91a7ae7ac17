import type { PageNode } from '../flow/page-node.ts';

type Props = Record<string, unknown>;

interface Fiber {
  key: unknown;
  memoizedProps: Props | null;
  stateNode: unknown;
  return: Fiber | null;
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
    const { key, memoizedProps, stateNode } = fiber;
    owners.push({ key, props: stateNode instanceof Element ? undefined : memoizedProps, element: stateNode });
  }
  // Vue leaves this on elements in development only.
  let instance: VueInstance | null = Reflect.get(element, '__vueParentComponent');
  for (; instance && owners.length < REACH; instance = instance.parent)
    owners.push({ key: instance.vnode.key, props: instance.vnode.props, element: instance.vnode.el });
  return owners;
}

/** Notes what the components that draw a control call it. A minifier leaves keys and the names of props alone. */
export function addOwnerTraits(element: Element, node: PageNode, handler: unknown): void {
  const owners = ownersOf(element);
  if (owners.length === 0) return;
  const names = new Set<unknown>();
  let drawsOnlyIt = true;
  for (const { key, props, element: drawn } of owners) {
    if (drawn instanceof Element && drawn !== element)
      drawsOnlyIt &&= drawn.childElementCount === 1 && drawn.contains(element);
    if (drawsOnlyIt) names.add(key);
    if (!props || typeof props !== 'object') continue;
    if (handler)
      for (const name of Object.keys(props)) if (name !== 'onClick' && props[name] === handler) names.add(name);
    if (!drawsOnlyIt) continue;
    for (const name of NAMING_PROPS) names.add(props[name]);
    const route = props.to ?? props.href;
    if (node.tag !== 'a' && typeof route === 'string' && ROUTE.test(route)) node.route = route;
  }
  // It says that a button submits, and not what.
  names.delete(node.attributes?.type);
  const aliases = [...names].filter((name): name is string => typeof name === 'string' && IDENTIFIER.test(name));
  if (aliases.length > 0) node.aliases = aliases;
}
