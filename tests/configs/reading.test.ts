import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fits, patternsOfRegex } from '../../src/clients/patterns.ts';
import { InputError } from '../../src/core/errors.ts';
import { spanAt } from '../../src/files/document.ts';
import { parseFrontMatter } from '../../src/files/front-matter.ts';
import { SourceFile } from '../../src/files/source-file.ts';
import { parseToml } from '../../src/files/toml.ts';
import { scan } from '../../src/scan/configs/scan.ts';
import { Facts } from '../../src/scan/facts.ts';
import { edgecut } from '../support/cli.ts';
import { check, claude, FETCH, GITHUB, npx, outcome, SLACK, write } from './support.ts';

const FORMATS = ['json', 'sarif', 'markdown', 'html'];
const RUNS = Number(process.env.FUZZ_RUNS ?? 200);

describe('--user', () => {
  test.each([
    ['Claude Code', { '.claude/settings.json': { permissions: { defaultMode: 'auto' } } }, 'open'],
    [
      'Claude Desktop',
      { 'Library/Application Support/Claude/claude_desktop_config.json': { mcpServers: { chat: SLACK } } },
      'supervised',
    ],
    [
      'Cursor',
      { '.cursor/mcp.json': { mcpServers: { pages: FETCH } }, '.cursor/permissions.json': { mcpAllowlist: ['*:*'] } },
      'open',
    ],
    ['VS Code', { '.config/Code/User/mcp.json': { servers: { gh: GITHUB } } }, 'possible'],
    ['Windsurf', { '.codeium/windsurf/mcp_config.json': { mcpServers: {} } }, 'possible'],
    [
      'Gemini CLI',
      { '.gemini/policies/a.toml': '[[rule]]\ntoolName = "web_fetch"\ndecision = "allow"\npriority = 1' },
      'open',
    ],
    ['Codex', { '.codex/config.toml': 'profile = "x"\n[profiles.x]\nsandbox_mode = "danger-full-access"' }, 'open'],
    ['Cline', { '.cline/mcp.json': { mcpServers: { pages: { ...FETCH, autoApprove: ['fetch'] } } } }, 'open'],
    ['Zed', { '.config/zed/settings.json': { agent: { tool_permissions: { default: 'allow' } } } }, 'open'],
    ['opencode', { '.config/opencode/opencode.json': { permission: 'ask' } }, 'supervised'],
  ])('reads %s', async (name, home, expected) => {
    const report = await check({}, { home });
    expect([report.sessions.map((session) => session.name), outcome(report)]).toEqual([[name], expected]);
  });

  test("joins the project's rules to the servers that the user keeps for it", async () => {
    const home = (folder) => ({
      '.claude.json': {
        projects: { [folder]: { mcpServers: { pages: FETCH } }, '/other': { mcpServers: { gh: GITHUB } } },
      },
    });
    const report = await check(claude({ allow: ['mcp__pages'] }), { home });
    expect(outcome(report)).toBe('open');
    expect(report.sessions.map(({ name }) => name).sort()).toEqual(['Claude Code', 'Claude Code (/other)']);
  });

  test('is off without the flag', () => {
    const home = write({ '.claude/settings.json': { permissions: { allow: ['Bash'] } } });
    const run = (...flags) =>
      edgecut(['check', write(claude({})), ...flags], { env: { HOME: home, USERPROFILE: home } }).status;
    expect([run(), run('--user')]).toEqual([0, 1]);
  });
});

test.each([
  ['Codex', 'a.txt', 'sandbox_mode = "read-only"'],
  ['Claude Code', 'a.json', { permissions: { allow: ['Bash'] } }],
  ['VS Code', 'mcp.json', { servers: { pages: FETCH } }],
  ['Gemini CLI', 'settings.json', { mcpServers: { pages: { ...FETCH, trust: true } } }],
  ['Cursor', '.cursor/mcp.json', { mcpServers: {} }],
])('knows %s in a named file, %s', async (name, named, content) => {
  expect((await check({ [named]: content }, { named })).sessions.map((session) => session.name)).toEqual([name]);
});

test.each([
  ['.cursor/mcp.json', { app: { mcpServers: { pages: FETCH } } }],
  ['.mcp.json', { app: { mcpServers: { pages: FETCH } } }],
  ['.vscode/mcp.json', { mcpServers: { pages: FETCH } }],
])('finds servers where the client of %s does not look', async (path, content) => {
  expect((await check({ [path]: content })).sessions.flatMap(({ tools }) => tools)).toContain('pages/fetch');
});

