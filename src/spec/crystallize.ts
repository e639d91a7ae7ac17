import { PageError, Unreachable } from '../browser/errors.ts';
import { appErrorsIn } from '../browser/journal.ts';
import { describeStep, isAction, type Recording } from '../browser/recording.ts';
import type { Check } from '../flow/check.ts';
import { usesPosition } from '../flow/locator.ts';
import type { Phrase } from '../flow/phrase.ts';
import { HoverError } from '../project/errors.ts';
import { portablePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { accountVariable, maskerFor, readSecrets, storeSecret } from '../project/secrets.ts';
import { mayReplay, resolveTarget } from '../project/target.ts';
import { NEW_BASELINE } from '../verdict/checks.ts';
import { errorMark } from '../verdict/index.ts';
import { criteriaFor, type Placement, placeSpec } from '../wiki/place-spec.ts';
import { axeAdvice } from './axe.ts';
import { stagingFolder } from './baselines.ts';
import { type Composition, compose, composeUnreplayed, type Flow } from './compose.ts';
import { controlsOf } from './controls.ts';
import { Evidence } from './infer/evidence.ts';
import { arrivalOf, withCriteria } from './on-map.ts';
import { printSpec } from './print/spec.ts';
import type { Group } from './print/steps.ts';
import type { Stage } from './replay.ts';
import { proveDraft } from './run.ts';
import { type Draft, destinationFor, discardDraft, saveDraft, writeDraft } from './save.ts';
import { describeAssertions, type ScriptStep } from './script.ts';
import { signInSource } from './sign-in.ts';
import { slugOf } from './slug.ts';

export interface CrystallizeRequest {
  name: string;
  description?: string;
  /** Its line on the business map. */
  line?: string;
  drop?: number[];
  signsIn?: string;
  replace?: boolean;
  accept?: ('errors' | 'unproven')[];
}

export interface Crystallized {
  slug: string;
  /** Relative to the project's root. */
  file: string;
  script: ScriptStep[];
  /** Why it was saved without a proof. */
  unproven?: string;
  /** The numbers of the steps that find an element by its position. */
  positional: number[];
  /** The secrets that CI has to provide. */
  secrets: string[];
  placement: Placement;
  /** The images that were saved with it, relative to the project's root. */
  baselines: string[];
  /** What the user has to do for it to run everywhere. */
  advice: string[];
}

/** The last failed draft of each recording, which the next attempt replaces. */
const keptDrafts = new WeakMap<Recording, Draft>();

/** Turns a recording into a spec, proves it, and only then saves it. */
export async function crystallize(
  stage: Stage,
  recording: Recording,
  passwords: ReadonlySet<string>,
  request: CrystallizeRequest,
): Promise<Crystallized> {
  const { project } = stage;
  const { signsIn, replace, accept = [] } = request;
  const mask = maskerFor(project);
  const name = mask(request.name.trim());
  const slug = slugOf(name);
  if (signsIn !== undefined && recording.as !== undefined)
    throw new HoverError('This flow began signed in, so it cannot be a sign-in. Record one with fresh and without as.');
  const flow = flowOf(recording, passwords, request.drop ?? []);
  if (signsIn !== undefined && (hasCheck(flow, 'screenshot') || hasCheck(flow, 'accessible')))
    throw new HoverError(
      'A sign-in runs before other specs, so it cannot hold a screenshot or an accessibility check. Drop those steps, and save them as a flow of their own.',
    );
  const destination = await destinationFor(project, { slug, signsIn, replace });
  if (!accept.includes('errors')) assertNoErrors(flow);
  const arrival = arrivalOf(flow, {
    name,
    file: portablePath(project.root, destination),
    line: request.line || undefined,
  });
  const criteria = criteriaFor(project, arrival);

  const barred = await barredOrigin(project, flow);
  const { script, stop, slow }: Composition = barred
    ? { script: await composeUnreplayed(flow) }
    : await compose(stage, flow, { dropped: !!recording.hasGaps || flow.steps.length < recording.steps.length });
  if (stop?.error instanceof Unreachable && !accept.includes('unproven'))
    throw new HoverError(`Not saved, and the recording is kept. ${stop.error.message}`);
  if (!stop) assertAssertsSomething(script, flow);
  if (signsIn !== undefined) await nameAccountPassword(project, script, signsIn);
  const printed = printSpec({
    name,
    description: request.description && mask(request.description),
    script: withCriteria(script, recording, criteria),
    slow,
    signsIn,
    as: flow.as,
    resets: !!project.config.reset,
  });
  const draft = await writeDraft(project, slug, destination, printed);
  const earlier = keptDrafts.get(recording);
  if (earlier) await discardDraft(earlier);
  keptDrafts.set(recording, draft);

  const failure = stop
    ? {
        what: `Step ${stop.number} failed when the flow was replayed in a clean context. ${stop.error.message}`,
        lines: [stepLine(flow, stop.number), ...(stop.error instanceof PageError ? stop.error.pageLines : [])],
      }
    : barred
      ? undefined
      : await prove(stage, draft, flow, printed.groups, destination);
  if (failure && !accept.includes('unproven'))
    throw new PageError(
      `Not saved. ${failure.what}\n${likelyCause(project, flow, !stop)}\nThe recording is kept, and the draft is ${portablePath(project.root, draft.file)}. To retry without driving again, call crystallize_spec with drop: [step numbers], or with accept: ["unproven"].`,
      failure.lines,
    );
  if (failure) assertAssertsSomething(script, flow);

  const unproven = barred
    ? `${barred} is not this machine, and replaying would repeat the flow's effects there. To allow it, set "allowReplay": true for that environment in .hover/environments.json.`
    : failure?.what;
  const origin = (await resolveTarget(project)).source === 'default' ? new URL(flow.run.baseURL).origin : undefined;
  const knownErrors = [
    ...new Set(errorsOf(flow).flatMap(({ errors }) => errors.map((error) => errorMark(mask(error))))),
  ];
  const { file, baselines } = await saveDraft(
    project,
    draft,
    {
      version: 1,
      name,
      proven: !unproven,
      as: flow.as,
      signsIn,
      origin,
      knownErrors: knownErrors.length > 0 ? knownErrors : undefined,
      controls: controlsOf(script, flow),
    },
    replace,
  );
  const placement = await placeSpec(project, arrival, unproven && mask(unproven));
  const positional = script
    .filter(({ action }) => [action?.on, action?.to].some((locator) => locator && usesPosition(locator)))
    .map(({ number }) => number);
  const account = signsIn ?? flow.as;
  const code = draft.source + (account === undefined ? '' : await signInSource(project, account));
  const secrets = [...new Set(code.match(/(?<=\bsecret\(["'])\w+/g))];
  const advice = await axeAdvice(project, [file]);
  return {
    slug,
    file: portablePath(project.root, file),
    script,
    unproven,
    positional,
    secrets,
    placement,
    baselines,
    advice,
  };
}

function hasCheck({ steps }: Flow, is: Check['is']): boolean {
  return steps.some(({ step }) => !isAction(step) && step.check.is === is);
}

function flowOf(recording: Recording, passwords: ReadonlySet<string>, drop: number[]): Flow {
  const unknown = drop.find((number) => !recording.steps[number - 1]);
  if (unknown !== undefined)
    throw new HoverError(
      `There is no step ${unknown} to drop: they are numbered from 1 to ${recording.steps.length}. browser_inspect lists the recording.`,
    );
  const steps = recording.steps
    .map((step, index) => ({ number: index + 1, step }))
    .filter(({ number }) => !drop.includes(number));
  const first = steps[0]?.step;
  if (!first || !isAction(first) || first.action.do !== 'goto')
    throw new HoverError('A flow has to start by opening a page. Keep that step, or call browser_navigate.');
  return { ...recording, steps, passwords };
}

function stepLine(flow: Flow, number: number): string {
  const entry = flow.steps.find((candidate) => candidate.number === number);
  return entry ? `${number}. ${describeStep(entry.step)}` : '';
}

function errorsOf({ steps, run }: Flow): { number: number; errors: string[] }[] {
  return steps.flatMap(({ number, step }) => {
    if (!isAction(step)) return [];
    const { requests } = new Evidence({ actions: [step], run });
    return { number, errors: appErrorsIn({ requests, errors: step.outcome.errors }, run.baseURL) };
  });
}

/** A spec of a flow that crashes would hold today's bug in place. */
function assertNoErrors(flow: Flow): void {
  const lines = errorsOf(flow).flatMap(({ number, errors }) =>
    errors.slice(0, 3).map((error) => `step ${number}: ${error}`),
  );
  if (lines.length > 0)
    throw new PageError(
      'Not saved: the flow caused errors in the app. Fix them and record it again, drop those steps, or pass accept: ["errors"] if they are expected.',
      lines.slice(0, 10),
    );
}

function assertAssertsSomething(script: ScriptStep[], flow: Flow): void {
  if (script.some((step) => describeAssertions(step).length > 0)) return;
  const writes = flow.steps.some(
    ({ step }) => isAction(step) && step.outcome.requests.some(({ method }) => method !== 'GET'),
  );
  throw new HoverError(
    `Not saved: no step changed the page in a way that both runs showed, so the spec would assert nothing. Finish the flow or add an expect step, then call crystallize_spec again.${writes ? ' If the first run left its data behind, record it with {{unique}} in the values, or set reset in hover.config.ts.' : ''}`,
  );
}

/** The first origin that the flow acts on and that may not be replayed. */
async function barredOrigin(project: Project, { steps, run }: Flow): Promise<string | undefined> {
  const visited = steps.flatMap(({ step }) =>
    !isAction(step) ? [] : [step.action.do === 'goto' ? step.outcome.after.url : step.outcome.before.url],
  );
  const originOf = (url: string) => URL.parse(url)?.origin;
  const listed = (project.config.origins ?? []).map(originOf);
  const origins = visited
    .filter((url) => url.startsWith('http'))
    .map(originOf)
    .filter((origin) => !listed.includes(origin));
  for (const origin of new Set([originOf(run.baseURL), ...origins]))
    if (origin && !(await mayReplay(project, origin))) return origin;
  return undefined;
}

/** A password that was only known as typed is known by its account from now on. */
async function nameAccountPassword(project: Project, script: ScriptStep[], account: string): Promise<void> {
  for (const step of script) {
    const [piece, more] = step.action?.value ?? [];
    if (
      !step.action ||
      more ||
      typeof piece !== 'object' ||
      piece.hole !== 'secret' ||
      !/^HOVER_PASSWORD(_\d+)?$/.test(piece.name)
    )
      continue;
    const name = await storeSecret(
      project,
      accountVariable(account, 'PASS'),
      readSecrets(project).get(piece.name) ?? '',
    );
    step.action = { ...step.action, value: [{ hole: 'secret', name }] satisfies Phrase };
  }
}

async function prove({ project, signal }: Stage, draft: Draft, flow: Flow, groups: Group[], destination: string) {
  const run = (newBaselines: boolean) =>
    proveDraft(project, {
      file: draft.file,
      target: flow.run.baseURL,
      signal,
      draft: { destination, baselines: stagingFolder(draft.file) },
      newBaselines,
    });
  // A run that makes the baselines compares nothing, so the proof is the next one.
  const first = await run(hasCheck(flow, 'screenshot'));
  const { status, failure, verdict } = first.verdict?.reason === NEW_BASELINE.reason ? await run(false) : first;
  if (status === 'passed') return undefined;
  const numbers = groups.find(({ title }) => title === failure?.step)?.steps.map(({ number }) => number) ?? [];
  const where =
    numbers.length === 0
      ? ''
      : numbers.length === 1
        ? ` at step ${numbers[0]}`
        : ` in steps ${numbers[0]} to ${numbers.at(-1)}`;
  const lines = [
    ...numbers.map((number) => stepLine(flow, number)),
    ...(failure?.message ?? verdict?.reason ?? '').split('\n').filter(Boolean).slice(0, 14),
  ];
  return { what: `The spec did not pass under Playwright${where}.`, lines };
}

function likelyCause({ config }: Project, flow: Flow, replayed: boolean): string {
  const writes = flow.steps.some(({ step }) =>
    isAction(step)
      ? new Evidence({ actions: [step], run: flow.run }).writes.length > 0
      : !/^(GET|HEAD)$/.test(step.check.request?.method ?? 'GET'),
  );
  if (replayed)
    return `A replay that waited after each step passed, so most likely the page was not ready: add an expect step for what it shows when it is.${writes && !config.reset ? ' If each run uses up data, record it with {{unique}} in the values, or set reset in hover.config.ts.' : ''}`;
  if (writes && !config.reset)
    return 'Most likely the first run used up its data or left some behind. Record it again with {{unique}} in the values that must be new, or set reset (a command or URL that runs before every replay) in hover.config.ts.';
  if (config.reset)
    return 'Most likely the recording began on other data than the reset leaves. Run the reset, then record it again.';
  return 'Most likely the step relies on something outside the recording: data that differs between loads, a dropped step, or what browser_evaluate or a person did in the browser.';
}
