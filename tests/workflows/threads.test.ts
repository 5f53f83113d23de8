import { expect, test } from 'vitest';
import { loadProject } from '../../src/project/check/load.ts';
import { openTarget } from '../../src/project/check/target.ts';
import { edgecut, folderWith } from '../support/cli.ts';

const TEXT = '${{ github.event.issue.body }}';
const agent = (prompt) => ({
  run: 'claude -p "$T" --dangerously-skip-permissions',
  env: { T: prompt, K: '${{ secrets.K }}' },
});
const workflow = (name, on, steps, more = {}) =>
  JSON.stringify({ name, on, ...more, jobs: { a: { 'runs-on': 'ubuntu-latest', steps } } }, null, 1);
const cache = { uses: 'actions/cache@v5', with: { path: 'inbox', key: 'inbox' } };
const artifact = (verb) => ({ uses: `actions/${verb}-artifact@v4`, with: { name: 'reply', path: 'out' } });

/** Workflows that bear on each other, far apart among many that do not. */
const LINKED = {
  'a-reads-cache.yml': workflow('Digest', { schedule: [{ cron: '0 0 * * *' }] }, [cache, agent('Go on')]),
  'z-fills-cache.yml': workflow('Collect', 'issues', [cache, { run: 'echo "$T" >> inbox/all', env: { T: TEXT } }], {
    'cache-mode': 'write',
  }),
  'a-same.yaml': workflow('One', 'issues', [agent(TEXT)]),
  'a-same.yml': workflow('Other', 'issues', [{ run: 'true' }, { ...agent(TEXT), run: 'claude -p "$T"' }]),
  'b-uploads.yml': workflow('Ask', 'issues', [{ ...agent(TEXT), run: 'claude -p "$T" > out/r' }, artifact('upload')]),
  'y-follows.yml': workflow('Act', { workflow_run: { workflows: ['Ask'] } }, [artifact('download'), agent('Go on')]),
  'c-broken.yml': 'on: issues\njobs:\n  a: [claude -p\n',
  'd-idle-broken.yml': 'on: push\njobs: [\n',
};

function repository(fillers) {
  const many = Array.from({ length: fillers }, (_, at) => [
    `m-${at}.yml`,
    workflow(`M ${at}`, 'issues', [agent(TEXT)]),
  ]);
  const files = [...Object.entries(LINKED), ...many].map(([name, text]) => [`.github/workflows/${name}`, text]);
  return folderWith(Object.fromEntries(files));
}

const check = (folder, threads) =>
  edgecut(['check', folder, '--format', 'json'], { env: { EDGECUT_THREADS: threads, EDGECUT_DEBUG: '1' } });

test('the report is the same on one thread and on three', () => {
  const folder = repository(400);
  const [alone, shared] = [check(folder, '1'), check(folder, '3')];
  expect(shared).toEqual(alone);
  const { findings, sessions, problems, warnings } = JSON.parse(shared.stdout);
  const isLinked = ({ id }) => !id.includes('m-');
  expect(findings.filter(isLinked)).toEqual(JSON.parse(check(repository(0), '1').stdout).findings);
  expect(findings.some(({ id }) => id.includes('a-reads-cache'))).toBe(true);
  expect(sessions.filter(({ id }) => id.startsWith('a-same/'))).toHaveLength(2);
  expect(problems.map(({ span }) => span.file)).toEqual(['.github/workflows/c-broken.yml']);
  expect(warnings.map(({ file }) => file)).toEqual(['.github/workflows/d-idle-broken.yml']);
});

test('a workflow whose document was dropped has the same remedies', async () => {
  const remedies = async (fillers) =>
    (await loadProject(openTarget(repository(fillers)))).details.get('m-0/a/claude').remedies;
  const kept = await remedies(1);
  expect(kept).not.toHaveLength(0);
  expect(await remedies(120)).toEqual(kept);
});
