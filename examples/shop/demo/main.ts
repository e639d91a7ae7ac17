import { driveCheckout, saveSpec, seeItCatchABug, seeItHeal, seeItPass, signInOnce } from './acts.ts';
import { printAct, printFailure } from './print.ts';
import { withStage } from './stage.ts';

const acts = [signInOnce, driveCheckout, saveSpec, seeItPass, seeItCatchABug, seeItHeal];

try {
  await withStage(async (stage) => {
    printAct('Hoverweave', `A script plays the coding agent, over MCP, against a sample shop at ${stage.shop.url}.`);
    for (const act of acts) await act(stage);
  });
  console.log('\nTo do this in your own app, install Hoverweave there and run `hover init`. README.md shows how.');
} catch (error) {
  printFailure(`The demo stopped: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
