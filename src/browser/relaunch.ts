import { isDeepStrictEqual } from 'node:util';
import type { BrowserContext } from 'playwright-core';
import type { Project } from '../project/project.ts';
import { within } from '../support/activity.ts';
import { playwrightReason } from './errors.ts';
import type { BrowserHost, LaunchFlags } from './host.ts';
import type { Session } from './session.ts';

const PAGE_PATIENCE = 10_000;

/** Where a session was, and what kept it signed in. */
interface Place {
  url: string;
  state?: Awaited<ReturnType<BrowserContext['storageState']>>;
  sessionStorage: [string, string][];
}

/** A place is kept until it has been restored, so that a launch that fails loses nothing. */
const places = new WeakMap<Session, Place>();

/** Starts the browser again with other flags. Each session keeps its recording, its current page and its sign-in. */
export async function relaunch(host: BrowserHost, project: Project, sessions: Session[], flags: LaunchFlags) {
  if (isDeepStrictEqual(host.flags, flags)) return;
  for (const session of sessions) {
    session.serve(project, undefined);
    if (session.livePage) places.set(session, await placeOf(session));
  }
  await host.close();
  host.flags = flags;
  for (const session of sessions) {
    const place = places.get(session);
    if (place) await restore(project, session, place);
    places.delete(session);
  }
}

async function placeOf({ driver: { tabs } }: Session): Promise<Place> {
  const { page, dialog } = tabs.current;
  await dialog?.dismiss().catch(() => {});
  const patiently = <T>(reading: Promise<T>) => within(PAGE_PATIENCE, reading).catch(() => undefined);
  return {
    url: page.url(),
    sessionStorage: (await patiently(page.evaluate(() => Object.entries<string>(sessionStorage)))) ?? [],
    state: await patiently(tabs.context.storageState({ indexedDB: true })),
  };
}

async function restore(project: Project, session: Session, place: Place): Promise<void> {
  const recording = session.flow;
  if (!recording) return;
  await session.resume(project, recording);
  const { driver } = session;
  const { page } = driver.tabs.current;
  if (place.state) await driver.tabs.context.setStorageState(place.state);
  if (!place.url.startsWith('http')) return;
  const seeding = await page.addInitScript(
    ({ origin, entries }) => {
      if (location.origin === origin) for (const [key, value] of entries) sessionStorage.setItem(key, value);
    },
    { origin: new URL(place.url).origin, entries: place.sessionStorage },
  );
  await page.goto(place.url).catch((error) => {
    session.notes.push(`The browser was relaunched, and its page did not load again: ${playwrightReason(error)}`);
  });
  await seeding.dispose();
  // A new window has its address bar focused.
  await page.bringToFront().catch(() => {});
  await driver.look().catch(() => {});
}
