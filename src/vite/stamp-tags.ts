import { createRequire } from 'node:module';
import htmlTags from 'html-tags';
import { parseSync, Visitor } from 'oxc-parser';

/** Where an element's `<` is in its file, and its name. */
export interface Tag {
  start: number;
  name: string;
}

export const SOURCE_ATTRIBUTE = 'data-hover-source';

interface TemplateNode {
  type?: string | number;
  tagType?: number;
  tag?: string;
  name?: string;
  start?: number;
  loc?: { start: { offset: number } };
  props?: { name: string }[];
  attributes?: { name?: string }[];
}

const VUE_ELEMENT = 1;
const VUE_NATIVE = 0;
const DRAWN_TAGS = new Set<string>(
  htmlTags.filter((tag) => !/^(template|slot|script|style|title|meta|link)$/.test(tag)),
);

/** A component would get the stamp as a prop, and a renderer such as three.js's fails on one that it does not know. */
const isDrawn = (name: string) => DRAWN_TAGS.has(name) || /^[a-z]\w*-[\w-]+$/.test(name);

function jsxTags(code: string, file: string): Tag[] {
  const { program, errors } = parseSync(file, code, { lang: file.endsWith('.tsx') ? 'tsx' : 'jsx' });
  const tags: Tag[] = [];
  if (errors.length > 0) return tags;
  new Visitor({
    JSXOpeningElement({ start, name, attributes }) {
      const isStamped = attributes.some((one) => one.type === 'JSXAttribute' && one.name.name === SOURCE_ATTRIBUTE);
      if (name.type === 'JSXIdentifier' && !isStamped) tags.push({ start, name: name.name });
    },
  }).visit(program);
  return tags;
}

function* unstampedIn(node: unknown): Generator<TemplateNode> {
  if (typeof node !== 'object' || node === null) return;
  const { props, attributes = props } = node as TemplateNode;
  if (Array.isArray(attributes) && !attributes.some(({ name }) => name === SOURCE_ATTRIBUTE)) yield node;
  for (const child of Object.values(node)) yield* unstampedIn(child);
}

// Templates are read by the project's own compiler, so that they are read as its version reads them.

function vueTags(code: string, file: string): Tag[] {
  const { descriptor } = createRequire(file)('vue/compiler-sfc').parse(code, { sourceMap: false });
  return [...unstampedIn(descriptor.template?.ast?.children)].flatMap(({ type, tagType, tag = '', loc }) =>
    type === VUE_ELEMENT && tagType === VUE_NATIVE && loc ? { start: loc.start.offset, name: tag } : [],
  );
}

function svelteTags(code: string, file: string): Tag[] {
  // Scripts and styles may be in a language that only a preprocessor reads.
  const markup = code.replace(
    /<!--.*?-->|(<(script|style)(?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?>)(.*?)(?=<\/\2\s*>)/gs,
    (whole, opening, _, inside) => (opening ? opening + ' '.repeat(inside.length) : whole),
  );
  const { html, fragment = html } = createRequire(file)('svelte/compiler').parse(markup, { modern: true });
  return [...unstampedIn(fragment)].flatMap(({ type, name = '', start = 0 }) =>
    type === 'RegularElement' || type === 'Element' ? { start, name } : [],
  );
}

/** A file that does not parse has no tags: the compiler that comes next says what is wrong with it. */
export function tagsIn(code: string, file: string): Tag[] {
  const read = file.endsWith('.vue') ? vueTags : file.endsWith('.svelte') ? svelteTags : jsxTags;
  try {
    const tags = read(code, file).filter(({ name, start }) => isDrawn(name) && code.startsWith(`<${name}`, start));
    return tags.sort((a, b) => a.start - b.start);
  } catch {
    return [];
  }
}
