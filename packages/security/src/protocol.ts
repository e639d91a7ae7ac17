// What the plugin's parts say to each other. The widget gets only masked text.

export const NAME = 'hoverweave-security';
export const MODE = 'security';
export const SERVER = 'hoverweave-security:flows';
export const SAVE = 'save:security:spec';
export const SIGNED_OUT = 'signed out';
export const MOST_FLOWS = 2000;
/** Of the latest flows, in the widget. */
export const MOST_SHOWN = 500;

export interface FlowSummary {
  id: string;
  /** Whether it is a replay. */
  mutated: boolean;
  /** Whom a replay was sent as. */
  as?: string;
  error?: string;
  /** `operation` is what a GraphQL or JSON-RPC call asks for. */
  request: { method: string; url: string; operation: string; startedAt: number };
  response?: { statusCode: number; bodyLen: number; completedAt?: number };
}

export interface FlowDetail {
  id: string;
  request: MessageText;
  response?: MessageText;
}

export interface MessageText {
  headers: [name: string, value: string][];
  body: string;
}

/** What one viewer got from a call. `same` is the owner's answer, where nothing speaks against that. */
export type Outcome = 'owner' | 'leak' | 'review' | 'allowed' | 'same' | 'other' | 'refused' | 'unclear';

/** Worst first. */
export const FINDINGS = ['leak', 'review', 'unclear', 'protected', 'own', 'shared', 'public'] as const;
export type Finding = (typeof FINDINGS)[number];

export interface Cell {
  viewer: string;
  status?: number;
  outcome: Outcome;
}

export interface RowSummary {
  id: string;
  call: string;
  finding: Finding;
  reason: string;
  cells: Cell[];
}

export interface MatrixSummary {
  rows: RowSummary[];
  /** Calls that change data, and were left alone. */
  skipped: { id: string; call: string }[];
  notes: string[];
}

export const OUTCOME_WORDS: Record<Outcome, string> = {
  owner: 'owner',
  leak: 'LEAK',
  review: 'gets it',
  allowed: 'allowed',
  same: 'same',
  other: 'other data',
  refused: 'refused',
  unclear: 'unclear',
};
