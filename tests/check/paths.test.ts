import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { edgecut, folderWith } from '../support/cli.ts';

const WORKFLOW = readFileSync('examples/ci-workflow/vulnerable/.github/workflows/triage.yml', 'utf8');
const MODEL = readFileSync('examples/code-review/vulnerable/edgecut.yaml', 'utf8');
const CLAUDE = '{ "permissions": { "allow": ["Bash", "WebFetch"] } }';

const check = async (folder, ...paths) => checkProject(await loadPaths(paths.map((path) => join(folder, path))));
const sessionFiles = ({ sessions, problems }) => [...sessions.map(({ file }) => file), ...problems];

test('a workflow may be called edgecut.yml', async () => {
  const folder = folderWith({ '.github/workflows/edgecut.yml': WORKFLOW, '.github/workflows/other.yml': WORKFLOW });
  for (const path of ['.', '.github', '.github/workflows'])
    expect(sessionFiles(await check(folder, path))).toEqual([
      '.github/workflows/edgecut.yml',
      '.github/workflows/other.yml',
    ]);
});

test('a model file among settings is checked, and hides none of them', async () => {
  const folder = folderWith({
    '.github/edgecut.yaml': MODEL,
    '.github/workflows/a.yml': WORKFLOW,
    '.claude/edgecut.json': '{ "edgecut": 1 }',
    '.claude/settings.json': CLAUDE,
  });
  expect(sessionFiles(await check(folder, '.')).sort()).toEqual([
    '.claude/settings.json',
    '.github/edgecut.yaml',
    '.github/workflows/a.yml',
  ]);
});

test('a folder of settings gives the findings that it gives within its project', async () => {
  const folder = folderWith({ '.claude/settings.json': CLAUDE });
  expect((await check(folder, '.claude')).findings).toEqual((await check(folder, '.')).findings);
});

test('init puts no model file among the workflows', () => {
  const cwd = folderWith({ '.github/workflows/a.yml': WORKFLOW });
  expect(edgecut(['init', '.github'], { cwd })).toMatchObject({ status: 2 });
  expect(existsSync(join(cwd, '.github/workflows/edgecut.yaml'))).toBe(false);
});

test('paths that overlap are checked once', async () => {
  const folder = folderWith({
    'main.yaml': 'edgecut: 1\ninclude: [part.yaml]\n',
    'part.yaml': MODEL.replace('edgecut: 1', ''),
    'app/edgecut.yaml': MODEL,
    'tests/edgecut.yaml': MODEL,
  });
  const count = async (...paths) => sessionFiles(await check(folder, ...paths)).length;
  expect(await count('app', '.', 'app/edgecut.yaml')).toBe(2);
  expect(await count('part.yaml', 'main.yaml')).toBe(1);
  expect(await count('.', 'tests')).toBe(3);
});

test('a version of edgecut in a lock file does not make it a model', async () => {
  const folder = folderWith({ 'edgecut.yaml': MODEL, 'pnpm-workspace.yaml': 'catalog:\n  edgecut: 1.0.2\n' });
  expect(sessionFiles(await check(folder, '.'))).toEqual(['edgecut.yaml']);
});

test.each(['check', 'graph'])('%s --output does not replace the model', (command) => {
  const cwd = folderWith({ 'edgecut.yaml': MODEL, 'old.txt': '' });
  expect(edgecut([command, '--output', './edgecut.yaml'], { cwd }).status).toBe(2);
  expect(readFileSync(join(cwd, 'edgecut.yaml'), 'utf8')).toBe(MODEL);
  expect(edgecut([command, '--output', 'old.txt'], { cwd }).stderr).toBe('');
});

test.each(['model.jsonc', 'model.JSON', 'model'])('a JSON model called %s is still JSON after a fix', (name) => {
  const sessions = { bot: { context: ['web'], tools: ['shell'] } };
  const model = {
    edgecut: 1,
    sources: { web: { trust: 'untrusted' } },
    tools: { shell: { effects: ['exec'] } },
    sessions,
  };
  const cwd = folderWith({ [name]: JSON.stringify(model, null, 2) });
  edgecut(['fix', name, '--write'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, name), 'utf8'))).toHaveProperty('controls');
});

test('an included file may be empty', async () => {
  const folder = folderWith({ 'edgecut.yaml': `${MODEL}include: [later.yaml]\n`, 'later.yaml': '# nothing yet\n' });
  expect(sessionFiles(await check(folder, '.'))).toEqual(['edgecut.yaml']);
});

test.each(['', 'package.json/x'])('the path %j is refused', async (path) => {
  await expect(loadPaths([path])).rejects.toThrow('There is no file or folder');
});

test('paths can start at an element that is no origin', () => {
  const query = ['--from', 'read_file', '--to', 'http_fetch', '--format', 'json'];
  const { paths } = JSON.parse(edgecut(['paths', 'examples/code-review/vulnerable', ...query]).stdout);
  expect(paths).toMatchObject([{ carries: 'private data', path: ['read_file', 'reviewer', 'http_fetch'] }]);
});

test('any other hidden folder can be a project', async () => {
  const { sessions } = await check(folderWith({ '.agents/bot/edgecut.yaml': MODEL }), '.');
  expect(sessions.map(({ id }) => id)).toEqual(['.agents/bot/reviewer']);
});
