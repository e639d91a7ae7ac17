import { z } from 'zod';
import type { AgentEvent } from '../../flow/widget-protocol.ts';
import { HoverError } from '../../project/errors.ts';
import { describeCall, forPeople } from './wording.ts';

const SIGNED_OUT =
  'Claude Code is not signed in. Run `claude` in a terminal, sign in with /login, and send this again.';

const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.unknown().optional(),
    is_error: z.boolean().optional(),
  }),
]);

const line = z.union([
  z.object({
    subtype: z.literal('init'),
    session_id: z.string(),
    model: z.string().optional(),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).default([]),
  }),
  z.object({ subtype: z.literal('api_retry'), attempt: z.number(), error_status: z.number().nullish() }),
  z.object({
    type: z.enum(['assistant', 'user']),
    message: z.object({ content: z.array(block.optional().catch(undefined)) }),
    error: z.string().optional(),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
    num_turns: z.number().optional(),
    total_cost_usd: z.number().optional(),
  }),
]);

/** What one line of `--output-format stream-json` says. Lines of other kinds say nothing. */
export function eventsIn(text: string, spentUsd: number): AgentEvent[] {
  const said = parsed(text);
  if (!said) return [];
  if ('session_id' in said) {
    const failed = said.mcp_servers.find(({ status }) => status === 'failed');
    if (failed) throw new HoverError(`Claude Code could not connect to the tools of ${failed.name}. Send it again.`);
    return [{ kind: 'session_start', sessionId: said.session_id, model: said.model }];
  }
  if ('attempt' in said) {
    // It would go on trying for minutes. One refusal may be a token that is being renewed.
    if (said.error_status === 401 && said.attempt > 1) throw new HoverError(SIGNED_OUT);
    return [
      { kind: 'notice', text: `The model did not answer (${said.error_status ?? 'no connection'}). Trying again.` },
    ];
  }
  if (said.type === 'result') {
    const { is_error: isError, subtype, result, errors } = said;
    // The total is that of the whole conversation.
    const costUsd = said.total_cost_usd && Math.max(said.total_cost_usd - spentUsd, 0);
    const why = /budget/.test(subtype) ? 'The run reached maxBudgetUsd.' : result || errors?.join('\n') || subtype;
    return [
      {
        kind: 'session_end',
        isError,
        costUsd,
        turns: said.num_turns,
        ...(isError && { summary: why }),
      },
    ];
  }
  if (said.error === 'authentication_failed') throw new HoverError(SIGNED_OUT);
  // The result repeats the text of a failure.
  if (said.error) return [];
  return said.message.content.flatMap((part): AgentEvent[] => {
    if (part?.type === 'tool_result')
      return [{ kind: 'tool_result', id: part.tool_use_id, isError: !!part.is_error, text: forPeople(part.content) }];
    if (part?.type === 'tool_use') {
      const tool = part.name.replace(/^mcp__.+?__/, '');
      return [{ kind: 'tool_use', id: part.id, tool, summary: describeCall(tool, part.input) }];
    }
    return part && said.type === 'assistant' && part.text.trim() ? [{ kind: 'text', text: part.text }] : [];
  });
}

function parsed(text: string): z.infer<typeof line> | undefined {
  try {
    return line.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
