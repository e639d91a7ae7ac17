import { hoverPath, isRecord, readJson, withProjectLock, writeFileSafely } from '../../project/files.ts';
import type { Project } from '../../project/project.ts';

const MOST_SESSIONS = 20;

/** What the gates keep between runs, in `.hover/gates.json`. */
export interface Memory {
  version: 1;
  /** The fingerprint of the files when the specs were last found to hold, and what the user was told then. */
  green?: { fingerprint: string; caveat?: string };
  /** The sessions whose current turn has been blocked: how often, and for which specs. */
  turns: { session: string; blocks: number; slugs: string[] }[];
}

/** The gates also work when the project's settings do not load. */
const projectAt = (root: string): Project => ({ root, config: {} });
const fileIn = (root: string) => hoverPath(projectAt(root), 'gates.json');

/** It only saves work and counts blocks, so a damaged file or one of another version is started afresh. */
export async function recall(root: string): Promise<Memory> {
  const stored = await readJson(projectAt(root), fileIn(root)).catch(() => undefined);
  const isOurs =
    isRecord(stored) && stored.version === 1 && Array.isArray(stored.turns) && stored.turns.every(isRecord);
  return isOurs ? (stored as unknown as Memory) : { version: 1, turns: [] };
}

/** Says whether the change is on disk. */
export async function remember(root: string, change: (memory: Memory) => Partial<Memory>): Promise<boolean> {
  const writing = withProjectLock(projectAt(root), async () => {
    const memory = await recall(root);
    const changed = { ...memory, ...change(memory) };
    await writeFileSafely(
      fileIn(root),
      `${JSON.stringify({ ...changed, turns: changed.turns.slice(-MOST_SESSIONS) }, null, 2)}\n`,
    );
  });
  return writing.then(
    () => true,
    () => false,
  );
}
