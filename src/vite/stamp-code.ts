import MagicString from 'magic-string';
import { portablePath } from '../project/paths.ts';
import { SOURCE_ATTRIBUTE, tagsIn } from './stamp-tags.ts';

/** Gives each element the place where it is written, with lines and columns counted from 1. No line moves. */
export function stampCode(code: string, file: string, root: string) {
  const tags = tagsIn(code, file);
  if (tags.length === 0) return undefined;
  const path = portablePath(root, file).replace(/["&{}<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const stamped = new MagicString(code);
  let line = 1;
  let lineStart = 0;
  for (const { start, name } of tags) {
    for (let end = code.indexOf('\n', lineStart); end >= 0 && end < start; end = code.indexOf('\n', lineStart)) {
      line++;
      lineStart = end + 1;
    }
    stamped.appendLeft(start + 1 + name.length, ` ${SOURCE_ATTRIBUTE}="${path}:${line}:${start - lineStart + 1}"`);
  }
  const map = stamped.generateMap({ source: file, hires: 'boundary', includeContent: true });
  return { code: stamped.toString(), map: map.toString() };
}
