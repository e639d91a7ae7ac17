import { z } from 'zod';
import { HoverError } from '../project/errors.ts';
import { DEFAULT_ENVIRONMENT, LIMITS, WIRE_VERSION } from './wire.ts';

const MOST_DAYS_AHEAD = 7;

const text = z.string();
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
const duration = z
  .number()
  .min(-1)
  .max(2 ** 40)
  .default(0);
const status = z.enum(['passed', 'failed', 'timedOut', 'skipped', 'interrupted']);
const annotation = z.object({ type: text, description: text.optional().catch(undefined) });

const error = z.object({
  message: text.optional(),
  value: text.optional(),
  location: z.object({ file: text, line: z.number() }).optional(),
});

const step = z.object({
  title: text,
  duration,
  // Only whether there is one matters.
  error: z.object({}).optional(),
  get steps() {
    return z.array(step).optional();
  },
});

const attempt = z.object({
  // Playwright leaves it out for an attempt that never ended.
  status: status.default('interrupted'),
  duration,
  errors: list(error),
  steps: z.array(step).optional(),
  annotations: z.array(annotation).optional(),
});

const test = z.object({
  projectName: text.default(''),
  expectedStatus: status.default('passed'),
  annotations: list(annotation),
  results: z.array(attempt),
});

const suite = z.object({
  title: text.default(''),
  file: text.min(1).max(500),
  specs: list(
    z.object({ title: text, line: z.number().optional(), column: z.number().optional(), tests: z.array(test) }),
  ),
  get suites() {
    return z.array(suite).optional();
  },
});

const shardNumber = z.int().min(1).max(LIMITS.shards);

/** The parts of a Playwright JSON report that verdicts need. Reading drops the rest: output, attachments, settings. */
const report = z.object({
  config: z.object({
    rootDir: text.max(1000).default(''),
    shard: z
      .object({ current: shardNumber, total: shardNumber })
      .refine(({ current, total }) => current <= total, 'names a shard beyond the last')
      .nullable()
      .default(null),
  }),
  suites: z.array(suite).max(LIMITS.specFiles, `has more than the limit of ${LIMITS.specFiles} files`),
  errors: list(error),
  stats: z.object({
    startTime: z.iso
      .datetime({ offset: true })
      .refine(
        (time) => !(Date.parse(time) > Date.now() + MOST_DAYS_AHEAD * 86_400_000),
        "is in the future; check the machine's clock",
      ),
    duration,
  }),
});

const name = text
  .trim()
  .max(LIMITS.nameCharacters)
  .refine((value) => value.isWellFormed() && !/\p{Cc}/u.test(value), 'must be one line of text');

const push = z.object({
  version: z
    .literal(WIRE_VERSION, `must be ${WIRE_VERSION}; update the older of client and server`)
    .default(WIRE_VERSION),
  commit: name.toLowerCase().default(''),
  dirty: z.boolean().default(false),
  branch: name.min(1),
  environment: name.min(1).default(DEFAULT_ENVIRONMENT),
  ciUrl: z
    .url({ protocol: /^https?$/, normalize: true, error: 'must be an http or https URL' })
    .max(2000)
    .optional(),
  /** Equal for the shards of one CI job. */
  job: name.optional(),
  /** The text of the business map. */
  map: text.max(LIMITS.mapCharacters).optional(),
  /** The paths of all specs below their folder, which decide the slugs. */
  specs: z.array(text.max(500)).max(LIMITS.specFiles).default([]),
  /** The marks of errors that the app had already when specs were saved. */
  knownErrors: z.array(text.max(500)).max(LIMITS.specFiles).default([]),
  report,
});

export type Report = z.output<typeof report>;
export type Push = z.output<typeof push>;

export function readReport(value: unknown, source: string): Report {
  return read(report, value, `${source} is not a Playwright JSON report that can be used`);
}

export function readPush(value: unknown): Push {
  return read(push, value, 'The push was refused');
}

function read<Schema extends z.ZodType>(schema: Schema, value: unknown, refusal: string): z.output<Schema> {
  if (isTooDeep(value, LIMITS.nesting))
    throw new HoverError(`${refusal}: it is nested deeper than the limit of ${LIMITS.nesting} levels.`);
  const parsed = schema.safeParse(value, { error: ({ input }) => (input === undefined ? 'is missing' : undefined) });
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
  const where = path.length > 0 ? `"${z.core.toDotPath(path).slice(-200)}"` : 'the top level';
  throw new HoverError(`${refusal}: ${where}${/^[A-Z]/.test(message) ? ':' : ''} ${message}.`);
}

function isTooDeep(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}
