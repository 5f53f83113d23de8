import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';
import { proposingSteps, runProposal, runStep } from './stand-in.mjs';
import { claude, command, firstPlan, GEMINI, PATH, plansFor, workflow } from './workflows.ts';

const pushing = (step, after = '', on = undefined) =>
  workflow(step, { after, on, scopes: 'pull-requests: write' }).replace('contents: read', 'contents: write');

const LATER = `      - name: Test
        run: npm test
      - id: push
        name: Push
        run: git commit -am Fix && git push
      - name: Tell
        if: steps.push.outcome == 'success'
        run: echo pushed
      - name: Stay
        run: echo done
`;
const ACTION = '      - uses: peter-evans/create-pull-request@v7\n';
const SCRIPT = {
  'fix.py': `import os
from openai import OpenAI
reply = OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": os.environ["BODY"]}])
open("app.py", "w").write(reply.choices[0].message.content)
`,
};
SCRIPT['push.py'] = `${SCRIPT['fix.py']}os.system("git commit -am x && git push")\n`;
const BY_ITSELF = pushing(claude('Bash', 'Fix it and open a pull request.'));

test.each([
  ['an agent that pushes by itself', BY_ITSELF],
  ['an agent whose edits a later step tests and pushes', pushing(claude('Bash,Edit', 'Fix it.'), LATER)],
  ['Gemini before an action that opens the pull request', pushing(GEMINI.replace(/settings: .*\n.*\n +/, ''), ACTION)],
  [
    'a command that is followed by a push',
    pushing(command('|\n  gemini -y -p "$BODY"\n  git commit -am x\n  git push')),
  ],
  ['opencode', pushing(command('opencode run "Fix $BODY"'), LATER)],
  ['Cursor', pushing(command('cursor-agent -p --force "Fix $BODY"'), LATER)],
  ['a script that pushes by itself', pushing(command('python push.py').replace('github.token', 'secrets.BOT_PAT'))],
  ['aider', pushing(command('aider --yes --message "$BODY"'), LATER)],
  ['a script of the project', pushing(command('python fix.py'), LATER)],
])('the changes of %s become a draft pull request', async (_, text) => {
  const { changes, report, fixed } = await firstPlan(text, SCRIPT);
  expect(changes.filter(({ exact, endsJob }) => !exact || endsJob)).toEqual([]);
  expect([report.verdict, fixed.jobs.work.permissions.contents]).toEqual(['review', 'read']);
  expect(JSON.stringify(fixed.jobs.work)).not.toMatch(/git push|create-pull-request/);
  const home = folderWith();
  const edit = 'echo 2 > app.py && mkdir .github && echo x > .github/w.yml && echo 3 > new.py';
  const { changed, status, writes } = runProposal(fixed, proposingSteps(fixed)[0], home, edit);
  expect([changed, status]).toEqual(['true', 0]);
  expect(writes).toEqual([expect.arrayContaining(['pr', 'create', '--draft', 'main', 'agent/42-1'])]);
  const pushed = execFileSync('git', ['ls-tree', '-r', '--name-only', 'agent/42-1'], { cwd: join(home, 'origin') });
  expect(String(pushed)).toBe('app.py\nnew.py\n');
});

test('the plan names the steps that go, and leaves the others', async () => {
  const { changes, fixed } = await firstPlan(pushing(claude('Bash,Edit', 'Fix it.'), LATER));
  expect(changes[0].loses).toContain('`Test`, `Push` and `Tell`');
  expect(fixed.jobs.work.steps.at(-1).name).toBe('Stay');
});

test('changes to a pull request are posted as a patch', async () => {
  const { fixed } = await firstPlan(pushing(claude('Bash', 'Fix it and git push.'), '', 'pull_request_target:'));
  const { writes } = runProposal(fixed, proposingSteps(fixed)[0], folderWith(), 'echo 2 > app.py');
  expect(writes).toEqual([['pr', 'comment', '7', '--body-file', expect.stringContaining('    +2')]]);
});

describe('the proposing job', () => {
  test.each([
    'mkdir .github && echo x > .github/w.yml',
    'mkdir a && echo x > a/.envrc',
    'ln -s /etc/hostname link',
    `echo x > '.é'`,
  ])('refuses a patch that was not made by the step before: %s', async (edit) => {
    const { fixed } = await firstPlan(BY_ITSELF);
    const home = folderWith();
    const run = `${edit} && git add . && git diff --cached > "$RUNNER_TEMP/agent-changes.patch" && git reset -q --hard`;
    runStep({ run }, home);
    expect(runStep(proposingSteps(fixed)[0], home)).toMatchObject({ status: 1, writes: [] });
  });

  test.each([
    ['an existing branch', (text) => text.replace(/git push origin .*/, 'git push origin HEAD:main')],
    ['a personal token', (text) => text.replace(/(work-propose:[\s\S]*?)github\.token/, '$1secrets.BOT_PAT')],
    ['a merge', (text) => text.replace('gh pr create --draft', 'gh pr merge --auto; gh pr create')],
  ])('fails the check again with %s', async (_, change) => {
    const { text } = await firstPlan(BY_ITSELF);
    const statuses = [text, change(text)].map(
      (each) => edgecut(['check'], { cwd: folderWith({ [PATH]: each }) }).status,
    );
    expect(statuses).toEqual([0, 1]);
  });
});

test('a job that no edit can split is held for the reviewers that the threat model names', async () => {
  const files = {
    'fix.py': `${SCRIPT['fix.py']}os.system(reply.choices[0].message.content)\n`,
    'edgecut.yaml': 'edgecut: 1\nrepository: { environments: { agent: { reviewers: true } } }\n',
  };
  const [{ changes, texts }] = await plansFor(pushing(command('python fix.py')), files);
  expect(changes).toMatchObject([{ kind: 'approval', exact: true }]);
  expect(texts.get(PATH)).toContain('environment: "agent"');
});
