import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../project/project.ts';
import { shippedFile } from '../project/shipped.ts';
import { proveDraft } from '../spec/run.ts';
import type { SpecResult } from '../verdict/index.ts';
import type { Patch } from './patch/patch.ts';
import { GUIDE_VARIABLE, type Guide, OVERLAY_VARIABLE } from './runner/protocol.ts';
import { serveGuide } from './runner/socket.ts';

export const WORKER_FILE = 'heal-worker.cjs';

export type Run = Omit<Parameters<typeof proveDraft>[1], 'env' | 'preload'>;

/** Runs a spec in Playwright's runner, with its fixtures and web servers, on our browser and under a guide. */
export function runGuided(project: Project, run: Run, guide: Guide): Promise<SpecResult> {
  return inScratch(async (folder) => {
    const server = await serveGuide(guide, folder);
    try {
      return await proveDraft(project, {
        ...run,
        withOurPlaywright: true,
        args: ['--workers=1', '--max-failures=1'],
        preload: [shippedFile('run', WORKER_FILE)],
        // The worker asks for the real endpoint, so the runner and the browser can start side by side.
        env: { [GUIDE_VARIABLE]: server.path, PW_TEST_CONNECT_WS_ENDPOINT: 'healer' },
      });
    } finally {
      server.close();
    }
  });
}

/** Runs a spec under the project's own Playwright, as it would run with the patch written. */
export function runPatched(project: Project, run: Run, patch: Patch): Promise<SpecResult> {
  return inScratch(async (folder) => {
    const overlay = join(folder, 'overlay.json');
    await writeFile(overlay, JSON.stringify([...patch].map(([{ file }, text]) => [file, text])));
    return proveDraft(project, {
      ...run,
      preload: [shippedFile('run', 'overlay.cjs')],
      env: { [OVERLAY_VARIABLE]: overlay },
    });
  });
}

async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'hover-heal-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
