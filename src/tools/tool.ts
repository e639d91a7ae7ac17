import { z } from 'zod';
import type { BrowserHost } from '../browser/host.ts';
import type { Session } from '../browser/session.ts';
import type { Step } from '../flow/step.ts';
import type { Project } from '../project/project.ts';
import type { Reply } from './reply.ts';

/** What a handler gets besides its arguments. */
export interface Call {
  project: Project;
  host: BrowserHost;
  /** The session that the call names, or the default one. */
  session: Session;
  reply: Reply;
  signal?: AbortSignal;
  progress(message: string): void;
  /**
   * Does and records one step for the agent. Plugins see it as `browser_<do>`, and may change, replace or block it.
   * `session` is for a session of the tool's own; `run` does the step, as plugins left it, in another way.
   */
  perform(step: Step, options?: { session?: Session; run?(step: Step): Promise<unknown> }): Promise<void>;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  /** For the model. Every word is paid for in every conversation. */
  description: string;
  /** For the manual: what each argument means. */
  manual: { summary: string; arguments: Record<keyof Shape, string> };
  input: Shape;
  readOnly?: boolean;
  run(input: z.infer<z.ZodObject<Shape>>, call: Call): Promise<void>;
}

export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool as Tool;
}

export interface Prompt {
  name: string;
  description: string;
  /** The name of its one argument, which may be several words. */
  argument: { name: string; description: string };
  text(argument: string | undefined): string;
}

export const sessionInput = { session: z.string().max(100).optional() };
export const sessionManual = {
  session: 'A name with its own browser context and recording, for agents that work in parallel.',
};
