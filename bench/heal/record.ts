import type { Driver } from '../../src/browser/driver.ts';
import { confirmLocator } from '../../src/browser/live.ts';
import { settingAfter } from '../../src/browser/session.ts';
import { pointerTarget } from '../../src/browser/steps/aim.ts';
import { isFrame, type PageTree } from '../../src/browser/tree/page-tree.ts';
import { type Chain, chainOf } from '../../src/flow/chain.ts';
import { type Locator, phrasesIn, usesPosition } from '../../src/flow/locator.ts';
import { type PageNode, TOGGLE_ROLES } from '../../src/flow/page-node.ts';
import { fill } from '../../src/flow/phrase.ts';
import { controlAt, locatorText } from '../../src/spec/controls.ts';
import type { Handle } from './types.ts';

/** What a recording would keep of a step on one control. */
export interface Recorded {
  control: number;
  target: number;
  does: string;
  chain: Chain;
  source: string;
  positional: boolean;
  handle: Handle;
  /** As JSON, which is how a sidecar keeps it. */
  fingerprint: string;
}

/** The controls of a screen, in groups of one make, so that a long palette or list does not crowd out the rest. */
export function controlGroups(tree: PageTree): PageNode[][] {
  const groups = new Map<string, PageNode[]>();
  for (const node of tree.nodes) {
    const isActedOn = node.act === 'click' || node.act === 'edit' || node.options;
    const isSeen = node.standIn !== undefined || !(node.boxless || node.unseen);
    if (!isActedOn || !isSeen || node.labelOf !== undefined || node.readOnly || node.framed) continue;
    if (tree.closest(node, (above) => isFrame(above) || above.disabled || above.inert || above.tag === 'svg')) continue;
    const make = `${node.tag} ${node.attributes?.type} ${node.attributes?.class?.trim().split(/\s+/)[0]}`;
    groups.set(make, [...(groups.get(make) ?? []), node]);
  }
  return [...groups.values()];
}

function methodFor(node: PageNode): string {
  if (node.options) return 'selectOption';
  if (node.act === 'edit') return 'fill';
  return TOGGLE_ROLES.has(node.role ?? '') ? 'check' : 'click';
}

function handleOf(locator: Locator, { run }: Driver): Handle {
  const part = locator.findLast(({ by }) => !/^(position|visible|having|containing)$/.test(by));
  if (part?.by === 'testid') return { attribute: run.testIdAttribute };
  if (part?.by === 'css') return { attribute: part.attribute?.name, className: part.className };
  const [phrase] = part ? phrasesIn([part]) : [];
  return { text: phrase && fill(phrase, run.bindings) };
}

/** Gives `undefined` for a control that is covered, out of reach, or shown only under the pointer. */
export async function record(driver: Driver, node: PageNode): Promise<Recorded | undefined> {
  const { tree, run } = driver;
  const setting = settingAfter([], { tree, run });
  const does = methodFor(node);
  const target = /click|check/.test(does) ? pointerTarget({ setting: () => setting }, node) : node;
  const found = await confirmLocator(driver, target, setting, { pointing: true });
  if (!found || found.coveredBy !== undefined || found.revealedBy !== undefined) return undefined;
  // Some apps park fields beyond the page's edge, to draw off password managers.
  const box = await driver.locate(found.locator).boundingBox();
  if (!box || box.x + box.width <= 0 || box.y + box.height <= 0) return undefined;
  const chain = chainOf(found.locator, run.bindings);
  return {
    control: node.id,
    target: target.id,
    does,
    chain,
    source: locatorText(chain, run.bindings),
    positional: usesPosition(found.locator),
    handle: handleOf(found.locator, driver),
    fingerprint: JSON.stringify(controlAt(chain, target.id, tree, run)[0]),
  };
}
