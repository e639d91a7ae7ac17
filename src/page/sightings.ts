import { SIGHTING_EVENT, type Sighting } from '../flow/page-node.ts';
import { approach } from './approach.ts';
import { knownId } from './ids.ts';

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

export function sighted(token: string, approached?: number): Sighting {
  return identify(search.token === token ? search.elements.splice(0) : [], approached);
}

export function identify(elements: unknown[], approached?: number): Sighting {
  const ids = elements.map(knownId);
  const element = elements.find((_, index) => ids[index] !== undefined && ids[index] === approached);
  return { ids, approach: element ? approach(element as Element) : {} };
}
