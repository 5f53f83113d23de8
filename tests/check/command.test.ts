import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';

const EXAMPLE = 'examples/code-review/vulnerable';
const MODEL = readFileSync(`${EXAMPLE}/edgecut.yaml`, 'utf8');
const json = (...args) => JSON.parse(edgecut(['check', ...args, '--format', 'json']).stdout);
const ids = (report) => report.findings.map(({ id }) => id);

test('the terminal report of the example', async () => {
  const { status, stdout, stderr } = edgecut(['check', EXAMPLE]);
  expect([status, stderr]).toEqual([1, '']);
  await expect(stdout).toMatchFileSnapshot('fixtures/code-review.txt');
  expect(edgecut(['check', 'examples/code-review/fixed']).status).toBe(0);
  expect(edgecut(['check', 'examples/code-review/fixed', '--fail-on', 'note']).status).toBe(1);
});

test('colour follows NO_COLOR and FORCE_COLOR', () => {
  const hasColour = (env) => edgecut(['check', EXAMPLE], { env }).stdout.includes('\x1b[');
  expect([hasColour({ NO_COLOR: '', FORCE_COLOR: '1' }), hasColour({ NO_COLOR: '1', FORCE_COLOR: '1' })]).toEqual([
    true,
    false,
  ]);
});

