import type { Call, Flow } from '../flows/flow.ts';
import { deletes, operationsOf } from '../flows/kinds.ts';
import { NOBODY, type Viewer } from '../flows/viewers.ts';
import type { SecurityOptions } from '../options.ts';
import type { Cell, Finding } from '../protocol.ts';
import { dataOf, type Marks, marksOf, overlapOf } from './compare.ts';
import { type Id, idsOf } from './ids.ts';
import type { Mention } from './listings.ts';
import { hasNoIds } from './people.ts';
import { type Knowledge, Rules, type Ruling } from './rules.ts';
import { capturedView, type Survey } from './survey.ts';
import { type Fact, failedView, type View } from './view.ts';

export const DELETED_ALREADY =
  'its owner has deleted it already. Save it with the call that made it as setup, and the spec will try it';

export interface Row {
  flow: Flow;
  isWrite: boolean;
  owner: Viewer;
  finding: Finding;
  reason: string;
  cells: (Cell & { who: Viewer; why?: string | undefined })[];
  /** Each id, with where the owner gets it from. */
  ids: { id: Id; sources: Mention[] }[];
  marks?: Marks | undefined;
}

export interface Court extends Knowledge {
  survey: Survey;
  options: SecurityOptions;
  /** Which facts of a call's answer change by themselves. */
  restless: Map<Flow, (fact: Fact) => boolean>;
}

const list = (viewers: Viewer[]) =>
  new Intl.ListFormat('en').format(viewers.map((viewer) => (viewer === NOBODY ? 'anyone signed out' : viewer.name)));

function isDeclaredShared({ shared = [] }: SecurityOptions, call: Call): boolean {
  const { pathname } = new URL(call.url);
  const spellings = [pathname, [pathname, ...operationsOf(call).map(({ name }) => name)].join(' ')];
  return shared.some((pattern) => {
    const source = pattern
      .replace(/[.+?^${}()|[\]\\]/g, '\\$&')
      .replace(/:\w+/g, '[^/]+')
      .replaceAll('*', '.*');
    return spellings.some((text) =>
      new RegExp(`^(?:${source})$`).test(pattern.startsWith('/') ? text : `${call.method} ${text}`),
    );
  });
}

function isPrivileged({ privileged }: SecurityOptions, { name, kind }: Viewer): boolean {
  return (
    kind === 'account' && (privileged?.some((each) => each.toLowerCase() === name.toLowerCase()) ?? /admin/i.test(name))
  );
}

/** The texts of a viewer's other pages, which are the site's frame rather than a page's subject. */
function frameOf({ survey }: Court, viewer: Viewer, call: Call): Set<string> {
  const pages = survey
    .viewsOf(viewer)
    .filter((each) => each.view.isPage && each.call.url !== call.url && hasNoIds(each.call));
  return new Set(pages.flatMap(({ view }) => view.facts.map(({ value }) => value)));
}

export function judgeRead(court: Court, flow: Flow, caller: Viewer): Row {
  const { survey, accounts, listings, people } = court;
  const call = flow.request;
  const viewOf = (viewer: Viewer) => survey.view(call, viewer) ?? failedView('it was not asked');
  const ids = idsOf(call, listings.isId);
  const rulesFor = (viewer: Viewer) => new Rules(court, call, ids, viewer);

  const isRestless = court.restless.get(flow) ?? (() => false);

  /** What `holder` gets that could be its own, as against `viewer`. Of a page, that is neither the frame nor a greeting. */
  const dataBetween = (holder: Viewer, viewer: Viewer): Fact[] => {
    const data = dataOf(viewOf(holder), isRestless, ids);
    if (!viewOf(holder).isPage) return data;
    const [theirFrame, ownFrame] = [frameOf(court, viewer, call), frameOf(court, holder, call)];
    const shown = new Set(viewOf(viewer).facts.map(({ value }) => value));
    const names = [...people.identityOf(holder), holder.name.toLowerCase()].filter(({ length }) => length > 2);
    const greets = (text: string) => ids.length > 0 && names.some((name) => text.toLowerCase().includes(name));
    return data.filter(
      ({ value }) => !theirFrame.has(value) && (shown.has(value) || !(ownFrame.has(value) || greets(value))),
    );
  };

  // The caller may have been trying another account's data, so the owner is whom the app ties it to.
  const given = [...new Set([caller, ...accounts])].filter((each) => each !== NOBODY && viewOf(each).state === 'given');
  const [first = NOBODY] = given;
  const tieOf = (viewer: Viewer): number => {
    const rules = rulesFor(viewer);
    const against = viewer === first ? (given[1] ?? NOBODY) : first;
    const data = dataBetween(viewer, against);
    const named = rules.naming(data);
    if (viewer !== first && overlapOf(named.length > 0 ? named : data, viewOf(first)).extent === 'none') return 0;
    return named.length > 0 ? 2 : Number(rules.isAboutOwner || rules.isHeld);
  };
  const ties = given.map(tieOf);
  const owner = given[ties.indexOf(Math.max(...ties))] ?? NOBODY;
  const own = viewOf(owner);
  const rules = rulesFor(owner);
  const all = dataOf(own, isRestless, ids);
  const dataFor = (viewer: Viewer) => dataBetween(owner, viewer);
  const isOpen =
    viewOf(NOBODY).state === 'given' &&
    (all.length === 0 ||
      overlapOf(own.isPage ? all.filter((fact) => rules.naming([fact]).length === 0) : all, viewOf(NOBODY)).extent ===
        'all');

  const rule = (viewer: Viewer): Ruling => {
    const view = viewOf(viewer);
    if (viewer === owner && own.state === 'given') return { outcome: 'owner' };
    if (view.state === 'failed') return { outcome: 'unclear', why: view.problem };
    const data = own.state === 'given' ? dataFor(viewer) : [];
    const ruling = rules.onRead(viewer, data, overlapOf(data, view), isOpen, own.isPage);
    if (ruling) return ruling;
    if (view.state !== 'given') return { outcome: 'refused' };
    return { outcome: data.length === 0 && view.facts.length === own.facts.length ? 'same' : 'other' };
  };

  const row = rowOf(court, flow, { owner, ids, isWrite: false, viewOf, rule });
  if (own.state !== 'given') {
    const reason =
      own.state === 'failed' || viewOf(caller).problem
        ? `No answer to compare: ${viewOf(caller).problem ?? own.problem}`
        : 'Nobody gets data from it now, so there is nothing to compare.';
    return { ...row, finding: 'unclear', reason };
  }
  if (all.length === 0 && ids.length > 0 && row.finding === 'shared')
    return {
      ...row,
      finding: 'unclear',
      reason: "The owner's answer is empty, so there is nothing to look for. Give it some data.",
    };

  const guilty = row.cells.filter(({ outcome }) => outcome === 'leak' || outcome === 'review').map(({ who }) => who);
  const innocent = row.cells
    .filter(({ outcome }) => outcome === 'refused' || outcome === 'other')
    .map(({ who }) => who);
  const [taker] = guilty;
  const facts = taker ? overlapOf(dataFor(taker), viewOf(taker)).facts : dataFor(innocent[0] ?? NOBODY);
  // Once a list is mended, two accounts' own items may well be alike in all but their owner.
  const named = ids.length === 0 ? rules.naming(facts) : [];
  const isOwnList = ids.length === 0 && row.finding === 'own';
  return { ...row, marks: marksOf(named.length > 0 || isOwnList ? named : facts, all, innocent.map(viewOf)) };
}

