import { HoverError } from '../project/errors.ts';
import { withProjectLock } from '../project/files.ts';
import type { Project } from '../project/project.ts';
import { judgeLine, type LineOverview } from './coverage.ts';
import { appendToLog } from './log.ts';
import { asRoute } from './map/item.ts';
import { fullName, MapFile } from './map/store.ts';
import { counted, keyOf } from './names.ts';
import { type NewRule, writeRule } from './rules.ts';
import { shareable } from './shareable.ts';
import { SpecIndex } from './specs.ts';

export interface Guard {
  area: string;
  line: string;
  route?: string;
  criteria: string[];
  rules?: Omit<NewRule, 'line'>[];
}

export interface Declared {
  line: LineOverview;
  /** The criteria that the line had before and has no longer. */
  dropped: string[];
  ruleFiles: string[];
}

/** Puts a guard on the map, or gives a line that is there a new contract. It keeps a tick only if it is met already. */
export function declareGuard(project: Project, guard: Guard, specsDir?: string): Promise<Declared> {
  const clean = shareable(project);
  const [area, name] = [clean(guard.area), clean(guard.line)];
  const criteria = guard.criteria.map(clean);
  const route = guard.route?.trim() ? asRoute(clean(guard.route)) : undefined;
  const keys = criteria.map(keyOf);
  const twice = keys.findIndex((key, index) => keys.indexOf(key) !== index);
  if ([area, name, ...criteria].some((text) => keyOf(text) === ''))
    throw new HoverError('Nothing was declared: the area, the line and each criterion need words.');
  if (twice >= 0) throw new HoverError(`Nothing was declared: criterion ${twice + 1} repeats an earlier one.`);

  return withProjectLock(project, async () => {
    const map = new MapFile(project);
    const index = new SpecIndex(project.root, specsDir, []);
    const at = map.lines.findIndex((line) => keyOf(line.area) === keyOf(area) && keyOf(line.name) === keyOf(name));
    const old = map.lines[at];
    const isMet = old && judgeLine({ ...old, criteria }, index).criteria.every(({ asserted }) => asserted);
    const line = old
      ? map.change(at, { criteria, route: route ?? old.route, ticked: old.ticked && isMet })
      : map.add({ area, name, route, criteria, specs: [], ticked: false });
    const ruleFiles: string[] = [];
    for (const rule of guard.rules ?? []) ruleFiles.push((await writeRule(project, { ...rule, line: line.name })).file);
    await map.save();
    const dropped = old?.criteria.filter((text) => !keys.includes(keyOf(text))) ?? [];
    // The log is committed, so a contract that was weakened shows in review.
    const losses = dropped.length > 0 ? `, dropping: ${dropped.join('; ')}` : '';
    await appendToLog(
      project,
      'guard',
      `${fullName(line)}: ${counted(criteria.length, 'criterion', 'criteria')}${losses}`,
    );
    return { line: judgeLine(line, index), dropped, ruleFiles };
  });
}
