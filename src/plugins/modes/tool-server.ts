import type { Client, Tool } from '@modelcontextprotocol/client';
import { HoverError, messageOf } from '../../project/errors.ts';
import { isRecord } from '../../project/files.ts';
import type { ToolResult } from '../../tools/reply.ts';
import { maskDeep } from '../../tools/result.ts';
import { badArguments, type ServedTool } from '../../tools/served.ts';

const START_PATIENCE = 30_000;
export const LONGEST_CALL = 600_000;

export interface ServerLaunch {
  plugin: string;
  id: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** A server's id as it stands in an agent's MCP config, and so in the names of its tools. */
export function serverKey(id: string): string {
  return id.replace(/[^A-Za-z\d]/g, '_');
}

/** A plugin's MCP server. It is our child, so its tools pass through the pipeline. One that died starts again. */
export class ToolServer {
  readonly launch: ServerLaunch;
  readonly #log: (text: string) => void;
  readonly #onChange: () => void;
  #listed: Tool[] = [];
  #client?: Promise<Client>;
  #isStopped = false;

  constructor(launch: ServerLaunch, log: (text: string) => void, onChange: () => void) {
    this.launch = launch;
    this.#log = log;
    this.#onChange = onChange;
  }

  async start(): Promise<Client> {
    if (this.#isStopped) throw new HoverError(`The MCP server ${this.launch.id} has stopped, since the mode changed.`);
    this.#client ??= this.#connect().catch((error) => {
      this.#client = undefined;
      throw error;
    });
    return this.#client;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#client?.then((client) => client.close()).catch(() => {});
  }

  /** Each tool has its own name, unless that is taken: then the server's comes before it. */
  tools(taken: Set<string>): ServedTool[] {
    return this.#listed.map((tool) => {
      const name = taken.has(tool.name) ? `${serverKey(this.launch.id)}__${tool.name}` : tool.name;
      taken.add(name);
      return this.#serve(tool, name);
    });
  }

  #serve({ name: ownName, description = '', annotations, inputSchema }: Tool, name: string): ServedTool {
    const { id, plugin } = this.launch;
    return {
      name,
      description,
      readOnly: annotations?.readOnlyHint,
      usesBrowser: false,
      origin: { server: id, name: ownName },
      schema: () => inputSchema,
      validate(args = {}) {
        if (isRecord(args)) return args;
        throw badArguments(['They must be an object']);
      },
      run: async (args, _call, { signal, mask }) => {
        const client = await this.start();
        try {
          const request = { name: ownName, arguments: maskDeep(args, mask) };
          return (await client.callTool(request, { signal, timeout: LONGEST_CALL })) as ToolResult;
        } catch (error) {
          throw new HoverError(`${ownName} of the plugin ${plugin} failed: ${messageOf(error)}`);
        }
      },
    };
  }

  async #connect(): Promise<Client> {
    const [{ Client }, { StdioClientTransport }] = await Promise.all([
      import('@modelcontextprotocol/client'),
      import('@modelcontextprotocol/client/stdio'),
    ]);
    const { id, plugin, command, args, cwd } = this.launch;
    const env = { ...(process.env as Record<string, string>), ...this.launch.env };
    const transport = new StdioClientTransport({ command, args, cwd, env, stderr: 'pipe' });
    let lastWords = '';
    transport.stderr?.on('data', (chunk) => {
      lastWords = (lastWords + chunk).slice(-600);
      this.#log(String(chunk));
    });
    const client = new Client({ name: 'hover', version: '1' });
    const list = async () => {
      if (!client.getServerCapabilities()?.tools) return;
      this.#listed = (await client.listTools(undefined, { timeout: START_PATIENCE })).tools;
    };
    client.setNotificationHandler('notifications/tools/list_changed', () => list().then(this.#onChange, () => {}));
    try {
      await client.connect(transport, { timeout: START_PATIENCE });
      await list();
    } catch (error) {
      await client.close().catch(() => {});
      throw new HoverError(
        `The MCP server ${id} of the plugin ${plugin} did not start: ${messageOf(error)}\n${lastWords}`.trim(),
      );
    }
    client.onclose = () => {
      this.#client = undefined;
    };
    return client;
  }
}
