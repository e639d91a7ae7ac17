import { basename, dirname } from 'node:path';
import { code } from '../../flow/code.ts';
import { locatorCode } from '../../flow/locator.ts';
import { portablePath } from '../../project/paths.ts';
import { outlineOf } from '../../spec/outline.ts';
import { printStep } from '../../spec/print/steps.ts';
import { SUPPORT_FILE, SUPPORT_IMPORT } from '../../spec/support-file.ts';
import { type Binding, importEdits } from '../../spec/support-imports.ts';
import type { Visit } from '../visit.ts';
import { type Edit, printerFor, Unpatchable } from './edits.ts';
import { type Source, type Sources, sharesScope, statementsAt, textOf } from './sources.ts';

/** The edits that put the agent's steps before the statements that they lead up to, with the imports that they need. */
export async function insertionsFor(visits: Visit[], sources: Sources, specsDir: string): Promise<Edit[]> {
  const edits: Edit[] = [];
  const imports = new Map<Source, Binding[]>();
  for (const visit of visits) {
    if (!visit.inserted) continue;
    const root = sources.callAt(visit.chain[0]?.site);
    // The call is inside a helper, such as drag, when the locator comes from elsewhere.
    const call = [visit.call, visit.chain.at(-1)?.site]
      .map((site) => sources.callAt(site))
      .find((it) => it && (!root || sharesScope(root, it)));
    const [statement] = call ? statementsAt(call) : [];
    if (!call || !statement) throw new Unpatchable(visit, 'There is no place to insert steps before this call.');

    const { source } = call;
    const mentioned = visit.inserted.flatMap(({ action, checks }) =>
      [action, ...checks].flatMap((it) => (it ? [locatorCode(it.on ?? [], 0), code.phrase(it.value ?? [])] : [])),
    );
    const printer = printerFor(source, mentioned);
    if (root) printer.aliases.set('page', textOf(root, root.callee.object));
    const lines = visit.inserted.flatMap((step) => printStep(step, printer, false));
    if (printer.usesUnique && !/\bconst unique\b/.test(source.text))
      throw new Unpatchable(visit, 'The inserted steps use {{unique}}, which this spec does not define.');
    const indent = /[ \t]*$/.exec(source.text.slice(0, statement.start))?.[0];
    const newline = source.text.includes('\r\n') ? '\r\n' : '\n';
    // Steps that name a dialog or a file chooser get a block, so that their variables meet no others.
    const block = lines.some((line) => line.startsWith('const '))
      ? ['{', ...lines.map((line) => `  ${line}`), '}']
      : lines;
    edits.push({
      source,
      start: statement.start,
      end: statement.start,
      text: block.map((line) => line + newline + indent).join(''),
    });

    const upwards = portablePath(dirname(source.file), specsDir);
    const support = upwards
      ? (upwards.startsWith('.') ? '' : './') + upwards + SUPPORT_IMPORT.slice(1)
      : SUPPORT_IMPORT;
    const needed = [
      ...(printer.usesExpect ? [['@playwright/test', 'expect']] : []),
      ...(basename(source.file) === SUPPORT_FILE ? [] : [...printer.helpers].map((name) => [support, name])),
    ].map(([module = '', name = '']) => ({ module, imported: name, local: name, isType: false }));
    imports.set(source, [...(imports.get(source) ?? []), ...needed]);
  }
  for (const [source, bindings] of imports) {
    const outline = await outlineOf(source.file, source.text);
    const present = outline.imports.flatMap(({ node }) => node.specifiers.map(({ local }) => local.name));
    const missing = new Map(
      bindings.filter(({ local }) => !present.includes(local)).map((binding) => [binding.local, binding]),
    );
    for (const { start, end, code: text, before = '', after = '' } of importEdits(
      outline,
      [...missing.values()],
      new Set(),
    ))
      edits.push({ source, start, end, text: before + text + after });
  }
  return edits;
}
