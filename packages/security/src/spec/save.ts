import { messageOf } from 'hoverweave/plugin-kit';
import type { Audit } from '../audit.ts';
import type { Flow } from '../flows/flow.ts';
import { effectOf } from '../flows/kinds.ts';
import { hiderFor, mapTexts } from '../flows/masking.ts';
import type { Row } from '../matrix/judge.ts';
import { isCreation } from '../matrix/listings.ts';
import { callKey } from '../matrix/survey.ts';
import { FINDINGS } from '../protocol.ts';
import { guardLookalikes } from './calls.ts';
import { isDeletion, type PlannedTest, Planner } from './plan.ts';
import { printSpec } from './print.ts';

const MOST_TESTS = 100;
const MOST_SUGGESTED = 10;

export interface SaveRequest {
  name: string;
  description?: string | undefined;
  ids?: (string | number)[] | undefined;
  setup?: (string | number)[] | undefined;
  replace?: boolean | undefined;
}

export interface Saved {
  path: string;
  slug: string;
  tests: number;
  /** How many of them fail as the app is now. */
  red: number;
  /** How many the matrix could not try. */
  untried: number;
  notes: string[];
}

/** The calls of the browser that led to the data in some rows, where it made that data itself. */
export function suggestedSetup(audit: Audit, rows: Row[]): string[] {
  const makers = new Set(
    rows.flatMap(({ ids }) => ids.flatMap(({ sources }) => sources.filter(isCreation).map(({ call }) => call))),
  );
  const writes = audit.flows.all.filter(
    ({ request, response, replay }) => !replay && effectOf(request) === 'write' && (response?.status ?? 400) < 400,
  );
  const last = writes.findLastIndex(({ request }) => makers.has(request));
  const leading = writes.slice(0, last + 1).filter(({ session }) => session === writes[last]?.session);
  return leading.slice(-MOST_SUGGESTED).map(({ id }) => id);
}

export async function saveSpec(
  audit: Audit,
  { name, description = '', ids, setup = [], replace }: SaveRequest,
): Promise<Saved> {
  const chosen = ids?.length ? ids.map((id) => audit.flows.get(id)) : undefined;
  const setupFlows = setup.map((id) => audit.flows.get(id));
  const signIn = setupFlows.find(({ request }) => !/^(read|write)$/.test(effectOf(request)));
  if (signIn) throw new Error(`Flow ${signIn.id} cannot be a setup call. The spec signs in by itself.`);
  const checks = audit.checks.filter(({ flow }) => !chosen || chosen.includes(flow));
  const rowOf = (flow: Flow) => audit.rows.get(callKey(flow.request));
  const wanted = chosen?.filter((flow) => !checks.some((check) => check.flow === flow));
  const unjudged = wanted?.filter((flow) => !rowOf(flow)) ?? [];
  const write = unjudged.find(({ request }) => effectOf(request) !== 'read');
  if (write)
    throw new Error(`Flow ${write.id} may change data, and has not been tried. Pass its id to access_matrix first.`);
  // Whose a recorded check's session is has to be found out too.
  const isStale = unjudged.length > 0 || checks.some(({ flow }) => flow.session);
  const matrix = audit.latest && !isStale ? audit.latest : await audit.matrix({ ids: unjudged.map(({ id }) => id) });

  const isWorthKeeping = (row: Row) =>
    row.finding === 'leak' || row.finding === 'protected' || (row.finding === 'own' && row.marks) || isDeletion(row);
  const rows = wanted?.flatMap((flow) => rowOf(flow) ?? []) ?? [...audit.rows.values()].filter(isWorthKeeping);
  rows.sort((a, b) => FINDINGS.indexOf(a.finding) - FINDINGS.indexOf(b.finding));
  const planner = new Planner(audit, matrix, setupFlows);
  const notes: string[] = [];
  const attempt = (flow: Flow, mustSay: boolean, plan: () => PlannedTest) => {
    try {
      return [plan()];
    } catch (error) {
      if (mustSay) notes.push(`Left out ${flow.id}, ${audit.label(flow)}: ${messageOf(error)}.`);
      return [];
    }
  };
  const isVital = (row: Row) => row.finding === 'leak' || !!chosen;
  const planned = rows.map((row) => ({
    row,
    tests: attempt(row.flow, isVital(row) || isDeletion(row), () => planner.ofRow(row)),
  }));
  const ofRows = planned.flatMap(({ tests }) => tests);
  // A spec that is green while a known hole is open would mislead.
  const lostHole =
    planned.some(({ row, tests }) => isVital(row) && tests.length === 0) && !ofRows.some(({ hole }) => hole);
  const all = [...checks.flatMap((check) => attempt(check.flow, true, () => planner.ofCheck(check))), ...ofRows];
  if (all.length === 0 || lostHole) {
    const hint =
      "No call shows data that one account has and another must not. Open an account's private data in the browser first.";
    throw new Error(['Nothing was saved.', ...(notes.length > 0 ? notes : [hint]), ...matrix.notes].join(' '));
  }
  if (all.length > MOST_TESTS)
    notes.push(`Left out the last ${all.length - MOST_TESTS} of ${all.length} tests. Save them by id.`);
  const tests = all.slice(0, MOST_TESTS);

  const hide = hiderFor(audit.flows);
  const texts = { name: hide(name), description: hide(description), data: tests.map(({ data }) => data) };
  const masked = await mapTexts(texts, (text) => audit.ctx.mask(guardLookalikes(text)));
  const printed = printSpec(
    masked.name,
    masked.description,
    tests.map((test, index) => ({ ...test, data: masked.data[index] ?? test.data })),
  );
  const saved = await audit.ctx.saveSpec({
    name: texts.name.replace(/\.security(\.spec(\.ts)?)?$/, ''),
    kind: 'security',
    replace,
    ...printed,
  });
  const suggested = setup.length === 0 ? suggestedSetup(audit, rows) : [];
  if (suggested.length > 0)
    notes.push(
      `It needs data that was made in the browser. For the spec to make its own, save it again with setup: ${JSON.stringify(suggested)}.`,
    );
  const red = tests.filter(({ hole }) => hole).length;
  const untried = tests.filter(({ hole, isUntried }) => isUntried && !hole).length;
  return { ...saved, tests: tests.length, red, untried, notes };
}
