import { statSync } from 'node:fs';
import { type Origin, originOf } from '../../cloud/ci.ts';
import { describeRun } from '../../cloud/context.ts';
import { type Push, type Report, readPush, readReport } from '../../cloud/schema.ts';
import { sendPush } from '../../cloud/send.ts';
import { LIMITS, type Receipt } from '../../cloud/wire.ts';
import { readEnvironments } from '../../project/environments.ts';
import { HoverError } from '../../project/errors.ts';
import { readText } from '../../project/files.ts';
import type { Project } from '../../project/project.ts';
import { maskSecrets } from '../../project/secrets.ts';
import { readSidecar } from '../../spec/sidecar.ts';
import { healCommand, readOverview } from '../../wiki/overview.ts';
import { MAP_FILE, readWikiFile } from '../../wiki/read.ts';
import type { CloudFlags } from '../cloud.ts';
import { printJson } from '../spec-command.ts';
import { mustConnect, projectOf } from './project.ts';
import { maskMap, maskReport, secretsToStrip } from './secrets.ts';

const UNKNOWN_BRANCH = 'unknown';
const HOW_TO_WRITE =
  'Write one with `hover verify --report <file>`, or with PLAYWRIGHT_JSON_OUTPUT_NAME=<file> and `playwright test --reporter=json`.';

interface PushFlags extends CloudFlags, Origin {
  environment?: string;
  env?: string;
  retries: number;
}

export async function push(files: string[], flags: PushFlags): Promise<void> {
  const project = projectOf(flags);
  const connection = mustConnect(project, 'push');
  const secrets = secretsToStrip(project).set('HOVER_CLOUD_TOKEN', connection.token);
  const origin = originOf(project.root, flags);
  if (!origin.commit || !origin.branch)
    console.error(`No ${origin.commit ? 'branch' : 'commit'} was found here. --commit and --branch name them.`);
  const known = await readProject(project, secrets);
  const shared = {
    ...known,
    ...origin,
    branch: origin.branch ?? UNKNOWN_BRANCH,
    environment: flags.environment || flags.env || known.environment,
    ciUrl: origin.ciUrl?.replace(/(?<=^\w+:\/\/)[^/]*@/, ''),
  };

  // All are read before any is sent, so that a bad file stores nothing.
  const pushes: Push[] = [];
  for (const file of files) pushes.push(readPush({ ...shared, report: maskReport(await reportIn(file), secrets) }));
  const receipts: Receipt[] = [];
  for (const each of pushes) {
    const onRetry = (cause: string, pauseMs: number) =>
      console.error(`${cause} Trying again in ${(pauseMs / 1000).toFixed(1)} s.`);
    const receipt = await sendPush(connection, each, { retries: flags.retries, onRetry });
    receipts.push(receipt);
    if (!flags.json) console.log(describeReceipt(receipt, connection.url));
  }
  if (flags.json) printJson(receipts.length === 1 ? (receipts[0] as Receipt) : receipts);
}

async function reportIn(file: string): Promise<Report> {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) throw new HoverError(`There is no file ${file}. ${HOW_TO_WRITE}`);
  if (size > LIMITS.reportMegabytes * 2 ** 20) {
    throw new HoverError(
      `${file} is larger than the limit of ${LIMITS.reportMegabytes} MB. Shard the run, or attach files by path and not by body.`,
    );
  }
  const text = (await readText(file))?.trim() ?? '';
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which is not masked yet.
    throw new HoverError(`${file} is not valid JSON: ${whyNotJson(text)}. ${HOW_TO_WRITE}`);
  }
  return readReport(value, file);
}

function whyNotJson(text: string): string {
  if (text === '') return 'it is empty';
  if (!text.startsWith('{')) return 'it starts with other text, as when a script prints before the report';
  return text.endsWith('}')
    ? 'it is damaged, or holds more than one report'
    : 'it is cut off, or other text follows it';
}

/** What goes along with a report. A wiki file that cannot be read is no reason to lose the results. */
async function readProject(project: Project, secrets: Map<string, string>) {
  const { specs, specsFolder, environment } = readOverview(project.root);
  const sidecars = await Promise.all(specs.map(({ slug }) => readSidecar(project, slug).catch(() => undefined)));
  const knownErrors = new Set(sidecars.flatMap((sidecar) => sidecar?.knownErrors ?? []));
  const environments = await readEnvironments(project).catch(() => []);
  const target = environments.find(({ url }) => environment && new URL(url).href === new URL(environment.url).href);
  return {
    environment: environment?.name ?? target?.name ?? target?.id,
    specs: specs.map(({ file }) => file.slice(specsFolder.length + 1)),
    knownErrors: [...knownErrors].map((mark) => maskSecrets(mark, secrets)),
    map: readMap(project, secrets),
  };
}

function readMap({ root }: Project, secrets: Map<string, string>): string | undefined {
  try {
    const text = readWikiFile(root, MAP_FILE);
    const map = text && maskMap(text, secrets);
    if (map && map.length > LIMITS.mapCharacters)
      throw new HoverError(`It has over ${LIMITS.mapCharacters} characters.`);
    return map;
  } catch (error) {
    if (!(error instanceof HoverError)) throw error;
    console.error(`The map is not sent. ${error.message}`);
    return undefined;
  }
}

function describeReceipt({ project, run, duplicate, opened, closed }: Receipt, url: string): string {
  return [
    duplicate ? `${project} has this report already, so nothing changed.` : `Pushed to ${project}.`,
    describeRun(run),
    ...run.errors.slice(0, 2).map((error) => `Outside the specs: ${error}`),
    ...opened.map((slug) => `Drifted: ${healCommand(slug)}`),
    ...closed.map((slug) => `No longer drifted: ${slug}`),
    `${url}/runs/${run.number}`,
  ].join('\n');
}
