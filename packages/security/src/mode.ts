import type { ModeActivateCtx } from 'hoverweave';
import { Audit } from './audit.ts';
import type { SecurityOptions } from './options.ts';
import { SERVER } from './protocol.ts';
import { projectAuthority } from './proxy/authority.ts';
import { startProxy } from './proxy/proxy.ts';
import { startControl } from './tools/control.ts';
import { WidgetFeed } from './widget-feed.ts';

/** All that runs while the mode is on. */
export class SecurityMode {
  readonly widget: WidgetFeed;
  readonly #ctx: ModeActivateCtx;
  readonly #audit: Audit;
  readonly #running: { stop(): Promise<void> }[] = [];

  constructor(ctx: ModeActivateCtx, options: SecurityOptions) {
    this.#ctx = ctx;
    this.#audit = new Audit(ctx, options);
    this.widget = new WidgetFeed(this.#audit);
  }

  async start(): Promise<void> {
    const [authority] = await Promise.all([projectAuthority(this.#ctx.devRoot), this.#audit.scope.refresh()]);
    const proxy = await this.#keep(startProxy(authority, this.#audit.scope, this.#audit.flows));
    const control = await this.#keep(startControl(this.#audit));
    this.#ctx.setChromeProxy({ port: proxy.port, spki: authority.spki });
    this.#ctx.setMcpServerEnv(SERVER, { HOVER_SECURITY_API: control.url, HOVER_SECURITY_API_TOKEN: control.token });
  }

  async stop(): Promise<void> {
    this.widget.stop();
    this.#audit.stop();
    await Promise.all(this.#running.splice(0).map((each) => each.stop()));
  }

  /** The mode may be left while a server is still starting. */
  async #keep<Server extends { stop(): Promise<void> }>(starting: Promise<Server>): Promise<Server> {
    const server = await starting;
    this.#running.push(server);
    if (this.#audit.signal.aborted) await this.stop();
    this.#audit.signal.throwIfAborted();
    return server;
  }
}
