import type { Project } from '../project/project.ts';
import type { Pipeline } from './pipeline.ts';
import type { ToolResult } from './reply.ts';
import type { Args, Catalog } from './served.ts';
import type { Call } from './tool.ts';

/** One request from a client, as it is seen by all that runs on its behalf. */
export interface Scope extends Pick<Call, 'project' | 'host' | 'session' | 'signal' | 'progress'> {
  catalog: Catalog;
  extensions?: Extensions;
  /** Whether the session is this request's alone for now, so that it may touch the page. */
  hasTurn: boolean;
  /** The plugins that started this call from inside another, outermost first. */
  startedBy: string[];
  mask(text: string): string;
}

/** A tool call, or one step of it, on its way to its handler. */
export interface Passage {
  /** The tool's name, or `browser_<do>` for a step. */
  name: string;
  args: Args;
  /** Given when the handler refuses every other argument. */
  argumentNames?: string[];
  /** For a step: the tool that performs it. */
  stepOf?: string;
  scope: Scope;
}

/** Runs the handler. Its result is masked, and a failure is a result too. */
export type Proceed = (args: Args) => Promise<ToolResult>;

/** What the pipeline needs from a plugin host. */
export interface Extensions {
  /** Called once, by the pipeline that they extend. */
  attach(pipeline: Pipeline): void;
  /** What is on offer now, given the built-ins. `calling` names the tool that is about to be called, if any. */
  catalog(project: Project, builtIn: Catalog, calling?: string): Promise<Catalog>;
  /** Whether anything wants to see calls. */
  readonly intercepts: boolean;
  intercept(passage: Passage, proceed: Proceed): Promise<ToolResult>;
  /** Tells of each change to the catalog, until the returned function is called. */
  onChange(listener: () => void): () => void;
  close(): Promise<void>;
}
