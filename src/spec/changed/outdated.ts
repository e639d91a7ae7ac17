import type { Tree } from '../../project/file-ids.ts';
import { readStore } from './store.ts';

/** Whether a build or a source beyond the tree has changed since a spec passed with it. It loads little when none counts. */
export async function hasUntrackedEdits(root: string, tree: Tree): Promise<boolean> {
  const { specs } = await readStore({ root, config: {} });
  const stamps = [...specs.values()].flatMap((spec) =>
    typeof spec === 'object' && spec.untracked.size > 0 ? [spec.untracked] : [],
  );
  if (stamps.length === 0) return false;
  const [{ Files }, { whyOutdated }] = await Promise.all([import('./files.ts'), import('./untracked.ts')]);
  const files = new Files(tree);
  return stamps.some((each) => whyOutdated(files, each));
}
