import { fileURLToPath } from 'node:url';
import type { HoverPluginManifest } from 'hoverweave';
import type { SecurityMode } from './mode.ts';
import { checkOptions, type SecurityOptions } from './options.ts';
import { MODE, NAME, SAVE, SERVER } from './protocol.ts';

export type { SecurityOptions };

const PROMPT = `Security mode is on: you check the access control of this project's own app. The browser's calls to the app are captured.
1. Each account needs a saved sign-in (crystallize_spec with signsIn). Two ordinary accounts show the most.
2. Use the app as one account, and open its private data: lists first, then single items.
3. Call access_matrix. It replays the captured reads as every account and signed out, and flags leaks.
4. Look into a row with get_flow. Try variations, such as another id, with replay_flow.
5. Call save_security_spec, then verify_specs. The spec asserts the secure behaviour, so it is red until the hole is fixed. Report that; never weaken or heal it.
Replay a call that changes data only if the user asked for that.`;

const beside = (file: string) => fileURLToPath(new URL(file, import.meta.url));

export default function security(options: SecurityOptions = {}): HoverPluginManifest {
  checkOptions(options);
  let mode: SecurityMode | undefined;
  async function stop() {
    const stopping = mode?.stop();
    mode = undefined;
    await stopping;
  }
  return {
    apiVersion: 1,
    name: NAME,
    mode: {
      id: MODE,
      label: 'Security',
      description: "Checks that one account cannot reach another's data.",
      accent: 'light-dark(#b45309, #fbbf24)',
      engagedHint: 'Capturing API calls',
    },
    mcpServers: [{ id: SERVER, command: process.execPath, args: [beside('mcp.js')] }],
    systemPromptAdditions: [{ text: PROMPT }],
    widgetEntry: beside('widget.js'),
    widgetEventTypes: [
      'security:flow:added',
      'security:flow:updated',
      'security:flow:detail',
      'security:flows',
      'security:flows:cleared',
      'security:check:recorded',
      'security:matrix',
    ],
    saveHandlers: [
      {
        type: SAVE,
        label: 'Security spec',
        description: 'Keeps the access checks as a regression test.',
        async handle({ payload }) {
          if (!mode) throw new Error('The security mode is still starting.');
          return mode.widget.save(payload);
        },
      },
    ],
    hooks: {
      async 'hover:mode:activate'(ctx) {
        // The proxy takes half a second to load, which a project that is not in this mode should not pay.
        const { SecurityMode } = await import('./mode.ts');
        mode = new SecurityMode(ctx, options);
        await mode.start();
      },
      'hover:widget:message': ({ message }) => mode?.widget.receive(message),
      'hover:mode:deactivate': stop,
      'hover:service:shutdown': stop,
    },
  };
}
