import { isDeepStrictEqual } from 'node:util';
import type { LaunchFlags } from '../../browser/host.ts';
import { relaunch } from '../../browser/relaunch.ts';
import { VERBS } from '../../flow/step.ts';
import type { ModeInfo, PluginMessage, SaveInfo } from '../../flow/widget-protocol.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import type { HoverHookCtxBase, HoverHooks, HoverPluginManifest } from '../../sdk/mode-plugin.ts';
import { appAccess } from '../../tools/app-access.ts';
import type { Pipeline } from '../../tools/pipeline.ts';
import { BUILT_IN, type ServedTool } from '../../tools/served.ts';
import { activeParts, conflict, launchFlags } from './contributions.ts';
import { attempt, HOOK_PATIENCE, Overrides } from './hooks.ts';
import { budgeted, PROMPT_BUDGET, withToolNote } from './prompt.ts';
import { SET_MODE, setModeTool } from './set-mode.ts';
import { type ServerLaunch, ToolServer } from './tool-server.ts';

const SHUTDOWN_PATIENCE = 3000;

/** The service, as modes see it. A terminal's server has none. */
export interface Audience {
  devRoot: string;
  broadcast(event: PluginMessage): void;
  modesChanged(): void;
}

interface Setting {
  pipeline: Pipeline;
  devRoot: string;
  audience?: Audience;
  log(plugin: string, text: string): void;
  offer(tools: ServedTool[]): void;
}

/** The mode plugins of one pipeline, of whose modes at most one is on. Changes run one at a time. */
export class Modes {
  readonly manifests: HoverPluginManifest[];
  /** The tools of the plugins' MCP servers that run now. */
  serverTools: ServedTool[] = [];
  /** What the plugins add to an agent's prompt now. */
  prompt = '';
  /** What they add with no mode on, for an agent that never calls `set_mode`. */
  standingInstructions: string[] = [];
  readonly #setting: Setting;
  readonly #context: HoverHookCtxBase;
  readonly #baseFlags: LaunchFlags;
  readonly #ofService = new Overrides();
  #ofMode = new Overrides();
  #owner?: HoverPluginManifest;
  #servers: ToolServer[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #switches = 0;
  #isClosed = false;

  constructor(manifests: HoverPluginManifest[], setting: Setting) {
    const { pipeline, devRoot, audience } = setting;
    this.manifests = manifests;
    this.#setting = setting;
    this.#baseFlags = pipeline.host.flags;
    this.#context = { devRoot, broadcast: (event) => audience?.broadcast(event), ...appAccess(pipeline) };
  }

  get current(): string | null {
    return this.#owner?.mode?.id ?? null;
  }

  get isSwitching(): boolean {
    return this.#switches > 0;
  }

  get available(): ModeInfo[] {
    return this.manifests.flatMap(({ mode, name }) => (mode ? [{ ...mode, pluginName: name }] : []));
  }

