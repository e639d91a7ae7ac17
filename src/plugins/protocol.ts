import { type BirpcReturn, createBirpc } from 'birpc';
import { messageOf } from '../project/errors.ts';
import type { Offer } from './offer.ts';

type Args = Record<string, unknown>;

export interface Setup {
  name: string;
  grants: string[];
  dataFolder: string;
  /** The user's values. */
  config: Args;
  /** Without `config.read` only the keys are sent, so that reading one can be refused by name. */
  hostConfig: { values: Args; withheld: string[] };
}

/** The session that a request is about, by a number that the host gave it. */
interface About {
  session?: number;
}

export type StorageRequest =
  | { op: 'get' | 'delete'; key: string }
  | { op: 'set'; key: string; value: unknown; ttlMs?: number; ifStill?: { value: unknown } }
  | { op: 'list' | 'clear' };

/** What runs beside a plugin's code. Each function takes one object, because JSON has no `undefined` in lists. */
export interface GuestApi {
  load(setup: Setup): Promise<Offer>;
  unload(): Promise<void>;
  ping(): void;
  tool(request: About & { name: string; args: Args }): Promise<unknown>;
  override(request: About & { name: string; args: Args; ticket: number }): Promise<unknown>;
  before(request: About & { name: string; args: Args }): Promise<{ blocked?: string; args?: Args }>;
  after(request: About & { name: string; args: Args; result: unknown }): Promise<{ result?: unknown }>;
  stepped(request: About & { step: string; url: string; navigated: boolean }): Promise<void>;
  event(request: About & { name: string; params: unknown }): void;
  prompt(request: { name: string; args: Record<string, string> }): Promise<{ messages: unknown[] }>;
  resource(request: { uri: string }): Promise<{ contents: unknown[] }>;
  command(request: { name: string; args: string[] }): Promise<unknown>;
}

/** All that a plugin can ask of the host. The host checks each request against the plugin's grants. */
export interface HostApi {
  offer(offer: Offer): void;
  log(request: { text: string }): void;
  original(request: { ticket: number; args?: Args }): Promise<unknown>;
  cdp(request: About & { method: string; params?: Args }): Promise<unknown>;
  listen(request: About & { name: string; on: boolean }): Promise<void>;
  act(request: About & { steps: Args[] }): Promise<string>;
  thought(request: About & { text: string; durationMs?: number }): Promise<void>;
  hudState(request: About & { state: Args }): Promise<void>;
  storage(request: StorageRequest): Promise<unknown>;
  saveConfig(request: { values: Args }): Promise<void>;
}

/** Carries JSON between a host and a plugin. */
export interface Channel {
  post(message: object): void;
  on(listener: (message: unknown) => void): void;
}

export function connect<Remote extends object, Local extends object>(
  functions: Local,
  channel: Channel,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(functions, {
    post: (message) => channel.post(message),
    on: (listener) => channel.on(listener),
    timeout: -1,
    serialize: (message) => (message.e ? { ...message, e: messageOf(message.e) || 'It gave no reason.' } : message),
    deserialize: (message) => (message?.e ? { ...message, e: new Error(String(message.e)) } : (message ?? {})),
  });
}
