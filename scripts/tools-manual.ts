import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { z } from 'zod';
import { PROMPTS, TOOLS } from '../src/tools/catalog.ts';
import type { Tool } from '../src/tools/tool.ts';

const root = join(import.meta.dirname, '..');
export const MANUAL_FILE = join(root, 'docs/tools.md');

type Schema = z.core.JSONSchema.JSONSchema;

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.type !== 'array') return [schema.type ?? 'any'].flat().join(' or ');
  const item = schema.items as Schema;
  return `list of ${typeOf(item)}${item.enum || item.anyOf ? '' : 's'}`;
}

function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heads, heads.map(() => '---'), ...rows].map(line).join('\n');
}

function section({ name, manual, input }: Tool): string[] {
  const { properties = {}, required = [] } = z.toJSONSchema(z.object(input));
  const rows = Object.entries(properties).map(([key, schema]) => [
    `\`${key}${required.includes(key) ? '' : '?'}\``,
    typeOf(schema as Schema),
    manual.arguments[key] ?? '',
  ]);
  return [`## \`${name}\``, manual.summary, ...(rows.length > 0 ? [table(['Argument', 'Type', 'Meaning'], rows)] : [])];
}

/** The text of docs/tools.md, formatted as the linter wants it. */
export function toolsManual(): string {
  const prompts = PROMPTS.map(({ name, description, argument }) => [
    `\`${name}\``,
    description,
    `\`${argument.name}\`: ${argument.description}`,
  ]);
  const input = [
    '# Tools',
    '<!-- Generated from src/tools by `npm run docs`. Edit the definitions there. -->',
    'The tools and prompts that `hover-mcp` serves. An argument marked `?` is optional, and `null` counts as left out. [Recording](recording.md) explains steps, targets and replies.',
    ...TOOLS.flatMap(section),
    '## `set_mode`',
    'Listed only while a plugin has a mode. `mode` is the id of the [mode to enter](modes.md#modes-in-the-terminal), or `null` to leave it.',
    '## Prompts',
    table(['Prompt', 'Does', 'Argument'], prompts),
  ].join('\n\n');
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  const format = [biome, 'format', '--stdin-file-path=docs/tools.md'];
  return execFileSync(process.execPath, format, { cwd: root, input: `${input}\n`, encoding: 'utf8' });
}
