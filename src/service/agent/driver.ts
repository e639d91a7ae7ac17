import type { AgentEvent, AgentInfo } from '../../flow/widget-protocol.ts';
import type { McpEndpoint } from '../mcp-door.ts';

export interface AgentOptions {
  /** Only `claude` so far. */
  agentId?: string;
  model?: string;
  /** For one prompt. */
  maxBudgetUsd?: number;
}

export interface AgentRun extends Omit<AgentOptions, 'agentId'> {
  prompt: string;
  /** Added to the agent's own system prompt. It may differ from that of the conversation's last run. */
  instructions: string;
  /** Of the conversation to go on with. */
  sessionId?: string;
  /** What that conversation has cost so far. A run reports only its own cost. */
  spentUsd: number;
  cwd: string;
  /** The only tools that the agent may have: no shell, no files, no server of the user's. */
  servers: Record<string, McpEndpoint>;
  /** Stops the agent. The events end once it has gone. */
  signal: AbortSignal;
}

/** A coding agent that the widget can send a prompt to. */
export interface AgentDriver {
  /** Whether it is installed. It starts nothing. */
  check(): AgentInfo;
  /** The name by which the model knows a server's tool. */
  toolName(server: string, tool: string): string;
  /** Unless it was stopped, it ends with `session_end` or throws. */
  run(run: AgentRun): AsyncIterable<AgentEvent>;
}