const bomb = Array.from({ length: 9 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`).join('\n');
test.each([
  [
    'a typo',
    MODEL.replace('tools: [read_file', 'tools: [read_fiel'),
    /edgecut.yaml:20:13: Unknown id `read_fiel`. Did you mean `read_file`/,
  ],
  ['a misspelt key', MODEL.replace('private:', 'privat:'), /:9:\d+: Unknown key `privat`. Did you mean `private`/],
  ['a misspelt effect', MODEL.replace('[write]', '[wirte]'), /:16:\d+: Unknown value `wirte`. Did you mean `write`/],
  [
    'a duplicate key',
    MODEL.replace('  http_fetch:', '  post_comment:'),
    /:15:3: The key `post_comment` is also on line 14/,
  ],
  [
    'an id in two sections',
    MODEL.replace('ci_token: {}', 'checkout: {}'),
    /:11:3: The id `checkout` is also declared at edgecut.yaml:9/,
  ],
  ['a missing field', MODEL.replace('pr_diff: { trust: untrusted }', 'pr_diff: {}'), /:6:3: `trust` is missing/],
  [
    'an open bracket',
    MODEL.replace('system_prompt]', 'system_prompt'),
    /:19:\d+: Not valid YAML: a bracket or quote is still open/,
  ],
  ['a no-break space', MODEL.replace('name: ', 'name:\u00a0'), /:4:6: .* no-break space/],
  ['a wildcard without quotes', 'edgecut: 1\nexclude: [*.md]', /:2:\d+: .* Put quotes around/],
  ['an alias bomb', `a0: &a0 x\n${bomb}`, /:\d+:\d+: This alias .* a million values/],
  ['a binary file', Buffer.from([0, 1, 2]), /:1:1: The file is binary/],
  ['an oversized file', Buffer.alloc(33 << 20, '#'), /:1:1: The file is over the limit/],
  ['an empty file', '', /:1:1: This is not a threat model/],
  ['a newer format', 'edgecut: 2', /:1:1: This threat model has format 2.*Upgrade/],
  ['an include loop', 'edgecut: 1\ninclude: [edgecut.yaml]', /:2:11: The includes form a loop/],
  ['an include from outside', 'edgecut: 1\ninclude: [../x.yaml]', /:2:11: .* is outside the scanned folder/],
])('%s gives status 2, the place and a remedy', (_, content, message) => {
  const { status, stdout, stderr } = edgecut(['check', folderWith({ 'edgecut.yaml': content })]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('a link out of the folder is refused', () => {
  const folder = folderWith();
  symlinkSync(join(folderWith({ 'model.yaml': MODEL }), 'model.yaml'), join(folder, 'edgecut.yaml'));
  expect(edgecut(['check', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('leads out of the scanned folder'),
  });
});

test('no file to check is an error, and no agent is not', () => {
  expect(edgecut(['check', folderWith({ 'notes.txt': '' })])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Nothing was checked'),
  });
  expect(edgecut(['check', folderWith({ 'edgecut.yaml': 'edgecut: 1\nsessions: {}' })])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No LLM or agent found'),
  });
});

test.each([
  ['a BOM and CRLF', 'edgecut.yaml', `\ufeff${MODEL.replaceAll('\n', '\r\n')}`],
  [
    'anchors and merge keys',
    'edgecut.yml',
    MODEL.replace('{ trust: untrusted }', '&u { trust: untrusted }').replace(
      'pr_description: { trust: untrusted }',
      'pr_description: { <<: *u }',
    ),
  ],
  [
    'a list that closes under its key',
    'edgecut.yaml',
    MODEL.replace('[read_file, ', '[ # all\n    read_file,\n').replace('push_commit]', 'push_commit,\n    ]'),
  ],
  ['another name', 'my modèle.txt', MODEL],
])('a model with %s gives the same findings', (_, name, content) => {
  expect(ids(json(join(folderWith({ [name]: content }), name)))).toEqual(ids(json(EXAMPLE)));
});

describe('several files', () => {
  const [head, sessions] = MODEL.split('sessions:');

  test('include joins them, with either separator, and findings name their own file', () => {
    const report = json(
      folderWith({
        'edgecut.yaml': `${head}include: ['parts\\agents.yaml']`,
        'parts/agents.yaml': `sessions:${sessions}`,
      }),
    );
    expect(ids(report)).toEqual(ids(json(EXAMPLE)));
    expect(report.sessions[0]).toMatchObject({ file: 'parts/agents.yaml', line: 2 });
  });

  test('a duplicate id gives both places', () => {
    const folder = folderWith({
      'edgecut.yaml': `${MODEL}include: [b.json]`,
      'b.json': '{ "secrets": { "ci_token": {}, }, } // ours',
    });
    expect(edgecut(['check', folder]).stderr).toContain(
      'b.json:1:16: The id `ci_token` is also declared at edgecut.yaml:11',
    );
  });

  test('nested projects and several paths give one report, and keep their acceptances', () => {
    const accept =
      'accept: [{ finding: "injection:reviewer:push_commit", severity: blocker, owner: o, until: 2999-01-01, reason: r }]';
    const folder = folderWith({ 'a/edgecut.yaml': MODEL + accept, 'b/edgecut.yaml': MODEL });
    for (const paths of [['.'], ['a', 'b']]) {
      const report = JSON.parse(edgecut(['check', ...paths, '--format', 'json'], { cwd: folder }).stdout);
      const pushes = report.findings
        .filter(({ id }) => id.endsWith('push_commit'))
        .map(({ id, status, file }) => [id, status, file]);
      expect(pushes).toEqual([
        ['injection:b/reviewer:push_commit', 'open', 'b/edgecut.yaml'],
        ['injection:a/reviewer:push_commit', 'accepted', 'a/edgecut.yaml'],
      ]);
    }
  });

  test('an unreadable .gitignore hides nothing and is no error', () => {
    const report = json(folderWith({ '.gitignore': Buffer.from('a', 'utf16le'), 'a/edgecut.yaml': MODEL }));
    expect(report).toMatchObject({ problems: [], skipped: [{ file: '.gitignore' }], sessions: [{ name: 'reviewer' }] });
  });

  test('what is skipped is listed with its reason', () => {
    const hidden = Object.fromEntries(
      ['old', 'tests', 'node_modules', 'out'].map((name) => [`${name}/edgecut.yaml`, MODEL]),
    );
    const report = json(folderWith({ ...hidden, '.gitignore': 'out', 'edgecut.yaml': 'edgecut: 1\nexclude: [./old]' }));
    expect(report.sessions).toEqual([]);
    expect(Object.fromEntries(report.skipped.map(({ file, reason }) => [file, reason]))).toEqual({
      'node_modules/': 'dependencies',
      'old/': 'excluded by the threat model',
      'out/': 'ignored by git',
      'tests/': 'tests and fixtures',
    });
  });
});

test('paths filters and limits', () => {
  const list = (...args) => JSON.parse(edgecut(['paths', EXAMPLE, '--format', 'json', ...args]).stdout);
  expect(list().paths).toHaveLength(10);
  expect(list('--from', 'ci_token', '--to', 'http_fetch').paths).toEqual([
    { carries: 'private data', path: ['ci_token', 'read_file', 'reviewer', 'http_fetch'], effects: ['send'] },
  ]);
  expect(list('--limit', '2')).toMatchObject({ truncated: true, paths: { length: 2 } });
  expect(edgecut(['paths', EXAMPLE]).stdout).toContain('- pr_diff → reviewer → push_commit (write)');
  expect(edgecut(['paths', EXAMPLE, '--from', 'pr_dif'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('`pr_diff`'),
  });
});

test('explain takes a rule or a finding', () => {
  expect(edgecut(['explain', 'steered-choice']).stdout).toMatch(/For example:[\s\S]+kind: approval/);
  expect(edgecut(['explain', 'exfiltration:reviewer:http_fetch', EXAMPLE]).stdout).toMatch(
    /Input path +pr_diff → reviewer[\s\S]+LLM02:2025/,
  );
  expect(edgecut(['explain', 'injektion'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('`injection`'),
  });
});

test('bad usage gives status 2', () => {
  expect(
    [['check', '--format', 'xml'], ['chekc'], ['check', 'no/such/path']].map((args) => edgecut(args).status),
  ).toEqual([2, 2, 2]);
});
