import { messageOf } from 'hoverweave/plugin-kit';
import type { InitiatedRequest, InitiatedResponse, Mockttp } from 'mockttp';
import { BodyCollector, NO_BODY } from '../flows/body.ts';
import { type Flow, headerMap } from '../flows/flow.ts';
import type { Scope } from '../flows/scope.ts';
import type { Flows } from '../flows/store.ts';

const ASSET_USE = /^(script|style|font|\w*worker|\w+worklet|manifest)$/;
const ASSET_FILE = /\.([cm]?[jt]sx?|css|map|woff2?|ttf|otf|ico|svg|png|jpe?g|gif|webp|avif|wasm|vue|svelte)$/i;
const TOOLING = /^\/(__hover\/|@vite\/|@fs\/|@id\/|@react-refresh|__vite|_next\/(static|webpack-hmr)|__webpack)/;

interface Open {
  flow: Flow;
  sent: BodyCollector;
  received: BodyCollector;
  /** Its events in order, which wait while the scope is looked up or a body is unpacked. False once it is dropped. */
  isKept: Promise<boolean>;
}

/** The app's code and decoration, of which a dev server sends hundreds of files. */
function isAsset({ url, method, headers }: InitiatedRequest): boolean {
  const { pathname } = new URL(url);
  if (
    TOOLING.test(pathname) ||
    /^vite-(ping|hmr)|x-vite-ping/.test(`${headers['sec-websocket-protocol'] ?? headers.accept}`)
  )
    return true;
  const isFile = method === 'GET' && ASSET_FILE.test(pathname) && !/\/(api|uploads?|attachments?)\//.test(pathname);
  return isFile || ASSET_USE.test(`${headers['sec-fetch-dest']}`);
}

/** Listens to the streaming events only: the ones for whole messages would make mockttp keep every body. */
export async function capture(proxy: Mockttp, scope: Scope, flows: Flows): Promise<void> {
  const open = new Map<string, Open>();

  function next(exchange: Open | undefined, work: (flow: Flow) => unknown): void {
    if (!exchange) return;
    exchange.isKept = exchange.isKept.then(async (isKept) => {
      try {
        if (isKept) await work(exchange.flow);
      } catch (error) {
        // One odd message must not end the dev server that this runs in.
        console.error(`hoverweave-security: a call was not captured in full: ${messageOf(error)}`);
      }
      return isKept;
    });
  }

  function begin(request: InitiatedRequest): void {
    if (!URL.canParse(request.url) || isAsset(request)) return;
    const call = { method: request.method, url: request.url, headers: headerMap(request.headers), body: NO_BODY };
    const flow: Flow = { id: '', request: call, startedAt: Date.now() };
    const exchange = { flow, sent: new BodyCollector(), received: new BodyCollector(), isKept: scope.admits(call) };
    open.set(request.id, exchange);
    next(exchange, () => flows.add(flow));
  }

  function answer({ id, statusCode, headers }: InitiatedResponse): void {
    next(open.get(id), (flow) => {
      flow.response = { status: statusCode, headers: headerMap(headers), body: NO_BODY };
      flows.changed(flow);
    });
  }

  function end(id: string, error?: string): void {
    const exchange = open.get(id);
    open.delete(id);
    const completedAt = Date.now();
    next(exchange, async (flow) => {
      const { request, response } = flow;
      const { sent, received } = exchange as Open;
      request.body = await sent.read(request.headers);
      if (response) response.body = await received.read(response.headers, error !== undefined);
      flows.complete(Object.assign(flow, { completedAt, error }));
    });
  }

  const answerAndEnd = (response: InitiatedResponse) => {
    answer(response);
    end(response.id);
  };
  await Promise.all([
    proxy.on('request-initiated', begin),
    proxy.on('request-body-data', ({ id, content }) => open.get(id)?.sent.add(content)),
    proxy.on('response-initiated', answer),
    proxy.on('response-body-data', ({ id, content, isEnded }) => {
      open.get(id)?.received.add(content);
      if (isEnded) end(id);
    }),
    proxy.on('abort', ({ id, error }) => end(id, error?.message ?? 'The browser gave it up.')),
    proxy.on('websocket-request', (request) => {
      begin(request);
      // A refused handshake has no event among these, so a socket does not stay among the open ones.
      setTimeout(end, 10_000, request.id, 'The handshake was not accepted.').unref();
    }),
    proxy.on('websocket-accepted', answerAndEnd),
  ]);
}
