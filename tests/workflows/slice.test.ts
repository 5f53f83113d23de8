import { expect, test } from 'vitest';
import { ASK, check, expr, job, label, MAIN, REPLY, TEXT, workflow } from './support.ts';

const BROKEN = { run: `echo ${expr('nonsense(')}` };
const YOLO = '-p "$TEXT" --dangerously-skip-permissions';
const env = { TEXT, TOKEN: expr('secrets.DEPLOY') };
const outputOfFirst = expr('needs.first.outputs.value');
const upload = { uses: 'actions/upload-artifact@v4', with: { name: 'out', path: 'go.sh' } };
const download = { uses: 'actions/download-artifact@v4', with: { name: 'out' } };

const twoJobs = (first, later, value) =>
  workflow('issues', { first: job(first, { outputs: { value } }), later: job(later, { needs: 'first' }) });

test('a job is followed only if an earlier one hands it something of an LLM', async () => {
  const faults = async (first) => (await check({ [MAIN]: twoJobs(first, [BROKEN]) })).problems.length;
  expect(await faults([{ run: 'pytest', env: { OPENAI_API_KEY: expr('secrets.KEY') } }])).toBe(0);
  expect(await faults([ASK])).toBe(1);
});

test.each([
  ['a reply', [ASK], [{ run: `echo ${outputOfFirst}`, env }], REPLY],
  ['a command', [{ run: 'true' }], [{ run: `${outputOfFirst} ${YOLO}`, env }], 'claude'],
  ['a script', [{ run: `echo 'claude ${YOLO}' > go.sh` }, upload], [download, { run: 'bash go.sh', env }]],
])('a later job can be handed %s', async (_, first, later, value = '') => {
  expect(await label(twoJobs(first, later, value))).toBe('blocker');
});

test('a job that a reply reaches waits for the other jobs that it needs', async () => {
  const flow = (gate) =>
    workflow('issues', {
      gate: job([{ run: 'true' }], { if: gate }),
      first: job([ASK], { outputs: { value: REPLY } }),
      later: job([{ run: `echo ${outputOfFirst}`, env }], { needs: ['gate', 'first'] }),
    });
  expect(await label(flow("github.actor != 'octocat'"))).toBe('blocker');
  expect(await label(flow("github.actor == 'octocat'"))).not.toBe('blocker');
});

test("the word agent is a sign of an LLM only beside the flags of Cursor's command", async () => {
  expect(await label(workflow('issues', [{ run: 'agent --force -p "$TEXT"', env }]))).toBe('blocker');
  expect((await check({ [MAIN]: workflow('issues', [{ run: 'echo start the agent' }, BROKEN]) })).problems).toEqual([]);
});
