// Sets `window.__HOVER_LINK__`. The service wraps this bundle in a function that is given `HOVER_BOOT`.
import type { WidgetLink } from '../../flow/widget-protocol.ts';

type Message = Parameters<Parameters<WidgetLink['connect']>[0]>[0];

export type Boot =
  /** `socket` is a path on the page's own origin, or a URL. */
  | { socket: string; files: string }
  /** `binding` reaches the service, which answers by calling `inbox`. */
  | { binding: string; inbox: string };

declare const HOVER_BOOT: Boot;

const LONGEST_PAUSE = 10_000;
const globals = window as unknown as Record<string, unknown>;

function overSocket({ socket: address, files }: Extract<Boot, { socket: string }>): WidgetLink {
  const waiting: string[] = [];
  let socket: WebSocket | undefined;
  let pause = 250;
  const link: WidgetLink = {
    inHoverBrowser: false,
    send(message) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
      else waiting.push(JSON.stringify(message));
    },
    connect(onMessage, onStatus) {
      socket = new WebSocket(new URL(address, location.origin.replace(/^http/, 'ws')));
      socket.onmessage = ({ data }) => onMessage(JSON.parse(data));
      socket.onopen = () => {
        pause = 250;
        onStatus(true);
        for (const text of waiting.splice(0)) socket?.send(text);
      };
      socket.onclose = () => {
        onStatus(false);
        pause = Math.min(pause * 2, LONGEST_PAUSE);
        setTimeout(() => link.connect(onMessage, onStatus), pause);
      };
    },
    load: async (name) => void (await import(`${location.origin}${files}${name}.js`)),
  };
  return link;
}

function overBinding({ binding, inbox }: Extract<Boot, { binding: string }>): WidgetLink {
  const ask = (...request: string[]) => (globals[binding] as (...request: string[]) => Promise<void>)(...request);
  const loaded = new Map<string, Promise<void>>();
  const waiting: string[] = [];
  let isUp = false;
  return {
    inHoverBrowser: true,
    send(message) {
      if (isUp) ask('send', JSON.stringify(message)).catch(() => {});
      else waiting.push(JSON.stringify(message));
    },
    connect(onMessage, onStatus) {
      const value = (text: string) => onMessage(JSON.parse(text) as Message);
      Object.defineProperty(window, inbox, { value, configurable: true });
      ask('connect').catch(() => onStatus(false));
      isUp = true;
      onStatus(true);
      for (const text of waiting.splice(0)) ask('send', text).catch(() => {});
    },
    load(name) {
      const loading = loaded.get(name) ?? ask('load', name);
      loaded.set(name, loading);
      return loading;
    },
  };
}

const value = 'socket' in HOVER_BOOT ? overSocket(HOVER_BOOT) : overBinding(HOVER_BOOT);
Object.defineProperty(window, '__HOVER_LINK__', { value, configurable: true });
