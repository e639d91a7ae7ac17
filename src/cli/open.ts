import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../project/errors.ts';

interface Flags {
  root?: string;
  port?: number;
  model?: string;
  maxBudgetUsd?: number;
  chromeDebugPort?: number;
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a port, from 0 to 65535.');
}

function dollars(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0, such as 0.5.');
}

export const openCommand = new Command('open')
  .description("open the app in Hoverweave's browser, with the widget on it")
  .argument('[url]', "a URL, or a path of the project's target")
  .option('--root <folder>', "the project's folder")
  .option('--model <name>', "the agent's model")
  .option('--max-budget-usd <dollars>', 'the most that one prompt may cost', dollars)
  .option('--port <number>', "the service's port on 127.0.0.1", port)
  .option('--chrome-debug-port <number>', 'open a DevTools port on the browser', port)
  .action(open);

async function open(address: string | undefined, flags: Flags): Promise<void> {
  const [{ isHeadless }, { parseAddress }, { openProject }, { resolveTarget }, { Service }] = await Promise.all([
    import('../browser/host.ts'),
    import('../browser/steps/values.ts'),
    import('../project/project.ts'),
    import('../project/target.ts'),
    import('../service/service.ts'),
  ]);
  const project = await openProject(flags.root ?? process.cwd(), { exact: flags.root !== undefined });
  const target = await resolveTarget(project);
  const { href, origin } = parseAddress(address ?? target.url, target.url);
  const service = await Service.start({ ...flags, root: project.root, exact: true });
  const { session } = service.pipeline;
  // Work that was given up on, such as a click on a page that has crashed, must not take the recording with it.
  process.on('unhandledRejection', (error) => console.error(messageOf(error).split('\n')[0]));
  try {
    const ended = new Promise<void>((end) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => end());
      // A new recording or mode replaces the window, so it counts as closed only if there is none afterwards.
      const endIfClosed = () => service.pipeline.betweenCalls(async () => session.hasPage || end());
      session.onOpen.add(async ({ tabs }) => {
        for (const page of tabs.context.pages()) page.on('close', endIfClosed);
        tabs.context.on('page', (page) => page.on('close', endIfClosed));
      });
    });
    await service.open(href);
    console.log(`${href} is open, with the widget on it. Close the browser or press Ctrl+C to stop.`);
    const shown = URL.parse(session.livePage?.url() ?? href)?.origin;
    if (shown !== origin) console.log(`It led to ${shown}. The widget shows only on ${origin}.`);
    if (isHeadless())
      console.log('The browser is headless, so there is no window. It needs a display and HOVER_HEADLESS=0.');
    await ended;
  } finally {
    await service.close();
  }
  // A plugin may have left a timer or a socket behind.
  process.exit(0);
}
