import {
  currentCause,
  endTask,
  enter,
  isForeground,
  notePost,
  now,
  sources,
  startTask,
  type Task,
  tasks,
} from './cause.ts';
import { listeners } from './handlers.ts';
import { notePainting } from './painting.ts';

const SHORT_TIMER = 1000;
// Observables debounce with an interval; slower ones are clocks.
const SHORT_INTERVAL = 600;
const TIMER_SLACK = 2000;
const READ_PATIENCE = 5000;
const WRITE_PATIENCE = 10_000;
const REPLY_PATIENCE = 500;

/** What each frame of a drawing begins with. */
const CANVAS_CLEARS = [
  [window.CanvasRenderingContext2D, 'clearRect'],
  [window.WebGLRenderingContext, 'clear'],
  [window.WebGL2RenderingContext, 'clear'],
] as const;

export const traffic = {
  backgroundUrls: new Map<string, Task>(),
  lastSocketUse: Number.NEGATIVE_INFINITY,
  downloads: 0,
  delayed: false,
};

// biome-ignore lint/suspicious/noExplicitAny: the wrappers pass on whatever the page passed
type Wrapper = (original: (...args: unknown[]) => any, args: any[], self: any) => unknown;

/** A proxy keeps the name, length and native look that feature checks rely on. */
function wrap(owner: object | undefined, method: string, wrapper: Wrapper): void {
  const native = owner && Reflect.get(owner, method);
  if (!owner || typeof native !== 'function') return;
  const apply = (target: typeof native, self: unknown, args: unknown[]) =>
    wrapper((...passed) => Reflect.apply(target, self, passed), args, self);
  Reflect.set(owner, method, new Proxy(native, { apply }));
}

function follow<T>(promise: Promise<T>, task: Task): Promise<T> {
  return promise.finally(() => {
    enter(task.cause);
    endTask(task);
  });
}

function trackScheduler(start: string, cancels: string[], taskFor: (delay: number) => Task, repeating = false): void {
  const scheduled = new Map<unknown, Task>();
  wrap(window, start, (original, [callback, ...rest]) => {
    if (typeof callback !== 'function') return original(callback, ...rest);
    const delay = Number(rest[0]) || 0;
    const task = taskFor(delay);
    let ticks = 0;
    const handle = original(
      function (this: unknown, ...args: unknown[]) {
        traffic.delayed ||= ticks === 0 && delay >= 100 && isForeground(task.cause) && task.waitUntil > now();
        enter(ticks++ === 0 ? task.cause : undefined);
        if (repeating) Object.assign(task, { waitUntil: 0, due: now() + delay });
        else finish(handle);
        return callback.apply(this, args);
      },
      ...rest,
    );
    scheduled.set(handle, task);
    return handle;
  });
  function finish(handle: unknown) {
    endTask(scheduled.get(handle));
    scheduled.delete(handle);
  }
  for (const cancel of cancels)
    wrap(window, cancel, (original, [handle]) => {
      finish(handle);
      return original(handle);
    });
}

function trackTimers(): void {
  const timer = (longest: number) => (delay: number) =>
    startTask({
      names: delay > 20 ? { timer: 8, [`timer ${delay}`]: delay >= 500 ? 1 : 3 } : { yield: 60 },
      patience: delay <= longest ? delay + TIMER_SLACK : 0,
      dueIn: delay,
    });
  const clears = ['clearTimeout', 'clearInterval'];
  trackScheduler('setTimeout', clears, timer(SHORT_TIMER));
  trackScheduler('setInterval', clears, timer(SHORT_INTERVAL), true);
  trackScheduler('requestAnimationFrame', ['cancelAnimationFrame'], () =>
    startTask({ names: { frame: 30 }, patience: 500 }),
  );
  trackScheduler('requestIdleCallback', ['cancelIdleCallback'], () => startTask({ names: { idle: 3 }, patience: 200 }));
}

/** A poll asks the same thing again. Asking one endpoint for one thing after another is still the step's work. */
function startRequest(method: string, address: unknown, body: unknown): Task {
  const url = URL.parse(String(address), document.baseURI);
  const endpoint = `${method} ${url?.pathname}`;
  const question = `${endpoint}${url?.search} ${typeof body === 'string' ? body.slice(0, 200) : ''}`;
  const task = startTask({
    names: { [question.replace(/\d{6,}|\b(t|_|ts|cursor|since)=[^&]*/g, '')]: 2, [endpoint]: 30 },
    patience: /^(get|head)$/i.test(method) ? READ_PATIENCE : WRITE_PATIENCE,
  });
  if (url && !isForeground(task.cause) && traffic.backgroundUrls.size < 200) traffic.backgroundUrls.set(url.href, task);
  return task;
}

