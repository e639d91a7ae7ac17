import { agent } from './agent.ts';
import type { Family } from './family.ts';
import { flow } from './flow.ts';
import { look } from './look.ts';
import { plugins } from './plugins.ts';
import { record } from './record.ts';

/** In the order in which they greet a widget. */
export const FAMILIES: Family[] = [look, plugins, agent, flow, record];