  get saves(): SaveInfo[] {
    return this.#active(({ saveHandlers }) => saveHandlers).map(({ plugin, part: { type, label, description } }) => ({
      type,
      label,
      description,
      pluginName: plugin,
    }));
  }

  start(): Promise<void> {
    return this.#enqueue(async () => {
      for (const manifest of this.manifests)
        await this.#hook(manifest, 'hover:service:start', this.#setters(this.#ofService, manifest)).catch(this.#warn);
      await this.#apply().catch(this.#warn);
      const tools = [...this.serverTools, ...BUILT_IN.tools];
      if (this.prompt) this.standingInstructions = [withToolNote(this.prompt, tools, ({ name }) => name)];
    });
  }

  /** Enters a mode, or leaves it with null. When that fails, the mode is again what it was. */
  async set(modeId: string | null): Promise<void> {
    const next = this.manifests.find(({ mode }) => mode && mode.id === modeId);
    if (modeId !== null && !next)
      throw new HoverError(
        `There is no mode ${JSON.stringify(modeId)}. There are: ${this.available.map(({ id }) => id).join(', ') || 'none'}.`,
      );
    this.#switches++;
    this.#setting.audience?.modesChanged();
    try {
      await this.#enqueue(() => this.#switchTo(next));
    } finally {
      this.#switches--;
      this.#setting.audience?.modesChanged();
    }
  }

  /** Resolves once the changes that are under way have ended, however they end. */
  async settled(): Promise<void> {
    await this.#queue;
  }

  /** Runs a save handler. Undefined when no plugin has one of that type. */
  async save(type: string, payload: unknown): Promise<{ path: string; slug: string } | undefined> {
    const found = this.#active(({ saveHandlers }) => saveHandlers).find(({ part }) => part.type === type);
    if (!found) {
      if (!this.manifests.some(({ saveHandlers }) => saveHandlers?.some((each) => each.type === type)))
        return undefined;
      throw new HoverError('It is not offered in this mode.');
    }
    const saved = await attempt(found.plugin, type, () =>
      found.part.handle({ devRoot: this.#setting.devRoot, payload }),
    );
    if (typeof saved?.path !== 'string') throw new HoverError('Its handler must resolve with { path, slug }.');
    return saved;
  }

  /** Passes on what a widget module sent, and says whether a plugin listens. */
  async deliver(message: PluginMessage): Promise<boolean> {
    const owner = this.#owner;
    if (!owner?.hooks?.['hover:widget:message']) return false;
    await this.#hook(owner, 'hover:widget:message', { message });
    return true;
  }

  /** `browserStays` is for when these plugins go and the pipeline does not. */
  close({ browserStays = false } = {}): Promise<void> {
    if (this.#isClosed) return Promise.resolve();
    this.#isClosed = true;
    return this.#enqueue(async () => {
      const stopping = Promise.all(this.#servers.splice(0).map((server) => server.stop()));
      await this.#leave(SHUTDOWN_PATIENCE);
      const shutDown = (manifest: HoverPluginManifest) =>
        this.#hook(manifest, 'hover:service:shutdown', {}, SHUTDOWN_PATIENCE).catch(this.#warn);
      await Promise.all([stopping, ...this.manifests.map(shutDown)]);
      this.#setting.offer([]);
      if (browserStays) await this.#relaunch(this.#baseFlags).catch(this.#warn);
    });
  }

  async #switchTo(next: HoverPluginManifest | undefined): Promise<void> {
    const previous = this.#owner;
    if (this.#isClosed) throw new HoverError('The plugins have been unloaded. Try again.');
    if (next === previous) return;
    if (previous && next && conflict(previous, next))
      throw new HoverError(`The mode ${next.mode?.id} conflicts with ${this.current}, which is on. Leave that first.`);
    try {
      await this.#enter(next);
    } catch (error) {
      await this.#enter(next && previous)
        .catch((again) => {
          this.#warn(again);
          return this.#enter(undefined);
        })
        .catch(this.#warn);
      throw new HoverError(
        `${messageOf(error)}\n${this.current ? `The mode is still ${this.current}.` : 'No mode is on.'}`,
      );
    }
  }

  async #enter(manifest: HoverPluginManifest | undefined): Promise<void> {
    await this.#leave();
    // Set before the hook, so that a widget has the mode's handlers by the time the hook broadcasts.
    this.#owner = manifest;
    this.#setting.audience?.modesChanged();
    if (manifest)
      await this.#hook(manifest, 'hover:mode:activate', {
        modeId: this.current,
        ...this.#setters(this.#ofMode, manifest),
      });
    await this.#apply();
  }

  /** Also after an activation that failed, which may have started half of what it starts. */
  async #leave(patience?: number): Promise<void> {
    if (this.#owner)
      await this.#hook(this.#owner, 'hover:mode:deactivate', { modeId: this.current }, patience).catch(this.#warn);
    this.#owner = undefined;
    this.#ofMode = new Overrides();
  }

  /** Brings the prompt, the servers and the browser into line with the mode. */
  async #apply(): Promise<void> {
    const { log, devRoot } = this.#setting;
    const onCut = (plugin: string) => log(plugin, `Its prompt additions are cut to about ${PROMPT_BUDGET} tokens.`);
    const paragraphs = this.#active(({ systemPromptAdditions }) => systemPromptAdditions);
    this.prompt = budgeted(paragraphs, onCut).join('\n\n');
    await this.#syncServers().finally(() => this.#offer());
    const flags = this.#active(({ chromeFlags }) => chromeFlags).map(({ part }) => part);
    const { proxy = this.#ofService.proxy } = this.#ofMode;
    await this.#relaunch(launchFlags(this.#baseFlags, flags, devRoot, proxy));
  }

  async #relaunch(flags: LaunchFlags): Promise<void> {
    const { pipeline } = this.#setting;
    if (isDeepStrictEqual(flags, pipeline.host.flags)) return;
    const project = await pipeline.project();
    await pipeline.betweenCalls((sessions) => relaunch(pipeline.host, project, sessions, flags));
  }

  async #syncServers(): Promise<void> {
    const { log, devRoot: cwd } = this.#setting;
    const old = this.#servers;
    const wanted = this.#active(({ mcpServers }) => mcpServers);
    this.#servers = wanted.map(({ plugin, part: { id, command, args = [], env } }) => {
      const merged = { ...env, ...this.#ofService.env.get(id), ...this.#ofMode.env.get(id) };
      const launch: ServerLaunch = { plugin, id, command, args, cwd, env: merged };
      const running = old.find((server) => isDeepStrictEqual(server.launch, launch));
      return (
        running ??
        new ToolServer(
          launch,
          (text) => log(plugin, text),
          () => this.#offer(),
        )
      );
    });
    await Promise.all(old.filter((server) => !this.#servers.includes(server)).map((server) => server.stop()));
    // Another plugin's broken server does not keep a mode from being entered.
    const start = (server: ToolServer) =>
      server
        .start()
        .catch((error) => (server.launch.plugin === this.#owner?.name ? Promise.reject(error) : this.#warn(error)));
    await Promise.all(this.#servers.map(start));
  }

  #offer(): void {
    if (this.#isClosed) return;
    const taken = new Set([
      SET_MODE,
      ...BUILT_IN.tools.map(({ name }) => name),
      ...VERBS.map((verb) => `browser_${verb}`),
    ]);
    this.serverTools = this.#servers.flatMap((server) => server.tools(taken));
    this.#setting.offer([...(this.available.length > 0 ? [setModeTool(this)] : []), ...this.serverTools]);
  }

  /** A plugin may also call these after its hook, as when its sidecar has restarted on another port. */
  #setters(overrides: Overrides, manifest: HoverPluginManifest) {
    return overrides.settersFor(manifest, () => {
      void this.#enqueue(async () => (this.#isClosed ? undefined : this.#apply())).catch(this.#warn);
    });
  }

  #hook(manifest: HoverPluginManifest, name: keyof HoverHooks, extras: object, patience = HOOK_PATIENCE) {
    return attempt(
      manifest.name,
      name,
      () => manifest.hooks?.[name]?.({ ...this.#context, ...extras } as never),
      patience,
    );
  }

  #active<Part extends { activeInModes?: string[] }>(
    partsOf: (manifest: HoverPluginManifest) => Part[] | Part | undefined,
  ) {
    return activeParts(this.manifests, this.#owner, partsOf);
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #warn = (error: unknown): void => console.error(messageOf(error));
}
