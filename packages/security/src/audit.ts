import { setMaxListeners } from 'node:events';
import type { HoverHookCtxBase } from 'hoverweave';
import { clip, hiddenValue } from 'hoverweave/plugin-kit';
import { bodyOf } from './flows/body.ts';
import { isProofHeader, proofOf, tokenHeadersOf } from './flows/credentials.ts';
import type { Call, Flow } from './flows/flow.ts';
import { hiderFor, labelOf } from './flows/masking.ts';
import { Scope } from './flows/scope.ts';
import { send, withProof } from './flows/send.ts';
import { Flows } from './flows/store.ts';
import { accountViewer, NOBODY, type Viewer } from './flows/viewers.ts';
import type { Row } from './matrix/judge.ts';
import { type Matrix, runMatrix } from './matrix/matrix.ts';
import { callKey } from './matrix/survey.ts';
import type { SecurityOptions } from './options.ts';
import type { MatrixSummary } from './protocol.ts';

const SIGN_IN_LASTS = 120_000;
const MOST_KEPT = 500;

export interface Replay {
  id: string | number;
  as?: string | undefined;
  method?: string | undefined;
  url?: string | undefined;
  headers?: Record<string, string | null> | undefined;
  bodyText?: string | undefined;
}

/** A replay with the status that a secure app would answer. */
export interface Check {
  flow: Flow;
  intent: string;
  expectStatus: number;
}

/** What one stay in the mode has captured and found. The agent's tools and the widget both work on it. */
export class Audit {
  readonly ctx: HoverHookCtxBase;
  readonly scope: Scope;
  readonly flows = new Flows();
  /** The latest judgement of each call. */
  readonly rows = new Map<string, Row>();
  checks: Check[] = [];
  latest: Matrix | undefined;
  onMatrix: (state: { isRunning: boolean }) => void = () => {};
  readonly #options: SecurityOptions;
  readonly #stopping = new AbortController();
  readonly #signedIn = new Map<string, { viewer: Viewer; at: number }>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(ctx: HoverHookCtxBase, options: SecurityOptions) {
    this.ctx = ctx;
    this.scope = new Scope(() => ctx.app());
    this.#options = options;
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  stop(): void {
    this.#stopping.abort(new Error('The security mode has been left.'));
  }

  clear(): void {
    this.rows.clear();
    this.checks = [];
    this.latest = undefined;
    this.scope.passedOver.clear();
    this.flows.clear();
  }

  label(flow: Flow): string {
    return clip(hiderFor(this.flows, flow)(labelOf(flow.request, this.scope.app.url)), 200);
  }

  summary({ rows, skipped, notes }: Matrix): MatrixSummary {
    return {
      rows: rows.map(({ flow, finding, reason, cells }) => ({
        id: flow.id,
        call: this.label(flow),
        finding,
        reason,
        cells: cells.map(({ viewer, status, outcome }) => ({ viewer, status, outcome })),
      })),
      skipped: skipped.map((flow) => ({ id: flow.id, call: this.label(flow) })),
      notes,
    };
  }