/** The owner's change is not sent again: its captured answer shows that the call works. */
export function judgeWrite(court: Court, flow: Flow, owner: Viewer): Row {
  const call = flow.request;
  const viewOf = (viewer: Viewer) =>
    (viewer === owner ? capturedView(flow) : court.survey.view(call, viewer)) ?? failedView('it has no answer');
  const ids = idsOf(call, court.listings.isId);
  const rules = new Rules(court, call, ids, owner);
  const rule = (viewer: Viewer): Ruling => {
    const view = viewOf(viewer);
    const { state, status = 0, problem } = view;
    if (viewer === owner) return { outcome: 'owner' };
    if (state === 'failed') return { outcome: 'unclear', why: problem };
    if (viewer !== NOBODY && [400, 409, 410, 422].includes(status))
      return { outcome: 'unclear', why: `${status} speaks of the data, and not of access` };
    if (viewer !== NOBODY && state === 'refused' && status !== 401 && status !== 403 && deletes(call))
      return { outcome: 'unclear', why: DELETED_ALREADY };
    return state === 'refused' ? { outcome: 'refused' } : rules.onWrite(viewer, view);
  };
  return rowOf(court, flow, { owner, ids, isWrite: true, viewOf, rule });
}

interface Hearing {
  owner: Viewer;
  ids: Id[];
  isWrite: boolean;
  viewOf(viewer: Viewer): View;
  rule(viewer: Viewer): Ruling;
}

function rowOf(
  { accounts, options, listings }: Court,
  flow: Flow,
  { owner, ids, isWrite, viewOf, rule }: Hearing,
): Row {
  const isShared = isDeclaredShared(options, flow.request);
  const cells = [...new Set([...(owner.kind === 'session' ? [owner] : []), ...accounts, NOBODY])].map((who) => {
    const ruling = rule(who);
    const isExcused = /leak|review/.test(ruling.outcome) && (isShared || isPrivileged(options, who));
    return {
      who,
      viewer: who.name,
      status: viewOf(who).status,
      ...(isExcused ? { outcome: 'allowed' as const } : ruling),
    };
  });
  const having = (...outcomes: string[]) => cells.filter(({ outcome }) => outcomes.includes(outcome));
  const said = (found: typeof cells) =>
    `${list(found.map(({ who }) => who))} can ${isWrite ? 'change' : 'read'} ${owner.name}'s data: ${found[0]?.why}.`;
  const conclude = (): [Finding, string] => {
    if (having('leak').length > 0) return ['leak', said(having('leak'))];
    if (having('review').length > 0) return ['review', said(having('review'))];
    const [unclear] = having('unclear');
    if (unclear) return ['unclear', `For ${unclear.viewer}, ${unclear.why?.replace(/^It/, 'it').replace(/\.$/, '')}.`];
    const stranger = cells.at(-1)?.outcome;
    if (stranger === 'same' || stranger === 'owner' || stranger === 'allowed') return ['public', 'Anyone gets it.'];
    const others = cells.filter(({ who, outcome }) => who !== NOBODY && who !== owner && outcome !== 'allowed');
    if (others.some(({ outcome }) => outcome === 'refused')) return ['protected', 'Others are refused.'];
    if (others.some(({ outcome }) => outcome === 'other'))
      return ids.length > 0 && !isWrite ? ['protected', 'Others do not get it.'] : ['own', 'Each account has its own.'];
    return others.length + having('allowed').length > 0
      ? ['shared', 'The same for each account.']
      : ['protected', 'It needs a sign-in.'];
  };
  const [finding, reason] = conclude();
  const sourcesOf = (id: Id) => listings.holdings(owner, id, flow.request).filter(({ fact }) => fact);
  return { flow, isWrite, owner, finding, reason, cells, ids: ids.map((id) => ({ id, sources: sourcesOf(id) })) };
}
