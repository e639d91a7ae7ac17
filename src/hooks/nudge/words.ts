/** Whether a text holds a word of a list, also as a plural. A pattern of this size would take longer to compile. */
function vocabulary(list: string): (text: string) => boolean {
  const words = new Set(list.trim().split(/\s+/));
  const has = (word: string) => words.has(word) || words.has(word.replace(/(?<=x|ch|ss)es$|s$/, ''));
  return (text) => text.split(/[^a-z0-9]+/).some(has);
}

/** Things that a visitor sees or uses. */
export const namesPart = vocabulary(`
  button btn page screen view tab form field input box checkbox dropdown picker selector switcher toggle switch slider
  modal dialog popup popover tooltip toast banner badge menu navbar nav sidebar bar header footer panel dashboard
  widget wizard carousel gallery chart graph calendar map card feed inbox cart basket checkout editor preview spinner
  indicator loader counter timer icon avatar link flow feature functionality ability option mode endpoint search
  filter pagination notification login signin signup logout onboarding upload download export shortcut ui homepage
  chat breadcrumb drawer portal wishlist leaderboard timeline lightbox thumbnail stepper accordion autocomplete
  strip grid
`);

export const namesPeople = vocabulary(`
  user customer admin administrator visitor guest member owner manager people person someone anyone everyone shopper
  buyer seller vendor subscriber student teacher moderator editor viewer reader author player employee staff patient
  client folks assignee participant attendee organiser organizer driver host tenant recipient merchant teammate
  learner applicant candidate supervisor
`);

const namesBusiness = vocabulary(`
  account profile password email sms order product item price invoice receipt payment billing subscription plan
  trial booking appointment reservation post article photo picture image video message reminder result list table row
  column total stock rating draft task event ticket date address cookie session workspace team role click tap submit
  submission confirmation pdf csv excel auth authentication registration status score category categories tag note app
  site website discount coupon shipping tax purchase refund permission language currency theme favourite favorite
  username setting preference hover scroll expense contact recipe course lesson board channel thread
  reply attachment vote bookmark playlist slot delivery offline section
`);

export const namesApp = (text: string) => namesPart(text) || namesPeople(text) || namesBusiness(text);

const CODE_PLACES = `
  readme doc documentation changelog gitignore tsconfig dockerfile ci pipeline test spec repo function method class
  dependency dependencies devdependencies tailwind`;

/** Where a thing goes that is no part of the app, whatever it is called. */
export const namesCodePlace = vocabulary(CODE_PLACES);

/** Words of chores that apps have too: a class to book, contacts to merge, a folder of photos. */
const namesChoreOrNot = vocabulary(`
  class method merge import folder directory library package version release branch guide stories type typing code
  license licence backup index script remote log style font background catch alias
`);

/** Work on the code base, or on looks alone, which leaves what the app does as it was. */
export const namesChore = vocabulary(`
  ${CODE_PLACES} testing e2e coverage fixture mock stub dummy assertion snapshot benchmark storybook stories
  docstring jsdoc tsdoc license licence guide diagram adr dep package library libraries lib module plugin import script
  alias lint linter linting eslint prettier biome husky formatter formatting typescript typecheck typechecking type
  typing annotation interface enum generic constant variable var helper util utility utilities wrapper abstraction
  refactor refactoring cleanup boilerplate null undefined catch param parameter argument prop cache caching memoization
  log logging logger console debug debugging breakpoint statement trace tracing instrumentation telemetry sentry
  branch commit pr merge rebase git github gitlab repository remote worktree release version stash cd docker container
  makefile terraform kubernetes k8s helm deployment deploy staging config configuration env venv folder directory dir
  migration index schema seed backup bundle build compiler webpack vite babel jest vitest playwright cypress npm pnpm
  yarn node lodash zod axios prisma mcp skill subagent code codebase diff fix bugfix patch workaround typo chore
  padding margin spacing whitespace newline semicolon css styling style border shadow font background gradient
  animation transition align alignment aspect
`);

/** Whether a whole clause is about a chore. A word with two meanings decides only if nothing is said of the app. */
export function isAboutChore(clause: string): boolean {
  const chores = clause.split(/[^a-z0-9]+/).filter(namesChore);
  return chores.length > 0 && !(chores.every(namesChoreOrNot) && namesApp(clause));
}

/** What an agent is asked to write or think up, where that is the last word of the request's object. */
export const namesWriting = vocabulary(`
  plan summary explanation outline proposal overview example analysis roadmap issue name file copy change improvement
  recommendation suggestion step phase block rest hook rule help advice opinion idea break project todo colour color
  approach solution
`);
