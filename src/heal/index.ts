export { listSpecs, pickSpecs } from '../spec/spec-files.ts';
export { directionsFrom, handOver } from './handover.ts';
export { type Healing, healSpec } from './heal.ts';
export { describeHealing } from './heal-text.ts';
