// Runs in Playwright's worker: asks the healer before each action, and while an assertion does not hold.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { TestInfo } from '@playwright/test';
import type { Locator, Page } from 'playwright-core';
import { type Chain, chainCode } from '../../flow/chain.ts';
import { evaluate, type Scope } from '../../flow/code.ts';
import { ACTIONS, type Advice, type Assertion, type Guide, idOf, type Use } from './protocol.ts';
import { sitesOf, toCode, traceOf, untraced, wrap } from './tracing.ts';

const STATE_READS = /^(inputValue|isChecked|isEnabled|isDisabled|isEditable)$/;
const READS = /^(evaluate|boundingBox|textContent|innerText|innerHTML|getAttribute|screenshot)$/;
const STATES = /^to\.(be\.(checked|enabled|disabled|editable|readonly|focused)|have\.(values?|attribute))/;
const LEAVES = /^(goto|reload|goBack|goForward|close)$/;
const INPUTS = /^(down|click|dblclick|tap|press|type|insertText)$/;
const ASK_AFTER = 40;
const LAST_TRY = 700;

interface Expectation {
  isNot?: boolean;
  timeout?: number;
  signal?: AbortSignal;
  expectedNumber?: number;
  selector?: string;
}

/** Once the healer has stopped, the page stays as it is, whatever hooks and fixtures still try. */
export const run = { stopped: false };

