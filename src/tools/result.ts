import { clip } from '../flow/text.ts';
import { CLOSE, LONGEST_ERROR, LONGEST_REPLY, OPEN, Reply, type ToolResult } from './reply.ts';

const CUT = '\nCut short at the length limit.';

export function failure(error: unknown, mask: (text: string) => string): ToolResult {
  const reply = new Reply();
  reply.fail(error);
  return reply.finish(mask);
}

export function textOf({ content }: ToolResult): string {
  return content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}

/** Masks every text in some JSON, keys included. Base64 media are left alone, since a chance match would break them. */
export function maskDeep<T>(value: T, mask: (text: string) => string): T {
  if (typeof value === 'string') return mask(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskDeep(item, mask)) as T;
  const isMedia = (key: string) => (key === 'data' || key === 'blob') && 'mimeType' in value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => (isMedia(key) ? [key, field] : [mask(key), maskDeep(field, mask)])),
  ) as T;
}

/** Holds a result that no `Reply` built to the same rules: no secret, well-formed Unicode, and the length limit. */
export function sealed(result: ToolResult, mask: (text: string) => string): ToolResult {
  const clean = (text: string) => mask(text).toWellFormed();
  const limit = result.isError ? LONGEST_ERROR : LONGEST_REPLY;
  const parts = result.content.map((part) =>
    part.type === 'text' ? { ...part, text: clean(part.text) } : { ...maskDeep(part, clean), type: part.type },
  ) as ToolResult['content'];
  const sizeOf = (part: ToolResult['content'][number]) =>
    part.type === 'text' ? part.text.length + 1 : 'data' in part ? 0 : JSON.stringify(part).length;

  let content = parts;
  if (parts.reduce((sum, part) => sum + sizeOf(part), 0) > limit + 1) {
    const kept = clip(textOf({ content: parts }), limit - CUT.length - CLOSE.length - 1);
    const closing = kept.lastIndexOf(OPEN) > kept.lastIndexOf(CLOSE) ? `\n${CLOSE}` : '';
    content = [{ type: 'text', text: kept + closing + CUT }, ...parts.filter((part) => sizeOf(part) === 0)];
  }
  // Clients show structured content in place of the text, so it has the same limit.
  const structured = maskDeep(result.structuredContent, clean);
  const fits = structured !== undefined && JSON.stringify(structured).length <= limit;
  return { content, ...(fits && { structuredContent: structured }), ...(result.isError && { isError: true }) };
}
