import MagicString from 'magic-string';
import type { Boot } from '../page/link/index.ts';
import { HoverError } from '../project/errors.ts';
import { readText } from '../project/files.ts';
import { shippedFile } from '../project/shipped.ts';
import type { HoverPluginManifest } from '../sdk/mode-plugin.ts';

/** The link and the widget's loader, which run in a top frame where `condition` holds. */
export async function loaderScript(boot: Boot, condition: string): Promise<string> {
  const [link = '', loader = ''] = await Promise.all(
    [shippedFile('link.iife.js'), shippedFile('widget', 'loader.js')].map(readText),
  );
  return `if (window === top && !window.__HOVER_LINK__ && ${condition}) {
((HOVER_BOOT) => {\n${link}\n})(${JSON.stringify(boot)});
(() => {\n${loader}\n})();
}`;
}

/** The plugins that have a widget module, each with the name that loads it. */
export function pluginModules(manifests: HoverPluginManifest[]) {
  return manifests.flatMap(({ name, widgetEntry: file }, index) =>
    file ? [{ name, file, module: `plugin-${index}` }] : [],
  );
}

/** A lazy part of the widget, or a plugin's module, as a classic script. Plugins' files are read anew each time. */
export async function widgetScript(name: string, manifests: HoverPluginManifest[]): Promise<string | undefined> {
  const plugin = pluginModules(manifests).find(({ module }) => module === name);
  if (!plugin) return /^[\w-]+$/.test(name) ? readText(shippedFile('widget', `${name}.js`)) : undefined;
  const prefix = JSON.stringify(`[hover/plugin "${plugin.name}"] widgetEntry failed: `);
  const body = await moduleBody(plugin.file).catch((error) => `throw new Error(${JSON.stringify(error.message)});`);
  return `(async () => {'use strict';${body}\n})().catch((error) => console.error(${prefix} + (error?.message ?? error)));`;
}

/** A module's code as the body of an async function, which can run where a page's CSP allows no more modules. */
async function moduleBody(file: string): Promise<string> {
  const source = await readText(file);
  if (source === undefined) throw new HoverError(`${file} does not exist.`);
  const { parseSync, Visitor } = await import('oxc-parser');
  const { program, errors } = parseSync(file, source, { lang: 'js', sourceType: 'module' });
  if (errors[0]) throw new HoverError(`${file} is not valid JavaScript: ${errors[0].message}`);
  const code = new MagicString(source);
  const refuseImport = () => {
    throw new HoverError(`${file} imports another module. Bundle it into one file.`);
  };
  if (program.hashbang) code.remove(program.hashbang.start, program.hashbang.end);
  new Visitor({
    ImportDeclaration: refuseImport,
    ExportAllDeclaration: refuseImport,
    ExportNamedDeclaration(node) {
      if (node.source) refuseImport();
      code.overwrite(node.start, node.declaration?.start ?? node.end, ';');
    },
    ExportDefaultDeclaration({ start, end, declaration }) {
      const isNamed = /Declaration$/.test(declaration.type) && 'id' in declaration && declaration.id;
      code.overwrite(start, declaration.start, isNamed ? ';' : ';const __default = ').appendRight(end, ';');
    },
    MetaProperty({ meta, start, end }) {
      if (meta.name === 'import') code.overwrite(start, end, '({ url: location.href })');
    },
  }).visit(program);
  return code.toString();
}
