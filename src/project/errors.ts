/** A failure that the user can act on. Its message names the cause and the next step, and is shown without a stack. */
export class HoverError extends Error {
  override name = 'HoverError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
