/** Alternatives for a pattern, written apart by white space. `_` is a space inside one. */
export const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;

/** Things that a visitor sees or uses. */
export const PARTS = anyOf(`
  button btn page screen view tab form field input box checkbox dropdown picker selector switcher toggle switch slider
  modal dialog popup popover tooltip toast banner badge menu navbar nav sidebar bar header footer panel dashboard
  widget wizard carousel gallery chart calendar map card feed inbox cart checkout editor preview spinner indicator
  counter icon avatar link flow feature functionality ability option mode endpoint search filter pagination
  notification login log-?in sign-?in sign-?up logout onboarding upload download export shortcut ui homepage
`);

export const PEOPLE = anyOf(`
  user customer admin administrator visitor guest member owner manager people someone anyone everyone shopper buyer
  seller vendor subscriber student teacher moderator editor viewer reader author player employee staff patient
  client folks assignee participant attendee organi[sz]er
`);

/** Words of an app's business. They count only beside a verb that could go either way. */
export const BUSINESS = anyOf(`
  account profile password e-?mail sms order product item price invoice receipt payment billing subscription plan
  trial booking appointment reservation post article photo image video message reminder result list table row column
  total stock rating draft task event ticket date address cookie session workspace team role click tap submit
  submission confirmation pdf csv excel auth authentication registration status score category tag note app site
`);

/** Work on the code base that changes nothing for a visitor. */
export const CHORES = anyOf(`
  test testing spec e2e coverage fixture mock stub assertion snapshot benchmark storybook stories test_case
  doc documentation docstring jsdoc tsdoc readme changelog licen[sc]e todo guide diagram adr comments?_(?:explaining|above|describing)
  dependency dependencies dep devdependency package library lib module plugin import script alias
  lint linter linting eslint\\S* prettier biome husky pre-commit formatter formatting typescript typecheck\\w* tsconfig
  type typing annotation interface enum generic constant variable var function method class helper util utility
  utilities wrapper abstraction refactor\\w* cleanup null_check try.catch error_handling param parameter argument prop
  log logging logger console\\S* debug\\w* breakpoint print_statement trace tracing instrumentation telemetry sentry
  branch commit pr pull_request merge rebase git\\w* repo repository remote worktree release version stash
  ci cd pipeline github_action docker\\w* container makefile terraform kubernetes k8s helm deployment staging
  config configuration env venv folder directory dir source_map migration index indexe schema seed backup
  bundle build compiler webpack vite babel jest vitest playwright cypress npm pnpm yarn node lodash tailwind\\w* zod
  axios prisma mcp skill subagent code codebase diff fix bugfix patch workaround suggestion feedback_above typo
  padding margin spacing whitespace newline semicolon css border shadow font
`);

/** Things that an agent is asked to write or think up, where they are the last word of what is asked for. */
export const WRITINGS = anyOf(`
  plan summary explanation outline proposal overview example analysis roadmap issue bug_report blog_post name file
  copy change improvement recommendation step rest hook rule help advice opinion idea break project
`);