export function gateLocators(page: Page, guide: Guide, runningTest: () => TestInfo | undefined): void {
  /** The latest locator that stood in for each of the spec's. */
  const standIns = new WeakMap<object, Locator>();

  function describeUse(owner: Page, chain: Chain, purpose: Use['purpose'], more: Partial<Use> = {}) {
    const callers = sitesOf(new Error());
    const expectedToFail = runningTest()?.expectedStatus === 'failed';
    const use = { id: randomUUID(), page: idOf(owner), chain, purpose, call: callers[0], callers, expectedToFail };
    return { use: { ...use, ...more }, page: owner };
  }

  function shorthandUse(owner: Page, selector: string, purpose: Use['purpose'], more: Partial<Use>) {
    const chain = [{ name: 'locator', args: [toCode(selector)], site: sitesOf(new Error())[0] }];
    return { ...describeUse(owner, chain, purpose, { ...more, shorthand: true }), written: build(chain, owner) };
  }

  function describe(locator: object, purpose: Use['purpose'], more: Partial<Use> = {}) {
    const traced = traceOf(locator);
    // The support file's helpers reach a page through its root.
    if (!traced || JSON.stringify(traced.chain[0]?.args) === JSON.stringify([toCode(':root')])) return undefined;
    return describeUse(traced.page, traced.chain, purpose, more);
  }

  async function heed(asking: Promise<Advice>, owner: Page, locator: Locator): Promise<Locator> {
    const started = Date.now();
    const { chain, stop } = await asking;
    const test = runningTest();
    if (test?.timeout) test.setTimeout(test.timeout + Date.now() - started);
    run.stopped ||= !!stop;
    assertRunning();
    const chosen = chain ? build(chain, owner) : locator;
    standIns.set(locator, chosen);
    return chosen;
  }

  function ready(locator: Locator, purpose: Use['purpose'], more?: Partial<Use>): Promise<Locator> | Locator {
    assertRunning();
    const found = describe(locator, purpose, more);
    return found ? heed(guide.beforeAction(found.use), found.page, locator) : locator;
  }

  /** Lets `attempt` wait as it would, unless the page goes quiet first or the healer has another locator. */
  async function assertion<T>(
    { use, page: owner }: { use: Use; page: Page },
    subject: Locator,
    attempt: (subject: Locator, limits: { signal?: AbortSignal; timeout?: number }) => Promise<T>,
    hasHeld: (result: T) => boolean,
  ): Promise<T> {
    const report = async (held: boolean) => {
      run.stopped ||= !!(await guide.afterAssertion(use.id, held)).stop;
    };
    let current = await heed(guide.beforeAssertion(use), owner, subject);
    for (;;) {
      const cutShort = new AbortController();
      const trying = attempt(current, { signal: cutShort.signal });
      const ended = trying.then(hasHeld, () => false).then((held) => ({ held }));
      const first =
        (await Promise.race([ended, delay(ASK_AFTER)])) ?? (await Promise.race([ended, guide.whileAsserting(use.id)]));
      if ('held' in first) {
        await report(first.held);
        return trying;
      }
      cutShort.abort();
      // The calls of one assertion share an id, so the next must not start before this one has been answered.
      await ended;
      if (first.chain) current = await heed(Promise.resolve(first), owner, subject);
      else {
        const last = attempt(current, { timeout: LAST_TRY });
        await report(await last.then(hasHeld, () => false));
        return last;
      }
    }
  }

  const locatorPrototype = Object.getPrototypeOf(page.locator('*'));
  const isOptions = (argument: unknown) => !!argument && Object.getPrototypeOf(argument) === Object.prototype;
  const details = (args: unknown[]): Partial<Use> => ({
    value: typeof args[0] === 'string' ? args[0] : undefined,
    forced: (args.find(isOptions) as { force?: boolean } | undefined)?.force,
    timeout: (args.findLast(isOptions) as { timeout?: number } | undefined)?.timeout,
  });

  wrap(locatorPrototype, ACTIONS, (name) => async (original, self, args) => {
    const purpose = { does: name };
    const onto = name === 'dragTo' && ready(args[0], purpose);
    const [subject, target] = await Promise.all([ready(self, purpose, details(args)), onto]);
    // Some actions are made of others.
    return original.apply(bare(subject), target ? [target, ...args.slice(1)] : args);
  });
  wrap(
    locatorPrototype,
    new RegExp(`${READS.source}|${STATE_READS.source}`),
    (name) => async (original, self, args) => {
      const purpose = { asserts: STATE_READS.test(name) ? 'state' : 'presence' } as const;
      return original.apply(bare(standIns.get(self) ?? (await ready(self, purpose, { forced: true }))), args);
    },
  );
  wrap(Object.getPrototypeOf(page), ACTIONS, (name) => async (original, self: Page, [selector, ...args]) => {
    assertRunning();
    const { use, written } = shorthandUse(self, selector, { does: name }, details(args));
    const subject = await heed(guide.beforeAction(use), self, written);
    return subject === written
      ? original.call(self, selector, ...args)
      : Reflect.get(subject, name).apply(subject, args);
  });
  for (const device of [page, page.mouse, page.keyboard, page.touchscreen])
    wrap(Object.getPrototypeOf(device), device === page ? LEAVES : INPUTS, (name) => async (original, self, args) => {
      if (name === 'close' && run.stopped) return undefined;
      assertRunning();
      return original.apply(self, args);
    });

  wrap(locatorPrototype, /^waitFor$/, () => (original, self, [options = {}]) => {
    const found = describe(self, awaited(options), { timeout: options.timeout });
    const attempt = (subject: Locator, limits: object) => original.call(subject, { ...options, ...limits });
    return found ? assertion(found, self, attempt, () => true) : attempt(self, {});
  });
  wrap(Object.getPrototypeOf(page), /^waitForSelector$/, () => (original, self, [selector, options = {}]) => {
    const found = shorthandUse(self, selector, awaited(options), { timeout: options.timeout });
    const attempt = (subject: Locator, limits: object) =>
      subject === found.written
        ? original.call(self, selector, { ...options, ...limits })
        : bare(subject).waitFor({ ...options, ...limits });
    return assertion(found, found.written, attempt, () => true);
  });
  // Every matcher that waits goes through this method, which has no public counterpart.
  for (const prototype of [locatorPrototype, Object.getPrototypeOf(page.mainFrame())])
    wrap(prototype, /^_expect$/, () => (original, self, [expression, options]) => {
      const { isNot, timeout, selector } = options as Expectation;
      const purpose = { asserts: assertedBy(expression, options) };
      const onPage = () => describeUse(self.page(), [], purpose, { timeout });
      const found = prototype === locatorPrototype ? describe(self, purpose, { timeout }) : !selector && onPage();
      const attempt = (subject: object, limits: object): Promise<{ matches: boolean }> =>
        original.call(subject, expression, { ...options, ...limits });
      return found ? assertion(found, self, attempt, ({ matches }) => matches !== !!isNot) : attempt(self, {});
    });
}

function awaited({ state = '' }: { state?: string }): Use['purpose'] {
  return { asserts: /hidden|detached/.test(state) ? 'absence' : 'presence' };
}

function assertedBy(expression: string, { isNot, expectedNumber }: Expectation): Assertion {
  if (expression === 'to.have.count') return expectedNumber === 0 && !isNot ? 'absence' : 'many';
  if (expression.endsWith('.array')) return 'many';
  if (/^to\.be\.(hidden|detached)$/.test(expression)) return isNot ? 'presence' : 'absence';
  if (/^to\.be\.(visible|attached|in\.viewport)$/.test(expression)) return isNot ? 'absence' : 'presence';
  if (STATES.test(expression)) return 'state';
  // "It does not say Error" would hold of nearly any other element.
  return isNot ? 'presence' : 'content';
}

function assertRunning(): void {
  if (run.stopped) throw new Error('Healing stopped here.');
}

function build(chain: Chain, page: Page): Locator {
  return untraced(() => evaluate(chainCode(chain), { tab: () => page } as unknown as Scope) as Locator);
}

/** The same locator, which no gate knows. */
function bare(locator: Locator): Locator {
  return Object.create(locator);
}
