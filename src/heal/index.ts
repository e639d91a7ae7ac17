export { specsToHeal } from './choose-specs.ts';
export { directionsFrom, handOver } from './handover.ts';
export { type Healing, healSpec } from './heal.ts';
export { describeHealing } from './heal-text.ts';
