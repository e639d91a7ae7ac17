import type { IncomingMessage, ServerResponse } from 'node:http';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { ServedTool } from '../tools/served.ts';
import { createServer, type Offering } from '../tools/server.ts';
import { isFromThisMachine, isToken, newToken } from './guard.ts';
import type { Service } from './service.ts';

/** The servers that an agent is given: by each one's name, the pipeline's tools under the names that they have there. */
export type Toolbox = Map<string, Map<string, ServedTool>>;

export interface McpEndpoint {
  url: string;
  headers: Record<string, string>;
}

interface Opening {
  token: string;
  handlers: Map<string, (request: IncomingMessage, response: ServerResponse) => Promise<void>>;
}

/** Serves MCP over HTTP to the agent of one run. Its token is not the page's, and ends with the run. */
export class McpDoor {
  readonly #service: Service;
  #opening?: Opening;

  constructor(service: Service) {
    this.#service = service;
  }

  /** Open until `ended` is aborted, which also cancels the calls that are under way. */
  async open(toolbox: Toolbox, ended: AbortSignal): Promise<Record<string, McpEndpoint>> {
    const { toNodeHandler } = await import('@modelcontextprotocol/node');
    ended.throwIfAborted();
    const opening: Opening = { token: newToken(), handlers: new Map() };
    const endpoints: Record<string, McpEndpoint> = {};
    for (const [server, tools] of toolbox) {
      const path = `/mcp/${server}`;
      const handler = createMcpHandler(() => createServer(this.#offering(tools, ended), { bare: server !== 'hover' }));
      ended.addEventListener('abort', () => void handler.close());
      opening.handlers.set(path, toNodeHandler(handler));
      endpoints[server] = {
        url: `http://127.0.0.1:${this.#service.port}${path}`,
        headers: { Authorization: `Bearer ${opening.token}` },
      };
    }
    this.#opening = opening;
    ended.addEventListener('abort', () => {
      this.#opening = undefined;
    });
    return endpoints;
  }

  serve = (request: IncomingMessage, response: ServerResponse): void => {
    const { origin, authorization } = request.headers;
    const opening = this.#opening;
    // A request with an Origin is a page's, and no page is an agent.
    const isAllowed =
      opening && isFromThisMachine(request) && !origin && isToken(authorization, `Bearer ${opening.token}`);
    const handle = isAllowed && opening.handlers.get(request.url ?? '');
    if (handle) handle(request, response).catch(() => response.destroy());
    else response.writeHead(403).end();
  };

  #offering(tools: Map<string, ServedTool>, ended: AbortSignal): Offering {
    const { pipeline } = this.#service;
    const listed = [...tools].map(([name, tool]) => ({ ...tool, name }));
    return {
      masked: (value) => pipeline.masked(value),
      // An agent reads resources with built-in tools, and ours has none.
      catalog: async () => ({ ...(await pipeline.catalog()), tools: listed, prompts: [], resources: [] }),
      call: async (name, args, options) => {
        const tool = tools.get(name);
        if (!tool) return { isError: true, content: [{ type: 'text', text: `There is no ${name}.` }] };
        const signal = AbortSignal.any([ended, ...(options?.signal ? [options.signal] : [])]);
        return pipeline.call(tool.name, args, { ...options, signal }).finally(() => this.#service.announceSteps());
      },
    };
  }
}
