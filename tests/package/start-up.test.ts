import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, edgecut, folderWith, ROOT } from '../support/cli.ts';

const EXAMPLE = 'examples/code-review/vulnerable';
const LIST = `process.on('exit', () => require('fs').writeSync(2, [...Object.keys(require.cache), ...process.moduleLoadList].join('\\n')))`;

function filesLoadedBy(folder) {
  const list = join(folderWith({ 'list.cjs': LIST }), 'list.cjs');
  const { status, stderr } = spawnSync(process.execPath, ['-r', list, CLI, 'check', folder], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  return { status, loaded: stderr.replaceAll(dirname(CLI), '') };
}

test.each([
  [EXAMPLE, /\/(?:workflows|llm-signs|clients|shell|source)-/],
  ['examples/ci-workflow/vulnerable', /\/(?:client|workflow|shell|tool-labels|taint)-/],
  ['examples/log-search', /\/(?:workflows|llm-signs|clients|tool-labels|syntax-script)-/],
])('a check of %s loads only what it uses', (example, unused) => {
  const { status, loaded } = filesLoadedBy(example);
  expect(status).toBe(1);
  expect(loaded).toContain('/core-');
  expect(loaded).not.toMatch(unused);
  expect(loaded).not.toMatch(/commander|unbash|tldts|zod|NativeModule (?:child_process|crypto)$/m);
});

test('a workflow with no sign of an LLM loads nothing that follows steps', () => {
  const plain = 'on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n';
  const { status, loaded } = filesLoadedBy(folderWith({ '.github/workflows/ci.yml': plain }));
  expect(status).toBe(0);
  expect(loaded).toContain('/llm-signs-');
  expect(loaded).not.toMatch(/\/(?:workflows?|clients|shell)-/);
});

test('each file of the bundle can be the first to load', () => {
  const files = readdirSync(dirname(CLI)).filter((name) => /-[\w-]{8}\.cjs$/.test(name));
  const loadEach = `for (const name of process.argv.slice(1)) {
    for (const key in require.cache) delete require.cache[key];
    require('./' + name);
  }`;
  const { stderr } = spawnSync(process.execPath, ['-e', loadEach, ...files], { cwd: dirname(CLI), encoding: 'utf8' });
  expect(files.length).toBeGreaterThan(20);
  expect(stderr).toBe('');
});

test('with no option, check does what it does with the defaults', () => {
  expect(edgecut(['check', EXAMPLE])).toEqual(edgecut(['check', EXAMPLE, '--format=text', '--fail-on=high']));
});
