import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Report } from '../../cloud/schema.ts';
import { isOrdinaryWord } from '../../flow/text.ts';
import type { Project } from '../../project/project.ts';
import { maskSecrets, readSecrets } from '../../project/secrets.ts';
import { SpecIndex } from '../../wiki/specs.ts';
import { secretsReadIn } from '../setup/secret-names.ts';

const SOUNDS_SECRET = /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASS|(API|ACCESS|PRIVATE)_?KEY)(_|$)/i;
const SHORTEST_GUESSED = 8;
const FREE_TEXT = ['title', 'message', 'value', 'description', 'projectName'];

type Secrets = Map<string, string>;

/** The project's secrets, those that its specs read from the environment as they do in CI, and variables named like one. */
export function secretsToStrip(project: Project): Secrets {
  const readBySpecs = secretsReadIn(join(project.root, new SpecIndex(project.root, undefined, []).folder));
  const isSecret = (name: string, value: string) =>
    readBySpecs.includes(name) ||
    (SOUNDS_SECRET.test(name) && value.length >= SHORTEST_GUESSED && !isOrdinaryWord(value));
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    value && isSecret(name, value) ? [[name, value] as const] : [],
  );
  return new Map([...variables, ...readSecrets(project)]);
}

/** Statuses and paths stay, or a password such as "passed" or "admin" would damage the report. */
export function maskReport(report: Report, secrets: Secrets): Report {
  const masked = new Map<string, string>();
  const mask = (text: string) => {
    // Colours go first, as they can split a secret.
    if (!masked.has(text)) masked.set(text, maskSecrets(stripVTControlCharacters(text), secrets));
    return masked.get(text);
  };
  return JSON.parse(
    JSON.stringify(report, (key, value) =>
      typeof value === 'string' && FREE_TEXT.includes(key) ? mask(value) : value,
    ),
  );
}

/** A secret that is an ordinary word stays, as it does in the committed map. */
export function maskMap(map: string, secrets: Secrets): string {
  return maskSecrets(map, new Map([...secrets].filter(([, value]) => !isOrdinaryWord(value))));
}
