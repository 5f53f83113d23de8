import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { type InputError, usageError } from '../../core/errors.ts';

/** A check stays offline, even in a partial clone, and leaves the index alone. */
const SETTINGS = { GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };

/** Git sets these for its hooks. They would make any folder look like the top of that repository. */
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

interface GitResult {
  ok: boolean;
  output: Buffer;
  complaint: string;
}

export function git(cwd: string, args: string[], input?: string, variables: NodeJS.ProcessEnv = {}): GitResult {
  const env = { ...process.env, ...SETTINGS, ...UNSET, ...variables };
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd,
    input,
    env,
    maxBuffer: 2 ** 30,
  });
  if (error && status === null) throw usageError(`This needs git, which could not be run: ${error.message}`);
  return { ok: status === 0, output: stdout, complaint: stderr.toString().trim().split('\n')[0] ?? '' };
}

function missingCommit(cwd: string, ref: string): InputError {
  const shallow = git(cwd, ['rev-parse', '--is-shallow-repository']);
  if (!shallow.ok) return usageError(`--base needs a git repository, and git says: ${shallow.complaint}`);
  const branch = ref.replace(/^origin\//, '');
  const target = /^[0-9a-f]{40,64}$/.test(ref) ? ref : `${branch}:refs/remotes/origin/${branch}`;
  const isRelative = /[~^]/.test(ref);
  const compare = target === ref || branch !== ref ? '' : `, then pass \`--base origin/${branch}\``;
  if (shallow.output.toString().trim() === 'true') {
    const fetch = isRelative ? '`git fetch --unshallow`' : `\`git fetch --depth=1 origin ${target}\`${compare}`;
    return usageError(
      `This clone is shallow and lacks \`${ref}\`. Run ${fetch}. With actions/checkout, \`fetch-depth: 0\` fetches everything.`,
    );
  }
  const fetch = isRelative ? '' : `, or run \`git fetch origin ${target}\`${compare}`;
  return usageError(`This repository has no commit \`${ref}\`. Check the spelling${fetch}.`);
}

/** The files below a folder that git has or would add. */
export const versionedFiles = (cwd: string): string[] =>
  git(cwd, ['ls-files', '--cached', '--others', '--exclude-standard', '-z'])
    .output.toString()
    .split('\0')
    .filter(Boolean);

/** The files of installed packages that are in git, and that a commit lacks or has otherwise. */
export const changedPackageFiles = (cwd: string, commit: string): string[] =>
  git(cwd, [
    'diff',
    '--no-renames',
    '--name-only',
    '--relative',
    '--diff-filter=d',
    '-z',
    commit,
    '--',
    ':(glob)**/node_modules/**',
  ])
    .output.toString()
    .split('\0')
    .filter(Boolean);

/** The full hash of a commit. Only this hash, never the user's text, goes into other git commands. */
export function resolveCommit(cwd: string, ref: string): string {
  if (!/^[^\s-][^\r\n]*$/.test(ref)) throw usageError('--base takes a branch, a tag or a commit, such as origin/main.');
  const { ok, output } = git(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  const hash = output.toString().trim();
  if (!ok || !/^[0-9a-f]{40,64}$/.test(hash)) throw missingCommit(cwd, ref);
  return hash;
}

/** The tree that a commit would have now. During `git commit --all`, that is in another index, which git names. */
export function stagedTree(cwd: string): string {
  const index = process.env.GIT_INDEX_FILE;
  const { ok, output, complaint } = git(cwd, ['write-tree'], undefined, { GIT_INDEX_FILE: index && resolve(index) });
  if (!ok) throw usageError(`--staged cannot read the index, and git says: ${complaint}`);
  return output.toString().trim();
}
