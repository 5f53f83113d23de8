import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, folderWith, ROOT } from '../support/cli.ts';

const PYTHON = process.env.EDGECUT_TEST_PYTHON;

test.skipIf(!PYTHON)(
  'each command of the Python tutorial prints what the page shows',
  () => {
    const cwd = folderWith();
    cpSync(join(ROOT, 'examples/python-agent'), cwd, { recursive: true });
    const page = readFileSync(join(ROOT, 'docs/tutorials/guard-a-python-application.md'), 'utf8');
    const statuses = [];
    for (const [, language, text] of page.matchAll(/```(console|yaml)\n(.*?)```/gs)) {
      if (language === 'yaml') {
        writeFileSync(join(cwd, 'edgecut.yaml'), text);
        continue;
      }
      const [line, ...shown] = text.trim().split('\n');
      const command = line.replace('$ edgecut', `"${process.execPath}" "${CLI}"`);
      const env = { PATH: dirname(PYTHON), HOME: folderWith() };
      const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], { cwd, env, encoding: 'utf8' });
      for (const part of shown.filter((one) => one !== '…')) expect(stdout, stderr).toContain(part);
      statuses.push(status);
    }
    expect(statuses).toEqual([1, 1, 0, 0]);
  },
  300_000,
);
