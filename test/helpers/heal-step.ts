import { createServer } from 'node:http';
import { afterAll, expect } from 'vitest';
import { Driver } from '../../src/browser/driver.ts';
import { BrowserHost } from '../../src/browser/host.ts';
import { confirmLocator, idsFound } from '../../src/browser/live.ts';
import { pointerTarget } from '../../src/browser/steps/aim.ts';
import { chainOf } from '../../src/flow/chain.ts';
import { code } from '../../src/flow/code.ts';
import { Examiner } from '../../src/heal/examine.ts';
import { Scene } from '../../src/heal/scene.ts';
import { openProject } from '../../src/project/project.ts';
import { controlAt, locatorText } from '../../src/spec/controls.ts';
import { listen } from './processes.ts';
import { repoRoot } from './project.ts';

// A whole run for each of these would take minutes, so they ask the healer about one step on a real page.
const host = new BrowserHost();
afterAll(async () => {
  await host.close();
  for (const end of endings) await end();
});
let served = '';
/** By path, for the pages that need a framework. */
export const scripts = {};
const endings = [];
const url = await listen(
  createServer(({ url }, response) =>
    scripts[url]
      ? response.end(scripts[url])
      : response.setHeader('content-type', 'text/html; charset=utf-8').end(served),
  ),
  (end) => endings.push(end),
);
const opening = openProject(`${repoRoot}/examples`, { exact: true }).then(async (project) => {
  process.env.HOVER_HEADLESS = '1';
  const driver = await Driver.open(host, project, url);
  return new Scene(driver, driver.tabs.current);
});

/** Each page marks its element with `it`, which the healer does not read. Gives the new locator, or the refusal. */
export async function heal(before, after, { does = 'click', written, control: stored, path = '' } = {}) {
  const scene = await opening;
  const { driver, tab } = scene;
  const show = async (html) => {
    served = html;
    await tab.page.goto(url + path);
    await scene.look();
    const marked = await Promise.all(tab.page.frames().map((frame) => idsFound(driver, frame.locator('[it]'))));
    return driver.tree.get(marked.flat()[0]);
  };
  let [chain, control] = [written, stored];
  if (before) {
    const marked = await show(before);
    const setting = { tree: driver.tree, run: driver.run, hints: [], earlier: [] };
    const node = does === 'fill' ? marked : pointerTarget({ setting: () => setting }, marked);
    chain ??= chainOf((await confirmLocator(driver, node, setting)).locator, driver.run.bindings);
    [control] = JSON.parse(JSON.stringify(controlAt(chain, node.id, driver.tree, driver.run)));
  }
  recorded.control = control;
  const wanted = await show(after);
  const visit = {
    chain,
    purpose: { does },
    bindings: driver.run.bindings,
    control,
    // These pages do not change, so there is nothing to wait for.
    timeout: 0,
  };
  const refusal = await new Examiner(() => []).action(scene, visit);
  if (refusal) return { refusal: [refusal.reason, ...(refusal.candidates ?? []).map((it) => it.objection)].join(' ') };
  const [found] = await scene.find(visit.repaired ?? chain);
  expect(wanted && found && driver.tree.contains(wanted, found), 'it found another element').toBe(true);
  return { locator: visit.repaired && locatorText(visit.repaired, driver.run.bindings) };
}

/** The fingerprint that the last call recorded or was given. */
export const recorded = {};

export const button = (caption, deed, more = '') => `<button onclick="${deed}()" ${more}>${caption}</button>`;
export const icon = (name) => `<svg class="pic-${name} pic-icon" width="9" height="9"></svg>`;
export const link = (name, ...args) => ({ name, args });
export const role = (kind, name) =>
  link('getByRole', code.value(kind), ...code.options(name ? { name: code.value(name), exact: code.value(true) } : {}));
export const having = (text) => link('filter', ...code.options({ hasText: code.value(text) }));
