import type { FlowDetail, FlowSummary, MatrixSummary } from '../protocol.ts';

export interface Host {
  registerPlugin(spec: object): void;
  setState(patch: object): void;
  openOverlay(id: string): void;
  send(message: { type: string; payload?: unknown }): void;
}

export interface Model {
  flows: FlowSummary[];
  /** Of all that the service keeps, which may be more. */
  count: number;
  tab: 'calls' | 'access';
  filter: string;
  /** The flow whose detail is open. */
  openId?: string | undefined;
  detail?: FlowDetail | undefined;
  access: { isRunning?: boolean; problem?: string; matrix?: MatrixSummary; setup?: string[] };
}

export const host = Reflect.get(window, '__HOVER_WIDGET__') as Host;

const empty = (): Model => ({
  flows: [],
  count: 0,
  tab: 'calls',
  filter: '',
  openId: undefined,
  detail: undefined,
  access: {},
});

export const model = empty();

/** The control that had the focus when the overlay was last emptied. */
export const focus: { container?: HTMLElement; key?: string | undefined; caret?: [number | null, number | null] } = {};

/** The host empties the overlay before it asks for a new drawing, so the focus is noted first. */
export function change(patch: Partial<Model>): void {
  const active = (focus.container?.getRootNode() as ShadowRoot | undefined)?.activeElement;
  if (active instanceof HTMLElement && focus.container?.contains(active)) {
    focus.key = active.dataset.key;
    if (active instanceof HTMLInputElement) focus.caret = [active.selectionStart, active.selectionEnd];
  }
  Object.assign(model, patch);
  host.setState({ flows: model.flows });
}

export const reset = (): void => change(empty());

export function openFlow(id: string | undefined): void {
  const left = model.openId;
  change({ openId: id, detail: undefined });
  focus.key = id ? 'back' : `flow ${left}`;
  if (id) host.send({ type: 'security:detail', payload: { id } });
}
