import { statSync } from 'node:fs';
import type { Project } from '../project/project.ts';
import type { PluginEntry } from '../sdk/config.ts';
import type { Extensions, Passage, Proceed } from '../tools/extensions.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import type { ToolResult } from '../tools/reply.ts';
import type { Catalog, ServedTool } from '../tools/served.ts';
import { Home, shareFolder } from './home.ts';
import { pluginLog } from './log.ts';
import type { Audience, Modes } from './modes/modes.ts';
import type { PluginRecord } from './record.ts';
import type { Surroundings, ToolPlugin } from './tool-plugin.ts';

export interface HostOptions {
  home?: Home;
  /** Plugins of either shape besides those in hover.config, such as a bundler config's. */
  plugins?: PluginEntry[];
  log?(line: string): void;
  /** The service whose widgets the plugins' modes are for. */
  audience?: Audience;
}

/** Redoes work only when its key has changed, one run at a time. A failure stands until then, too. */
class Keyed {
  #key: unknown;
  #run: Promise<void> = Promise.resolve();

  update(key: unknown, work: () => Promise<void>): Promise<void> {
    if (key !== this.#key) this.#run = this.#run.then(work, work);
    this.#key = key;
    return this.#run;
  }

  settled(): Promise<void> {
    return this.#run.catch(() => {});
  }
}

/**
 * The plugins of one pipeline, installed and the project's own. It follows `weavetab plugin add` and `rm`, and edits
 * to hover.config, on each request. Its machinery is imported only once there is a plugin.
 */
export class PluginHost implements Extensions {
  /** Present while the project has a mode plugin. */
  modes?: Modes;
  readonly #audience?: Audience;
  #pipeline?: Pipeline;
  readonly #home: Home;
  readonly #given: PluginEntry[];
  readonly #log: Surroundings['log'];
  readonly #listeners = new Set<() => void>();
  readonly #extraTools = new Map<string, ServedTool[]>();
  readonly #loading = { installed: new Keyed(), project: new Keyed() };
  readonly #reported = new Set<string>();
  /** By the text of each one's entry in the list, so that a plugin whose entry is unchanged keeps running. */
  #installed = new Map<string, PluginRecord>();
  #ofProject: PluginRecord[] = [];
  #machinery?: typeof import('./machinery.ts');
  #merged?: Catalog;

  constructor({ home = new Home(), plugins = [], log = (line) => console.error(line), audience }: HostOptions = {}) {
    this.#audience = audience;
    this.#home = home;
    this.#given = plugins;
    this.#log = pluginLog(log);
  }

  attach(pipeline: Pipeline): void {
    this.#pipeline = pipeline;
  }

