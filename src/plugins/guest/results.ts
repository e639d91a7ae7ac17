import { messageOf } from '../../project/errors.ts';
import type { Untyped } from '../../sdk/schema.ts';
import type { ToolResult } from '../../sdk/tool-plugin.ts';
import type { Grants } from '../permissions.ts';

const asText = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? 'Done.'));

export function toResult(value: Untyped): ToolResult {
  const isResult = Array.isArray(value?.content) && value.content.every((part: Untyped) => part?.type);
  return isResult ? value : { content: [{ type: 'text', text: asText(value) }] };
}

export function toMessages(value: Untyped): { messages: unknown[] } {
  const messages = Array.isArray(value) ? value : (value?.messages ?? [{ role: 'user', content: asText(value) }]);
  return {
    messages: messages.map(({ role = 'user', content }: Untyped) => ({
      role,
      content: typeof content === 'string' ? { type: 'text', text: content } : content,
    })),
  };
}

export function toContents(value: Untyped, uri: string, mimeType: string | undefined): { contents: unknown[] } {
  return { contents: Array.isArray(value?.contents) ? value.contents : [{ uri, mimeType, text: asText(value) }] };
}

/** Node's own refusals do not say what to do, so they are put in terms of the manifest. */
export function explain(error: Untyped, grants: Grants | undefined): string {
  if (error?.code !== 'ERR_ACCESS_DENIED' || !grants) return messageOf(error);
  const { permission, resource } = error;
  if (permission === 'FileSystemRead') return grants.denial(`Reading ${resource}`, 'filesystem.read', resource);
  if (permission === 'FileSystemWrite') return grants.denial(`Writing ${resource}`, 'filesystem.write', resource);
  if (permission === 'Net') return grants.denial('Using the network', 'network.domains', 'localhost');
  return `${messageOf(error)} (${permission}). No permission lets an installed plugin start processes or workers, or load native code. A plugin listed in hover.config may.`;
}
