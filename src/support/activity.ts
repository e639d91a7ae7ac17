import type { Locator, Page, Request } from '@playwright/test';

/** A timer or request in progress. Polls show themselves by repeating an `identity`, or often a `family`. */
interface Work {
  id: unknown;
  identity: string;
  family: string;
}

/** Runs in the page: notes short timers from now on, and after the next frame returns those still pending. */
function pendingTimers(): Promise<Work[]> {
  type Tracker = { pending: Map<unknown, Work>; start: Window['setTimeout'] };
  const key = Symbol.for('hover-support.timers');
  const view: Window & { [key]?: Tracker } = window;
  const tracker = view[key] ?? { pending: new Map(), start: view.setTimeout.bind(view) };
  const { pending, start } = tracker;
  if (!view[key]) {
    view[key] = tracker;
    const clear = view.clearTimeout.bind(view);
    view.clearTimeout = (id) => {
      pending.delete(id);
      clear(id);
    };
    view.setTimeout = (callback, delay = 0, ...rest) => {
      const id = start(callback, delay, ...rest);
      if (delay > 1000) return id;
      const family = String(callback).slice(0, 200);
      pending.set(id, { id: `${performance.timeOrigin} ${id}`, identity: `${delay} ${family}`, family });
      start(() => pending.delete(id), delay);
      return id;
    };
  }
  return new Promise((done) => {
    const report = () => done([...pending.values()]);
    requestAnimationFrame(() => start(report));
    start(report, 100); // A hidden frame draws nothing.
  });
}

/** The promise's value, or undefined if it takes longer than that. */
export async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((done) => {
    timer = setTimeout(() => done(undefined), milliseconds);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Returns a function that is given the work in progress again and again, and says whether any of it is not a poll. */
function pollFilter(): (work: Work[]) => boolean {
  const awaited = new Map<unknown, Work>();
  const ended: Work[] = [];
  return (work) => {
    const running = new Set(work.map(({ id }) => id));
    for (const [id, item] of awaited) if (!running.has(id) && awaited.delete(id)) ended.push(item);
    for (const item of work) {
      const earlier = ended.filter(({ family }) => family === item.family);
      if (earlier.length < 3 && earlier.every(({ identity }) => identity !== item.identity)) awaited.set(item.id, item);
    }
    return awaited.size > 0;
  };
}

/** Follows the page's requests, and the short timers of the frame that holds `scope`, until `stop` is called. */
export async function watchActivity(scope: Locator) {
  const page = scope.page();
  const requests = new Map<Request, number>();
  const onStart = (request: Request) => {
    if (['document', 'script', 'stylesheet', 'fetch', 'xhr'].includes(request.resourceType())) {
      requests.set(request, Date.now());
    }
  };
  const onEnd = (request: Request) => requests.delete(request);
  const onResponse = (response: { request(): Request; headers(): Record<string, string> }) => {
    if (/event-stream|ndjson/.test(response.headers()['content-type'] ?? '')) onEnd(response.request());
  };
  const timers = (limit: number) =>
    within(
      limit,
      scope.evaluate(pendingTimers).catch(() => undefined),
    );
  const older = new Set((await timers(2000))?.map(({ id }) => id));
  page.on('request', onStart).on('requestfinished', onEnd).on('requestfailed', onEnd).on('response', onResponse);

  return {
    isLoading: () => requests.size > 0,
    /** Waits 10 s at most. A request for data that outlasts `patience` is taken for a long poll. */
    async ended(patience: number) {
      const deadline = Date.now() + 10_000;
      const isBusy = pollFilter();
      let quietFrames = 0;
      while (quietFrames < 2 && Date.now() < deadline && !page.isClosed()) {
        const pending = await timers(deadline - Date.now());
        const work = pending?.filter(({ id }) => !older.has(id)) ?? [];
        for (const [request, since] of requests) {
          if (['fetch', 'xhr'].includes(request.resourceType()) && Date.now() - since > patience) continue;
          const family = request.url().replace(/\?.*/, '');
          work.push({ id: request, identity: `${request.url()} ${request.postData()}`, family });
        }
        quietFrames = isBusy(work) || !pending ? 0 : quietFrames + 1;
      }
    },
    stop() {
      page.off('request', onStart).off('requestfinished', onEnd).off('requestfailed', onEnd);
      page.off('response', onResponse);
    },
  };
}

const pagesWithTimerTracking = new WeakSet<Page>();

/** Runs the action, then waits for the requests, scripts and short timers that it started. Ignores streams and polls. */
export async function settled<T>(page: Page, action: () => Promise<T>): Promise<T> {
  if (!pagesWithTimerTracking.has(page)) {
    pagesWithTimerTracking.add(page);
    await page.addInitScript(pendingTimers);
  }
  const activity = await watchActivity(page.locator(':root'));
  try {
    const result = await action();
    await activity.ended(3000);
    return result;
  } finally {
    activity.stop();
  }
}