  /** In the order in which their hooks run. A project's plugin stands in for an installed one of its name. */
  get records(): PluginRecord[] {
    const isShadowed = ({ name }: PluginRecord) => this.#ofProject.some((own) => shareFolder(own.name, name));
    return [...[...this.#installed.values()].filter((record) => !isShadowed(record)), ...this.#ofProject];
  }

  get intercepts(): boolean {
    return this.#toolPlugins.length > 0;
  }

  get #toolPlugins(): ToolPlugin[] {
    return this.records.flatMap((record) => record.tools ?? []);
  }

  /** Brings `records` up to date. It throws when the project's plugins conflict or fail to load. */
  async load(project: Project): Promise<void> {
    const around = { home: this.#home, root: project.root, log: this.#log, onChange: () => this.#changed() };
    const list = statSync(this.#home.listFile, { throwIfNoEntry: false });
    const entries = project.config.plugins?.length ? project.config.plugins : undefined;
    await Promise.all([
      this.#loading.installed.update(list && `${list.ino} ${list.mtimeMs}`, () => this.#loadInstalled(around)),
      this.#loading.project.update(entries ?? (this.#given.length > 0 ? this.#given : undefined), () =>
        this.#loadProject([...this.#given, ...(entries ?? [])], around),
      ),
    ]);
  }

  async catalog(project: Project, builtIn: Catalog, calling?: string): Promise<Catalog> {
    await this.load(project);
    if (calling === undefined) return this.#merge(builtIn);
    // What a plugin offered last time is good enough for a list, but a call must meet the hooks that it has now.
    const isKnown = this.#merge(builtIn).tools.some(({ name }) => name === calling);
    for (const plugin of this.#toolPlugins) void plugin.warmUp();
    for (const plugin of this.#toolPlugins) if (!isKnown || plugin.mayInterfere) await plugin.warmUp();
    return this.#merge(builtIn);
  }

  intercept(passage: Passage, proceed: Proceed): Promise<ToolResult> {
    return this.#machinery?.intercept(this.#toolPlugins, passage, proceed) ?? proceed(passage.args);
  }

  /** Serves more tools through the same pipeline, such as a mode's, in place of those that `source` had before. */
  setTools(source: string, tools: ServedTool[]): void {
    this.#extraTools.set(source, tools);
    this.#changed();
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#listeners.clear();
    await Promise.all(Object.values(this.#loading).map((loading) => loading.settled()));
    await this.modes?.close();
    await stop([...this.#installed.values(), ...this.#ofProject]);
  }

  #merge(builtIn: Catalog): Catalog {
    if (this.#merged) return this.#merged;
    const base = {
      ...builtIn,
      tools: [...builtIn.tools, ...[...this.#extraTools.values()].flat()],
      // A service puts these in its agent's system prompt itself.
      instructions: [...builtIn.instructions, ...((!this.#audience && this.modes?.standingInstructions) || [])],
    };
    const { catalog, clashes } = this.#machinery?.merge(base, this.records) ?? { catalog: base, clashes: [] };
    for (const [plugin, why] of clashes) {
      if (!this.#reported.has(plugin + why)) this.#log(plugin, why);
      this.#reported.add(plugin + why);
    }
    this.#merged = catalog;
    return catalog;
  }

  /** One notice is enough until somebody has asked for the catalog again. */
  #changed(): void {
    const wasGiven = this.#merged !== undefined;
    this.#merged = undefined;
    if (wasGiven) for (const listener of this.#listeners) queueMicrotask(listener);
  }

  async #loadInstalled(around: Surroundings): Promise<void> {
    this.#machinery ??= await import('./machinery.ts');
    const { readInstalled, loadInstalled } = this.#machinery;
    const entries = new Map((await readInstalled(this.#home)).map((entry) => [JSON.stringify(entry), entry]));
    const old = this.#installed;
    await stop([...old].flatMap(([key, record]) => (entries.has(key) ? [] : [record])));
    const loading = [...entries].map(
      async ([key, entry]) => [key, old.get(key) ?? (await loadInstalled(entry, around))] as const,
    );
    this.#installed = new Map(await Promise.all(loading));
    this.#changed();
  }

  async #loadProject(entries: PluginEntry[], around: Surroundings): Promise<void> {
    this.#machinery ??= await import('./machinery.ts');
    await this.modes?.close({ browserStays: true });
    this.modes = undefined;
    await stop(this.#ofProject.splice(0));
    this.#ofProject = await (await import('./configured.ts')).loadConfigured(entries, around);
    const manifests = this.#ofProject.flatMap(({ manifest }) => manifest ?? []);
    if (manifests.length > 0 && this.#pipeline) {
      const { Modes } = await import('./modes/modes.ts');
      this.modes = new Modes(manifests, {
        pipeline: this.#pipeline,
        devRoot: this.#audience?.devRoot ?? around.root,
        audience: this.#audience,
        log: this.#log,
        offer: (tools) => this.setTools('modes', tools),
      });
      await this.modes.start();
    }
    this.#audience?.modesChanged();
    this.#changed();
  }
}

async function stop(records: PluginRecord[]): Promise<void> {
  await Promise.all(records.map((record) => record.tools?.stop()));
}
