import { messageOf } from 'hoverweave/plugin-kit';
import { z } from 'zod';
import type { Audit } from './audit.ts';
import type { Flow } from './flows/flow.ts';
import { detailOf, hiderFor, mapTexts, summaryOf } from './flows/masking.ts';
import { FINDINGS, MOST_SHOWN } from './protocol.ts';
import { saveSpec, suggestedSetup } from './spec/save.ts';
import { TOOLS } from './tools/definitions.ts';

const PAUSE = 150;
const BUSY_PAUSE = 1500;
/** Past this many, one new list is cheaper than a message for each. */
const MOST_MESSAGES = 30;
const BODY_SHOWN = 20_000;

/** Keeps the widgets up to date, and does what they ask. Any script of the page can read this, so all of it is masked. */
export class WidgetFeed {
  readonly #audit: Audit;
  readonly #pending = new Map<Flow, 'added' | 'updated'>();
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<unknown> = Promise.resolve();
  #droppedBefore = 0;
  #wasBusy = false;
  #isRunning = false;
  #problem: string | undefined;

  constructor(audit: Audit) {
    this.#audit = audit;
    audit.flows
      .on('added', (flow) => this.#note(flow, 'added'))
      .on('changed', (flow) => this.#note(flow, this.#pending.get(flow) ?? 'updated'))
      .on('dropped', (flow) => this.#pending.delete(flow))
      .on('cleared', () => {
        this.#pending.clear();
        this.#problem = undefined;
        this.#send([['security:flows:cleared', {}]]);
      });
    audit.onMatrix = ({ isRunning }) => {
      this.#isRunning = isRunning;
      this.#problem = undefined;
      this.#sendMatrix();
    };
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#audit.flows.removeAllListeners();
  }

  receive({ type, payload }: { type: string; payload?: { id?: string; ids?: unknown } }): void {
    const audit = this.#audit;
    if (type === 'security:sync') {
      this.#sendAll();
      this.#sendMatrix();
    } else if (type === 'security:clear') audit.clear();
    else if (type === 'security:detail') {
      const flow = audit.flows.get(payload?.id ?? '');
      this.#send([['security:flow:detail', detailOf(flow, hiderFor(audit.flows, flow), BODY_SHOWN, 2)]]);
    } else if (type === 'security:run-matrix') {
      if (this.#isRunning) return;
      // Not awaited, since signing in several accounts can outlast the time that a hook has.
      audit.matrix(TOOLS.access_matrix.input.parse({ ids: payload?.ids })).catch((error) => {
        this.#problem = hiderFor(audit.flows)(messageOf(error));
        this.#sendMatrix();
      });
    } else throw new Error(`${type} is no message of the security mode.`);
  }

  async save({ name, description, setup }: Record<string, unknown>) {
    const parsed = TOOLS.save_security_spec.input.safeParse({
      name,
      description,
      setup: `${setup ?? ''}`.split(/[\s,]+/).filter(Boolean),
    });
    if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
    const saved = await saveSpec(this.#audit, parsed.data).catch((error) => {
      throw new Error(messageOf(error).replace(', or pass replace: true to overwrite it', ', or delete that file'));
    });
    // The Save dialog has no place for them.
    this.#problem = saved.notes.filter((note) => note.startsWith('Left out')).join(' ') || undefined;
    this.#sendMatrix();
    return saved;
  }

  #note(flow: Flow, change: 'added' | 'updated'): void {
    this.#pending.set(flow, change);
    this.#timer ??= setTimeout(() => this.#flush(), this.#wasBusy ? BUSY_PAUSE : PAUSE).unref();
  }

  #flush(): void {
    const { flows } = this.#audit;
    const changes = [...this.#pending];
    this.#timer = undefined;
    this.#pending.clear();
    this.#wasBusy = changes.length > MOST_MESSAGES || flows.dropped !== this.#droppedBefore;
    if (this.#wasBusy) return void this.#sendAll();
    const hide = hiderFor(flows, ...changes.map(([flow]) => flow));
    this.#send(changes.map(([flow, change]) => [`security:flow:${change}`, summaryOf(flow, hide)]));
  }

  #sendAll(): void {
    const { flows } = this.#audit;
    const { all } = flows;
    const shown = all.slice(-MOST_SHOWN);
    const hide = hiderFor(flows);
    this.#droppedBefore = flows.dropped;
    this.#send([['security:flows', { flows: shown.map((flow) => summaryOf(flow, hide)), count: all.length }]]);
  }

  #sendMatrix(): void {
    const audit = this.#audit;
    const rows = [...audit.rows.values()].sort((a, b) => FINDINGS.indexOf(a.finding) - FINDINGS.indexOf(b.finding));
    const unjudged = (audit.latest?.skipped ?? []).filter((flow) => !rows.some((row) => row.flow === flow));
    const matrix = audit.latest && audit.summary({ ...audit.latest, rows, skipped: unjudged });
    const setup = suggestedSetup(
      audit,
      rows.filter(({ finding }) => finding === 'leak' || finding === 'protected'),
    );
    this.#send([['security:matrix', { isRunning: this.#isRunning, problem: this.#problem, matrix, setup }]]);
  }

  /** In order, though masking takes a moment. */
  #send(messages: [type: string, payload: unknown][]): void {
    const { ctx, signal } = this.#audit;
    this.#sending = this.#sending
      .then(() =>
        mapTexts(
          messages.map(([, payload]) => payload),
          ctx.mask,
        ),
      )
      .then((payloads) => {
        if (!signal.aborted)
          for (const [index, [type]] of messages.entries()) ctx.broadcast({ type, payload: payloads[index] });
      })
      .catch((error) => console.error(`hoverweave-security: ${messageOf(error)}`));
  }
}
