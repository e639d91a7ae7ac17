export interface Agent {
  label: string;
  /** The project's MCP settings, and the key that holds the servers in them. */
  file: string;
  serversKey: string;
  /** Files or folders which show that a project uses this agent. */
  signs: string[];
  /** How the file names the workspace, for clients that may start a server elsewhere. */
  workspaceVariable?: string;
  /** What a new entry needs besides its command. */
  settings?: Record<string, unknown>;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor expands it
const workspaceVariable = '${workspaceFolder}';

export const AGENT_IDS = ['claude', 'cursor', 'codex', 'gemini', 'vscode'] as const;
export type AgentId = (typeof AGENT_IDS)[number];

export const AGENTS: Record<AgentId, Agent> = {
  claude: {
    label: 'Claude Code',
    file: '.mcp.json',
    serversKey: 'mcpServers',
    signs: ['.mcp.json', '.claude', 'CLAUDE.md'],
  },
  cursor: {
    label: 'Cursor',
    file: '.cursor/mcp.json',
    serversKey: 'mcpServers',
    signs: ['.cursor', '.cursorrules'],
    workspaceVariable,
    settings: { type: 'stdio' },
  },
  codex: {
    label: 'Codex',
    file: '.codex/config.toml',
    serversKey: 'mcp_servers',
    signs: ['.codex'],
    // Codex ends a call after a minute, which a proof can exceed, and hands a server only the variables named here.
    settings: {
      tool_timeout_sec: 600,
      env_vars: ['HOVER_TARGET', 'HOVER_BROWSER', 'HOVER_HEADLESS', 'DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY'],
    },
  },
  gemini: {
    label: 'Gemini CLI',
    file: '.gemini/settings.json',
    serversKey: 'mcpServers',
    signs: ['.gemini', 'GEMINI.md'],
  },
  vscode: {
    label: 'VS Code',
    file: '.vscode/mcp.json',
    serversKey: 'servers',
    signs: ['.vscode/mcp.json', '.github/copilot-instructions.md'],
    workspaceVariable,
    settings: { type: 'stdio' },
  },
};
