import { z } from 'zod';
import { browserAct } from './browser-act.ts';
import { browserEvaluate } from './browser-evaluate.ts';
import { browserInspect } from './browser-inspect.ts';
import { browserNavigate } from './browser-navigate.ts';
import { browserScreenshot } from './browser-screenshot.ts';
import { browserSnapshot } from './browser-snapshot.ts';
import { cloudContext } from './cloud-context.ts';
import { crystallizeSpec } from './crystallize-spec.ts';
import { declareGuard } from './declare-guard.ts';
import { healSpec } from './heal-spec.ts';
import { lintMap } from './lint-map.ts';
import { build } from './prompt-build.ts';
import { guard } from './prompt-guard.ts';
import { heal } from './prompt-heal.ts';
import { testApp } from './prompt-test-app.ts';
import { recallBusinessKnowledge } from './recall-business-knowledge.ts';
import { recordFact } from './record-fact.ts';
import type { Prompt, Tool } from './tool.ts';
import { verifySpecs } from './verify-specs.ts';

export const TOOLS: Tool[] = [
  browserNavigate,
  browserAct,
  browserSnapshot,
  browserScreenshot,
  browserEvaluate,
  browserInspect,
  crystallizeSpec,
  verifySpecs,
  healSpec,
  declareGuard,
  recordFact,
  recallBusinessKnowledge,
  lintMap,
  cloudContext,
];

export const PROMPTS: Prompt[] = [testApp, guard, build, heal];

const UNLISTED = new Set([
  '$schema',
  'additionalProperties',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
]);

/** A tool's input as JSON Schema. Limits are enforced and not listed, since a model pays for each token of the list. */
export function listedSchema(tool: Tool): { type: 'object' } {
  const schema = JSON.stringify(z.toJSONSchema(z.object(tool.input)), (key, value) =>
    UNLISTED.has(key) ? undefined : value,
  );
  return JSON.parse(schema);
}
