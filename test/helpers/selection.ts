import { changesFor } from '../../src/spec/changed/index.ts';
import { listSpecs } from '../../src/spec/spec-files.ts';

/** What `--changed` would run, without running it. */
export async function selectionIn({ root }, { target, ...options }) {
  const opened = { root, config: {} };
  const specs = await listSpecs(opened);
  const changes = await changesFor(opened, new Map([[target, specs]]), { askedBy: 'person', ...options });
  const { ran, skipped } = await changes.select(specs);
  return { ran: ran.map(({ slug }) => slug).sort(), skipped, reasons: [...new Set(ran.map(({ reason }) => reason))] };
}
