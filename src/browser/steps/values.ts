import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Frame } from 'playwright-core';
import type { PageNode } from '../../flow/page-node.ts';
import { fill, type Phrase, parseValue, phraseOf, secretsIn } from '../../flow/phrase.ts';
import { isOrdinaryWord } from '../../flow/text.ts';
import { HoverError } from '../../project/errors.ts';
import { isInside, portablePath } from '../../project/paths.ts';
import { readSecrets, storeSecret } from '../../project/secrets.ts';
import { isLocal } from '../../project/target.ts';
import type { Driver } from '../driver.ts';
import { relativeTo } from '../journal.ts';

/** A value as an agent wrote it. A secret or the run's token that it spelled out is taken as meant by name. */
export function readValue({ run }: Driver, written: string): Phrase {
  const phrase = parseValue(written).flatMap((piece) =>
    typeof piece === 'string' ? phraseOf(piece, run.bindings) : [piece],
  );
  const unknown = secretsIn(phrase).find((name) => !run.bindings.secrets.has(name));
  if (!unknown) return phrase;
  const known = [...run.bindings.secrets.keys()].slice(0, 20).join(', ');
  throw new HoverError(
    `There is no secret ${unknown}. A secret is a name in .hover/.env, or HOVER_<ACCOUNT>_USER or _PASS in the environment. ${known ? `There are: ${known}.` : 'Ask the user to add it.'}`,
  );
}

/** The same for data, in which an ordinary word such as "admin" is meant as it stands even if it is a password too. */
export function readData(driver: Driver, written: string): Phrase {
  const { bindings } = driver.run;
  readValue(driver, written);
  const secrets = new Map([...bindings.secrets].filter(([, value]) => !isOrdinaryWord(value)));
  return parseValue(written).flatMap((piece) =>
    typeof piece === 'string' ? phraseOf(piece, { ...bindings, secrets }) : [piece],
  );
}

/** Whether it is the app's origin, or one that the config lists. */
export function isAppOrigin({ project, run }: Driver, origin: string): boolean {
  return [run.baseURL, ...(project.config.origins ?? [])].some((allowed) => URL.parse(allowed)?.origin === origin);
}

/** Refuses a value that names a secret, unless it goes to the app or to an origin that the config lists. */
export function assertMayReceive(driver: Driver, written: string, url: string): void {
  if (secretsIn(parseValue(written)).length === 0) return;
  const { origin } = URL.parse(url) ?? { origin: url };
  if (isAppOrigin(driver, origin)) return;
  throw new HoverError(
    `Secrets go only to the app's own origin, and this is ${origin}. If it is the app's sign-in provider, add it to "origins" in hover.config.ts.`,
  );
}

/** A frame without an address of its own belongs to the page around it. */
export function addressOf(driver: Driver, node?: PageNode): string {
  let frame: Frame | null | undefined = node
    ? driver.tabs.current.mirror.frameOf(node)
    : driver.tabs.current.page.mainFrame();
  while (frame?.url().startsWith('about:') && frame.parentFrame()) frame = frame.parentFrame();
  return frame?.url() ?? 'about:blank';
}

/** Moves what is typed into a password field to `.hover/.env`. */
export async function asSecret(driver: Driver, written: string): Promise<Phrase> {
  const pieces = parseValue(written);
  const phrase: Phrase[number][] = [];
  for (const piece of pieces)
    phrase.push(
      // The "!" of "Aa{{unique}}!" gives nothing away, and as a secret it would be masked on every page.
      typeof piece === 'string' && (pieces.length === 1 || !isOrdinaryWord(piece))
        ? { hole: 'secret', name: await storeSecret(driver.project, 'HOVER_PASSWORD', piece) }
        : piece,
    );
  driver.run.bindings.secrets = readSecrets(driver.project);
  return phrase;
}

/** The address that an agent means. A host with a port is read as one, and not as a scheme. */
export function parseAddress(written: string, baseURL: string): URL {
  const text = written.trim();
  const url = URL.parse(/^(localhost|[\w.-]+:\d+|\[::1\])([:/?#]|$)/.test(text) ? `http://${text}` : text, baseURL);
  if (!url) throw new HoverError(`${JSON.stringify(text.slice(0, 200))} is not a URL or a path.`);
  if (!/^https?:$/.test(url.protocol))
    throw new HoverError(`${url.protocol} URLs are refused. Serve the app over http or https.`);
  const base = new URL(baseURL);
  // Two names for this machine would be two origins, and the spec would hold one of them.
  if (isLocal(baseURL) && /^(localhost|127\.0\.0\.1|\[::1\])$/.test(url.hostname) && url.port === base.port)
    url.hostname = base.hostname;
  return url;
}

/** The address for a `goto`: a path wherever it is the app's. */
export function readAddress(driver: Driver, written: string): Phrase {
  const { bindings, baseURL } = driver.run;
  const { href } = parseAddress(fill(readValue(driver, written), bindings), baseURL);
  assertMayReceive(driver, written, href);
  // A password that is also an ordinary word, such as "admin", does not make the path /admin a secret.
  const named = secretsIn(parseValue(written));
  const secrets = new Map(
    [...bindings.secrets].filter(([name, value]) => named.includes(name) || !isOrdinaryWord(value)),
  );
  return phraseOf(relativeTo(baseURL, href), { ...bindings, secrets });
}

/** The project-relative path of a file that may be uploaded. */
export function uploadPath(root: string, written: string): string {
  const given = resolve(root, written);
  const refuse = (path: string) => {
    if (!isInside(root, path))
      throw new HoverError(`${written} is outside the project. Copy it into the project, so that the spec has it too.`);
    if (
      portablePath(root, path)
        .split('/')
        .some((part) => /^\.(env.*|hover|git|npmrc|ssh)$/i.test(part))
    )
      throw new HoverError(`${written} may hold secrets, so it is never uploaded. Use a sample file instead.`);
  };
  refuse(given);
  if (!existsSync(given) || !statSync(given).isFile())
    throw new HoverError(`There is no file ${written} in the project. Give a path from the project's root.`);
  refuse(realpathSync(given));
  return portablePath(root, given);
}
