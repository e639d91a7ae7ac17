import type { AgentEvent, AgentInfo, CheckKind, Look, WidgetNotices } from '../flow/widget-protocol.ts';
import type { SaveEntrySpec } from './plugins/spec.ts';

/** What survives a reload. The conversation and the steps do too, since the service holds them. */
interface Kept extends Look {
  isOpen: boolean;
  view: 'chat' | 'steps';
  draft: string;
}

export interface Toast {
  id: number;
  text: string;
  isError: boolean;
}

export interface Saving {
  entry: SaveEntrySpec;
  values: Record<string, string>;
  isBusy?: boolean;
  problem?: string;
  /** The file that has the name already. */
  existing?: string;
  overwrite?: boolean;
  accept?: ('errors' | 'unproven')[];
}

interface State extends Kept {
  /** Absent until the first attempt to connect has ended. */
  isUp?: boolean;
  room?: WidgetNotices['room'];
  agent?: AgentInfo;
  events: AgentEvent[];
  isRunning: boolean;
  sessionId?: string;
  modes: WidgetNotices['modes'];
  flow: WidgetNotices['steps'];
  isStartingToRecord?: boolean;
  saving?: Saving;
  /** What the element that is being pointed at is wanted for. */
  picking?: 'fix' | CheckKind;
  fixing?: { element: Element; locator?: string };
  toasts: Toast[];
}

const STORAGE_KEY = 'hoverweave:widget';
const DEFAULTS: Kept = { isOpen: false, corner: 'bottom-right', theme: 'system', view: 'chat', draft: '' };
const KEPT = Object.keys(DEFAULTS) as (keyof Kept)[];
const TOAST_TIME = 6000;

function restore(): Partial<Kept> {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}');
    const fitting = KEPT.filter((key) => typeof stored[key] === typeof DEFAULTS[key]);
    return stored.version === 1 ? Object.fromEntries(fitting.map((key) => [key, stored[key]])) : {};
  } catch {
    return {};
  }
}

function keep(): void {
  try {
    const kept = Object.fromEntries(KEPT.map((key) => [key, state[key]]));
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ version: 1, ...kept }));
  } catch {
    // Storage is full or forbidden here, and the widget works without.
  }
}

export const state: State = {
  ...DEFAULTS,
  ...restore(),
  events: [],
  isRunning: false,
  modes: { current: null, available: [], saves: [] },
  flow: { steps: [], recording: false },
  toasts: [],
};

let draw = () => {};
let toasts = 0;

export function onChange(listener: () => void): void {
  draw = listener;
}

/** Changes the state, and draws it before returning. */
export function update(patch: Partial<State> = {}): void {
  const isKept = KEPT.some((key) => key in patch && patch[key] !== state[key]);
  Object.assign(state, patch);
  if (isKept) keep();
  draw();
}

export function dismiss(id: number): void {
  update({ toasts: state.toasts.filter((other) => other.id !== id) });
}

export function toast(text: string, isError = false): void {
  const id = ++toasts;
  update({ toasts: [...state.toasts.filter((other) => other.text !== text).slice(-2), { id, text, isError }] });
  // Not a timer, which Hoverweave would count as the page's work.
  AbortSignal.timeout(isError ? TOAST_TIME * 2 : TOAST_TIME).addEventListener('abort', () => dismiss(id));
}
