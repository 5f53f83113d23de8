export type ClientId =
  | 'claude-code'
  | 'claude-desktop'
  | 'cursor'
  | 'vscode'
  | 'windsurf'
  | 'gemini-cli'
  | 'codex'
  | 'copilot'
  | 'aider'
  | 'cline'
  | 'roo'
  | 'zed'
  | 'kiro'
  | 'opencode'
  | 'mcp-client';

export interface Location {
  client: ClientId;
  /** The folder that the client is opened in: `''`, or a path that ends in `/`. */
  root: string;
}

/** From a project's root, the lowest rank first. `*` stays within a name, and `**` does not. The first match wins. */
const PROJECT_FILES: Record<ClientId, string> = {
  'claude-code': `.claude.json .claude/settings.json .claude/settings.local.json .mcp.json .claude/agents/**.md
    .claude/skills/*/SKILL.md .claude/commands/**.md`,
  cursor: '.cursor/cli.json .cursor/mcp.json .cursor/permissions.json .cursor/hooks.json',
  vscode: '.vscode/mcp.json .vscode/settings.json',
  'gemini-cli': '.gemini/settings.json .gemini/agents/*.md .gemini/commands/**.toml .gemini/policies/*.toml',
  codex: '.codex/config.toml .codex/hooks.json .codex/agents/*.toml .codex/rules/*.rules',
  copilot: '.github/hooks/*.json',
  aider: '.aider.conf.yml',
  kiro: '.kiro/settings/mcp.json .kiro/hooks/*.kiro.hook .kiro/hooks/*.json .kiro/agents/*.json',
  roo: '.roo/mcp.json mcp_settings.json',
  zed: '.zed/settings.json .config/zed/settings.json',
  opencode: `.config/opencode/opencode.json .config/opencode/opencode.jsonc opencode.json opencode.jsonc
    .opencode/opencode.json .opencode/opencode.jsonc .opencode/agent/**.md .opencode/agents/**.md
    .opencode/command/**.md .opencode/commands/**.md .opencode/plugin/*.js .opencode/plugin/*.ts .opencode/plugins/*.js
    .opencode/plugins/*.ts`,
  cline: '.cline/mcp.json cline_mcp_settings.json',
  windsurf: `.windsurf/mcp.json .windsurf/mcp_config.json .codeium/windsurf/mcp.json .codeium/windsurf/mcp_config.json
    .windsurf/hooks.json`,
  'claude-desktop': 'claude_desktop_config.json',
  'mcp-client': 'mcp.json mcp_config.json mcp-config.json mcp_servers.json mcp-servers.json',
};

export const projectFiles = (client: ClientId): string[] => PROJECT_FILES[client].split(/\s+/);

const sourceOf = (pattern: string): string =>
  pattern.replaceAll('.', '\\.').replace(/\*+/g, (stars) => (stars === '*' ? '[^/]+' : '.+'));

let patterns: [ClientId, RegExp][] | undefined;

