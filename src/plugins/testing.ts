import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFileSafely } from '../project/files.ts';
import { openProject } from '../project/project.ts';
import type { Untyped } from '../sdk/schema.ts';
import type { PluginDefinition, ToolResult } from '../sdk/tool-plugin.ts';
import { Pipeline } from '../tools/pipeline.ts';
import { textOf } from '../tools/result.ts';
import { Home } from './home.ts';
import { PluginHost } from './host.ts';
import { addPlugin } from './install/add.ts';
import { readManifest } from './manifest.ts';
import { Storage } from './storage.ts';

export interface TestOptions {
  /** The user's values for the plugin's config. */
  config?: Record<string, unknown>;
  /** The project to work in. By default an empty one. */
  root?: string;
}

export interface TestHost {
  /** Calls any tool, built-in ones included, as an agent does. */
  call(name: string, args?: Record<string, unknown>): Promise<ToolResult & { text: string; isError: boolean }>;
  /** The names of the tools on offer. */
  tools(): Promise<string[]>;
  /** What the plugin has stored under a key, or null. */
  stored(key: string): Promise<unknown>;
  /** What the plugin has printed and logged, and what the host has said about it. */
  logs: string[];
  /** Unloads the plugin, closes the browser and deletes the plugin's data. */
  close(): Promise<void>;
}

/**
 * Runs a plugin in the real host, over a throwaway home folder. A plugin's folder is installed, so it runs in its own
 * process with the permissions of its manifest. A definition runs in this process, as one in hover.config does.
 */
export async function testPlugin(
  plugin: string | URL | PluginDefinition<Untyped>,
  options: TestOptions = {},
): Promise<TestHost> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'hover-plugin-test-')));
  const home = new Home(join(scratch, 'home'));
  const root = options.root ?? join(scratch, 'project');
  const folder = plugin instanceof URL ? fileURLToPath(plugin) : typeof plugin === 'string' ? plugin : undefined;
  const logs: string[] = [];
  const definitions = folder === undefined ? [plugin as PluginDefinition] : [];
  const host = new PluginHost({ home, plugins: definitions, log: (line) => logs.push(line) });
  const pipeline = new Pipeline(root, { exact: true, extensions: host });
  const close = async () => {
    await pipeline.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  };

  try {
    mkdirSync(join(scratch, 'project'));
    writeFileSync(join(scratch, 'project', 'package.json'), '{ "private": true }\n');
    const { name } = definitions[0] ?? (await readManifest(folder ?? ''));
    if (options.config) await writeFileSafely(home.configFile(name), JSON.stringify(options.config));
    if (folder !== undefined) await addPlugin(realpathSync(folder), { home, approve: async () => {} });
    await host.load(await openProject(root, { exact: true }));
    return {
      async call(tool, args) {
        const result = await pipeline.call(tool, args);
        return { ...result, text: textOf(result), isError: result.isError === true };
      },
      tools: async () => (await pipeline.catalog()).tools.map((tool) => tool.name),
      stored: (key) => new Storage(home.dataFolder(name)).serve({ op: 'get', key }),
      logs,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
