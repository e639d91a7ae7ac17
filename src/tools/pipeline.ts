import { z } from 'zod';
import { BrowserHost } from '../browser/host.ts';
import { Session } from '../browser/session.ts';
import { HoverError } from '../project/errors.ts';
import { openProject, type Project } from '../project/project.ts';
import { maskSecrets, readSecrets } from '../project/secrets.ts';
import { Reply, type ToolResult } from './reply.ts';
import type { Call, Tool } from './tool.ts';

const MAX_SESSIONS = 32;

interface Seat {
  session: Session;
  /** Ends when the session's last call has. */
  turn: Promise<unknown>;
}

/** Every call passes through here: validate, wait for the session, handle, mask, budget. */
export class Pipeline {
  readonly host = new BrowserHost();
  readonly #open: () => Promise<Project>;
  readonly #seats = new Map<string, Seat>();

  constructor(folder: string, { exact = false } = {}) {
    // Opened for each call, so that an edit to the config counts at once.
    this.#open = () => openProject(folder, { exact });
  }

  async call(
    tool: Tool,
    args: unknown,
    { signal, progress = () => {} }: Partial<Pick<Call, 'signal' | 'progress'>> = {},
  ): Promise<ToolResult> {
    const reply = new Reply();
    let mask = (text: string) => text;
    try {
      const project = await this.#open();
      const secrets = readSecrets(project);
      mask = (text) => maskSecrets(text, secrets);
      const input = validate(tool, args);
      const seat = this.#seat(typeof input.session === 'string' ? input.session : '');
      const { session } = seat;
      mask = (text) => maskSecrets(session.mask(text), secrets);
      const run = () => tool.run(input, { project, host: this.host, session, reply, signal, progress });
      if (!('session' in tool.input)) await run();
      else {
        const work = seat.turn.then(() => {
          signal?.throwIfAborted();
          session.serve(project, signal);
          return run();
        });
        seat.turn = work.catch(() => {});
        await work;
      }
    } catch (error) {
      reply.fail(error);
    }
    return reply.finish(mask);
  }

  #seat(name: string): Seat {
    const known = this.#seats.get(name);
    if (known) return known;
    if (this.#seats.size >= MAX_SESSIONS)
      throw new HoverError(`There are ${MAX_SESSIONS} sessions already. Use one of their names again.`);
    const seat = { session: new Session(this.host), turn: Promise.resolve() };
    this.#seats.set(name, seat);
    return seat;
  }
}

function validate(tool: Tool, args: unknown): Record<string, unknown> {
  const parsed = z.strictObject(tool.input).safeParse(withoutNulls(args ?? {}));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message));
  throw new HoverError(
    `Nothing was done, because of the arguments. ${problems.join('. ')}. ${tool.name} takes: ${Object.keys(tool.input).join(', ') || 'nothing'}.`,
  );
}

/** Some models send null for each argument that they do not use. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || depth > 3) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) => (field === null ? [] : [[key, withoutNulls(field, depth + 1)]])),
  );
}