function trackRequests(): void {
  wrap(window, 'fetch', (original, args) => {
    const [input, init] = args;
    const task = startRequest(
      init?.method ?? input?.method ?? 'GET',
      input instanceof Request ? input.url : input,
      init?.body,
    );
    return follow(original(...args), task);
  });
  const opened = new WeakMap<XMLHttpRequest, [method: string, url: unknown]>();
  wrap(XMLHttpRequest.prototype, 'open', (original, args, request) => {
    opened.set(request, [args[0], args[1]]);
    return original(...args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (original, args, request: XMLHttpRequest) => {
    const task = startRequest(...(opened.get(request) ?? ['GET', '']), args[0]);
    sources.set(request, task.cause);
    try {
      return original(...args);
    } finally {
      if (request.readyState === request.DONE) endTask(task);
      else request.addEventListener('loadend', () => endTask(task), { once: true });
    }
  });
}

function trackPromises(owner: object | undefined, methods: string[], patience = READ_PATIENCE): void {
  for (const name of methods)
    wrap(owner, name, (original, args) => follow(original(...args), startTask({ names: { [name]: 60 }, patience })));
}

/** Tracks calls that end with an event, on their receiver or on what they return. */
function trackEvents(owner: object, methods: string[], endings: string[], patience: number): void {
  for (const name of methods)
    wrap(owner, name, (original, args, self) => {
      const result = original(...args);
      const source: EventTarget = result instanceof EventTarget ? result : self;
      const task = startTask({ names: { [name]: 5 }, patience });
      sources.set(source, task.cause);
      const end = () => endTask(task);
      for (const ending of endings) source.addEventListener(ending, end, { once: true });
      // An answer may never come.
      nativeTimeout(end, patience);
      return result;
    });
}

/** An app that asks for its data over a socket has nothing to show until that opens and each question is answered. */
function trackSockets(): void {
  const awaited = new WeakMap<WebSocket, Task[]>();
  const expectReply = (socket: WebSocket) => {
    const task = startTask({ names: { send: 5 }, patience: REPLY_PATIENCE });
    sources.set(socket, task.cause);
    awaited.set(socket, [...(awaited.get(socket) ?? []).filter((earlier) => tasks.has(earlier)), task]);
    nativeTimeout(() => endTask(task), REPLY_PATIENCE);
  };
  window.WebSocket = new Proxy(WebSocket, {
    construct(target, args, newTarget) {
      const socket: WebSocket = Reflect.construct(target, args, newTarget);
      expectReply(socket);
      for (const answer of ['open', 'message', 'close'])
        socket.addEventListener(answer, () => endTask(awaited.get(socket)?.shift()));
      return socket;
    },
  });
  wrap(WebSocket.prototype, 'send', (original, args, socket) => {
    if (isForeground(currentCause())) traffic.lastSocketUse = now();
    const result = original(...args);
    expectReply(socket);
    return result;
  });
}

/** A page that listens for a picture which does not show yet, shows something once it has loaded. */
function trackPreloading(image: HTMLImageElement): void {
  if (image.complete || image.loading === 'lazy' || image.checkVisibility()) return;
  const task = startTask({ names: { image: 3 }, patience: SHORT_TIMER });
  sources.set(image, task.cause);
  const end = () => endTask(task);
  image.decode().then(end, end);
}

/** The page is changed a frame or more after the call, and the animations begin after that. */
function trackViewTransitions(): void {
  for (const { prototype } of [Document, Element])
    wrap(prototype, 'startViewTransition', (original, args) => {
      const transition: ViewTransition = original(...args);
      const task = startTask({ names: { transition: 3 }, patience: READ_PATIENCE });
      const end = () => endTask(task);
      transition.ready.then(end, end);
      return transition;
    });
}

export const nativeTimeout = setTimeout.bind(window);
export const nativeFrame = requestAnimationFrame.bind(window);

/** Wraps the ways in which a page starts work, so that a step can wait for just what it started. */
export function trackActivity(): void {
  trackTimers();
  trackRequests();
  trackPromises(Response.prototype, ['json', 'text', 'blob', 'arrayBuffer', 'formData']);
  trackPromises(Blob.prototype, ['text', 'arrayBuffer']);
  trackPromises(ReadableStreamDefaultReader.prototype, ['read'], 100);
  trackPromises(window.SubtleCrypto?.prototype, ['digest', 'encrypt', 'decrypt', 'deriveKey', 'deriveBits']);
  trackPromises(window.Clipboard?.prototype, ['writeText', 'write'], REPLY_PATIENCE);
  trackEvents(FileReader.prototype, ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'], ['loadend'], READ_PATIENCE);
  trackEvents(IDBFactory.prototype, ['open'], ['success', 'error'], READ_PATIENCE);
  trackEvents(IDBDatabase.prototype, ['transaction'], ['complete', 'abort'], READ_PATIENCE);
  trackEvents(Worker.prototype, ['postMessage'], ['message'], REPLY_PATIENCE);
  trackSockets();
  trackViewTransitions();
  for (const [context, clear] of CANVAS_CLEARS)
    wrap(context?.prototype, clear, (original, args, pen) => {
      notePainting(pen?.canvas);
      return original(...args);
    });
  wrap(MessagePort.prototype, 'postMessage', (original, args) => {
    notePost();
    return original(...args);
  });
  wrap(EventTarget.prototype, 'addEventListener', (original, args, target) => {
    if (target instanceof Element && /^(click|dblclick|mousedown|pointerdown)$/.test(args[0]))
      listeners.set(target, args[1]);
    // Its address is often set just after.
    if (target instanceof HTMLImageElement && args[0] === 'load') queueMicrotask(() => trackPreloading(target));
    return original(...args);
  });
  window.navigation?.addEventListener('navigate', (event) => {
    if (event.downloadRequest !== null) traffic.downloads++;
  });
}
