import type { PluginEntry } from '../sdk/config.ts';
import type { DevServer } from './dev-server.ts';
import { stampSources } from './stamp.ts';

export interface HoverOptions {
  /** The service's port on 127.0.0.1. When it is in use, the next is tried. By default 51789. */
  port?: number;
  /** By default, only in the mode `development`. A build never has the widget. */
  enabled?: boolean | ((env: { mode: string }) => boolean);
  /** Opens the app in Hoverweave's browser as the dev server starts. */
  autoLaunchChrome?: boolean;
  /** Opens a DevTools port on Hoverweave's browser. By default it has none. */
  chromeDebugPort?: number;
  /** The agent that prompts go to. Only `claude` so far. */
  agentId?: string;
  /** By default `sonnet`. */
  model?: string;
  /** The most that one prompt may cost. */
  maxBudgetUsd?: number;
  /** Stamps elements with `data-hover-source`. On by default. */
  sourceAttribution?: boolean;
  /** Hover's option. It has no effect here. */
  optimize?: 'off' | 'suggest' | 'on';
  /** Hover's option. It has no effect here: the agent never reads files. */
  codeContext?: boolean;
}

/** Plugins keep keys and browser profiles here, which Vite would serve, with `--host` to other machines too. */
const PRIVATE = '**/.hover/**';
/** What Vite denies by default. Any list takes the place of that one. */
const VITE_DENIES = ['.env', '.env.*', '*.{crt,pem,key,p12,pfx,cer,der}', '.npmrc', '.yarnrc.yml', '**/.git/**'];

/** The Vite plugin. It puts the widget on the app in development, and runs the service beside the dev server. */
export function hover(options: HoverOptions = {}, ...plugins: PluginEntry[]) {
  const { enabled = ({ mode }) => mode === 'development' } = options;
  const apply = (_config: unknown, { command, mode }: { command: string; mode: string }) =>
    command === 'serve' && (typeof enabled === 'function' ? enabled({ mode }) : enabled);
  const attrs = { type: 'module', async: true, src: '/__hover/loader.js' };
  return [
    {
      name: 'hoverweave',
      apply,
      config: ({ server }: { server?: { fs?: { deny?: string[] } } }) => ({
        server: { fs: { deny: [...(server?.fs?.deny ? [] : VITE_DENIES), PRIVATE] }, watch: { ignored: [PRIVATE] } },
      }),
      configureServer: async (server: DevServer) =>
        (await import('./dev-server.ts')).serveBeside(server, options, plugins),
      transformIndexHtml: () => [{ tag: 'script', attrs, injectTo: 'head' as const }],
    },
    ...(options.sourceAttribution === false ? [] : [{ ...stampSources(), apply }]),
  ];
}
