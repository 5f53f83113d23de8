#!/usr/bin/env node
// The pre-commit hook's entry. It builds `edgecut check` in pre-commit's clone on first use, and picks what to judge.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
if (!existsSync(new URL('dist/cli.cjs', root)))
  execFileSync(process.execPath, ['scripts/build-check.mjs', 'dist'], { cwd: root, stdio: 'inherit' });

const git = (...args) => spawnSync('git', args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
const pathsFrom = (command, ...args) =>
  new Set(
    git(command, '-z', ...args)
      .stdout.split('\0')
      .filter(Boolean),
  );

// pre-commit passes the user's options, then the files of this run: the staged ones, or all with `--all-files`.
const tracked = pathsFrom('ls-files');
const given = process.argv.slice(2);
const options = given.slice(0, given.findLastIndex((word) => !tracked.has(word)) + 1);
const files = given.slice(options.length);
const staged = pathsFrom('diff', '--cached', '--name-only', '--no-renames');
const isCommit = staged.size > 0 && files.every((file) => staged.has(file));
const hasHead = git('rev-parse', '--verify', '--quiet', 'HEAD').status === 0;

const from = process.env.PRE_COMMIT_FROM_REF;
const base = from ? git('merge-base', from, 'HEAD').stdout.trim() || from : isCommit && hasHead && 'HEAD';
const scope = [...(from || isCommit ? ['--staged'] : []), ...(base ? ['--base', base] : [])];
const own = base ? options : options.filter((word) => word !== '--trust-edits');

const cli = fileURLToPath(new URL('dist/cli.cjs', root));
process.exitCode = spawnSync(process.execPath, [cli, 'check', ...scope, ...own], { stdio: 'inherit' }).status ?? 2;
