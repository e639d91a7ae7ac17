import { AGENT_KEY, type PageAgent } from '../flow/page-node.ts';
import { knownId } from './ids.ts';
import { changes, watch } from './mutations.ts';
import { beginStep, untilQuiet } from './quiet.ts';
import { read } from './read.ts';
import { identify, listenForSightings, sighted } from './sightings.ts';
import { trackActivity } from './tracking.ts';

const key = Symbol.for(AGENT_KEY);

if (!(key in window)) {
  const agent: PageAgent = { read, beginStep, untilQuiet, identify, sighted, idOf: knownId };
  Object.defineProperty(window, key, { value: agent });
  trackActivity();
  watch(document);
  listenForSightings();
  addEventListener('scroll', () => Object.assign(changes, { byStep: true }), { capture: true, passive: true });
}
