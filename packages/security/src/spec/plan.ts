import { hiddenValue, messageOf } from 'hoverweave/plugin-kit';
import { type Audit, type Check, pageOf } from '../audit.ts';
import { tokenHeadersOf } from '../flows/credentials.ts';
import type { Call, Flow } from '../flows/flow.ts';
import { deletes } from '../flows/kinds.ts';
import { hiderFor } from '../flows/masking.ts';
import { NOBODY, type Viewer } from '../flows/viewers.ts';
import type { Marks } from '../matrix/compare.ts';
import { type Id, idsOf, isDistinctive, isIdKey } from '../matrix/ids.ts';
import { DELETED_ALREADY, type Row } from '../matrix/judge.ts';
import { isCreation } from '../matrix/listings.ts';
import type { Matrix } from '../matrix/matrix.ts';
import { capturedView } from '../matrix/survey.ts';
import { type SpecCall, specCallOf, type Variable } from './calls.ts';

/** A call by the owner that makes data or finds its ids. */
export interface Preparation {
  call: SpecCall;
  finds: { index: number; path: string; usual?: string }[];
}

/** What comes from the app, and is masked before it is printed. */
export interface TestData {
  label: string;
  token?: { header: string; page: string };
  preparations: Preparation[];
  /** The nouns of the ids that they find. */
  variables: string[];
  call: SpecCall;
  marks?: Marks | undefined;
}

export interface PlannedTest {
  data: TestData;
  /** The owner, or for a recorded check its sender. Null is someone who is signed out. */
  actor: string | null;
  others: (string | null)[];
  asserts: { kind: 'read' | 'write' } | { kind: 'status'; status: number };
  /** What was wrong when it was saved. */
  hole?: string | undefined;
  /** Whether only a run can show if it is red. */
  isUntried?: boolean;
}

export const isDeletion = ({ flow, ids, isWrite }: Row): boolean => isWrite && deletes(flow.request) && ids.length > 0;

const accountOf = (viewer: Viewer) => (viewer === NOBODY ? null : viewer.name);

/** Turns rows and checks into tests. Each method throws the reason why one cannot be a test. */
export class Planner {
  readonly #audit: Audit;
  readonly #matrix: Matrix;
  readonly #setup: Flow[];

  constructor(audit: Audit, matrix: Matrix, setup: Flow[]) {
    this.#audit = audit;
    this.#matrix = matrix;
    this.#setup = setup;
  }

