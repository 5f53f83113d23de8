#!/usr/bin/env node
// The pre-commit hook's entry. It builds edgecut in pre-commit's clone on first use, then runs it.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const root = new URL('..', import.meta.url);
if (!existsSync(new URL('dist/THIRD-PARTY-NOTICES.txt', root)))
  execFileSync(process.execPath, ['scripts/setup.mjs'], { cwd: root, stdio: 'inherit' });
await import(new URL('dist/cli.cjs', root).href);
