import { inspect } from 'node:util';
import { z } from 'zod';
import { DialogOpen, PageError, playwrightReason } from '../browser/errors.ts';
import { HoverError } from '../project/errors.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

export const browserEvaluate = defineTool({
  name: 'browser_evaluate',
  description: 'Run a JS function in the page. Not recorded.',
  manual: {
    summary:
      'Runs a function in the page and replies with its result as JSON, and with an element as its HTML. It is never recorded, so a flow must not depend on it.',
    arguments: { function: 'The source of a function, or an expression.', ...sessionManual },
  },
  input: { function: z.string().trim().min(1).max(1_000_000), ...sessionInput },
  async run({ function: source }, { session, reply }) {
    const { driver } = session;
    // Reading the page first is what learns the passwords to mask.
    await driver.look();
    // What the function causes is not the last step's doing.
    driver.tabs.journal.beginStep();
    const running = driver.tabs.current.page.evaluate(
      `(async (given) => typeof given === 'function' ? given() : given)(${source.replace(/;$/, '')}\n).then(${withMarkup})`,
    );
    const result = await driver.tabs.attend(running).catch((error) => {
      session.strayDialog = error instanceof DialogOpen;
      throw error instanceof HoverError ? error : new PageError('The function failed.', [playwrightReason(error)]);
    });
    await driver.look().catch(() => {});
    reply.quote([printed(result)]);
  },
});

/** Runs in the page. An element would otherwise come back as a bare reference. */
function withMarkup(result: unknown): unknown {
  const markup = (item: unknown) => (item instanceof Element ? item.outerHTML : item);
  const isList = Array.isArray(result) || result instanceof NodeList || result instanceof HTMLCollection;
  return isList ? Array.from<unknown>(result).map(markup) : markup(result);
}

function printed(result: unknown): string {
  try {
    return JSON.stringify(result) ?? 'undefined';
  } catch {
    // Cycles and big integers have no JSON.
    return inspect(result, { depth: 4, maxStringLength: null });
  }
}
