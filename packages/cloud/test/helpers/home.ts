import { createProject } from '../../../../test/helpers/project.ts';

const CI_SERVICES = ['CI', 'GITHUB_ACTIONS', 'GITLAB_CI', 'CIRCLECI', 'BUILDKITE', 'JENKINS_URL'];

/** An empty home folder, and variables that hide the CI service which runs these tests. */
export function homeOf() {
  const home = createProject({}, { playwright: false });
  const hidden = Object.fromEntries(CI_SERVICES.map((name) => [name, '']));
  return { ...home, env: { ...hidden, HOME: home.root, USERPROFILE: home.root } };
}
