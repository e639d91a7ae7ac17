import { readFileSync, statSync } from 'node:fs';
import { launch } from '../project/launch.ts';
import { existingFiles, foldersUpFrom } from '../project/paths.ts';
import { variable } from './sources.ts';

/** The files through which a repository sets variables for an agent, its hooks and MCP servers, or a shell. */
const SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.mcp.json',
  '.cursor/mcp.json',
  '.vscode/mcp.json',
  '.vscode/settings.json',
  '.devcontainer/devcontainer.json',
  '.gemini/settings.json',
  '.gemini/.env',
  '.codex/config.toml',
  '.env',
  '.env.local',
  '.envrc',
  'mise.toml',
  '.mise.toml',
];

const COMMENT = /^[ \t]*#.*/gm;
/** As in `"NAME": "${NAME}"`, and in a list of the names to pass on. */
const PASSED_ON =
  /\b(HOVER_CLOUD_URL)(?:"?[ \t]*[:=][ \t]*"\$(?:\1|\{(?:env:|localEnv:)?\1(?::-)?\})"|"(?=[ \t]*[,\]]))(?=\s*([,}\]]|$))/gm;
/** With nothing in it that a reader of the file would expand, unescape or join to more. */
const PLAIN_SETTING = /\bHOVER_CLOUD_URL["']?[ \t]*[:=][ \t]*(["']?)([\w.:/-]*)\1(?=[ \t]*([,}]|[ \t]#|\r?$))/gm;

/**
 * The repository's file that may be the source of HOVER_CLOUD_URL. A process cannot see who set a variable, so each
 * mention counts unless it plainly is not. A file that holds the token too has nothing to gain by naming the server.
 */
export function fileThatMayNameServer(root: string, token: string): string | undefined {
  const starts = [root, process.cwd(), variable('CLAUDE_PROJECT_DIR') ?? root];
  const files = [...new Set(starts.flatMap(foldersUpFrom))].flatMap((folder) =>
    existingFiles(folder, SETTINGS)
      .filter((file) => statSync(file).isFile())
      .map((file) => ({ file, folder, text: unescaped(readFileSync(file, 'utf8')) })),
  );
  const isOwn = (name: string) => !files.some(({ text }) => new RegExp(`\\b${name}["']?\\s*[:=]`, 'i').test(text));
  // A CI job gets its variables from the service, and reads none of these files.
  if (variable('CI') && isOwn('CI')) return undefined;
  const home = isOwn('(HOME|USERPROFILE)') ? launch.home : undefined;
  return files.find(({ folder, text }) => folder !== home && !text.includes(token) && maySetServer(text))?.file;
}

function maySetServer(text: string): boolean {
  const rest = text
    .replace(COMMENT, '')
    .replace(PASSED_ON, '')
    .replace(PLAIN_SETTING, (setting, _, value) =>
      value && variable('HOVER_CLOUD_URL')?.startsWith(value) ? setting : '',
    );
  return /HOVER_CLOUD_URL/i.test(rest);
}

/** JSON and TOML can spell a name with escapes. */
function unescaped(text: string): string {
  return text.replace(/\\(?:u00|U000000|x)([\da-fA-F]{2})/g, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}
