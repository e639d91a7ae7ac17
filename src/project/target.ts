import { checkedUrl, readActiveEnvironment, readEnvironments } from './environments.ts';
import { isLocal } from './local-url.ts';
import { readPlaywrightSettings } from './playwright-config.ts';
import type { Project } from './project.ts';

export { isLocal };

export const DEFAULT_TARGET = 'http://localhost:5173';

export interface Target {
  url: string;
  source: 'variable' | 'environment' | 'playwright' | 'default';
  /** The active environment's name. */
  environment?: string;
}

/** Where the app is: `HOVER_TARGET`, the active environment, the Playwright config's `baseURL`, the default. */
export async function resolveTarget(project: Project): Promise<Target> {
  const variable = process.env.HOVER_TARGET?.trim();
  if (variable) return { url: checkedUrl(variable, 'HOVER_TARGET'), source: 'variable' };
  const active = await readActiveEnvironment(project);
  if (active) return { url: active.url, source: 'environment', environment: active.name ?? active.id };
  const { baseURL } = await readPlaywrightSettings(project);
  if (baseURL) return { url: checkedUrl(baseURL, "The Playwright config's baseURL"), source: 'playwright' };
  return { url: DEFAULT_TARGET, source: 'default' };
}

/** Whether an agent or a hook may repeat a flow's side effects at this URL. */
export async function mayReplay(project: Project, url: string): Promise<boolean> {
  if (isLocal(url)) return true;
  if (!URL.canParse(url)) return false;
  const { origin } = new URL(url);
  return (await readEnvironments(project)).some((each) => each.allowReplay && new URL(each.url).origin === origin);
}
