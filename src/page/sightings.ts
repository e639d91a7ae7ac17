import { SIGHTING_EVENT, type Sighting } from '../flow/page-node.ts';
import { approach } from './approach.ts';
import { knownId } from './ids.ts';
import { changes } from './mutations.ts';
import { nextFrame, nextTask } from './quiet.ts';

let search = { token: '', elements: [] as Element[] };

function noteSighting(event: Event): void {
  event.stopImmediatePropagation();
  const token: string = (event as CustomEvent).detail;
  if (token !== search.token) search = { token, elements: [] };
  search.elements.push(event.composedPath()[0] as Element);
}

/** Playwright searches in a world of its own, and tells of each element that it finds with an event. */
export function listenForSightings(): void {
  addEventListener(SIGHTING_EVENT, noteSighting, true);
}

export async function sighted(token: string, approached?: number): Promise<Sighting> {
  const elements = search.token === token ? search.elements.splice(0) : [];
  const target = elements.find((element) => approached !== undefined && knownId(element) === approached);
  const place = () => JSON.stringify(target?.getBoundingClientRect());
  const before = place();
  const sighting = identify(elements, approached);
  // It was scrolled into view, which a list that draws only the rows in view answers in the next frame.
  if (place() !== before) await nextFrame().then(nextTask);
  sighting.approach.outdated = changes.sinceRead;
  return sighting;
}

export function identify(elements: unknown[], approached?: number): Sighting {
  const ids = elements.map(knownId);
  const element = elements.find((_, index) => ids[index] !== undefined && ids[index] === approached);
  return { ids, approach: element ? approach(element as Element) : {} };
}
