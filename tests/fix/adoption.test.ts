import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { CLI, folderWith, ROOT } from '../support/cli.ts';
import { commit, git, repositoryWith, write } from './git.ts';

const yaml = (path) => load(readFileSync(join(ROOT, path), 'utf8'));
const model = (tools) => `edgecut: 1
sources: { web: { trust: untrusted } }
tools: { push: { effects: [write] }, pay: { effects: [pay] } }
sessions: { bot: { context: [web], tools: [${tools}] } }
`;
const OLD = { 'edgecut.yaml': model('push') };
const WORSE = { 'edgecut.yaml': model('push, pay') };

/** Runs a script as a CI runner does, with `edgecut` and any other given commands on the path. */
function bash(script, cwd, env = {}, commands = {}) {
  const all = { edgecut: `exec "${process.execPath}" "${CLI}" "$@"`, ...commands };
  const bin = folderWith(Object.fromEntries(Object.entries(all).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`])));
  for (const name of Object.keys(all)) chmodSync(join(bin, name), 0o755);
  return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, NO_COLOR: '1', PATH: `${bin}:${process.env.PATH}`, ...env },
  });
}

/** A shallow clone of a pull request's merge commit. Its branch has moved on since the event's base. */
function pullRequest(change, meanwhile = {}) {
  const origin = repositoryWith(OLD);
  const base = git(origin, 'rev-parse', 'HEAD');
  git(origin, 'checkout', '--quiet', '-b', 'topic');
  commit(origin, change);
  git(origin, 'checkout', '--quiet', 'main');
  const tip = commit(origin, meanwhile);
  git(origin, 'checkout', '--quiet', '-b', 'merged');
  git(origin, 'merge', '--quiet', '--no-ff', '--no-edit', 'topic');
  const clone = folderWith();
  git(clone, 'clone', '--quiet', '--depth=1', pathToFileURL(origin).href, '.');
  return { clone, base, tip };
}

describe('the GitHub Action', () => {
  const action = yaml('action.yml');

  function runAction(cwd, event, base, inputs = {}, label = '', env = {}) {
    const runner = folderWith({ output: '', summary: '' });
    const values = {
      ...Object.fromEntries(
        Object.entries(action.inputs).map(([name, input]) => [`inputs.${name}`, inputs[name] ?? input.default]),
      ),
      'github.event_name': event,
      'github.event.pull_request.base.sha': base,
      'github.event.action': label ? 'labeled' : 'synchronize',
      'github.event.label.name': label,
      'github.token': 'unused',
    };
    const evaluate = (text) =>
      text
        .slice(3, -2)
        .split('||')
        .map((name) => values[name.trim()])
        .find(Boolean) ?? '';
    let result = {};
    for (const { id, run, env: own = {} } of action.runs.steps.filter((step) => step.run)) {
      result = bash(run, cwd, {
        ...Object.fromEntries(Object.entries(own).map(([name, text]) => [name, evaluate(text)])),
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_OUTPUT: join(runner, 'output'),
        GITHUB_STEP_SUMMARY: join(runner, 'summary'),
        GITHUB_SERVER_URL: 'https://github.example',
        GITHUB_SHA: git(cwd, 'rev-parse', 'HEAD'),
        ...env,
      });
      if (result.status !== 0) break;
      for (const [, name, value] of readFileSync(join(runner, 'output'), 'utf8').matchAll(/^(\w+)=(.*)/gm))
        values[`steps.${id}.outputs.${name}`] = value;
    }
    return { ...result, summary: readFileSync(join(runner, 'summary'), 'utf8') };
  }

  test('fetches the base and fails a pull request that adds a finding, with its reports written', () => {
    const { clone, base } = pullRequest(WORSE);
    const { status, summary } = runAction(clone, 'pull_request', base, { sarif: 'out.sarif', html: 'my report.html' });
    expect(status).toBe(1);
    expect(summary).toContain('injection:bot:pay');
    expect(JSON.parse(readFileSync(join(clone, 'out.sarif'), 'utf8')).version).toBe('2.1.0');
    expect(existsSync(join(clone, 'my report.html'))).toBe(true);
  });

  test.runIf(process.env.EDGECUT_TEST_ACTION_BUILD)(
    'builds the check where a runner has only the sources, and uses a restored build as it is',
    () => {
      const env = { GITHUB_ACTION_PATH: folderWith(), RUNNER_TEMP: folderWith() };
      for (const path of [
        'package.json',
        'package-lock.json',
        'tsconfig.json',
        'edgecut.schema.json',
        'docs',
        'scripts',
        'src',
      ])
        cpSync(join(ROOT, path), join(env.GITHUB_ACTION_PATH, path), { recursive: true });
      const [workflow, code] = ['ci-workflow/vulnerable/.github/workflows/triage.yml', 'source-agent/agent.py'].map(
        (path) => readFileSync(join(ROOT, 'examples', path), 'utf8'),
      );
      const { clone, base } = pullRequest({ '.github/workflows/t.yml': workflow, 'agent.py': code });
      const reports = { sarif: 'out.sarif', html: 'out.html' };
      const built = runAction(clone, 'pull_request', base, reports, '', env);
      expect(built, built.stderr).toMatchObject({
        status: 1,
        summary: expect.stringMatching(/t\.yml[\s\S]+agent\.py/),
      });
      expect(readFileSync(join(clone, 'out.html'), 'utf8')).toContain('Split the job');
      const cli = join(env.RUNNER_TEMP, readdirSync(env.RUNNER_TEMP)[0], 'cli.cjs');
      writeFileSync(cli, 'console.log("restored")');
      expect(runAction(clone, 'pull_request', base, {}, '', env).stdout).toContain('restored');
    },
    300_000,
  );

  test('does not blame a pull request for what its branch had or gained meanwhile', () => {
    const { clone, base } = pullRequest({ 'README.md': 'text' }, WORSE);
    expect(runAction(clone, 'pull_request', base).status).toBe(0);
  });

  test("lets a pull request silence its finding only on a maintainer's label", () => {
    const accept =
      'accept: [{ finding: "injection:bot:pay", severity: blocker, owner: o, until: 2999-01-01, reason: r }]';
    const { clone, base } = pullRequest({ 'edgecut.yaml': model('push, pay') + accept });
    const statuses = ['', 'bug', 'edgecut-trusted'].map(
      (label) => runAction(clone, 'pull_request', base, {}, label).status,
    );
    expect(statuses).toEqual([1, 1, 0]);
  });

  test('judges the whole system on a push, and stops on bad input', () => {
    const folder = repositoryWith(OLD);
    expect(runAction(folder, 'push').status).toBe(1);
    expect(runAction(folder, 'push', undefined, { 'fail-on': 'hgih' }).status).toBe(2);
  });
});

test('the GitLab job fetches its base and gates the merge request', () => {
  const { clone, tip } = pullRequest(WORSE);
  const script = yaml('examples/ci-gate/gitlab.yml').edgecut.script.join('\n');
  const { status, stdout } = bash(script, clone, { CI_MERGE_REQUEST_DIFF_BASE_SHA: tip });
  expect([status, existsSync(join(clone, 'edgecut.html'))]).toEqual([1, true]);
  expect(stdout).toContain('1 new');
});

describe('the pre-commit hook', () => {
  const [{ entry }] = yaml('.pre-commit-hooks.yaml');
  const hook = (folder, files, env = {}) => bash(`"$HOOKS"/${entry} ${files}`, folder, { HOOKS: ROOT, ...env }).status;

  test('judges what is staged, and neither a draft nor an old finding', () => {
    const folder = repositoryWith(OLD);
    write(folder, { 'notes.md': 'text', 'draft/edgecut.yaml': model('pay'), ...WORSE });
    git(folder, 'add', 'notes.md');
    expect(hook(folder, 'notes.md')).toBe(0);
    git(folder, 'add', 'edgecut.yaml');
    write(folder, OLD);
    expect(hook(folder, '--fail-on blocker edgecut.yaml notes.md')).toBe(1);
  });

  test.runIf(process.env.EDGECUT_TEST_PRE_COMMIT)('works under pre-commit itself', () => {
    const hooks = repositoryWith({ 'README.md': 'text' });
    for (const path of ['.pre-commit-hooks.yaml', entry]) cpSync(join(ROOT, path), join(hooks, path));
    symlinkSync(join(ROOT, 'dist'), join(hooks, 'dist'));
    const config = { repos: [{ repo: hooks, rev: commit(hooks), hooks: [{ id: 'edgecut' }] }] };
    const folder = repositoryWith({ ...OLD, '.pre-commit-config.yaml': JSON.stringify(config) });
    const env = { HOME: folderWith(), PRE_COMMIT: process.env.EDGECUT_TEST_PRE_COMMIT };
    const run = (script) => bash(script, folder, env);
    const commitOf = (file) => run(`git add ${file} && git -c user.name=a -c user.email=a@example.com commit -m x`);
    expect(run('"$PRE_COMMIT" install').status).toBe(0);
    write(folder, { 'notes.md': 'text', 'draft/edgecut.yaml': model('pay'), ...WORSE });
    expect(commitOf('notes.md').status).toBe(0);
    expect(commitOf('edgecut.yaml')).toMatchObject({ status: 1, stderr: expect.stringContaining('`pay`') });
    git(folder, 'reset', '--quiet', '--hard');
    expect(run('"$PRE_COMMIT" run --all-files')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('`push`'),
    });
  });

  test('judges everything when it is given all files', () => {
    const folder = repositoryWith(OLD);
    expect(hook(folder, 'edgecut.yaml')).toBe(1);
    write(folder, { 'notes.md': 'text' });
    git(folder, 'add', 'notes.md');
    expect(hook(folder, 'edgecut.yaml notes.md')).toBe(1);
  });

  test('judges a first commit whole, and a push by what it adds', () => {
    const fresh = folderWith(OLD);
    git(fresh, 'init', '--quiet');
    git(fresh, 'add', '.');
    expect(hook(fresh, 'edgecut.yaml')).toBe(1);
    const folder = repositoryWith(OLD);
    const pushed = { PRE_COMMIT_FROM_REF: git(folder, 'rev-parse', 'HEAD') };
    commit(folder, { 'notes.md': 'text' });
    expect(hook(folder, 'notes.md', pushed)).toBe(0);
    commit(folder, WORSE);
    expect(hook(folder, 'edgecut.yaml notes.md', pushed)).toBe(1);
  });
});

test("the organisation's shards check each repository once, and record those that they could not", () => {
  const { run } = yaml('examples/ci-gate/organisation.yml').jobs.check.steps[1];
  const owner = folderWith({ 'bad/edgecut.yaml': model('push'), 'good/edgecut.yaml': model('') });
  const gh = `if [ "$2" = list ]; then printf 'bad\\ngood\\ngone\\n'; else cp -r "$3" "$4"; fi`;
  const statuses = ['0', '1'].flatMap((shard) => {
    const cwd = folderWith();
    expect(bash(run, cwd, { GITHUB_REPOSITORY_OWNER: owner, SHARD: shard, SHARDS: '2' }, { gh }).status).toBe(0);
    const file = join(cwd, 'reports/statuses.tsv');
    return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
  });
  expect(statuses.sort()).toEqual(['bad\t1', 'gone\tnot-cloned', 'good\t0']);
});
