import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { HoverError } from '../../project/errors.ts';
import { appendLines, lineEndOf, parsable, shown, syntaxError } from './text.ts';

export function parseToml(file: string, text: string): Record<string, unknown> {
  try {
    return parse(parsable(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw syntaxError(file, error.line, error.message.replace(/^Invalid TOML document: |\n[\s\S]*/g, ''));
  }
}

/** Sets keys of the table `[group.name]` and leaves the rest of the text alone. Both names are bare keys. */
export function setInToml(file: string, text: string, group: string, name: string, values: object): string {
  const header = `[${group}.${name}]`;
  const lines = stringify(values).trim().split('\n');
  const table = new RegExp(
    String.raw`^(\uFEFF?[ \t]*\[${group}\.["']?${name}["']?\].*)([^]*?)(?=^[ \t]*\[|(?![^]))`,
    'm',
  );
  const oldValues = new RegExp(String.raw`^[ \t]*(${Object.keys(values).join('|')})\s*=\s*(\[[^\]]*\])?.*\r?\n?`, 'gm');
  const edited = table.test(text)
    ? text.replace(table, (_, head, body) => [head, ...lines].join(lineEndOf(text)) + body.replace(oldValues, ''))
    : appendLines(text, [header, ...lines]);

  // TOML has other ways to write a table, so the edit counts only if the parser reads exactly what was meant.
  const before = parseToml(file, text);
  const tables = before[group] as Record<string, object> | undefined;
  const meant = { ...before, [group]: { ...tables, [name]: { ...tables?.[name], ...values } } };
  if (readsAs(edited, meant)) return edited;
  throw new HoverError(
    `${shown(file)} writes "${group}" in a form that cannot be edited safely. Add this to it by hand:\n\n` +
      [header, ...lines].join('\n'),
  );
}

function readsAs(text: string, meant: object): boolean {
  try {
    return isDeepStrictEqual(structuredClone(parse(parsable(text))), structuredClone(meant));
  } catch {
    return false;
  }
}
