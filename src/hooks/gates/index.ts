// The gates are built apart from the hooks' small bundle, which loads them only when there is work for one.
export { pushGate } from './push.ts';
export { stageSpec } from './stage.ts';
export { stopGate } from './stop.ts';
