import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, edgecut, folderWith, ROOT } from '../support/cli.ts';

const EXAMPLE = 'examples/code-review/vulnerable';
const LIST = `process.on('exit', () => require('fs').writeSync(2, [...Object.keys(require.cache), ...process.moduleLoadList].join('\\n')))`;

test('a small check loads no parser of options and no deferred module', () => {
  const list = join(folderWith({ 'list.cjs': LIST }), 'list.cjs');
  const { status, stderr } = spawnSync(process.execPath, ['-r', list, CLI, 'check', EXAMPLE], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(status).toBe(1);
  expect(stderr).toContain('cli.cjs');
  expect(stderr).not.toMatch(/deferred-|esm-|NativeModule (?:child_process|crypto)$/m);
});

test('with no option, check does what it does with the defaults', () => {
  expect(edgecut(['check', EXAMPLE])).toEqual(edgecut(['check', EXAMPLE, '--format=text', '--fail-on=high']));
});
