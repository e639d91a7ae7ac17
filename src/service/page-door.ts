import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { hostOf, isFromOwnPage, isFromThisMachine, isToken, newToken } from './guard.ts';
import { loaderScript, widgetScript } from './scripts.ts';
import type { Service } from './service.ts';
import { LARGEST_MESSAGE } from './widgets.ts';

const FILES = '/__hover/';
const SOCKET = `${FILES}socket`;
const LARGEST_BACKLOG = 32 * 1024 * 1024;

/** How a widget in the user's own browser reaches the service: scripts from the app's origin, then a WebSocket. */
export class PageDoor {
  readonly #service: Service;
  readonly #token = newToken();
  /** The hosts whose pages have been given the token. */
  readonly #hosts = new Set<string>();
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: LARGEST_MESSAGE });

  constructor(service: Service) {
    this.#service = service;
  }

  /**
   * A middleware for the app's dev server. Where that server also passes on its upgrades, the socket is on the app's
   * origin, which a CSP's `connect-src 'self'` allows. Otherwise it is on the service's own port.
   */
  middleware({ passesUpgrades }: { passesUpgrades: boolean }) {
    return (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void): void => {
      const [path = ''] = (request.url ?? '').split('?');
      if (!path.startsWith(FILES)) next();
      else this.#serve(path.slice(FILES.length), request, response, passesUpgrades).catch(next);
    };
  }

  /** Says whether the upgrade was meant for us. */
  upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): boolean => {
    const url = URL.parse(request.url ?? '', 'http://localhost');
    if (url?.pathname !== SOCKET) return false;
    const isAllowed =
      isFromThisMachine(request) &&
      this.#hosts.has(URL.parse(request.headers.origin ?? '')?.host ?? '') &&
      isToken(url.searchParams.get('token'), this.#token);
    if (!isAllowed) {
      socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => socket.destroy());
      return true;
    }
    this.#sockets.handleUpgrade(request, socket, head, (line) => {
      const widget = this.#service.widgets.connect({
        origin: request.headers.origin ?? '',
        post: (text) => (line.bufferedAmount > LARGEST_BACKLOG ? line.terminate() : line.send(text)),
      });
      line.on('message', (data) => widget.receive(String(data)));
      line.on('close', widget.disconnect);
      // An oversized or broken frame: ws closes that socket, with the reason.
      line.on('error', () => {});
    });
    return true;
  };

  close(): void {
    for (const line of this.#sockets.clients) line.terminate();
    this.#sockets.close();
  }

  async #serve(file: string, request: IncomingMessage, response: ServerResponse, passesUpgrades: boolean) {
    const send = (status: number, script = '') =>
      void response
        .writeHead(status, {
          'content-type': 'text/javascript; charset=utf-8',
          'cache-control': 'no-store',
          'cross-origin-resource-policy': 'same-origin',
        })
        .end(script);
    if (!isFromOwnPage(request)) return send(403);
    // A phone that looks at the app gets an empty script, and so no error in its console.
    if (!isFromThisMachine(request)) return send(file === 'loader.js' ? 200 : 403);
    if (file !== 'loader.js') {
      const script = await widgetScript(file.replace(/\.js$/, ''), this.#service.manifests);
      return send(script === undefined ? 404 : 200, script);
    }
    this.#hosts.add(hostOf(request));
    const socket = `${passesUpgrades ? '' : `ws://127.0.0.1:${this.#service.port}`}${SOCKET}?token=${this.#token}`;
    send(200, await loaderScript({ socket, files: FILES }, '!navigator.webdriver'));
  }
}
