import type { Flow } from '../flows/flow.ts';
import { effectOf, routeOf } from '../flows/kinds.ts';
import type { Session } from '../flows/sessions.ts';
import { NOBODY, sessionViewer, type Viewer } from '../flows/viewers.ts';
import type { SecurityOptions } from '../options.ts';
import { FINDINGS } from '../protocol.ts';
import { restlessIn } from './compare.ts';
import { type Court, judgeRead, judgeWrite, type Row } from './judge.ts';
import { Listings } from './listings.ts';
import { hasNoIds, People } from './people.ts';
import { callKey, capturedView, type Send, Survey } from './survey.ts';

const MOST_CALLS = 200;
const MOST_OF_A_ROUTE = 5;
const MOST_SESSIONS = 20;

export interface Matrix {
  rows: Row[];
  /** Calls that change data, and were left alone. */
  skipped: Flow[];
  notes: string[];
  /** Whose credentials a flow had. */
  callerOf(flow: Flow): Viewer;
}

export interface MatrixRequest {
  flows: Flow[];
  /** The ones to judge, whatever they do. By default, all that only read. */
  chosen?: Flow[] | undefined;
  writes?: boolean | undefined;
  accounts: Viewer[];
  home: URL;
  options: SecurityOptions;
  send: Send;
}

const wasGiven = (flow: Flow) => (flow.response?.status ?? 400) < 400;

/** One flow for each different call: the latest that worked. */
function distinct(flows: Flow[]): Flow[] {
  const byCall = new Map<string, Flow>();
  for (const flow of flows) {
    const earlier = byCall.get(callKey(flow.request));
    if (!earlier || wasGiven(flow) || !wasGiven(earlier)) byCall.set(callKey(flow.request), flow);
  }
  return [...byCall.values()];
}

/** Every route gets a turn before any gets a second one. */
function sample(flows: Flow[]): Flow[] {
  const seen = new Map<string, number>();
  const turns = flows.toReversed().map((flow) => {
    const route = `${routeOf(flow.request)}?${[...new URL(flow.request.url).searchParams.keys()]}`;
    seen.set(route, (seen.get(route) ?? 0) + 1);
    return { flow, turn: seen.get(route) ?? 0 };
  });
  const taken = turns.filter(({ turn }) => turn <= MOST_OF_A_ROUTE).sort((a, b) => a.turn - b.turn);
  const kept = new Set(taken.slice(0, MOST_CALLS).map(({ flow }) => flow));
  return flows.filter((flow) => kept.has(flow));
}

export async function runMatrix({
  flows,
  chosen,
  writes,
  accounts,
  home,
  options,
  send,
}: MatrixRequest): Promise<Matrix> {
  const captured = flows.filter(({ replay }) => !replay);
  const ofEffect = (some: Flow[], effect: string) => some.filter(({ request }) => effectOf(request) === effect);
  const allReads = distinct(ofEffect(captured, 'read'));
  const allWrites = distinct(ofEffect(captured, 'write').filter(wasGiven));
  const sampled = sample(allReads);
  const reads = chosen ? ofEffect(chosen, 'read') : sampled;
  const changes = chosen ? ofEffect(chosen, 'write') : writes ? sample(allWrites) : [];
  const arrivals = sample(
    distinct(
      ofEffect(
        accounts.flatMap(({ arrival }) => arrival),
        'read',
      ),
    ),
  ).filter(({ request }) => hasNoIds(request));
  const asked = distinct([...arrivals, ...sampled, ...reads]).map(({ request }) => request);

  const survey = new Survey(send);
  await survey.gather(asked, [...accounts, NOBODY]);
  const people = new People(survey, accounts, home);
  const callers = await callersOf(captured, arrivals, survey, people, accounts);
  const callerOf = ({ session, replay }: Flow) =>
    accounts.find(({ name }) => name === replay?.as) ?? (session && callers.get(session)) ?? NOBODY;

  const court: Court = { survey, people, listings: new Listings(), accounts, options, restless: new Map() };
  for (const flow of reads) {
    const caller = callerOf(flow);
    await survey.gather([flow.request], [caller]);
    const viewer = [caller, ...accounts].find((each) => survey.view(flow.request, each)?.state === 'given');
    const view = viewer && survey.view(flow.request, viewer);
    if (view) court.restless.set(flow, restlessIn(view, await survey.ask(flow.request, viewer)));
  }
  for (const viewer of new Set([...accounts, NOBODY, ...callers.values()]))
    for (const { call, view } of survey.viewsOf(viewer)) court.listings.add(call, viewer, view);
  for (const flow of ofEffect(captured, 'write').slice(-MOST_CALLS)) {
    const view = capturedView(flow);
    if (view) court.listings.add(flow.request, callerOf(flow), view);
  }

  // Twice, since a list that leaks makes its items look shared until that is known.
  for (const flow of distinct([...sampled, ...reads])) {
    const { cells } = judgeRead(court, flow, callerOf(flow));
    for (const { who, outcome } of cells) if (outcome === 'leak') court.listings.discount(flow.request, who);
  }
  const rows = reads.map((flow) => judgeRead(court, flow, callerOf(flow)));
  for (const flow of changes) {
    const owner = callerOf(flow);
    for (const viewer of [...accounts, NOBODY]) if (viewer !== owner) await survey.gather([flow.request], [viewer]);
    rows.push(judgeWrite(court, flow, owner));
  }

  const notes: string[] = [];
  if (accounts.length < 2)
    notes.push(
      `${accounts.length === 0 ? 'No account has' : `Only ${accounts[0]?.name} has`} a saved sign-in, and comparing accounts takes two. Record a sign-in, and save it with crystallize_spec and signsIn.`,
    );
  if (rows.some(({ owner }) => owner.kind === 'session'))
    notes.push('"the browser" is signed in as someone without a saved sign-in. Its rows cannot be saved in a spec.');
  if (!chosen && sampled.length < allReads.length)
    notes.push(
      `${allReads.length - sampled.length} more reads were left out: it takes ${MOST_OF_A_ROUTE} of a route and ${MOST_CALLS} in all. Name them by id.`,
    );
  const untried = chosen?.filter((flow) => !reads.includes(flow) && !changes.includes(flow)) ?? [];
  if (untried.length > 0)
    notes.push(`Left out, as a sign-in, sign-out, preflight or socket: ${untried.map(({ id }) => id).join(', ')}.`);
  rows.sort((a, b) => FINDINGS.indexOf(a.finding) - FINDINGS.indexOf(b.finding));
  return { rows, skipped: chosen || writes ? [] : sample(allWrites), notes, callerOf };
}

/** Which account each of the browser's sessions is. A session may have ended, so its captured answers come first. */
async function callersOf(flows: Flow[], arrivals: Flow[], survey: Survey, people: People, accounts: Viewer[]) {
  const callers = new Map<Session, Viewer>();
  const sessions = [...new Set(flows.toReversed().flatMap(({ session }) => session ?? []))];
  for (const session of sessions.slice(0, MOST_SESSIONS)) {
    const viewer = sessionViewer(session);
    if (!accounts.some(({ login }) => login && login === session.login)) {
      const own = sample(
        distinct(flows.filter((flow) => flow.session === session && effectOf(flow.request) === 'read')),
      );
      const compared = own.filter(({ request }) => survey.view(request, NOBODY));
      for (const flow of compared) {
        const view = capturedView(flow);
        if (view) survey.note(flow.request, viewer, view);
      }
      await survey.gather(
        [...compared, ...arrivals].map(({ request }) => request),
        [viewer],
      );
    }
    callers.set(session, people.accountOf(viewer));
  }
  return callers;
}
