import { readActiveEnvironment, readEnvironments } from '../project/environments.ts';
import type { Project } from '../project/project.ts';
import { readSecrets } from '../project/secrets.ts';
import { isLocal, mayReplay, resolveTarget } from '../project/target.ts';
import { listAccounts } from '../spec/sign-in.ts';
import { accountsOf, entryFor, nameOf } from '../wiki/accounts.ts';
import { describeCoverage, withinBudget } from '../wiki/describe.ts';
import { readWiki } from '../wiki/health.ts';
import { healCommand, type SpecState } from '../wiki/overview.ts';

const SOURCES = {
  variable: 'from HOVER_TARGET',
  environment: 'the active environment',
  playwright: "the Playwright config's baseURL",
  default: 'the default',
};

/** What this machine knows about where the app runs, who can sign in, and what is failing. */
export async function localContext(project: Project): Promise<string[]> {
  const [target, environments, active, wiki, signIns] = await Promise.all([
    resolveTarget(project),
    readEnvironments(project),
    readActiveEnvironment(project),
    readWiki(project),
    listAccounts(project),
  ]);
  const secrets = readSecrets(project);
  const replay = (await mayReplay(project, target.url)) ? 'may' : 'may not';
  const source = [SOURCES[target.source], target.environment].filter(Boolean).join(', ');
  const listed = environments.map((environment) => {
    const marks = [
      environment === entryFor(environments, active) && 'active',
      !isLocal(environment.url) && (environment.allowReplay ? 'replay allowed' : 'no replay'),
    ].filter(Boolean);
    const accounts = accountsOf(environment, secrets).map(({ label, email, variables, missing }) => {
      const values = variables.map((name) => `{{env:${name}}}${missing.includes(name) ? ' (not set)' : ''}`);
      return `\n  account ${label}${email ? ` (${email})` : ''}: ${values.join(', ')}`;
    });
    return `Environment ${nameOf(environment)}: ${environment.url}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}${accounts.join('')}`;
  });
  const failing = (state: SpecState, advice: (slug: string) => string) =>
    withinBudget(
      wiki.specs.filter((spec) => spec.state === state).map(({ slug }) => `Last run ${state}: ${slug}${advice(slug)}`),
      1500,
      'lint_map has more.',
    );
  return [
    `Target: ${target.url} (${source}). Flows ${replay} be replayed there.`,
    ...withinBudget(listed, 5000, '`hover env list` has them all.'),
    ...(secrets.size > 0 ? [`Secrets for {{env:NAME}}: ${[...secrets.keys()].slice(0, 50).join(', ')}`] : []),
    ...(signIns.length > 0 ? [`Saved sign-ins, for browser_navigate's as: ${signIns.join(', ')}`] : []),
    wiki.hasMap ? `Map: ${describeCoverage(wiki.lines)}.` : 'There is no business map yet.',
    ...failing('drifted', (slug) => ` (${healCommand(slug)})`),
    ...failing('red', () => ''),
  ];
}
