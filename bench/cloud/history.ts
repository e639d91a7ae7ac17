import { createHash } from 'node:crypto';

const AREAS = ['Catalog', 'Cart', 'Checkout', 'Account', 'Orders', 'Admin', 'Search', 'Support'];
const VERBS = ['Open', 'Filter', 'Edit', 'Share', 'Export'];

const nameOf = (spec: number) => `${VERBS[spec % VERBS.length]} ${AREAS[spec % AREAS.length]?.toLowerCase()} ${spec}`;
const fileOf = (name: string) => `${name.toLowerCase().replaceAll(' ', '-')}.spec.ts`;

const DRIFT = `TimeoutError: locator.click: Timeout 10000ms exceeded.\nCall log:\n  - waiting for getByRole('button', { name: 'Save', exact: true })\n`;
const BUG = `Error: expect(locator).toHaveText(expected) failed\n\nLocator:  getByTestId('total')\nExpected: "$45"\nReceived: "$50"\n`;

function attempt(message?: string) {
  const steps = ['Open the page', 'Fill the form', 'Click "Save"'].map((title) => ({ title, duration: 300 }));
  const errors = message ? [{ message }] : [];
  return {
    status: message ? 'failed' : 'passed',
    duration: 900,
    errors,
    steps,
    stdout: [],
    stderr: [],
    attachments: [],
  };
}

/** In each run about 2% of the specs have drifted, for ten runs on end, 1% have a bug and 1% need a retry. */
function attemptsOf(run: number, spec: number) {
  if ((spec + Math.floor(run / 10) * 7) % 50 === 0) return [attempt(DRIFT)];
  if ((spec + Math.floor(run / 4) * 13) % 100 === 1) return [attempt(BUG)];
  return spec % 20 === 2 && (run + spec) % 7 < 2 ? [attempt(BUG), attempt()] : [attempt()];
}

/** A push in the shape that the client sends. Runs are ten minutes apart, and every third is on a feature branch. */
export function pushOf(run: number, specCount: number, firstRunAt: number) {
  const names = Array.from({ length: specCount }, (_, spec) => nameOf(spec));
  const suites = names.map((title, spec) => ({
    title: fileOf(title),
    file: fileOf(title),
    specs: [
      {
        title,
        line: 3,
        column: 1,
        tests: [{ projectName: 'chromium', expectedStatus: 'passed', annotations: [], results: attemptsOf(run, spec) }],
      },
    ],
  }));
  const areas = AREAS.map((area, index) => {
    const lines = names
      .filter((_, spec) => spec % AREAS.length === index)
      .map((name) => `- [x] ${name} — ${fileOf(name)}`);
    return [`## ${area}`, ...lines].join('\n');
  });
  return {
    commit: createHash('sha1').update(`${run}`).digest('hex'),
    branch: run % 3 === 0 ? `feature-${Math.floor(run / 200)}` : 'main',
    map: areas.join('\n'),
    specs: names.map(fileOf),
    report: {
      config: { rootDir: '/ci/__vibe_tests__', shard: null },
      suites,
      errors: [],
      stats: { startTime: new Date(firstRunAt + run * 600_000).toISOString(), duration: 240_000 },
    },
  };
}
