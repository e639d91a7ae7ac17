import type { Request } from 'playwright-core';

/** What was sent and answered in one call, or in brackets why it was not kept. Neither is masked. */
export interface Bodies {
  sent?: string;
  answered?: Promise<string | undefined>;
}

const LARGEST_READ = 1_000_000;
// Far more than is shown, so that no secret is cut in two before it is masked.
const LONGEST_KEPT = 32_000;
const TEXT = /^$|^text\/|json|xml|graphql|urlencoded|multipart\/form-data/i;

function kept(bytes: Buffer, type = ''): string | undefined {
  if (bytes.length === 0) return undefined;
  return TEXT.test(type) ? bytes.toString('utf8', 0, LONGEST_KEPT) : `[${bytes.length} bytes of ${type}]`;
}

export function sentBy(request: Request): string | undefined {
  const bytes = request.postDataBuffer();
  return bytes ? kept(bytes, request.headers()['content-type']) : undefined;
}

/** Read as soon as a call ends, since the browser forgets bodies when the page is left. */
export async function answerTo(request: Request): Promise<string | undefined> {
  try {
    const response = await request.response();
    if (!response) return undefined;
    const { 'content-type': type = '', 'content-length': length } = response.headers();
    const size = Number(length ?? (await request.sizes()).responseBodySize);
    if (size === 0 && length !== undefined) return undefined;
    return size > LARGEST_READ || !TEXT.test(type) ? `[${size} bytes of ${type}]` : kept(await response.body(), type);
  } catch {
    return '[the browser did not keep it]';
  }
}
