import { HoverError } from '../project/errors.ts';

/** What each permission allows, in the words that the user is asked with. */
export const PERMISSIONS = {
  'tools.add': 'add tools',
  'tools.override': 'wrap or replace the tools',
  'tools.remove': 'take away the tools',
  'hooks.onBeforeAction': 'see, change and block every call',
  'hooks.onAfterAction': 'see and change every result',
  'hooks.onPageNavigate': 'hear of each navigation',
  'hooks.onDOMMutation': 'hear when a step changes the page',
  'extension.hud': 'show thoughts and a status on the page',
  'extension.overlay': 'highlight elements with the DevTools overlay',
  'extension.styles': "read and change the page's styles",
  'extension.scripts': 'run its scripts in every page, with all the access that the page has',
  'cdp.evaluate': 'run code in the page, with all the access that the page has',
  'cdp.network': 'see requests, read and set cookies, and throttle',
  'cdp.dom': "read and change the page's elements",
  'cdp.click': 'use the pointer',
  'cdp.navigate': 'open addresses',
  'cdp.input': 'type and choose in the page',
  'cdp.screenshot': 'take screenshots',
  'network.domains': 'connect to',
  'network.hosts': 'connect to',
  'network.intercept': "answer, change and fail the page's requests",
  'filesystem.read': 'read files, secrets included, in',
  'filesystem.write': 'write files in',
  'config.read': 'read the settings in .weavetab/config.json',
  'config.write': 'save its own settings',
  'desktop.apps': 'control desktop apps (not available here)',
  'prompts.add': 'add prompts',
  'resources.add': 'add resources',
  'commands.add': 'add commands to `weavetab plugin run`',
} as const;

export type Permission = keyof typeof PERMISSIONS;

/** The permissions that take a list, with what `true` stands for. */
export const LISTS: Partial<Record<Permission, string>> = {
  'tools.override': '*',
  'tools.remove': '*',
  'network.domains': '*',
  'network.hosts': '*',
  'filesystem.read': '.',
  'filesystem.write': '.',
  'desktop.apps': '*',
};

/** The project's own plugins hold this one grant. */
export const EVERYTHING = '*';

/** What a plugin may do. A grant is a permission, followed by a colon and one value where it takes a list. */
export class Grants {
  readonly plugin: string;
  readonly list: string[];

  constructor(plugin: string, list: string[]) {
    this.plugin = plugin;
    this.list = list;
  }

  covers(grant: string): boolean {
    return [EVERYTHING, grant, grant.replace(/:.*/s, ':*')].some((wider) => this.list.includes(wider));
  }

  has(permission: Permission, value?: string): boolean {
    return this.covers(value === undefined ? permission : `${permission}:${value}`);
  }

  valuesOf(...permissions: Permission[]): string[] {
    return permissions.flatMap((permission) =>
      this.list.flatMap((grant) => (grant.startsWith(`${permission}:`) ? [grant.slice(permission.length + 1)] : [])),
    );
  }

  denial(what: string, permission: Permission, value?: string): string {
    const [group, key] = permission.split('.');
    const setting = `"${group}": { "${key}": ${value === undefined ? 'true' : `[${JSON.stringify(value)}]`} }`;
    return `${what} needs permissions.${permission}. Add ${setting} to "permissions" in the weavetab.json of ${this.plugin}, then run \`weavetab plugin approve ${this.plugin}\`.`;
  }

  /** Throws unless one of the permissions is granted. The error names the first. */
  require(what: string, ...anyOf: [Permission, ...Permission[]]): void {
    if (!anyOf.some((permission) => this.has(permission))) throw new HoverError(this.denial(what, anyOf[0]));
  }
}
