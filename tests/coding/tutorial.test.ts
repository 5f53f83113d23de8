import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, ROOT } from '../support/cli.ts';
import { repository } from './support.ts';

test('each command of the tutorial prints what the page shows', () => {
  const page = readFileSync(join(ROOT, 'docs/tutorials/guard-a-coding-agent.md'), 'utf8');
  const steps = [...page.matchAll(/^\$ (.*)\n((?:[^$`\n].*\n)*)/gm)];
  const { root, project, home } = repository();
  mkdirSync(join(root, 'bin'));
  symlinkSync(CLI, join(root, 'bin/edgecut'));
  const script = steps.map(([, command]) => `${command}\necho '=== next'`).join('\n');
  const env = { HOME: home, PATH: `${root}/bin:${dirname(process.execPath)}:/usr/bin:/bin` };
  const { stdout, stderr } = spawnSync('bash', ['-c', script], { cwd: project, env, encoding: 'utf8' });
  expect([steps.length > 5, stderr]).toEqual([true, '']);
  expect(stdout.split('=== next').slice(0, -1)).toEqual(
    steps.map(([, , shown]) => expect.stringContaining(shown.trim())),
  );
});