test('takes no other JSON for a config', async () => {
  const report = await check({
    ...claude({}),
    'asyncapi.json': { servers: { live: { url: 'broker.example.com', type: 'http' } } },
    'policy.json': { permissions: [{ action: 'read', effect: 'allow' }], permission: 'read' },
    'plugin.json': { mcpServers: './mcp.json' },
  });
  expect([report.sessions.length, report.problems]).toEqual([1, []]);
});

test.each([
  [{ '.mcp.json': '{\n"mcpServers": [\n' }, /^\.mcp\.json:\d: Not valid JSON/],
  [{ '.mcp.json': '[]' }, /^\.mcp\.json:1: The file must be a map/],
  [{ '.cursor/mcp.json': { mcpServers: [] } }, /:2: `mcpServers` must be a map/],
  [claude({ allow: 'Bash' }), /:4: `permissions.allow` must be a list/],
  [{ '.codex/config.toml': 'a = 1\nb = "' }, /:2: Not valid TOML/],
  [{ '.codex/config.toml': 'sandbox_mode = "readonly"' }, /:1: `sandbox_mode` must be one of read-only,/],
  [{ '.claude/agents/a.md': '---\nname: a\ntools: [Read\n---\n' }, /a\.md:3: Not valid YAML/],
])('refuses a broken config with its line: %j', async (files, message) => {
  expect(outcome(await check(files))).toMatch(message);
});

test('a BOM, CRLF, comments and trailing commas change nothing', async () => {
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { pages: FETCH } }, null, 1),
    '.codex/config.toml': 'sandbox_mode = "read-only"\n[mcp_servers.a]\ncommand = "uvx"\n',
    '.claude/agents/a.md': '---\nname: a\npermissionMode: acceptEdits\n---\n',
  };
  const resave = ([path, text]) => [
    path,
    `\ufeff${(path.endsWith('json') ? text.replace(/\]\n/, '], // why\n') : text).replaceAll('\n', '\r\n')}`,
  ];
  const [clean, saved] = await Promise.all([
    check(files),
    check(Object.fromEntries(Object.entries(files).map(resave))),
  ]);
  expect(clean.sessions).toHaveLength(3);
  expect(saved.findings).toEqual(clean.findings);
});

test('a server that is not pinned is a supply finding', async () => {
  const servers = { loose: npx('@playwright/mcp@latest'), exact: npx('@playwright/mcp@0.0.35'), hosted: GITHUB };
  const { findings } = await check(claude({ deny: ['mcp__loose'] }, servers));
  expect(findings.filter(({ rule }) => rule === 'unpinned-supply').map(({ id }) => id)).toEqual([
    'unpinned-supply:claude-code/loose/server',
  ]);
});

test('no format prints a credential', () => {
  const secret = ['hunter', 'two', 'swordfish'].join('');
  const servers = {
    a: { command: 'npx', args: ['--api-key', secret, 'some-server'], env: { TOKEN: secret } },
    b: {
      url: `https://me:${secret}@${secret}.example.com/${secret}?key=${secret}`,
      headers: { Authorization: secret },
    },
    c: npx('@modelcontextprotocol/server-postgres', `postgres://me:${secret}@db/x`),
    d: { command: 'uvx', args: ['--from', `git+https://${secret}@example.com/x.git`, 'x'] },
  };
  const allow = [
    `Bash(PGPASSWORD=${secret} psql:*)`,
    `Bash(curl -u me:${secret} *)`,
    `Bash(mysql ${secret})`,
    'mcp__a',
    'mcp__b',
  ];
  const folder = write(
    Object.fromEntries(
      Object.entries(claude({ allow }, servers)).map(([path, value]) => [path, JSON.stringify(value)]),
    ),
  );
  for (const flags of [['--verbose'], ...FORMATS.map((format) => ['--format', format])]) {
    const { status, stdout, stderr } = edgecut(['check', folder, ...flags]);
    expect(status).toBe(1);
    expect(stdout + stderr).not.toContain(secret);
  }
});

test('the example in the manual is open, and its mended copy is not', async () => {
  const [, list, before, after] = readFileSync(
    new URL('../../docs/reference/client-configs.md', import.meta.url),
    'utf8',
  )
    .split('```jsonc\n')
    .map((part) => part.split('```')[0]);
  const run = async (settings) => outcome(await check({ '.mcp.json': list, '.claude/settings.json': settings }));
  expect([await run(before), await run(after)]).toEqual(['open', 'supervised']);
});

