// Makes the tag and the tarball of the version in package.json, from a fresh clone of HEAD. It pushes nothing.
// The tag is one commit on top of HEAD that adds `dist`, so the Action and a git URL need no build.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }).trim();

function refuse(message) {
  console.error(message);
  process.exit(1);
}

const root = run(new URL('..', import.meta.url), 'git', 'rev-parse', '--show-toplevel');
const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const tag = `v${version}`;
if (run(root, 'git', 'status', '--porcelain')) refuse('Commit your changes first: a release is built from HEAD.');
if (run(root, 'git', 'tag', '--list', tag)) refuse(`The tag ${tag} exists. Raise the version in package.json.`);
const [, newest] = /^## (\S+)/m.exec(readFileSync(join(root, 'CHANGELOG.md'), 'utf8')) ?? [];
if (newest !== version)
  refuse(`CHANGELOG.md must start with the section "## ${version}". Raise the version, and rename "Unreleased" to it.`);
const author = ['user.name', 'user.email'].flatMap((key) => {
  const value = run(root, 'git', 'config', '--default=', key);
  return value ? ['-c', `${key}=${value}`] : refuse(`Set ${key} with \`git config\` first.`);
});

const clone = mkdtempSync(join(tmpdir(), 'edgecut-release-'));
process.on('exit', () => rmSync(clone, { recursive: true, force: true }));
run(root, 'git', 'clone', '--quiet', '.', clone);
run(clone, 'npm', 'ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund');
run(clone, 'npm', 'run', 'build');
run(clone, process.execPath, 'scripts/smoke.mjs');

// npm installs every development package for a git URL whose package.json has a build script.
run(clone, 'npm', 'pkg', 'delete', 'scripts');
run(clone, 'git', 'add', '--force', 'dist', 'package.json');
run(clone, 'git', ...author, 'commit', '--quiet', `--message=Build ${version}`);
run(clone, 'git', ...author, 'tag', '--annotate', `--message=${name} ${version}`, tag);
const tarball = run(clone, 'npm', 'pack', '--silent', '--pack-destination', root);
run(root, 'git', 'fetch', '--quiet', clone, 'tag', tag);

const sum = createHash('sha256')
  .update(readFileSync(join(root, tarball)))
  .digest('hex');
console.log(`${sum}  ${tarball}\nTo publish: git push origin ${tag}, and attach the tarball to the release.`);
