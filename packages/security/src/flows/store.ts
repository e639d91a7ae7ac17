import { EventEmitter } from 'node:events';
import { MOST_FLOWS } from '../protocol.ts';
import { secretsOf } from './credentials.ts';
import type { Flow } from './flow.ts';
import { Recent } from './recent.ts';
import { type Session, Sessions } from './sessions.ts';

const MOST_CHARACTERS = 16 * 1024 * 1024;
const MOST_ASIDE = 100;
const LONGEST_SECRET = 8192;

interface Family {
  flows: Set<Flow>;
  weight: number;
}

function weightOf({ request, response }: Flow): number {
  const headers = [request.headers, response?.headers ?? {}].flatMap(Object.values).join('');
  return request.url.length + headers.length + request.body.text.length + (response?.body.text.length ?? 0);
}

/** Coarse and quick: calls that differ only in their numbers and their query. */
const familyOf = ({ request }: Flow) =>
  `${request.method} ${request.url.replace(/\?.*/, '').replace(/[^/]*\d[^/]*/g, '')}`;

/** The captured flows, bounded in number and in size. */
export class Flows extends EventEmitter<{ added: [Flow]; changed: [Flow]; dropped: [Flow]; cleared: [] }> {
  /** The latest credentials, to hide them wherever they turn up. */
  readonly secrets = new Recent<string, true>(500);
  dropped = 0;
  readonly #sessions = new Sessions();
  readonly #kept = new Map<string, { flow: Flow; weight: number; family: Family }>();
  readonly #families = new Map<string, Family>();
  #aside: { flows: Flow[]; sessions: Set<Session | undefined> } | undefined;
  #weight = 0;
  #count = 0;

  get all(): Flow[] {
    return [...this.#kept.values()].map(({ flow }) => flow);
  }

  get(id: string | number): Flow {
    const flow = this.#kept.get(`${id}`.trim().replace(/^#/, ''))?.flow;
    if (!flow)
      throw new Error(`There is no flow ${JSON.stringify(id)}. It may have been cleared or dropped: list them again.`);
    return flow;
  }

  add(flow: Flow): void {
    const aside = this.#aside;
    if (!flow.replay) {
      const isOurs = aside && !aside.sessions.has(this.#sessions.known(flow.request));
      flow.session = this.#sessions.of(flow.request);
      if (isOurs) return void (aside.flows.length < MOST_ASIDE && aside.flows.push(flow));
    }
    flow.id = `${++this.#count}`;
    const family = this.#families.get(familyOf(flow)) ?? { flows: new Set(), weight: 0 };
    family.flows.add(flow);
    this.#families.set(familyOf(flow), family);
    this.#kept.set(flow.id, { flow, weight: 0, family });
    this.emit('added', flow);
    this.#trim();
  }

  changed(flow: Flow): void {
    if (this.#kept.has(flow.id)) this.emit('changed', flow);
  }

  noteSecrets(flow: Pick<Flow, 'request' | 'response'>): void {
    for (const secret of secretsOf(flow)) if (secret.length <= LONGEST_SECRET) this.secrets.set(secret, true);
  }

  complete(flow: Flow): void {
    if (!flow.replay) this.#sessions.follow(flow);
    this.noteSecrets(flow);
    const entry = this.#kept.get(flow.id);
    if (!entry) return;
    entry.weight = weightOf(flow);
    entry.family.weight += entry.weight;
    this.#weight += entry.weight;
    this.changed(flow);
    this.#trim();
  }

  /** Runs a sign-in of ours. Its calls are given back and not listed. Those of sessions from before are listed as ever. */
  async apart<T>(work: () => Promise<T>): Promise<{ result: T; flows: Flow[] }> {
    const aside = { flows: [], sessions: new Set(this.all.flatMap(({ session }) => session ?? [])) };
    this.#aside = aside;
    try {
      return { result: await work(), flows: aside.flows };
    } finally {
      this.#aside = undefined;
    }
  }

  clear(): void {
    this.#kept.clear();
    this.#families.clear();
    this.#weight = 0;
    this.dropped = 0;
    this.emit('cleared');
  }

  /** Drops the oldest of the kind that takes the most room, so that a poll does not push out the calls that matter. */
  #trim(): void {
    while (this.#kept.size > MOST_FLOWS || this.#weight > MOST_CHARACTERS) {
      const roomOf = ({ flows, weight }: Family) => (this.#weight > MOST_CHARACTERS ? weight : flows.size);
      const family = [...this.#families.values()].reduce((most, each) => (roomOf(each) > roomOf(most) ? each : most));
      const [flow] = family.flows;
      if (!flow) return;
      const weight = this.#kept.get(flow.id)?.weight ?? 0;
      family.flows.delete(flow);
      family.weight -= weight;
      if (family.flows.size === 0) this.#families.delete(familyOf(flow));
      this.#weight -= weight;
      this.#kept.delete(flow.id);
      this.dropped++;
      this.emit('dropped', flow);
    }
  }
}