  matrix(
    request: { ids?: (string | number)[] | undefined; writes?: boolean | undefined },
    cancel = this.signal,
  ): Promise<Matrix> {
    return this.#inTurn(async () => {
      const chosen = request.ids?.length ? request.ids.map((id) => this.flows.get(id)) : undefined;
      if (this.flows.all.length === 0)
        throw new Error('Nothing has been captured yet. Use the app in the browser first.');
      const signal = AbortSignal.any([cancel, this.signal]);
      this.onMatrix({ isRunning: true });
      try {
        const accounts: Viewer[] = [];
        for (const account of this.scope.app.accounts) accounts.push(await this.#signIn(account));
        const matrix = await runMatrix({
          flows: this.flows.all,
          chosen,
          writes: request.writes,
          accounts,
          home: new URL(this.scope.app.url),
          options: this.#options,
          send: (call) => send(call, this.scope, signal),
        });
        signal.throwIfAborted();
        for (const row of matrix.rows) this.rows.set(callKey(row.flow.request), row);
        for (const key of [...this.rows.keys()].slice(0, -MOST_KEPT)) this.rows.delete(key);
        this.latest = matrix;
        return matrix;
      } finally {
        this.onMatrix({ isRunning: false });
      }
    });
  }

  replay(replay: Replay, cancel: AbortSignal): Promise<Flow> {
    return this.#inTurn(async () => {
      const original = this.flows.get(replay.id);
      const changed = changedCall(original.request, replay);
      const url = new URL(changed.url);
      this.scope.check(url, false);
      const viewer = replay.as === undefined ? undefined : await this.#viewer(replay.as);
      const sent = proofOf(original.request.headers);
      const isSameOrigin = url.origin === new URL(original.request.url).origin;
      // Credentials go only to the origin that the browser sent them to.
      const latest = original.session?.proofs.get(url.origin) ?? (isSameOrigin ? sent : {});
      const proof = viewer?.proofFor(url) ?? (isSameOrigin ? { ...sent, ...latest } : latest);
      const call =
        viewer || !isSameOrigin ? withProof(changed, proof) : { ...changed, headers: { ...changed.headers, ...proof } };
      for (const [name, value] of Object.entries(replay.headers ?? {})) {
        if (value === null) delete call.headers[name.toLowerCase()];
        else call.headers[name.toLowerCase()] = value;
      }
      const hasOwnProof = Object.entries(replay.headers ?? {}).some(
        ([name, value]) => value && isProofHeader(name.toLowerCase()),
      );
      const isAnonymous = !call.headers.cookie && tokenHeadersOf(call.headers).length === 0;
      const as = hasOwnProof ? 'other credentials' : isAnonymous ? NOBODY.name : (viewer?.name ?? original.replay?.as);
      const startedAt = Date.now();
      const response = await send(call, this.scope, AbortSignal.any([cancel, this.signal]));
      const session = as === undefined ? original.session : undefined;
      const flow: Flow = {
        id: '',
        request: call,
        response,
        startedAt,
        completedAt: Date.now(),
        session,
        replay: { of: original.id, as },
      };
      this.flows.add(flow);
      this.flows.complete(flow);
      return flow;
    });
  }

  record(check: Check): void {
    this.checks = [...this.checks.filter(({ intent }) => intent !== check.intent), check].slice(-MOST_KEPT);
  }

  async #viewer(name: string): Promise<Viewer> {
    const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
    const { accounts } = this.scope.app;
    for (const account of accounts) {
      // An account that is named like its user name reaches us masked.
      if (plain(account) !== plain(name) && (await this.ctx.mask(account)) !== name) continue;
      const known = this.#signedIn.get(account);
      return known && Date.now() - known.at < SIGN_IN_LASTS ? known.viewer : this.#signIn(account);
    }
    if (/^(signedout|anonymous|nobody)$/.test(plain(name))) return NOBODY;
    const choices = [...accounts, NOBODY.name].map((each) => JSON.stringify(each)).join(', ');
    throw new Error(`No sign-in is saved for ${JSON.stringify(name)}. There are: ${choices}.`);
  }

  async #signIn(account: string): Promise<Viewer> {
    this.signal.throwIfAborted();
    const withToken = this.flows.all.find(
      ({ request, replay }) => !replay && tokenHeadersOf(request.headers).length > 0,
    );
    const tokenPage = withToken && pageOf(withToken.request, this.scope.app.url);
    const { result, flows } = await this.flows.apart(() => this.ctx.signIn(account, { tokenPage }));
    const viewer = accountViewer(account, result, flows);
    const { url } = this.scope.app;
    const request = { method: 'GET', url, headers: viewer.proofFor(new URL(url)), body: bodyOf('') };
    this.flows.noteSecrets({ request });
    this.#signedIn.set(account, { viewer, at: Date.now() });
    return viewer;
  }

  /** One at a time, since each may sign accounts in. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(() => this.scope.refresh()).then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}

/** The path of the app's page that made a call. */
export function pageOf({ headers }: Call, home: string): string {
  const page = URL.parse(headers.referer ?? '');
  return page?.origin === new URL(home).origin ? page.pathname.replace(/^\/+/, '/') : '/';
}

function changedCall(call: Call, { method, url, headers = {}, bodyText }: Replay): Call {
  if (
    [url, bodyText, ...Object.values(headers)].some((text) => text?.includes(hiddenValue) || text?.includes('{{env:'))
  )
    throw new Error(
      'A masked value cannot be sent. Leave it out to send the captured one, or choose an account with `as`.',
    );
  const address = URL.parse(url ?? call.url, call.url);
  if (!address) throw new Error(`${JSON.stringify(url)} is not a URL or a path.`);
  const verb = method?.toUpperCase() ?? call.method;
  const body =
    bodyText === undefined ? (verb === call.method || verb !== 'GET' ? call.body : bodyOf('')) : bodyOf(bodyText);
  const type =
    bodyText && !call.headers['content-type'] && /^\s*[[{]/.test(bodyText)
      ? { 'content-type': 'application/json' }
      : undefined;
  return { method: verb, url: address.href, headers: { ...call.headers, ...type }, body };
}
