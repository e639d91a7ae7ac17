import type { PluginMessage } from '../../flow/widget-protocol.ts';
import { theShell } from '../shell.ts';
import { state, update } from '../state.ts';
import { modeSheet, namespacedSheet } from './css.ts';
import { Mutations } from './mutations.ts';
import { assertSpec, type SaveEntrySpec, type WidgetHost, type WidgetPluginSpec } from './spec.ts';

const { root, link } = theShell();
const specs = new Map<string, WidgetPluginSpec>();
const slots: Record<string, Record<string, unknown>> = {};
const mutations = new Mutations();

/** The plugin that `setState` writes for. It outlasts `shown`, so that `onDeactivate` can clear its state. */
let owner: WidgetPluginSpec | undefined;
let pluginSheets: CSSStyleSheet[] = [];
let mutationsFailed = false;

/** The plugin whose contributions are on show, and which of its overlays is open. */
export const shown: { plugin?: WidgetPluginSpec; overlayId?: string } = {};

export function logFailure(name: unknown, where: string, error: unknown): void {
  console.error(`[hover/plugin "${name}"] ${where} failed: ${error instanceof Error ? error.message : error}`);
}

/** Runs a plugin's code, whose failure, now or later, is only logged. */
export function guarded<T>(name: unknown, where: string, work: () => T): T | undefined {
  try {
    const result = work();
    if (result instanceof Promise) result.catch((error) => logFailure(name, where, error));
    return result;
  } catch (error) {
    logFailure(name, where, error);
    return undefined;
  }
}

/** Whatever the mode, since a save handler may be on offer in modes other than its plugin's. */
export function saveEntryFor(pluginName: string, type: string): SaveEntrySpec | undefined {
  return specs.get(pluginName)?.saveEntries?.find((entry) => entry.type === type);
}

export function stateOf({ name }: WidgetPluginSpec): Record<string, unknown> {
  slots[name] ??= {};
  return slots[name];
}

export const host: WidgetHost = {
  apiVersion: 1,
  registerPlugin(spec) {
    guarded(spec?.name, 'registerPlugin', () => {
      assertSpec(spec);
      const rival = [...specs.values()].find(({ name, modeId }) => name === spec.name || modeId === spec.modeId);
      if (rival) throw new Error(`"${rival.name}" is registered already, for the mode "${rival.modeId}"`);
      specs.set(spec.name, spec);
      stateOf(spec);
      applyMode();
    });
  },
  getState: () => ({ ...slots }),
  setState(patch) {
    if (!owner) return;
    slots[owner.name] = { ...stateOf(owner), ...patch };
    update();
  },
  openOverlay(overlayId) {
    if (!shown.plugin?.overlays?.some(({ id }) => id === overlayId)) return;
    shown.overlayId = overlayId;
    update({ isOpen: true });
  },
  closeOverlay(overlayId) {
    if (shown.overlayId !== overlayId) return;
    shown.overlayId = undefined;
    update();
  },
  send: (message) => link.send(message as PluginMessage),
};

function adoptSheets(): void {
  const { current, available } = state.modes;
  const accent = available.find(({ id }) => id === current)?.accent;
  root.adoptedStyleSheets = [
    ...root.adoptedStyleSheets.slice(0, 1),
    modeSheet(available.length > 0, accent),
    ...pluginSheets,
  ];
}

function show(plugin: WidgetPluginSpec | undefined): void {
  mutations.revert();
  mutationsFailed = false;
  Object.assign(shown, { plugin, overlayId: undefined });
  const sheet = plugin?.css && guarded(plugin.name, 'css', () => namespacedSheet(plugin.css ?? '', plugin.name));
  pluginSheets = sheet ? [sheet] : [];
  adoptSheets();
  update();
}

/** Follows the service's mode: the plugin that had the widget leaves it before the next one enters. */
export function applyMode(): void {
  const [last, next] = [owner, [...specs.values()].find(({ modeId }) => modeId === state.modes.current)];
  adoptSheets();
  if (last === next) return;
  if (last) {
    show(undefined);
    guarded(last.name, 'onDeactivate', () => last.onDeactivate?.(host));
  }
  owner = next;
  if (!next) return;
  show(next);
  guarded(next.name, 'onActivate', () => next.onActivate?.(host));
}

export function deliver(type: string, payload: unknown): void {
  const { name, onMessage } = owner ?? {};
  if (onMessage && Object.hasOwn(onMessage, type)) guarded(name, 'onMessage', () => onMessage[type]?.(payload, host));
}

export function afterDraw(): void {
  const { name, domMutations } = shown.plugin ?? {};
  if (!domMutations || mutationsFailed) return;
  mutationsFailed = !guarded(name, 'domMutations', () => {
    mutations.apply(root, domMutations);
    return true;
  });
}
