import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SourceFile } from '../../src/files/source-file.ts';
import { namesLlmEndpoint } from '../../src/knowledge/hosts/llm.ts';
import { readPack } from '../../src/knowledge/packs/read.ts';
import { sectionSchemas } from '../../src/knowledge/packs/schema.ts';
import { isSecretName } from '../../src/knowledge/secret-names.ts';
import { blocksOf } from '../docs/support.ts';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';

const builtIn = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((path) => path.endsWith('.yaml'))
  .map((path) => new SourceFile(path, readFileSync(join(ROOT, 'src', path), 'utf8')))
  .filter(({ path, text }) => path.startsWith('knowledge') || /^pack: /m.test(text));

test.each(builtIn)('$path is a valid pack, and each row has its source and versions', (file) => {
  const pack = readPack(file);
  const rows = Object.keys(sectionSchemas).flatMap((name) => pack[name] ?? []);
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.filter((row) => !(row.source ?? pack.source) || !(row.versions ?? pack.versions))).toEqual([]);
});

test("a user's rows count where their pack is given, and nowhere else", () => {
  const packs = [readPack(new SourceFile('own.yaml', 'pack: 1\nhosts: [{ kind: llm, names: [llm.corp/*/ask] }]'))];
  expect(namesLlmEndpoint('https://llm.corp/v2/ask', packs)).toBe(true);
  expect(namesLlmEndpoint('https://api.openai.com/v1/responses', packs)).toBe(true);
  expect(namesLlmEndpoint('https://llm.corp/v2/ask')).toBe(false);
});

test.each([
  ['pack: 1\nhots: []\n', 'own.yaml:2:1: Unknown key `hots`. Did you mean `hosts`?'],
  ['pack: 1\nhosts:\n  - kind: lmm\n    names: [a]\n', 'own.yaml:3:5: Unknown value `lmm`. Did you mean `llm`?'],
  ['pack: 1\nhosts:\n  - kind: llm\n', '`names` is missing'],
  [
    'pack: 1\nservers:\n  - { id: a, keys: [a], tools: { sned: [b] } }',
    'own.yaml:3:34: Unknown trait `sned`. Did you mean `send`?',
  ],
  ['hosts: []\n', 'own.yaml:1:1: This is not a pack.'],
  ['pack: 1\ncommands: [{ names: [a], includes: [git lgo] }]', 'own.yaml:2:26: No row has the command `git lgo`.'],
  ['pack: 2\n', 'Upgrade edgecut'],
  [undefined, 'edgecut.yaml:2:9: There is no file `own.yaml`'],
])('the pack %j ends the check with a message', (pack, message) => {
  const folder = folderWith({ 'edgecut.yaml': 'edgecut: 1\npacks: [own.yaml]\n', ...(pack && { 'own.yaml': pack }) });
  const { status, stdout, stderr } = edgecut(['check'], { cwd: folder });
  expect(stdout + stderr).toContain(message);
  expect(status).toBe(2);
});

test('no two built-in servers share a key, and none lists a tool twice', () => {
  const servers = builtIn.flatMap((file) => readPack(file).servers ?? []);
  const keys = servers.flatMap((server) => server.keys);
  expect(keys).toEqual([...new Set(keys)]);
  for (const { tools = {}, otherTools = {}, toolsets, optIn = {} } of servers) {
    const tables = [
      tools,
      otherTools,
      ...Object.values(toolsets?.sets ?? {}),
      ...Object.values(optIn).map((set) => set.tools),
    ];
    const names = tables.flatMap(Object.values).flat();
    expect(names).toEqual([...new Set(names)]);
  }
});

test.each([
  ...[
    'OPENAI_API_KEY',
    'apiKey',
    'GH_PAT',
    'DB_PASS',
    'DATABASE_URL',
    'Authorization',
    'x-auth-token',
    'SENTRY_DSN',
  ].map((name) => [name, true]),
  ...[
    'MAX_TOKENS',
    'maxOutputTokens',
    'AUTHOR',
    'PATH',
    'PWD',
    'TOKEN_LIMIT',
    'KEYWORDS',
    'STRIPE_PUBLISHABLE_KEY',
  ].map((name) => [name, false]),
])('%s names a secret: %s', (name, expected) => {
  expect(isSecretName(name)).toBe(expected);
});

test('the pack in the docs teaches `check` and `tools` a command and a server', () => {
  const blocks = blocksOf('how-to/write-a-knowledge-pack.md').map(({ text }) => text);
  const [pack, model] = ['pack: 1', 'edgecut: 1'].map((start) => blocks.find((text) => text.startsWith(start)));
  const launch = { command: 'npx', args: ['@acme/tickets-mcp@1.0.0'] };
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { desk: launch } }),
    '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(acme logs:*)', 'mcp__desk'] } }),
    'list.json': JSON.stringify({ launch, tools: [{ name: 'get_ticket' }] }),
  };
  const cwd = folderWith({ ...files, 'acme.yaml': pack, 'edgecut.yaml': model });
  const json = (args, folder) => JSON.parse(edgecut([...args, '--format', 'json'], { cwd: folder }).stdout);
  const unknowns = (folder) => json(['check'], folder).findings.filter(({ rule }) => rule === 'unknown-edge');
  expect(unknowns(folderWith(files))).not.toEqual([]);
  expect(unknowns(cwd)).toEqual([]);
  expect(json(['check'], cwd).findings.map(({ id }) => id)).toContainEqual(
    expect.stringMatching(/^exfiltration:.*reply_to_ticket/),
  );
  expect(json(['tools', 'list.json', '--pack', 'acme.yaml'], cwd).tools).toMatchObject([{ basis: 'catalogue' }]);
});
