import { expect, test } from 'vitest';
import { check, claude, FETCH, GITHUB, npx, outcome, SLACK, WEB_AND_SHELL } from './support.ts';

const TIME = { command: 'uvx', args: ['mcp-server-time'] };

/** Claude Code with one allowed server and no built-in tool but the reads. */
const alone = (server, key = 'only') =>
  claude({ allow: [`mcp__${key}`], deny: [...WEB_AND_SHELL, 'Edit'] }, { [key]: server });
const zedTerminal = (terminal) => ({ '.zed/settings.json': { agent: { tool_permissions: { tools: { terminal } } } } });
const NPM = [{ pattern: '^npm' }];

test.each([
  ['a fetcher is nicknamed time', alone(FETCH, 'time'), 'open'],
  ['a clock is nicknamed fetch', alone(TIME, 'fetch'), 'safe'],
  ['a rule names the product, not the key', claude({ allow: ['mcp__github'] }, { tracker: GITHUB }), 'supervised'],
  ['one key starts another', claude({ allow: ['mcp__web'] }, { web: TIME, web2: FETCH }), 'supervised'],
  [
    'a host only looks like a known one',
    alone({ url: 'https://api.githubcopilot.com.example.net/mcp/readonly' }),
    'possible',
  ],
  ['the read-only header says false', alone({ ...GITHUB, headers: { 'X-MCP-Readonly': 'false' } }), 'open'],
  [
    'a launch lists tools by their older names',
    alone({ command: 'github-mcp-server', env: { GITHUB_TOOLS: 'get_issue,create_issue' } }),
    'open',
  ],
  ['a search server can fetch any page too', alone(npx('exa-mcp-server')), 'open'],
  [
    'deny spells the allowed command another way',
    claude({ allow: ['Bash(curl *)'], deny: ['Bash(curl:*)'] }),
    'supervised',
  ],
  ['ask covers more than allow', claude({ allow: ['Bash(npm run *)'], ask: ['Bash(npm *)'] }), 'supervised'],
  ['ask covers less than allow', claude({ allow: ['Bash(npm run *)'], ask: ['Bash(npm run deploy *)'] }), 'open'],
  ['Zed confirms what it allows', zedTerminal({ always_allow: NPM, always_confirm: NPM }), 'supervised'],
  ['Zed denies what it allows', zedTerminal({ always_allow: NPM, always_deny: NPM }), 'supervised'],
  ['Zed denies something else', zedTerminal({ always_allow: NPM, always_deny: [{ pattern: '^rm' }] }), 'open'],
  ['Claude Code is given `enabled: false`', alone({ ...FETCH, enabled: false }), 'open'],
  ['Claude Code is given `disabled: true`', alone({ ...FETCH, disabled: true }), 'open'],
  ['Claude Code is given `trust`', claude({}, { pages: { ...FETCH, trust: true } }), 'supervised'],
  [
    'Gemini CLI is given `enabled: false`',
    { '.gemini/settings.json': { mcpServers: { chat: { ...SLACK, trust: true, enabled: false } } } },
    'open',
  ],
  [
    'Roo Code is given `enabled: false`',
    { '.roo/mcp.json': { mcpServers: { pages: { ...FETCH, alwaysAllow: ['fetch'], enabled: false } } } },
    'open',
  ],
  [
    'two clients have three letters only between them',
    {
      ...claude({ defaultMode: 'acceptEdits', deny: WEB_AND_SHELL }),
      '.codex/config.toml': 'approval_policy = "never"\nsandbox_mode = "read-only"',
    },
    'safe',
  ],
])('when %s', async (_, files, expected) => {
  expect(outcome(await check(files))).toBe(expected);
});
