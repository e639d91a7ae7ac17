import type { HookOptions } from './options.ts';

/** What Claude Code writes to a hook's stdin, as far as we read it. */
export interface HookInput {
  session_id?: string;
  cwd?: string;
  permission_mode?: string;
  prompt?: unknown;
  stop_hook_active?: boolean;
  tool_input?: { command?: unknown };
  tool_response?: unknown;
}

export interface HookCall extends HookOptions {
  input: HookInput;
  /** The app's folder. */
  root: string;
}

export interface HookOutput {
  /** Reaches the user and not the model. */
  systemMessage?: string;
  decision?: 'block';
  reason?: string;
  hookSpecificOutput?: {
    hookEventName: string;
    additionalContext?: string;
    permissionDecision?: 'deny';
    permissionDecisionReason?: string;
  };
}

/** Reaches the model. At Stop this would force another turn. */
export function tellAgent(hookEventName: string, additionalContext: string): HookOutput {
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}

export function tellUser(...paragraphs: (string | undefined)[]): HookOutput {
  const systemMessage = paragraphs.filter(Boolean).join('\n');
  return systemMessage ? { systemMessage } : {};
}

export function denyTool(permissionDecisionReason: string): HookOutput {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason } };
}
