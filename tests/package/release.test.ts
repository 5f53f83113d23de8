import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../support/cli.ts';

test.each([
  ['unreleased changes', '## Unreleased\n\n## 1.0.0\n', [], 'must start with the section "## 1.0.0"'],
  ['a version that has its tag', '## 1.0.0\n', ['tag', 'v1.0.0'], 'The tag v1.0.0 exists'],
  ['uncommitted changes', '## 1.0.0\n', ['rm', '--cached', 'package.json'], 'Commit your changes first'],
])('the release script refuses %s', (_, changelog, command, message) => {
  const cwd = folderWith({
    'scripts/release.mjs': readFileSync(join(ROOT, 'scripts/release.mjs'), 'utf8'),
    'package.json': '{ "name": "edgecut", "version": "1.0.0" }',
    'CHANGELOG.md': changelog,
  });
  const git = (...args) => execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t.test', ...args], { cwd });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  if (command.length > 0) git(...command);
  const { status, stderr } = spawnSync(process.execPath, ['scripts/release.mjs'], { cwd, encoding: 'utf8' });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
