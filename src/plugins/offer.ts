import { z } from 'zod';
import type { Grants, Permission } from './permissions.ts';
import { ourToolName } from './tool-names.ts';

const description = z.string().max(10_000).optional();
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(200);

/** What a plugin has registered. It comes from another process or a cache, so it is checked. */
export const offerSchema = z.object({
  tools: listOf(
    z.object({
      name: z.string(),
      description,
      inputSchema: z.looseObject({ type: z.literal('object') }),
      /** A Zod schema may accept more than its JSON Schema does, so the plugin's side checks by it. */
      checksArgs: z.boolean(),
      requiresSession: z.boolean(),
      readOnly: z.boolean(),
      timeoutMs: z.number().positive().optional(),
    }),
  ),
  overrides: listOf(z.object({ name: z.string(), description })),
  removes: listOf(z.string()),
  hooks: listOf(z.enum(['onBeforeAction', 'onAfterAction', 'onPageNavigate', 'onDOMMutation'])),
  prompts: listOf(
    z.object({
      name: z.string(),
      description,
      arguments: listOf(z.object({ name: z.string(), description, required: z.boolean().optional() })),
    }),
  ),
  resources: listOf(z.object({ uri: z.string(), name: z.string(), description, mimeType: z.string().optional() })),
  commands: listOf(z.object({ name: z.string(), description })),
  instructions: description,
  /** What was skipped and why, by the name that it would have had. */
  skipped: z.array(z.object({ name: z.string(), why: z.string() })),
});

export type Offer = z.infer<typeof offerSchema>;
export type HookName = Offer['hooks'][number];

export const NOTHING: Offer = {
  tools: [],
  overrides: [],
  removes: [],
  hooks: [],
  prompts: [],
  resources: [],
  commands: [],
  skipped: [],
};

/** The part of an offer that the grants allow. The rest moves to `skipped`, with the permission to add. */
export function permitted(offer: Offer, grants: Grants): Offer {
  const skipped = [...offer.skipped];
  function allows(what: string, name: string, permission: Permission, value?: string): boolean {
    const spellings = grants.valuesOf(permission).map(ourToolName);
    if (grants.has(permission, value) || (value && spellings.includes(ourToolName(value)))) return true;
    skipped.push({ name, why: grants.denial(`${what} ${name}`, permission, value) });
    return false;
  }
  return {
    tools: offer.tools.filter(({ name }) => allows('The tool', name, 'tools.add')),
    overrides: offer.overrides.filter(({ name }) => allows('Overriding', name, 'tools.override', name)),
    removes: offer.removes.filter((name) => allows('Removing', name, 'tools.remove', name)),
    hooks: offer.hooks.filter((name) => allows('The hook', name, `hooks.${name}`)),
    prompts: offer.prompts.filter(({ name }) => allows('The prompt', name, 'prompts.add')),
    resources: offer.resources.filter(({ uri }) => allows('The resource', uri, 'resources.add')),
    commands: offer.commands.filter(({ name }) => allows('The command', name, 'commands.add')),
    instructions: offer.instructions,
    skipped,
  };
}
