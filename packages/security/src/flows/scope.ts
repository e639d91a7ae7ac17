import type { AppInfo } from 'hoverweave';
import type { Call } from './flow.ts';
import { Recent } from './recent.ts';

const isLocal = (hostname: string) => /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** The app's origin and those that the config lists. Nothing else is captured or replayed. */
export class Scope {
  app!: AppInfo;
  origins: string[] = [];
  /** Other origins that the app's pages called. */
  readonly passedOver = new Recent<string, true>(8);
  readonly #asked = new Recent<string, true>(200);
  readonly #read: () => Promise<AppInfo>;
  #reading: Promise<void> | undefined;

  constructor(read: () => Promise<AppInfo>) {
    this.#read = read;
  }

  /** A dev server's certificate is usually its own. Elsewhere the Playwright config decides. */
  get uncheckedHosts(): string[] | true {
    const own = this.origins.map((origin) => new URL(origin).hostname).filter(isLocal);
    return this.app.ignoreHTTPSErrors || ['localhost', '127.0.0.1', '::1', ...own];
  }

  checksCertificateOf({ hostname }: URL): boolean {
    return !this.app.ignoreHTTPSErrors && !isLocal(hostname);
  }

  refresh(): Promise<void> {
    this.#reading ??= this.#read()
      .then((app) => {
        this.app = app;
        this.origins = [app.url, ...app.origins].map((url) => new URL(url).origin);
      })
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
  }

  has(url: string): boolean {
    return this.origins.includes(new URL(url.replace(/^ws/, 'http')).origin);
  }

  /** Where no target is set, the app is wherever the agent goes, so a page elsewhere is a reason to ask again. */
  async admits({ url, headers }: Call): Promise<boolean> {
    if (this.has(url)) return true;
    const { origin } = new URL(url);
    if (!this.#asked.has(origin) || headers.accept?.includes('text/html')) await this.refresh().catch(() => {});
    this.#asked.set(origin, true);
    if (this.has(url)) return true;
    const from = headers.referer ?? headers.origin;
    if (from && URL.canParse(from) && this.has(from) && !/^(image|video|audio)$/.test(headers['sec-fetch-dest'] ?? ''))
      this.passedOver.set(origin, true);
    return false;
  }

  /** Throws unless a replay may go there. */
  check(url: URL, changesData: boolean): void {
    if (!/^https?:$/.test(url.protocol) || !this.has(url.href) || url.username || url.password)
      throw new Error(
        `A replay goes only to ${this.origins.join(', ')}, by HTTP and without a user name in its address, and this is ${url.protocol}//${url.host}. If that is the app's own API, add it to "origins" in hover.config.`,
      );
    if (changesData && !this.app.replayable.includes(url.origin))
      throw new Error(
        `${url.origin} is not this machine, and this call changes data. To allow that, set "allowReplay": true on that environment in .hover/environments.json.`,
      );
  }
}
