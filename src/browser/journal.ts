import type { BrowserContext, Request } from 'playwright-core';
import { answerTo, type Bodies, sentBy } from './bodies.ts';
import type { Waits } from './waits.ts';

export interface Exchange {
  method: string;
  url: string;
  type: string;
  /** Absent while no answer has come. */
  status?: number;
  failure?: string;
  /** A script that came after its page had loaded. */
  late?: boolean;
}

/** What happened in the browser besides changes to the page. */
export class Happenings {
  readonly requests: Exchange[] = [];
  /** Uncaught errors. */
  readonly errors: string[] = [];
  /** What live regions said. */
  readonly messages: string[] = [];
  readonly downloads: string[] = [];
  readonly dialogs: { type: string; message: string }[] = [];
  readonly openedTabs: number[] = [];
  readonly closedTabs: number[] = [];
  fileChooser = false;
}

const KEPT = 500;
const BODIES_KEPT = 100;
const LOAD_PATIENCE = 8000;
const BLOCKING_TYPES = new Set(['document', 'script', 'stylesheet']);

function remember<T>(list: T[], entry: T): void {
  if (list.push(entry) > KEPT) list.shift();
}

/** Listens to a browser context: its requests, console and errors. */
export class Journal {
  readonly requests: Exchange[] = [];
  readonly console: string[] = [];
  /** Of the latest calls and sent forms. */
  readonly bodies = new Map<Exchange, Bodies>();
  /** Since the current step began. */
  step = new Happenings();
  /** Since the last reply. */
  unreported = new Happenings();
  /** Whether the current step's page has fired `load`. */
  loaded = false;
  /** Navigations that the server has not answered. The page cannot be asked anything until it does. */
  readonly navigations = new Set<Request>();

  constructor(context: BrowserContext, waits: Waits) {
    const exchanges = new WeakMap<Request, Exchange>();
    const end = (request: Request) => {
      waits.release(request);
      this.navigations.delete(request);
      const exchange = exchanges.get(request);
      if (exchange && this.loaded) exchange.late = true;
    };
    context.on('request', (request) => {
      const exchange: Exchange = { method: request.method(), url: request.url(), type: request.resourceType() };
      exchanges.set(request, exchange);
      remember(this.requests, exchange);
      this.note('requests', exchange);
      if (/^(fetch|xhr)$/.test(exchange.type) || (request.isNavigationRequest() && isWrite(exchange))) {
        this.bodies.set(exchange, { sent: sentBy(request) });
        const [oldest = exchange] = this.bodies.keys();
        if (this.bodies.size > BODIES_KEPT) this.bodies.delete(oldest);
      }
      if (BLOCKING_TYPES.has(exchange.type)) waits.hold(request, LOAD_PATIENCE);
      if (request.isNavigationRequest()) this.navigations.add(request);
    });
    context.on('response', (response) => {
      this.navigations.delete(response.request());
      Object.assign(exchanges.get(response.request()) ?? {}, { status: response.status() });
      const isFile = /^attachment/i.test(response.headers()['content-disposition'] ?? '');
      if (isFile && response.request().isNavigationRequest() && this.step.downloads.length === 0)
        waits.hold('download', 3000);
    });
    context.on('requestfinished', (request) => {
      const bodies = this.bodies.get(exchanges.get(request) as Exchange);
      if (bodies && !request.isNavigationRequest()) bodies.answered = answerTo(request);
      end(request);
    });
    context.on('requestfailed', (request) => {
      Object.assign(exchanges.get(request) ?? {}, { failure: request.failure()?.errorText });
      end(request);
    });
    context.on('console', (message) => remember(this.console, `${message.type()}: ${message.text().slice(0, 20_000)}`));
    context.on('weberror', (event) => {
      const { name, message } = event.error();
      const text = `${name ? `${name}: ` : ''}${message}`.slice(0, 20_000);
      remember(this.console, `uncaught: ${text}`);
      // The browser reports this when it puts a resize off until the next frame; nothing has failed.
      if (!message.startsWith('ResizeObserver loop')) this.note('errors', text);
    });
  }

  note<Kind extends Exclude<keyof Happenings, 'fileChooser'>>(kind: Kind, entry: Happenings[Kind][number]): void {
    for (const happenings of [this.step, this.unreported]) remember(happenings[kind] as unknown[], entry);
  }

  beginStep(): void {
    this.step = new Happenings();
    this.loaded = false;
  }

  takeUnreported(): Happenings {
    const taken = this.unreported;
    this.unreported = new Happenings();
    return taken;
  }
}

export function isWrite({ method, type }: Exchange): boolean {
  return !/^(GET|HEAD|OPTIONS)$/.test(method) && type !== 'ping';
}

/** Requests that were cancelled, or that the browser made of its own accord, have not failed. */
export function hasFailed({ status = 0, failure, url }: Exchange): boolean {
  if (/\/favicon\.ico$/.test(url)) return false;
  return status >= 400 || (failure !== undefined && !failure.includes('ERR_ABORTED'));
}

/** The server errors and uncaught errors among what happened. */
export function appErrorsIn({ requests, errors }: Pick<Happenings, 'requests' | 'errors'>, baseURL: string): string[] {
  const failures = requests.filter(({ status = 0 }) => status >= 500);
  return [
    ...failures.map((request) => describeExchange(request, baseURL)),
    ...errors.map((error) => `uncaught ${error}`),
  ];
}

export function describeExchange({ method, url, status, failure }: Exchange, baseURL: string): string {
  return `${method} ${relativeTo(baseURL, url).slice(0, 2000)} ${status ?? failure ?? 'pending'}`;
}

/** A path for an address of the app, and any other address whole. */
export function relativeTo(baseURL: string, url: string): string {
  const { origin } = new URL(baseURL);
  return url.startsWith(`${origin}/`) && !url.startsWith(`${origin}//`) ? url.slice(origin.length) : url;
}
