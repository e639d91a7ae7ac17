import { z } from 'zod';
import { LISTS, PERMISSIONS, type Permission } from './permissions.ts';

/** Other spellings of a permission's group or key. */
export const ALIASES: Record<string, string> = {
  fs: 'filesystem',
  beforeToolCall: 'onBeforeAction',
  afterToolCall: 'onAfterAction',
};

const text = (example: string) =>
  z
    .string({
      error: ({ input }) => `${input === undefined ? 'is missing. It ' : ''}must be a text such as "${example}"`,
    })
    .trim()
    .min(1, 'must not be empty')
    .max(2000, 'must be at most 2,000 characters');

export const pluginName = text('my-plugin')
  .max(200, 'must be at most 200 characters')
  .regex(/^(@[\w-][\w.-]*\/)?\w[\w.-]*$/, 'must be a name as npm has them, such as "my-plugin" or "@scope/my-plugin"');

function settingFor(permission: Permission) {
  const flag = z.boolean('must be true or false');
  if (!LISTS[permission]) return flag.optional().describe(`May ${PERMISSIONS[permission]}.`);
  return z
    .union([z.array(z.string().trim().min(1).max(2000)).max(100), flag], 'must be a list of up to 100 texts, or true')
    .optional()
    .describe(`May ${PERMISSIONS[permission]} … (true stands for "${LISTS[permission]}").`);
}

function withAliases<Value>(entries: [string, Value][]): Record<string, Value> {
  const also = Object.entries(ALIASES).flatMap(([alias, name]) =>
    entries.flatMap(([key, value]) => (key === name ? [[alias, value] as const] : [])),
  );
  return Object.fromEntries([...entries, ...also]);
}

const all = Object.keys(PERMISSIONS) as Permission[];
const reason = z.string('must be a text').max(2000).optional().describe('Shown to the user, who is asked to approve.');

export const groupShapes = withAliases(
  [...new Set(all.map((permission) => permission.replace(/\..*/, '')))].map((group) => {
    const own = all.filter((permission) => permission.startsWith(`${group}.`));
    return [group, { ...withAliases(own.map((name) => [name.slice(group.length + 1), settingFor(name)])), reason }];
  }),
);

export const groupedPermissions = z.strictObject(
  Object.fromEntries(
    Object.entries(groupShapes).map(([group, shape]) => [
      group,
      z.strictObject(shape, `must be an object whose keys are among ${Object.keys(shape).join(', ')}`).optional(),
    ]),
  ),
  'must be an object of groups, or a list such as ["tools.add"]',
);

export const dottedPermissions = z.array(text('tools.add')).max(200, 'must have at most 200 entries');

export const manifestSchema = z.looseObject(
  {
    $schema: z.string('must be a text').optional(),
    name: pluginName.describe('Names the plugin and its data folder.'),
    version: text('1.0.0'),
    description: z.string('must be a text').optional(),
    entry: text('dist/index.js').describe('The built module that exports the plugin, relative to this file.'),
    engines: z
      .looseObject(
        {
          weavetab: text('^2.5.1').optional().describe('The range of plugin API levels that it works with.'),
          node: text('>=20').optional(),
        },
        'must be an object such as { "weavetab": "^2.5.1" }',
      )
      .optional(),
    permissions: z.union([groupedPermissions, dottedPermissions]).optional().describe('What is missing is denied.'),
    tools: z
      .array(
        z.union(
          [z.looseObject({ name: z.string(), description: z.string().optional() }), z.string()],
          'must be an object with a "name"',
        ),
        'must be a list',
      )
      .optional()
      .describe('For readers. The tools that are served are those that the plugin registers.'),
  },
  'must hold an object with "name", "version" and "entry"',
);

export function publishedSchema(): object {
  return { title: 'weavetab.json', ...z.toJSONSchema(manifestSchema, { io: 'input', target: 'draft-7' }) };
}
