import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hudOf } from '../browser/hud.ts';
import { describeStep, isAction, type RecordedStep } from '../browser/recording.ts';
import type { Look, SavedSpec, StepInfo, ToWidget } from '../flow/widget-protocol.ts';
import { PluginHost } from '../plugins/host.ts';
import { HoverError } from '../project/errors.ts';
import type { PluginEntry } from '../sdk/config.ts';
import type { HoverPluginManifest } from '../sdk/mode-plugin.ts';
import { Pipeline } from '../tools/pipeline.ts';
import { Conversation } from './agent/conversation.ts';
import type { AgentOptions } from './agent/driver.ts';
import { forPeople } from './agent/wording.ts';
import { showWidgetIn } from './browser-door.ts';
import { McpDoor } from './mcp-door.ts';
import { PageDoor } from './page-door.ts';
import { RecorderSwitch } from './record/switch.ts';
import { Widgets } from './widgets.ts';

const DEFAULT_PORT = 51_789;
const PORTS_TO_TRY = 50;

export interface ServiceOptions extends AgentOptions {
  /** A folder of the project. */
  root: string;
  /** Whether `root` is the project's root, whatever is above it. */
  exact?: boolean;
  /** The first port to try. 0 takes any. */
  port?: number;
  chromeDebugPort?: number;
  /** Besides those in hover.config. */
  plugins?: PluginEntry[];
}

/** What stands behind the widgets of one app: one browser, one mode, one recording and one conversation. */
export class Service {
  readonly plugins: PluginHost;
  readonly pipeline: Pipeline;
  readonly conversation: Conversation;
  readonly widgets = new Widgets(this);
  readonly pageDoor = new PageDoor(this);
  readonly mcpDoor = new McpDoor(this);
  readonly recorder = new RecorderSwitch(this);
  port = 0;
  look?: Look;
  /** The last spec that was saved here, and its steps. Writing it may reload the page, as under Tailwind. */
  saved?: { spec: SavedSpec; steps: RecordedStep[] };
  readonly #server: Server;
  #closing?: Promise<void>;

  private constructor(options: ServiceOptions) {
    const { root, exact, plugins, chromeDebugPort } = options;
    const audience = {
      devRoot: root,
      broadcast: this.widgets.broadcast.bind(this.widgets),
      modesChanged: () => this.widgets.broadcast(this.modesNotice()),
    };
    this.plugins = new PluginHost({ plugins, audience });
    this.pipeline = new Pipeline(root, { exact, extensions: this.plugins });
    this.conversation = new Conversation(this, options);
    if (chromeDebugPort !== undefined)
      this.pipeline.host.flags = { args: [`--remote-debugging-port=${chromeDebugPort}`] };
    hudOf(this.pipeline.session).showsActivity = false;
    this.pipeline.session.onOpen.add((driver) => showWidgetIn(this, driver));
    this.#server = createServer(this.mcpDoor.serve).on('upgrade', (request, socket, head) => {
      if (!this.pageDoor.upgrade(request, socket, head)) socket.destroy();
    });
  }

  /** It throws, and leaves nothing running, when the config is broken or the plugins conflict. */
  static async start(options: ServiceOptions): Promise<Service> {
    const service = new Service(options);
    try {
      await service.plugins.load(await service.pipeline.project());
      service.port = await listen(service.#server, options.port ?? DEFAULT_PORT);
      return service;
    } catch (error) {
      await service.close();
      throw error;
    }
  }

  /** Whether a person's clicks are being recorded. */
  get isRecording(): boolean {
    return !!this.recorder.current;
  }

  get manifests(): HoverPluginManifest[] {
    return this.plugins.modes?.manifests ?? [];
  }

  /** Calls a tool as an agent does, and gives its reply as a person should read it. A failure is thrown. */
  async call(name: string, args: object): Promise<string> {
    const result = await this.pipeline.call(name, args);
    this.announceSteps();
    if (result.isError) throw new HoverError(forPeople(result.content));
    return forPeople(result.content);
  }

  /** Shows a page of the app in our own browser. */
  async open(url: string): Promise<void> {
    const { origin } = new URL(url);
    const { session } = this.pipeline;
    this.pipeline.appOrigin = origin;
    const isElsewhere = URL.parse(session.flow?.run.baseURL ?? '')?.origin !== origin;
    if (isElsewhere || session.livePage?.url() !== url)
      await this.call('browser_navigate', { url, fresh: isElsewhere });
    await session.livePage?.bringToFront();
  }

  modesNotice(): ToWidget {
    const { current = null, available = [], saves = [], isSwitching } = this.plugins.modes ?? {};
    return { type: 'modes', payload: { current, available, saves, ...(isSwitching && { switching: true }) } };
  }

  stepsNotice(): ToWidget {
    const { flow, mask } = this.pipeline.session;
    const steps = (flow?.steps ?? []).map(
      (step, index): StepInfo => ({
        number: index + 1,
        text: mask(describeStep(step)),
        kind: isAction(step) ? 'action' : 'check',
      }),
    );
    const { typing, wantsFile } = this.recorder.current ?? {};
    const underWay = { ...(typing && { typing: mask(typing) }), ...(wantsFile && { wantsFile: true }) };
    const isSaved = this.saved?.steps.length === steps.length && this.saved.steps.at(-1) === flow?.steps.at(-1);
    const saved = isSaved && { saved: this.saved?.spec };
    return { type: 'steps', payload: { steps, recording: this.isRecording, ...underWay, ...saved } };
  }

  announceSteps(): void {
    this.widgets.broadcast(this.stepsNotice());
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    this.pageDoor.close();
    await this.conversation.stop();
    this.#server.close();
    this.#server.closeAllConnections();
    await this.pipeline.close();
  }
}

async function listen(server: Server, first: number): Promise<number> {
  for (let port = first; ; port++) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      // Windows reserves ranges of ports, and refuses those with EACCES.
      if (!/^(EADDRINUSE|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      if (port === first + PORTS_TO_TRY - 1)
        throw new HoverError(`Ports ${first} to ${port} are in use. Name another port.`);
    }
  }
}
