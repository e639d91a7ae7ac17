// The public `hoverweave/map`: reading a business map, and the names that it uses.
export { SPECS_FOLDER } from '../../project/root.ts';
export { slugOfFile, specsAt } from '../../project/spec-names.ts';
export { healCommand } from '../lint.ts';
export { counted, oneLine } from '../names.ts';
export { linesNamed } from './named.ts';
export { type BusinessMap, type MapLine, parseMap, type Relationship } from './parse.ts';
