import { dump, load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { breaksBetween } from '../../src/scan/workflows/remedies/continuity.ts';
import { folderWith } from '../support/cli.ts';
import { runQueue, runStep } from './stand-in.mjs';
import { claude, firstPlan, workflow } from './workflows.ts';

const FILES = { 'post.py': 'import requests\n' };
const repository = { peek: (path) => FILES[path], action: () => undefined };
const BESIDE = { job: { run: { repository } }, place: { path: ['jobs', 'a', 'steps', 0] } };
const CHECKOUT = { uses: 'actions/checkout@v6' };
const top = (jobs, on = 'issues') => ({ on, jobs });
const breaks = (before, after) => breaksBetween(before, after, BESIDE);

describe('the check of an edited workflow', () => {
  test.each([
    ['`steps.x`', { id: 'x', run: 'echo y=1 >> "$GITHUB_OUTPUT"' }, { run: 'echo ${{ steps.x.outputs.y }}' }],
    ['`steps.x`', { id: 'x', run: 'true' }, { if: "steps.x.outcome == 'success'", run: 'true' }],
    ['the variable `KIND`', { run: 'echo "KIND=1" >> "$GITHUB_ENV"' }, { run: 'echo "$KIND"' }],
    ['the variable `KIND`', { run: 'echo "KIND=1" >> "$GITHUB_ENV"' }, { if: 'env.KIND', run: 'true' }],
    ['a checkout', CHECKOUT, { uses: './.github/actions/own' }],
    ['a checkout', CHECKOUT, { run: 'ls', 'working-directory': 'web' }],
    ['the file `/tmp/answer`', { run: 'ask > /tmp/answer' }, { run: 'gh issue comment 1 --body-file /tmp/answer' }],
    ['the file `coverage.xml`', { run: 'tox' }, { run: 'cat coverage.xml' }],
    ["Python's packages", { run: 'pip install requests' }, { run: 'python post.py' }],
  ])('a step that moves away from %s is named', (what, maker, user) => {
    const moved = { name: 'Use', ...user };
    const before = top({ a: { steps: [maker, moved] } });
    const split = (steps) => top({ a: { steps: [maker] }, b: { needs: 'a', steps } });
    expect(breaks(before, split([moved]))).toEqual([`\`Use\` no longer has ${what}.`]);
    if (!what.includes('coverage')) expect(breaks(before, split([maker, moved]))).toEqual([]);
  });

  test('so is a job that has not changed, and reads an output that is gone', () => {
    const b = { needs: 'a', steps: [{ run: 'echo ${{ needs.a.outputs.kind }}' }] };
    const before = top({ a: { outputs: { kind: 'bug' } }, b });
    expect(breaks(before, top({ a: {}, b }))).toEqual(['`b` no longer has `needs.a.outputs.kind`.']);
  });

  test('what was broken before is not held against the edit', () => {
    const step = { run: 'echo ${{ steps.gone.outputs.x }} $UNSET' };
    expect(breaks(top({ a: { steps: [step] } }), top({ a: { steps: [CHECKOUT, step] } }))).toEqual([]);
  });

  test.each([
    ['an input twice', { steps: [{ uses: 'a/b@v1', with: { github_token: 1, GITHUB_TOKEN: 1 } }] }],
    ['an id twice', { steps: [{ id: 'relay' }, { id: 'Relay' }] }],
    ['a job that is not there', { needs: 'gone' }],
  ])('a file that names %s is refused', (_, a) => {
    expect(breaks(top({ a: {} }), top({ a }))).toBeUndefined();
  });

  test('a lost trigger is named, and so is an action that stops waiting for its phrase', () => {
    const on = (...types) => ({ issues: { types } });
    expect(breaks(top({}, on('opened', 'edited')), top({}, on('opened')))).toEqual([
      'It no longer starts on `issues: edited`.',
    ]);
    const job = (inputs, when) => top({ a: { if: when, steps: [{ uses: 'a/claude-code-action@v1', with: inputs }] } });
    expect(breaks(job({}), job({ prompt: 'Go' }))).toEqual(['`a` no longer waits for Claude to be named.']);
    expect(breaks(job({}), job({ prompt: 'Go' }, "contains(github.event.comment.body, '@claude')"))).toEqual([]);
  });

  test('a plan says what the check finds', async () => {
    const after = '      - run: tox\n      - name: Tell\n        run: gh issue lock 7 && cat coverage.xml\n';
    const { changes } = await firstPlan(workflow(claude('Bash', 'Run the tests.'), { after }));
    expect(changes.map(({ doubt }) => doubt).join()).toContain('`Tell` no longer has the file `coverage.xml`.');
  });

  test('it finds nothing where a moved step reads a file with no ending, or one that stays names an App', async () => {
    const after = '      - run: if [ -f /tmp/done ]; then gh issue lock 7; fi\n';
    const start = `- uses: actions/create-github-app-token@v2
        id: app
      - run: git config user.name "\${{ steps.app.outputs.app-slug }}[bot]"
      # The agent.`;
    const text = workflow(claude('Bash', 'Run the tests, and touch /tmp/done.'), { after });
    const plan = await firstPlan(text.replace('# The agent.', start));
    expect(plan.changes).toMatchObject([{ form: 'queue', doubt: undefined }]);
    expect(plan.text).toContain('user.name "github-actions[bot]"');
    expect(plan.text).toContain('cp "/tmp/done"');
  });
});

describe("a pull request's branch", () => {
  const tagMode = load(workflow(claude('Bash', ''), { on: 'issue_comment:', scopes: 'issues: write' }));
  tagMode.permissions.contents = 'write';
  tagMode.jobs.work.if = "!contains(github.actor, 'bot')";
  delete tagMode.jobs.work.steps[1].with.prompt;

  test.each([
    [false, '--base=topic'],
    [true, '--base=main'],
  ])('is what a request in a comment changes, unless it is a fork (%s)', async (isCrossRepository, base) => {
    const { fixed, changes } = await firstPlan(dump(tagMode));
    const steps = Object.values(fixed.jobs).flatMap((job) => job.steps);
    const named = (start) => steps.find(({ name }) => name?.startsWith(start));
    expect([changes[0].doubt, fixed.jobs.work.if]).toEqual([undefined, expect.stringContaining("'@claude'")]);

    const home = folderWith();
    runStep({ run: 'git push -q origin main:topic && git branch -rD origin/topic' }, home);
    const pull = JSON.stringify({ headRefName: 'topic', state: 'OPEN', isCrossRepository });
    const script = `(gh() { echo '${pull}'; }\n${named('Switch').run})
echo 2 > app.py && git -c user.name=a -c user.email=a@example.com commit -qam Fix && git push`;
    const { writes } = runQueue(named('Queue'), named('Validate'), home, `NUMBER=7\n${script}`);
    expect(writes).toEqual([expect.arrayContaining([base])]);
  });

  test.each([
    [true, ''],
    [false, '\n        with: { ref: main }'],
  ])('takes the place of its merge (%s), which no pull request can have as its base', async (isSwitched, inputs) => {
    const on = 'issues:\n  pull_request_review_comment:';
    const text = workflow(claude('Bash', 'Fix it and git push.'), { on })
      .replace('contents: read', 'contents: write')
      .replace('checkout@v6', `checkout@v6${inputs}`);
    const { fixed } = await firstPlan(text);
    expect(fixed.jobs.work.steps.some((step) => step.if === "endsWith(github.ref, '/merge')")).toBe(isSwitched);
  });
});
