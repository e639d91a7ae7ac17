import type { PluginMessage, WidgetNotices } from '../flow/widget-protocol.ts';
import { focus, link, SPEC_ENTRY, setLook } from './actions.ts';
import { applyMode, deliver, logFailure } from './plugins/host.ts';
import { state, toast, update } from './state.ts';

const DEFAULT_SUCCESS = '✓ saved "{name}" → {path}';

function saved(type: string, reply: { name: string; path: string }): void {
  const { saving } = state;
  if (saving?.entry.type !== type) return;
  const words: Record<string, string> = { ...saving.values, name: saving.values.name || reply.name, path: reply.path };
  const template = String(saving.entry.successMsgTemplate ?? DEFAULT_SUCCESS);
  update({ saving: undefined });
  focus('.save-btn');
  toast(template.replace(/\{(\w+)\}/g, (written, key) => words[key] ?? written));
}

const HANDLERS: { [Type in keyof WidgetNotices]: (payload: WidgetNotices[Type]) => void } = {
  look: (look) => update(look),
  room: (room) => update({ room }),
  hello({ plugins }) {
    if (!link.inHoverBrowser) setLook();
    for (const { name, module } of plugins) link.load(module).catch((error) => logFailure(name, 'load', error));
  },
  modes(modes) {
    const leavesSave = modes.current !== state.modes.current && state.saving?.entry !== SPEC_ENTRY;
    update({ modes, ...(leavesSave && { saving: undefined }) });
    applyMode();
  },
  agent: (agent) => update({ agent }),
  conversation: ({ events, running, sessionId }) => update({ events, isRunning: running, sessionId }),
  event(event) {
    update({
      events: [...state.events, event],
      // The draft is let go only now, so that a refused prompt is not lost.
      ...(event.kind === 'prompt' && { isRunning: true, ...(state.draft.trim() === event.text && { draft: '' }) }),
      ...(event.kind === 'session_start' && { sessionId: event.sessionId }),
      ...(event.kind === 'session_end' && { isRunning: false }),
      // The agent may have moved to a clean window, where the panel is closed over its answer.
      ...(event.kind === 'session_end' && link.inHoverBrowser && !state.isOpen && { isOpen: true, view: 'chat' }),
    });
  },
  steps(flow) {
    const begins = flow.recording && !state.flow.recording;
    update({
      flow,
      ...(begins && { view: 'steps', isStartingToRecord: false }),
      ...(flow.wantsFile && !state.flow.wantsFile && { isOpen: true, view: 'steps' }),
    });
  },
  opened: () => toast("Opened in Hoverweave's browser."),
  'spec-saved'(reply) {
    update({ view: 'steps' });
    saved(SPEC_ENTRY.type, reply);
  },
  'spec-exists': ({ existingPath }) =>
    update({ saving: state.saving && { ...state.saving, isBusy: false, existing: existingPath } }),
  error({ message, request }) {
    const { saving } = state;
    const type = saving?.entry.type;
    if (request === 'record-start') update({ isStartingToRecord: false });
    if (!saving || (request !== type && !message.startsWith(`${type}: `))) return toast(message, true);
    update({ saving: { ...saving, isBusy: false, problem: message.replace(`${type}: `, '') } });
  },
};

function receive({ type, payload }: PluginMessage): void {
  const [, save] = /^(save:.*):saved$/.exec(type) ?? [];
  if (save) saved(save, payload as { name: string; path: string });
  if (Object.hasOwn(HANDLERS, type)) HANDLERS[type as keyof WidgetNotices](payload as never);
  else deliver(type, payload);
}

export function connect(): void {
  link.connect(receive, (isUp) => {
    const saving = state.saving?.isBusy && !isUp && { ...state.saving, isBusy: false, problem: 'The service stopped.' };
    update({ isUp, isStartingToRecord: false, ...(saving && { saving }) });
  });
}