  ofRow(row: Row): PlannedTest {
    const { flow, owner, cells, isWrite, finding, reason } = row;
    if (owner.kind !== 'account') throw new Error('its owner has no saved sign-in');
    // What the owner has deleted is gone for the matrix, but the spec makes it anew.
    const untried = cells.filter(({ why }) => why === DELETED_ALREADY);
    const others = cells.filter(
      (cell) =>
        /^(leak|review|refused)$/.test(cell.outcome) ||
        (cell.outcome === 'other' && !isWrite) ||
        untried.includes(cell),
    );
    if (others.length === 0) throw new Error('it keeps nothing from anyone');
    const hide = hiderFor(this.#audit.flows, flow);
    const texts =
      row.marks &&
      'texts' in row.marks &&
      row.marks.texts.filter((text) => hide(text) === text && !text.includes(hiddenValue));
    const marks = texts
      ? texts.length > 0 && { texts }
      : row.marks && hide(JSON.stringify(row.marks)) === JSON.stringify(row.marks) && row.marks;
    if (!isWrite && !marks) throw new Error("nothing in its answer tells the owner's data from anyone else's");
    const { preparations, variables, own } = this.#prepare(row);
    const subject = row.ids.findLast(({ id }) => id.place.in === 'path') ?? row.ids[0];
    if (
      isDeletion(row) &&
      !subject?.sources.some(({ call, fact }) => fact && this.#setup.some(({ request }) => request === call))
    )
      throw new Error("each run would delete some of its owner's data. Give the call that made that data as setup");
    return {
      data: {
        ...this.#dataOf(flow, own),
        preparations,
        variables: variables.map(({ id }) => id.nouns.at(-1) ?? ''),
        marks: marks || undefined,
      },
      actor: owner.name,
      others: others.map(({ who }) => accountOf(who)),
      asserts: { kind: isWrite ? 'write' : 'read' },
      hole: finding === 'leak' || finding === 'review' ? reason : undefined,
      isUntried: untried.length > 0,
    };
  }

  ofCheck({ flow, intent, expectStatus }: Check): PlannedTest {
    const sender = this.#matrix.callerOf(flow);
    if (sender.kind !== 'account' && flow.replay?.as !== NOBODY.name)
      throw new Error('its sender has no saved sign-in. Replay it with `as`');
    const status = flow.response?.status;
    return {
      data: {
        ...this.#dataOf(flow, []),
        label: hiderFor(this.#audit.flows, flow)(intent),
        preparations: [],
        variables: [],
      },
      actor: accountOf(sender),
      others: [],
      asserts: { kind: 'status', status: expectStatus },
      hole: status === expectStatus ? undefined : `The app answered ${status}.`,
    };
  }

  #dataOf(flow: Flow, variables: Variable[]) {
    const { url } = this.#audit.scope.app;
    const names = tokenHeadersOf(flow.request.headers);
    const header = names.find((name) => name === 'authorization') ?? names[0];
    const page = pageOf(flow.request, url);
    const isSafe = hiderFor(this.#audit.flows, flow)(page) === page;
    return {
      label: this.#audit.label(flow),
      call: this.#written(flow.request, variables),
      ...(header && { token: { header, page: isSafe ? page : '/' } }),
    };
  }

  #written(request: Call, variables: Variable[]): SpecCall {
    return specCallOf(request, variables, this.#audit.scope.app.url, hiderFor(this.#audit.flows, { request }));
  }

  /** Ids change with the data, so a spec takes each from the setup call that makes it, or from the owner's list. */
  #prepare({ owner, ids, flow, marks }: Row): { preparations: Preparation[]; variables: Variable[]; own: Variable[] } {
    // A call such as "who am I" needs no data to be made.
    const isOfAccount =
      ids.length === 0 && marks && 'fields' in marks && marks.fields.every((path) => !path.includes('*'));
    const setup = this.#setup.filter(
      (each) => !isOfAccount && each !== flow && this.#matrix.callerOf(each).name === owner.name,
    );
    const variables: Variable[] = [];
    const made = new Map<string, { preparation: Preparation; path: string }>();
    const bind = (id: Id, preparation: Preparation, path: string, usual?: string): Variable => {
      const variable = { id, index: variables.length };
      variables.push(variable);
      preparation.finds.push({ index: variable.index, path, usual });
      return variable;
    };

    const steps = setup.map((step) => {
      const uses = idsOf(step.request, (value) => made.has(value)).flatMap((id) => {
        const source = made.get(id.value);
        return source && (id.place.in === 'path' || isDistinctive(id.value))
          ? bind(id, source.preparation, source.path)
          : [];
      });
      let preparation: Preparation;
      try {
        preparation = { call: this.#written(step.request, uses), finds: [] };
      } catch (error) {
        throw new Error(`the setup call ${step.id} cannot be written: ${messageOf(error)}`);
      }
      for (const { key, path, value } of capturedView(step)?.facts ?? [])
        if (isIdKey(key) && !path.includes('*') && !made.has(value)) made.set(value, { preparation, path });
      return { request: step.request, preparation };
    });
    const lookups: Preparation[] = [];
    const own = ids.flatMap(({ id, sources }) => {
      for (const { call, fact } of sources) {
        const step = steps.find(({ request }) => request === call);
        if (step && fact) return bind(id, step.preparation, fact.path);
      }
      for (const source of sources.filter((each) => !isCreation(each))) {
        try {
          const lookup = { call: this.#written(source.call, []), finds: [] };
          lookups.push(lookup);
          return bind(id, lookup, source.fact?.path ?? '', id.value);
        } catch {
          // The id is written as it is.
        }
      }
      return [];
    });
    return { preparations: [...steps.map(({ preparation }) => preparation), ...lookups], variables, own };
  }
}
