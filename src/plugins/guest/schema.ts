import type { Untyped } from '../../sdk/schema.ts';

type Args = Record<string, unknown>;
type Issue = { message: string; path?: (PropertyKey | { key: PropertyKey })[] };

export interface ReadSchema {
  json: { type: 'object' };
  /** For a typed schema: gives its output, or throws what is wrong. */
  parse?(args: Args): Promise<unknown>;
}

export class BadArguments extends Error {}

const isTyped = (schema: Untyped) => !!schema?.['~standard'] || typeof schema?.safeParseAsync === 'function';

/** Reads JSON Schema, a typed schema, or an object of typed fields. */
export async function readSchema(schema: Untyped): Promise<ReadSchema> {
  if (isTyped(schema)) return { json: asObjectSchema(await toJson(schema)), parse: (args) => parse(schema, args) };
  const fields = Object.entries<Untyped>(schema ?? {});
  if (!fields.some(([, field]) => isTyped(field))) return { json: asObjectSchema(schema ?? {}) };
  // The object has to come from the same major version of Zod as its fields.
  const { z } = fields.some(([, field]) => field?._zod) ? await import('zod/v4') : await import('zod/v3');
  return readSchema((z.object as Untyped)(schema));
}

function asObjectSchema({ $schema, ...schema }: Untyped): ReadSchema['json'] {
  if ((schema.type ?? 'object') !== 'object') throw new Error('its schema must describe an object');
  return JSON.parse(JSON.stringify({ type: 'object', ...schema }));
}

async function toJson(schema: Untyped): Promise<unknown> {
  const lenient = { unrepresentable: 'any' } as const;
  const standard = schema['~standard']?.jsonSchema;
  if (standard) return standard.input({ target: 'draft-2020-12', libraryOptions: lenient });
  if (schema._zod) return (await import('zod/v4')).z.toJSONSchema(schema, { io: 'input', ...lenient });
  if (!schema._def) throw new Error('its schema gives no JSON Schema. Use Zod or JSON Schema');
  return (await import('zod-to-json-schema')).zodToJsonSchema(schema, { $refStrategy: 'none' });
}

async function parse(schema: Untyped, args: Args): Promise<unknown> {
  const outcome = await (schema['~standard']?.validate(args) ?? schema.safeParseAsync(args));
  const issues: Issue[] | undefined = outcome.issues ?? outcome.error?.issues;
  if (!issues) return outcome.value ?? outcome.data;
  const problems = issues.slice(0, 5).map(({ path = [], message }) => {
    const where = path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.');
    return where ? `${where}: ${message}` : message;
  });
  throw new BadArguments(`Nothing was done, because of the arguments. ${problems.join('. ')}.`);
}
