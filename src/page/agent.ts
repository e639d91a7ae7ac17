import { AGENT_KEY, type PageAgent } from '../flow/page-node.ts';
import { approach } from './approach.ts';
import { knownId } from './ids.ts';
import { changes, watch } from './mutations.ts';
import { beginStep, untilQuiet } from './quiet.ts';
import { read } from './read.ts';
import { trackActivity } from './tracking.ts';

const key = Symbol.for(AGENT_KEY);

if (!(key in window)) {
  const agent: PageAgent = { read, beginStep, untilQuiet, approach, idOf: knownId };
  Object.defineProperty(window, key, { value: agent });
  trackActivity();
  watch(document);
  addEventListener('scroll', () => Object.assign(changes, { byStep: true }), { capture: true, passive: true });
}
