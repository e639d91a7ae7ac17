/**
 * Says what a prompt's argument is. Claude Code passes only the first of several unquoted words, but shows the model
 * all of them, so one word must never be presented as the whole.
 */
export function describeArgument(what: string, argument: string | undefined, otherwise: string): string {
  if (!argument) return otherwise;
  if (/\s/.test(argument)) return `${what}: ${argument}`;
  return `${what} is everything that the user typed after the command (see <command-args>, if there is one). Its first word, which may be all of it: ${argument}`;
}