export function locate(path: string): Location | undefined {
  if (!/mcp|claude|opencode|\.(cursor|vscode|gemini|codex|aider|windsurf|kiro|github\/hooks)|zed\//.test(path))
    return undefined;
  if (path === 'mcp_config.json') return { client: 'windsurf', root: '' };
  patterns ??= (Object.keys(PROJECT_FILES) as ClientId[]).map((client) => [
    client,
    new RegExp(`(?<=^|/)(?:${projectFiles(client).map(sourceOf).join('|')})$`),
  ]);
  for (const [client, pattern] of patterns) {
    const match = pattern.exec(path);
    if (match) return { client, root: path.slice(0, match.index) };
  }
  return undefined;
}

const ROLES = {
  skill: /(^|\/)SKILL\.md$|(^|\/)commands?\/.*\.(md|toml)$/,
  subagent: /(^|\/)agents?\/.*\.(md|toml)$|\.kiro\/agents\/.*\.json$/,
  hooks: /(^|\/)hooks(\/[^/]+)?\.json$|\.kiro\.hook$/,
  rules: /\.rules$|(^|\/)policies\/[^/]+\.toml$/,
  plugin: /(^|\/)plugins?\/[^/]+\.[jt]s$/,
};

export type Role = keyof typeof ROLES | 'settings';

/** What a client's file is for. A slash command counts as a skill. */
export function roleOf(path: string): Role {
  // The folders above the client's own say nothing.
  const own = path.slice(locate(path)?.root.length ?? 0);
  return (Object.keys(ROLES) as (keyof typeof ROLES)[]).find((role) => ROLES[role].test(own)) ?? 'settings';
}

/** The manifest of a plugin, an extension or a marketplace. The first group is its root. */
export const MANIFEST = /^(.*\/|)(?:\.[a-z]+-plugin\/(?:plugin|marketplace)\.json|gemini-extension\.json)$/;

const NAMED_INSTRUCTIONS =
  /(?:^|\/)(?:(?:CLAUDE|AGENTS?|GEMINI|QWEN|SKILL)(?:\.local|\.override)?\.md|\.(?:cursor|windsurf|cline|roo|)rules)$|\.mdc$|\.(?:instructions|prompt|agent|chatmode)\.md$/;
const INSTRUCTION_FOLDERS =
  /(?:^|\/)\.(?:(?:claude|cursor|windsurf|roo|agents?|kiro|continue)\/(?:rules[\w-]*|commands|agents|workflows|steering|output-styles)\/|clinerules\/|codex\/prompts\/|github\/(?:copilot-|instructions\/|prompts\/|agents\/|chatmodes\/)).+\.mdc?$|(?:^|\/)\.clinerules\/hooks\/\w+$|\.kiro\/(?:hooks|agents)\/.+\.(?:json|hook)$/;

/** Whether a client hands a file's text to the LLM as instructions. */
export const isInstructions = (path: string): boolean =>
  NAMED_INSTRUCTIONS.test(path) || INSTRUCTION_FOLDERS.test(path);

const SERVERS = /"mcpServers"\s*:\s*\{/;

/** Keys that give a client away, for a file whose name does not. All the patterns of a row must match, and the first row wins. */
const MARKS: [ClientId, ...RegExp[]][] = [
  ['zed', /"(context_servers|tool_permissions|always_allow_tool_actions)"\s*:/],
  ['opencode', /"https:\/\/opencode\.ai\/config\.json"/],
  [
    'opencode',
    /"permissions?"\s*:/,
    /"(bash|edit|webfetch|permission)"\s*:\s*"(allow|ask|deny)"|"action"\s*:\s*"shell"/,
  ],
  ['opencode', /"mcp"\s*:\s*\{/, /"type"\s*:\s*"(local|remote)"/],
  ['vscode', /"chat\.(tools|permissions)\./],
  ['cursor', /"(mcp|terminal)Allowlist"\s*:/],
  ['claude-code', /"permissions"\s*:\s*\{/, /"defaultMode"|"(Bash|Edit|WebFetch|WebSearch)["(]|"mcp__/],
  ['claude-code', /"(enableAllProjectMcpServers|disabledMcpjsonServers)"\s*:/],
  ['gemini-cli', /"defaultApprovalMode"\s*:|"run_shell_command["(]/, /"(general|tools)"\s*:\s*\{/],
  ['gemini-cli', SERVERS, /"(trust|httpUrl|includeTools|excludeTools)"\s*:/],
  ['cline', SERVERS, /"autoApprove"\s*:\s*\[/],
  ['roo', SERVERS, /"alwaysAllow"\s*:\s*\[/],
  ['windsurf', SERVERS, /"serverUrl"\s*:/],
  ['mcp-client', SERVERS],
  [
    'vscode',
    /"servers"\s*:\s*\{/,
    /"type"\s*:\s*"(stdio|sse)"|"command"\s*:\s*"(npx|uvx|docker)"|"url"\s*:\s*"[^"]{0,200}mcp/,
  ],
];

export function clientByContent(text: string): ClientId | undefined {
  if (!/^\s*[{/]/.test(text))
    return /^(\[mcp_servers[.\]]|(approval_policy|sandbox_mode)[ \t]*=[ \t]*["'][a-z-]+["'])/m.test(text)
      ? 'codex'
      : undefined;
  // Other JSON that may quote a config: our own files, workflow exports and schemas.
  if (/"edgecut(Tools)?"\s*:\s*\d|"nodes"\s*:\s*\[|json-schema\.org|"schemaVersion"/.test(text)) return undefined;
  return MARKS.find(([, ...marks]) => marks.every((mark) => mark.test(text)))?.[0];
}

const APPLICATION_DATA = ['Library/Application Support', '.config', 'AppData/Roaming'];
const inApplicationData = (...paths: string[]): string[] =>
  APPLICATION_DATA.flatMap((base) => paths.map((path) => `${base}/${path}`));
const inExtension = (path: string): string[] =>
  inApplicationData(...['Code', 'Code - Insiders', 'Cursor'].map((editor) => `${editor}/User/globalStorage/${path}`));

/** Patterns in the home folder, written as those of a project. */
export const USER_FILES: Partial<Record<ClientId, string[]>> = {
  'claude-code': projectFiles('claude-code').filter((path) => !/local|mcp/.test(path)),
  'claude-desktop': inApplicationData('Claude/claude_desktop_config.json'),
  cursor: ['.cursor/mcp.json', '.cursor/permissions.json', '.cursor/cli-config.json', '.cursor/hooks.json'],
  vscode: inApplicationData(
    ...['Code', 'Code - Insiders'].flatMap((app) => [`${app}/User/settings.json`, `${app}/User/mcp.json`]),
  ),
  windsurf: ['.codeium/mcp_config.json', '.codeium/windsurf/mcp_config.json', '.codeium/windsurf/hooks.json'],
  'gemini-cli': projectFiles('gemini-cli'),
  codex: projectFiles('codex'),
  copilot: ['.copilot/mcp-config.json', '.copilot/hooks/*.json'],
  aider: projectFiles('aider'),
  kiro: projectFiles('kiro'),
  cline: [
    '.cline/mcp.json',
    '.cline/data/settings/cline_mcp_settings.json',
    ...inExtension('saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
  ],
  roo: inExtension('rooveterinaryinc.roo-cline/settings/mcp_settings.json'),
  zed: ['.config/zed/settings.json', 'AppData/Roaming/Zed/settings.json'],
  opencode: projectFiles('opencode').flatMap((path) =>
    path.startsWith('.opencode/') ? `.config/${path.slice(1)}` : [],
  ),
};

/** What an administrator sets for the whole machine. It outranks every other file. */
export const MANAGED_FILES: Partial<Record<ClientId, string[]>> = {
  'claude-code': ['/etc/claude-code', '/Library/Application Support/ClaudeCode'].flatMap((folder) => [
    `${folder}/managed-settings.json`,
    `${folder}/managed-settings.d/*.json`,
  ]),
  'gemini-cli': ['/etc/gemini-cli/settings.json', '/Library/Application Support/GeminiCli/settings.json'],
};
