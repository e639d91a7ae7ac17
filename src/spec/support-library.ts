import { readdir, readFile } from 'node:fs/promises';
import { shippedFile } from '../project/shipped.ts';
import { type Declaration, outlineOf } from './outline.ts';
import { type Binding, bindingsOf } from './support-imports.ts';

/**
 * What `src/support` declares and imports from outside. Its files share one namespace, as they do once copied.
 * Uses are found by name, so a local variable must not share a name with anything at the top level.
 */
export interface Library {
  declarations: Map<string, Declaration>;
  bindings: Map<string, Binding>;
}

let library: Promise<Library> | undefined;

export function supportLibrary(): Promise<Library> {
  library ??= readLibrary();
  return library;
}

async function readLibrary(): Promise<Library> {
  const declarations = new Map<string, Declaration>();
  // Recorded sign-ins use these two, though no helper does.
  const bindings = new Map<string, Binding>(
    ['expect', 'test'].map((name) => [
      name,
      { module: '@playwright/test', imported: name, local: name, isType: false },
    ]),
  );
  for (const file of await readdir(shippedFile('support'))) {
    const outline = await outlineOf(file, await readFile(shippedFile('support', file), 'utf8'));
    for (const binding of outline.imports.flatMap(({ node }) => bindingsOf(node))) {
      if (!binding.module.startsWith('.')) bindings.set(binding.local, binding);
    }
    for (const declaration of outline.declarations) {
      for (const name of declaration.names) {
        if (declarations.has(name)) throw new Error(`Two support files declare ${name}.`);
        declarations.set(name, declaration);
      }
    }
  }
  return { declarations, bindings };
}