test('TOML values are traced to their lines', () => {
  const document = parseToml(
    new SourceFile('a.toml', 'x = 1\n[a.b]\nc.d = [\n 1,\n { e = 2 },\n]\n[[f]]\n[[f]]\ng = 1'),
  );
  const lines = [['a'], ['a', 'b', 'c', 'd'], ['a', 'b', 'c', 'd', 1, 'e'], ['f', 1, 'g'], ['a', 'b', 'absent']].map(
    (path) => spanAt(document, path).line,
  );
  expect(lines).toEqual([2, 3, 5, 9, 2]);
});

test('a TOML key changes no prototype', () => {
  const { value } = parseToml(new SourceFile('a.toml', '[__proto__]\nleak = 1\n[constructor.prototype]\nleak = 2'));
  expect([{}.leak, Object.keys(value)]).toEqual([undefined, ['__proto__', 'constructor']]);
});

describe('properties', () => {
  const text = (units) => fc.array(fc.constantFrom(...units), { maxLength: 14 }).map((parts) => parts.join(''));

  test('a wildcard matches as its regular expression does', () => {
    const property = fc.property(text('ab*'), text('ab'), (pattern, name) => {
      expect(fits(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
    });
    fc.assert(property, { numRuns: RUNS });
  });

  test('the patterns of a regular expression admit every command that it does', () => {
    const source = text([
      '^',
      '^',
      'git',
      'rm',
      ' ',
      '\\s+',
      '\\b',
      '(git|rm)',
      '(',
      ')',
      '|',
      '?',
      '*',
      '.*',
      '$',
      '[a-z]',
      '(?!x)',
    ]);
    const property = fc.property(source, text(['git', 'rm', ' ']), (regex, command) => {
      let matches = false;
      try {
        matches = new RegExp(regex).test(command);
      } catch {}
      const squeeze = (words) => words.replaceAll(' ', '');
      if (matches)
        expect(patternsOfRegex(regex).some((pattern) => fits(squeeze(pattern), squeeze(command)))).toBe(true);
    });
    fc.assert(property, { numRuns: RUNS * 5 });
  });

  test('TOML and front matter either parse or give an input error', () => {
    const units = [
      '[',
      ']',
      '{',
      '}',
      '=',
      '"',
      '.',
      ',',
      '\n',
      ' ',
      'a',
      '1',
      '__proto__',
      'tools: ',
      'name: ',
      '- ',
      '*',
      ':',
    ];
    const property = fc.property(text(units), (body) => {
      for (const parse of [
        () => parseToml(new SourceFile('a', body)),
        () => parseFrontMatter(new SourceFile('a', `---\n${body}\n---`)),
      ]) {
        try {
          parse().range(['a', 'a']);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }
      expect({}.a).toBeUndefined();
    });
    fc.assert(property, { numRuns: RUNS });
  });

  test('no shape of settings crashes a client', async () => {
    const keys =
      `mcpServers servers mcp context_servers mcp_servers permissions permission allow deny ask defaultMode hooks PreToolUse
      command args env url tools agent agents tool_permissions default always_allow pattern sandbox enabled projects rule autoApprove
      chat.tools.terminal.autoApprove matcher __proto__ constructor transport mcpAllowlist`.split(/\s+/);
    const leaf = fc.constantFrom(
      null,
      true,
      false,
      1,
      '',
      '*',
      'allow',
      'ask',
      'npx',
      'Bash(',
      'sh -c',
      'edgecut gateway',
      'https://a',
      '/(/',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 5 }, leaf, fc.array(tie('value'), { maxLength: 3 }), {
        weight: 4,
        arbitrary: fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 4 }),
      }),
    }));
    const paths = [
      '.mcp.json',
      '.cursor/mcp.json',
      '.vscode/settings.json',
      '.gemini/settings.json',
      '.zed/settings.json',
      'opencode.json',
      '.roo/mcp.json',
      'mcp.json',
    ];
    const property = fc.asyncProperty(value, async (settings) => {
      const folder = {
        list: () => [],
        read: (path) => (paths.includes(path) ? new SourceFile(path, JSON.stringify(settings)) : undefined),
      };
      const facts = new Facts();
      await scan({ folder, paths, facts, named: false });
      expect([...facts.files].sort()).toEqual(paths.toSorted());
    });
    await fc.assert(property, { numRuns: RUNS });
  });
});
