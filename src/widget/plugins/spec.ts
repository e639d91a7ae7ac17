/** `window.__HOVER_WIDGET__`, which a plugin's widget module talks to. */
export interface WidgetHost {
  apiVersion: 1;
  registerPlugin(spec: WidgetPluginSpec): void;
  /** Every plugin's state, by the plugin's name. */
  getState(): Record<string, unknown>;
  /** Merges into the state of the plugin whose mode is on. Without one, does nothing. */
  setState(patch: Record<string, unknown>): void;
  openOverlay(overlayId: string): void;
  closeOverlay(overlayId: string): void;
  send(message: object): void;
}

export interface FieldSpec {
  id: string;
  label: string;
  placeholder?: string;
  required?: boolean;
}

export interface SaveEntrySpec {
  /** The type of a save handler on the server. */
  type: string;
  label: string;
  sub?: string;
  icon?: string;
  title?: string;
  fields?: FieldSpec[];
  confirmLabel?: string;
  successMsgTemplate?: string;
}

export interface ActionSpec {
  /** Inline SVG, or a glyph. */
  icon?: string;
  tooltip?: string;
  onClick?(api: WidgetHost): void;
}

export interface ToolbarButtonSpec extends ActionSpec {
  id: string;
  badge?(api: WidgetHost): string | number | null;
}

export interface OverlaySpec {
  id: string;
  title?: string;
  actions?: ActionSpec[];
  render?(container: HTMLElement, state: Record<string, unknown>): void;
}

export interface WidgetPluginSpec {
  apiVersion: 1;
  name: string;
  modeId: string;
  css?: string;
  domMutations?: { hide?: string[]; addClass?: Record<string, string> };
  toolbarButtons?: ToolbarButtonSpec[];
  overlays?: OverlaySpec[];
  saveEntries?: SaveEntrySpec[];
  onMessage?: Record<string, (payload: unknown, api: WidgetHost) => void>;
  onActivate?(api: WidgetHost): void;
  onDeactivate?(api: WidgetHost): void;
}

/** Throws for a spec that could not be drawn, so that drawing need not doubt it. */
export function assertSpec(spec: WidgetPluginSpec): void {
  const need = (holds: unknown, problem: string) => {
    if (!holds) throw new Error(problem);
  };
  const needList = (list: unknown, field: string, texts: string[], optional: string[]) => {
    need(list === undefined || Array.isArray(list), `${field} must be an array`);
    for (const item of (list ?? []) as Record<string, unknown>[]) {
      need(item && typeof item === 'object', `each of ${field} must be an object`);
      for (const key of [...texts, ...optional.filter((name) => item[name] != null)])
        need(typeof item[key] === 'string', `each of ${field} needs ${key} to be a string`);
    }
  };
  need(spec?.apiVersion === 1, `apiVersion is ${spec?.apiVersion}, and must be 1`);
  for (const key of ['name', 'modeId'] as const) need(spec[key] && typeof spec[key] === 'string', `${key} is missing`);
  needList(spec.toolbarButtons, 'toolbarButtons', ['id'], ['icon', 'tooltip']);
  needList(spec.overlays, 'overlays', ['id'], ['title']);
  needList(spec.saveEntries, 'saveEntries', ['type', 'label'], ['sub', 'icon', 'title', 'confirmLabel']);
  for (const { actions } of spec.overlays ?? []) needList(actions, 'actions', [], ['icon', 'tooltip']);
  for (const { fields } of spec.saveEntries ?? []) needList(fields, 'fields', ['id', 'label'], ['placeholder']);
}
