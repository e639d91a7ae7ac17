import { messageOf } from '../../project/errors.ts';
import type { Untyped } from '../../sdk/schema.ts';
import type {
  ActionHooks,
  AfterHook,
  BeforeHook,
  CommandDefinition,
  Dispose,
  PluginDefinition,
  PromptDefinition,
  ResourceDefinition,
  ToolDefinition,
  ToolOverride,
} from '../../sdk/tool-plugin.ts';
import type { HookName, Offer } from '../offer.ts';
import { type ReadSchema, readSchema } from './schema.ts';

export const HOOK_NAMES = [
  'beforeToolCall',
  'onBeforeAction',
  'afterToolCall',
  'onAfterAction',
  'onPageNavigate',
  'onDOMMutation',
] as const;

const TOOL_NAME = /^[\w.-]{1,64}$/;

const textOrNothing = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** What a plugin has registered. A faulty registration is skipped and reported, and the rest of the plugin works. */
export class Registry {
  readonly tools = new Map<string, { tool: ToolDefinition; schema: Promise<ReadSchema> }>();
  readonly overrides = new Map<string, ToolOverride>();
  readonly prompts = new Map<string, PromptDefinition>();
  readonly resources = new Map<string, ResourceDefinition>();
  readonly commands = new Map<string, CommandDefinition>();
  readonly hooks = {
    onBeforeAction: new Map<object, BeforeHook>(),
    onAfterAction: new Map<object, AfterHook>(),
    onPageNavigate: new Map<object, ActionHooks['onPageNavigate']>(),
    onDOMMutation: new Map<object, ActionHooks['onDOMMutation']>(),
  };
  onChange = () => {};
  readonly #removes = new Map<string, object>();
  readonly #skipped = new Map<string, string>();
  #instructions?: string;

  /** Takes in what a definition lists, as opposed to what its `onLoad` registers. */
  adopt(definition: PluginDefinition & { hooks?: Partial<ActionHooks> }): void {
    for (const [, tool] of named(definition.tools)) this.addTool(tool);
    for (const [name, override] of named(definition.overrides)) this.addOverride(name, override);
    for (const name of definition.removeTools ?? []) this.removeTool(name);
    for (const [, prompt] of named(definition.prompts)) this.addPrompt(prompt);
    for (const [, resource] of named(definition.resources)) this.addResource(resource);
    for (const [name, command] of named(definition.commands))
      this.#add(this.commands, 'command', name, command, command?.handler);
    for (const holder of [definition, definition.hooks ?? {}])
      for (const name of HOOK_NAMES) if (holder[name]) this.addHook(name, holder[name].bind(holder));
    this.#instructions = [definition.instructions ?? []].flat().join('\n') || undefined;
  }

  addTool(tool: ToolDefinition): Dispose {
    const name = String(tool?.name);
    if (!tool?.name || !TOOL_NAME.test(name))
      return this.#skip('tool', name, 'its name must be 1 to 64 letters, digits, "_", "-" or "."');
    const schema = readSchema(tool.schema ?? tool.inputSchema);
    // It is reported when the offer is made.
    schema.catch(() => {});
    return this.#add(this.tools, 'tool', name, { tool, schema }, tool.handler);
  }

  addOverride(name: string, override: ToolOverride): Dispose {
    const handler = typeof override === 'function' ? override : override?.handler;
    return this.#add(this.overrides, 'override', name, override, handler);
  }

  removeTool(name: string): Dispose {
    return this.#keep(this.#removes, String(name), {});
  }

  addPrompt(prompt: PromptDefinition): Dispose {
    return this.#add(this.prompts, 'prompt', prompt?.name, prompt, prompt?.handler);
  }

  addResource(resource: ResourceDefinition): Dispose {
    return this.#add(this.resources, 'resource', resource?.uri, resource, resource?.handler);
  }

  addHook(name: keyof ActionHooks, hook: Untyped): Dispose {
    // Skipping a filter would let through what it is there to stop.
    if (typeof hook !== 'function') throw new TypeError(`hooks.${name} takes a function.`);
    if (name === 'afterToolCall') return this.#keep(this.hooks.onAfterAction, {}, hook);
    if (name !== 'onAfterAction')
      return this.#keep(this.hooks[name === 'beforeToolCall' ? 'onBeforeAction' : name], {}, hook);
    const reordered: AfterHook = (tool, args, result, session) => hook(tool, result, session, args);
    return this.#keep(this.hooks.onAfterAction, {}, reordered);
  }

  async offer(): Promise<Offer> {
    const tools: Offer['tools'] = [];
    for (const [name, { tool, schema }] of [...this.tools]) {
      try {
        const { json, parse } = await schema;
        tools.push({
          name,
          description: textOrNothing(tool.description),
          inputSchema: json,
          checksArgs: !!parse,
          requiresSession: tool.requiresSession !== false,
          readOnly: tool.readOnly === true,
          timeoutMs: tool.timeoutMs,
        });
      } catch (error) {
        this.#skip('tool', name, messageOf(error));
      }
    }
    const described = ([name, item]: [string, Untyped]) => ({ name, description: textOrNothing(item.description) });
    return {
      tools,
      overrides: [...this.overrides].map(described),
      removes: [...this.#removes.keys()],
      hooks: (Object.keys(this.hooks) as HookName[]).filter((name) => this.hooks[name].size > 0),
      prompts: [...this.prompts].map((entry) => ({ ...described(entry), arguments: entry[1].arguments ?? [] })),
      resources: [...this.resources].map(([uri, { name = uri, description, mimeType }]) => ({
        uri,
        name,
        description,
        mimeType,
      })),
      commands: [...this.commands].map(described),
      instructions: this.#instructions,
      skipped: [...this.#skipped].map(([name, why]) => ({ name, why })),
    };
  }

  #add<Item>(all: Map<string, Item>, kind: string, name: unknown, item: Item, handler: unknown): Dispose {
    if (typeof name !== 'string' || !name)
      return this.#skip(kind, String(name), `it has no ${kind === 'resource' ? 'uri' : 'name'}`);
    if (typeof handler !== 'function') return this.#skip(kind, name, 'it has no handler function');
    return this.#keep(all, name, item);
  }

  #keep<Key>(all: Map<Key, Untyped>, key: Key, item: unknown): Dispose {
    all.set(key, item);
    this.onChange();
    return () => {
      if (all.get(key) === item && all.delete(key)) this.onChange();
    };
  }

  #skip(kind: string, name: string, why: string): Dispose {
    this.#skipped.set(name, `The ${kind} ${name} is skipped: ${why}.`);
    return () => {};
  }
}

/** Definitions list things, or key them by name. */
function named(items: unknown): [string, Untyped][] {
  if (Array.isArray(items)) return items.map((item) => [item?.name ?? item?.tool, item]);
  return Object.entries<Untyped>(items ?? {}).map(([name, item]) => [
    name,
    typeof item === 'object' ? { name, ...item } : item,
  ]);
}
