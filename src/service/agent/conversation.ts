import { labelOf } from '../../browser/tree/node-text.ts';
import { clip } from '../../flow/text.ts';
import type { AgentEvent, ToWidget } from '../../flow/widget-protocol.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { maskerFor } from '../../project/secrets.ts';
import type { Service } from '../service.ts';
import { brief, type Prompt } from './briefing.ts';
import { claudeCode } from './claude-code.ts';
import type { AgentDriver, AgentOptions } from './driver.ts';

const DRIVERS = new Map<string, AgentDriver>([['claude', claudeCode]]);
const EVENTS_KEPT = 500;
const LONGEST_RESULT = 2000;
const LONGEST_TEXT = 20_000;

/** What has been said to the agent and by it. It lives here, so it outlasts reloads and every widget shows the same. */
export class Conversation {
  readonly agent: AgentDriver;
  readonly #service: Service;
  readonly #options: AgentOptions;
  #events: AgentEvent[] = [];
  #sessionId?: string;
  #spentUsd = 0;
  #run?: { abort: AbortController; ended: Promise<void> };

  constructor(service: Service, { agentId = 'claude', model, maxBudgetUsd }: AgentOptions) {
    const agent = DRIVERS.get(agentId);
    if (!agent) throw new HoverError(`There is no agent "${agentId}". There is: ${[...DRIVERS.keys()].join(', ')}.`);
    this.agent = agent;
    this.#service = service;
    this.#options = { model, maxBudgetUsd };
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  notice(): ToWidget {
    return {
      type: 'conversation',
      payload: { events: this.#events, running: this.isRunning, sessionId: this.#sessionId },
    };
  }

  run(prompt: Prompt): Promise<void> {
    if (this.#run) throw new HoverError('The agent is still at work. Wait for it, or stop it.');
    // Only this service's own conversation is resumed. Any other id could be one of the user's coding sessions.
    if (prompt.sessionId !== this.#sessionId) this.#sessionId = undefined;
    if (!this.#sessionId) this.#spentUsd = 0;
    const abort = new AbortController();
    this.#run = { abort, ended: this.#play(prompt, abort) };
    return this.#run.ended;
  }

  async stop(): Promise<void> {
    this.#run?.abort.abort();
    await this.#run?.ended;
  }

  async clear(): Promise<void> {
    await this.stop();
    this.#events = [];
    this.#sessionId = undefined;
    this.#service.widgets.broadcast(this.notice());
  }

  async #play(prompt: Prompt, abort: AbortController): Promise<void> {
    const { pipeline, plugins, mcpDoor } = this.#service;
    const { signal } = abort;
    let end: Extract<AgentEvent, { kind: 'session_end' }> | undefined;
    let mask = pipeline.session.mask;
    try {
      const project = await pipeline.project().finally(() => this.#add({ kind: 'prompt', text: prompt.text }));
      await plugins.load(project);
      await plugins.modes?.settled();
      const maskSecrets = maskerFor(project);
      mask = (text) => maskSecrets(pipeline.session.mask(text));
      const { tools } = await pipeline.catalog();
      const { toolbox, instructions } = brief(this.agent, tools, plugins.modes?.prompt ?? '', prompt);
      const servers = await mcpDoor.open(toolbox, signal);
      const run = { ...this.#options, instructions, servers, signal, cwd: project.root, sessionId: this.#sessionId };
      for await (const event of this.agent.run({
        ...run,
        prompt: maskSecrets(prompt.text),
        spentUsd: this.#spentUsd,
      })) {
        if (event.kind === 'session_start') this.#sessionId = event.sessionId;
        if (event.kind === 'session_end') end = event;
        else this.#add(shown(this.#withNames(event), mask));
      }
    } catch (error) {
      if (!signal.aborted) end = { kind: 'session_end', isError: true, summary: messageOf(error) };
    }
    abort.abort();
    this.#run = undefined;
    this.#spentUsd += end?.costUsd ?? 0;
    this.#add(shown(end ?? { kind: 'session_end', isError: false, cancelled: true }, mask));
  }

  /** A ref means nothing to a person, so it gives way to what it stands for. */
  #withNames(event: AgentEvent): AgentEvent {
    if (event.kind !== 'tool_use') return event;
    const { refs } = this.#service.pipeline.session;
    const summary = event.summary.replace(/\be\d+\b/g, (ref) => {
      const node = refs.lastSeen(ref);
      return node ? labelOf(node) : ref;
    });
    return { ...event, summary };
  }

  #add(event: AgentEvent): void {
    this.#events = [...this.#events.slice(1 - EVENTS_KEPT), event];
    this.#service.widgets.broadcast({ type: 'event', payload: event });
  }
}

function shown(event: AgentEvent, mask: (text: string) => string): AgentEvent {
  if ('text' in event)
    return { ...event, text: clip(mask(event.text), event.kind === 'tool_result' ? LONGEST_RESULT : LONGEST_TEXT) };
  return 'summary' in event && event.summary ? { ...event, summary: mask(event.summary) } : event;
}
