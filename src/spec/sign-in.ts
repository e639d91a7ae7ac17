import { stripVTControlCharacters } from 'node:util';
import type { Page } from 'playwright-core';
import { HoverError, messageOf } from '../project/errors.ts';
import type { Project } from '../project/project.ts';
import { maskSecrets, readSecrets } from '../project/secrets.ts';
import { accountOf, readSupport, SUPPORT_FILE, signInFunctionName } from './support-file.ts';

/** The accounts that have a sign-in function in the support file. */
export async function listAccounts(project: Project): Promise<string[]> {
  const { outline } = await readSupport(project);
  return outline?.declarations.flatMap((declaration) => accountOf(declaration) ?? []) ?? [];
}

/** The code of an account's sign-in function. */
export async function signInSource(project: Project, account: string): Promise<string> {
  const { outline } = await readSupport(project);
  return outline?.declarations.find(({ names }) => names.includes(signInFunctionName(account)))?.text ?? '';
}

/** Runs an account's sign-in from the support file on a page of ours, whose context needs a `baseURL`. */
export async function signInAs(project: Project, account: string, page: Page): Promise<void> {
  const name = signInFunctionName(account);
  const { path, outline } = await readSupport(project);
  if (!outline?.declarations.some(({ names, exported }) => exported && names.includes(name))) {
    const known = (await listAccounts(project)).map((label) => JSON.stringify(label)).join(', ');
    throw new HoverError(
      `No sign-in is saved for ${JSON.stringify(account)}. ${known ? `Known accounts: ${known}.` : 'No account has one yet.'} ` +
        'To add it, record the sign-in and call crystallize_spec with signsIn.',
    );
  }

  const [{ createJiti }, playwright] = await Promise.all([import('jiti'), import('@playwright/test')]);
  let failedStep: string | undefined;
  async function step<T>(title: string, body: () => T): Promise<T> {
    try {
      return await body();
    } catch (error) {
      failedStep ??= title;
      throw error;
    }
  }
  // The real test.step works only inside Playwright's runner.
  const test = new Proxy(playwright.test, { get: (real, key) => (key === 'step' ? step : Reflect.get(real, key)) });
  const virtualModules = { '@playwright/test': { ...playwright, test } };
  try {
    const jiti = createJiti(path, { virtualModules, moduleCache: false, fsCache: false });
    const support = await jiti.import<Record<string, (page: Page) => Promise<void>>>(path);
    await support[name]?.(page);
  } catch (error) {
    const where = failedStep ? ` at the step ${JSON.stringify(failedStep)}` : '';
    const message =
      `Signing in as ${JSON.stringify(account)} failed${where}: ${stripVTControlCharacters(messageOf(error)).trim()}\n` +
      `If the sign-in has changed, record it again with signsIn, or edit ${name} in ${SUPPORT_FILE}.`;
    throw new HoverError(maskSecrets(message, readSecrets(project)));
  }
}
