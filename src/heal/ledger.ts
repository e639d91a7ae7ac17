import { join } from 'node:path';
import { withProjectLock } from '../project/files.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { type Control, locatorText, withoutRepeats } from '../spec/controls.ts';
import { readSidecar, type Sidecar, writeSidecar } from '../spec/sidecar.ts';
import { listSpecs } from '../spec/spec-files.ts';
import { SUPPORT_FILE, signInFunctionName } from '../spec/support-file.ts';
import { readSidecars } from '../spec/verify.ts';
import { errorMark } from '../verdict/index.ts';
import { type Sources, topFunctionOf } from './patch/sources.ts';
import type { Visit } from './visit.ts';

/** The fingerprints that one run of a spec needs: its own, and those of the sign-ins that it goes through. */
export class Ledger {
  readonly #project: Project;
  readonly #slug: string;
  readonly #sidecars: Map<string, Sidecar | undefined>;
  readonly #counts = new Map<string, number>();
  #signIns?: Promise<Map<string, string>>;

  constructor(project: Project, slug: string, sidecar: Sidecar | undefined) {
    this.#project = project;
    this.#slug = slug;
    this.#sidecars = new Map([[slug, sidecar]]);
  }

  get knownErrors(): string[] {
    return [...this.#sidecars.values()].flatMap((sidecar) => sidecar?.knownErrors ?? []);
  }

  /** Gives a visit its owner and its stored fingerprint. */
  async file(visit: Visit, sources: Sources): Promise<void> {
    const { specsDir } = await readPlaywrightSettings(this.#project);
    const call = sources.callAt(visit.chain[0]?.site);
    const signIn = call?.source.file === join(specsDir, SUPPORT_FILE) && topFunctionOf(call);
    visit.owner = (signIn && (await this.#readSignIns()).get(signIn)) || this.#slug;
    const locator = locatorText(visit.chain, visit.bindings);
    const asserted = !!visit.purpose.asserts;
    const all = (this.#sidecars.get(visit.owner)?.controls ?? []).filter((control) => control.locator === locator);
    const alike = all.filter((control) => !!control.asserted === asserted);
    const key = JSON.stringify([visit.owner, locator, asserted]);
    const count = this.#counts.get(key) ?? 0;
    this.#counts.set(key, count + 1);
    const isState = visit.purpose.asserts === 'state';
    visit.control = alike[count] ?? alike.at(-1) ?? (isState && all[0] ? { ...all[0], asserted: true } : undefined);
  }

  /**
   * Stores the fingerprints of a run that passed. Those of elements that were found as before stay as they are.
   * A spec's first sidecar also notes the app's errors that it passed in spite of.
   */
  async keep(visits: Visit[], errors: string[]): Promise<void> {
    const owners = new Set([this.#slug, ...visits.flatMap(({ owner }) => owner ?? [])]);
    await withProjectLock(this.#project, async () => {
      for (const slug of owners) {
        const stored = await readSidecar(this.#project, slug);
        const controls = withoutRepeats(
          visits.flatMap(({ owner, control }): Control[] => (owner === slug && control ? [control] : [])),
        );
        const proven = slug === this.#slug || !!stored?.proven;
        const knownErrors = errors.length > 0 ? [...new Set(errors.map(errorMark))] : undefined;
        const sidecar: Sidecar = { version: 1, name: slug, ...(stored ?? { knownErrors }), proven, controls };
        if (JSON.stringify(sidecar) !== JSON.stringify(stored)) await writeSidecar(this.#project, slug, sidecar);
      }
    });
  }

  /** The slug of the spec that recorded each sign-in function. */
  #readSignIns(): Promise<Map<string, string>> {
    this.#signIns ??= (async () => {
      const slugs = new Map<string, string>();
      for (const [slug, sidecar] of await readSidecars(this.#project, await listSpecs(this.#project), [])) {
        if (sidecar?.signsIn === undefined) continue;
        this.#sidecars.set(slug, sidecar);
        slugs.set(signInFunctionName(sidecar.signsIn), slug);
      }
      return slugs;
    })();
    return this.#signIns;
  }
}
