import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { checkProject } from '../../src/project/check/check.ts';
import { loadProject } from '../../src/project/check/load.ts';
import { openTarget } from '../../src/project/check/target.ts';
import { folderWith } from '../support/cli.ts';
import { performingSteps, queueSteps, runQueue, runStep } from './stand-in.mjs';
import { claude, command, firstPlan, PATH, plansFor, workflow } from './workflows.ts';

const SHELL = claude('Bash', 'Run the tests, and gh issue list.');
const check = async (text) => checkProject(await loadProject(openTarget(folderWith({ [PATH]: text }))), 'high');

describe('a key behind the relay', () => {
  const worst = ({ findings }) =>
    findings.filter((each) => JSON.stringify(each).includes('shares a user with the runner'));

  test('is a possible blocker where the LLM runs code, and the plan says so', async () => {
    const { changes, report } = await firstPlan(workflow(SHELL));
    expect(worst(report)).toContainEqual(expect.objectContaining({ rule: 'injection', worstCase: 'blocker' }));
    expect(changes[0].summary).toContain('possible blocker');
  });

  test('is one where a later step runs what it wrote', async () => {
    const after = '      - run: npm test\n';
    const { report } = await firstPlan(workflow(claude('Edit', 'Fix it.'), { after }));
    expect([report.verdict, worst(report).map(({ worstCase }) => worstCase)]).toEqual(['review', ['blocker']]);
  });

  test('is safe from an agent that only calls gh', async () => {
    const step = claude('Bash(gh issue view:*),Bash(gh label create:*)', 'Use gh label create.');
    const { changes, report } = await firstPlan(workflow(step));
    expect([changes[0].form, worst(report)]).toEqual(['queue', []]);
  });
});

describe('of the two splits', () => {
  const forms = async (step) =>
    (await plansFor(`name: Triage\n${workflow(step)}`))
      .slice(0, 2)
      .map(({ changes: [{ kind, form }] }) => form ?? kind);

  test.each([
    ['Bash(gh issue view:*),Bash(gh issue edit:*),Bash(gh search:*)', 'Label it, and look for duplicates.'],
    ['Bash', 'Read it with gh issue view, and use gh issue edit --add-label.'],
  ])('the closed result comes first for %s, which only talks', async (tools, prompt) => {
    expect((await forms(claude(tools, prompt)))[0]).toBe('split-session');
  });

  test.each([
    'Reproduce it, then use gh issue comment.',
    'See gh api repos/o/r/releases, then use gh issue comment.',
    'テストを実行して gh issue comment',
    'Help.',
  ])('the queue comes first, and the closed result next, for "%s"', async (prompt) => {
    expect(await forms(claude('Bash', prompt))).toEqual(['queue', 'split-session']);
  });
});

test("an agent that pays with the job's token needs no relay, and keeps that scope", async () => {
  const step = command('copilot --allow-all-tools -p "Run the tests for $BODY"').replace(/ +API_KEY.*\n/, '');
  const { changes, fixed } = await firstPlan(workflow(step, { scopes: 'issues: write\n  copilot-requests: write' }));
  expect(changes).toMatchObject([{ form: 'queue', doubt: undefined }]);
  expect(fixed.jobs.work.permissions).toMatchObject({ issues: 'read', 'copilot-requests': 'write' });
});

test('a job that had no list of scopes can still read the logs that it is told to', async () => {
  const text = workflow(claude('Bash', 'Run the tests, and see gh run view.')).replace(/permissions:\n.*\n.*\n/, '');
  expect((await firstPlan(text)).fixed.jobs.work.permissions.actions).toBe('read');
});

describe('a cache that a release restores', () => {
  const RELEASE = '.github/workflows/release.yml';
  const planWith = async (steps) => {
    const release = `on: push\njobs:\n  publish:\n    runs-on: ubuntu-latest\n    steps:\n${steps}\n      - run: npm publish\n`;
    const plan = await firstPlan(workflow(SHELL, { on: "schedule: [{ cron: '0 0 * * *' }]" }), { [RELEASE]: release });
    expect(plan.changes.map(({ exact }) => exact)).toEqual([true, true]);
    return { ...plan, steps: load(plan.texts.get(RELEASE) ?? release).jobs.publish.steps.slice(0, -1) };
  };
  const step = (uses, ...inputs) =>
    `      - uses: ${uses}\n        with:\n${inputs.map((each) => `          ${each}`).join('\n')}`;

  test.each([
    [step('actions/setup-node@v4', 'cache: npm'), { cache: '' }],
    [step('actions/setup-node@v6', 'cache: npm'), { cache: '', 'package-manager-cache': false }],
    ['      - uses: actions/setup-go@v5', { cache: false }],
    [step('astral-sh/setup-uv@v6', 'enable-cache: true'), { 'enable-cache': false }],
  ])('is turned off there: %s', async (given, inputs) => {
    const { steps, text } = await planWith(given);
    expect([steps[0].with, text.includes('cache-mode')]).toEqual([inputs, false]);
  });

  test('leaves an empty step where others ask whether it was found', async () => {
    const cache = step('actions/cache@v4', 'key: deps', 'path: deps');
    const { steps } = await planWith(
      `${cache}\n${cache}\n        id: deps\n      - if: steps.deps.outputs.cache-hit != 'true'\n        run: npm ci`,
    );
    expect(steps).toMatchObject([{ id: 'deps', run: expect.stringMatching(/^echo/) }, { run: 'npm ci' }]);
  });

  test('stays where it carries the build from one job to the next', async () => {
    const { steps, fixed } = await planWith(step('actions/cache/restore@v4', 'key: ${{ github.sha }}', 'path: dist'));
    expect([steps.length, fixed.jobs.work['cache-mode']]).toEqual([1, 'read']);
  });
});

test.each([
  'run: gh pr merge "$URL" --squash --delete-branch',
  'run: |\n          gh pr merge --auto \\\n            --squash || true',
  'run: |\n          echo Auto-merge is on\n          gh pr merge --squash',
  'uses: peter-evans/enable-pull-request-automerge@v3',
  'uses: actions/github-script@v7\n        with:\n          script: await github.rest.pulls.merge({ ...context.repo })',
])('a workflow that merges by itself leaves that to a person: %s', async (merge) => {
  const after = `      - run: git commit -am Fix && git push\n      - ${merge}\n`;
  const { changes, text } = await firstPlan(workflow(SHELL, { after }).replace('contents: read', 'contents: write'));
  expect(changes).toMatchObject([{ form: 'queue' }, { exact: true, doubt: expect.any(String) }]);
  expect(text).not.toMatch(/pr merge|--squash|automerge|pulls\.merge/);
});

describe('each leg of a matrix', () => {
  const after = (run) =>
    `      - env: { HOOK: "\${{ secrets.HOOK }}", ANSWER: "\${{ steps.agent.outputs.structured_output }}" }\n        run: ${run}\n`;
  const planFor = (run) =>
    firstPlan(
      workflow(`id: agent\n${SHELL}`, { after: after(run) }).replace(
        '    steps:',
        '    strategy: { matrix: { part: [a, b] } }\n$&',
      ),
    );

  test('hands its own outputs to the steps that move', async () => {
    const { changes, fixed } = await planFor('curl -d "$ANSWER" "$HOOK"');
    const { work, 'work-act': act } = fixed.jobs;
    const home = folderWith();
    const save = work.steps.at(-2);
    runStep({ ...save, run: save.run.replaceAll('/tmp/', `${home}/temp/`) }, home, '', { OUTPUT_0: 'One\nx=2' });
    const { outputs } = runStep(act.steps[1], home);
    expect([changes[0].doubt, work.outputs, outputs]).toEqual([
      undefined,
      undefined,
      { json: '{"agent-structured_output":"One\\nx=2"}' },
    ]);
    expect(act.steps.at(-1).env.ANSWER).toContain("outputs.json || '{}').agent-structured_output");
  });

  test('is still followed on that way', async () => {
    const { text } = await planFor('curl -d "$ANSWER" "$HOOK"');
    const verdicts = [text, text.replace('curl -d', 'eval')].map(async (each) => (await check(each)).verdict);
    expect(await Promise.all(verdicts)).toEqual(['review', 'fail']);
  });
});

test.each([
  ['git push', '1'],
  ['git commit -am Fix && git push', '0'],
])('an agent that loses its shell leaves its changes ready for `%s`', async (push, commits) => {
  const step = `${claude('Bash,Edit', 'Fix it.').replace(/anthropic_api_key.*/, 'use_bedrock: true')}\nenv:\n  AWS_KEY: \${{ secrets.AWS_KEY }}`;
  const text = workflow(step, { after: `      - run: ${push}\n` }).replace('contents: read', 'contents: write');
  const ready = (await firstPlan(text)).fixed.jobs.work.steps.find(({ name }) => name?.startsWith('Ready'));
  const run = `mkdir agent-input && touch agent-input/a && echo 2 > app.py\n${ready.run}\nls; git rev-list --count origin/main..`;
  expect(runStep({ ...ready, run }, folderWith()).stdout).toBe(`app.py\n${commits}\n`);
});

test.each([SHELL, claude('Bash(gh issue edit:*)', 'Label it.')])(
  'an input in capitals is not set twice: %#',
  async (step) => {
    const { text } = await firstPlan(workflow(step.replace('github_token', 'GITHUB_TOKEN')));
    expect(text.match(/github_token:/gi)).toEqual(['GITHUB_TOKEN:']);
  },
);

test.each(['Bash', 'Read'])('Claude with %s, once it has a prompt, still waits to be mentioned', async (tools) => {
  const step = claude(tools, '').replace(/prompt: .*/, 'trigger_phrase: /help');
  const text = workflow(step, { on: 'issue_comment:' }).replace('contents: read', 'contents: write');
  const { changes, fixed } = await firstPlan(text);
  const { work } = fixed.jobs;
  expect([changes[0].doubt ?? '', work.steps.map(({ name }) => name)]).toEqual([
    expect.not.stringContaining('branch'),
    expect.arrayContaining(["Switch to the pull request's branch"]),
  ]);
  expect([work.if, JSON.stringify(work.steps)]).toEqual([
    expect.stringMatching(/contains\(github.event.comment.body .*, '\/help'\)/),
    expect.stringContaining('newest request'),
  ]);
});

test('an agent that changes nothing but its own hidden files proposes nothing', async () => {
  const after = '      - uses: peter-evans/create-pull-request@v7\n';
  const text = workflow(claude('Edit', 'Fix it.'), { after }).replace('contents: read', 'contents: write');
  const { fixed } = await firstPlan(text);
  const script = `export TITLE=Fix\ntouch .log\n${fixed.jobs.work.steps.at(-2).run}`;
  const { agent, status, writes } = runQueue(queueSteps(fixed)[0], performingSteps(fixed)[0], folderWith(), script);
  expect([agent.status, status, writes]).toEqual([0, 0, []]);
});

test('a later job no longer opens a pull request from a branch that is not there', async () => {
  const after = `      - run: git commit -am Fix && git push origin HEAD:fix
  open:
    needs: work
    runs-on: ubuntu-latest
    steps:
      - name: Open
        run: gh pr create --head fix --fill
`;
  const { changes, fixed } = await firstPlan(workflow(SHELL, { after }).replace('contents: read', 'contents: write'));
  expect([changes[0].loses, fixed.jobs.open.steps]).toEqual([
    expect.stringContaining('`Open` no longer runs'),
    [{ run: expect.stringMatching(/^echo/) }],
  ]);
});

test("Qwen's action is pointed at the relay by its own input", async () => {
  const step = `uses: QwenLM/qwen-code-action@v1
env:
  BODY: \${{ github.event.issue.body }}
with:
  openai_api_key: \${{ secrets.QWEN }}
  openai_base_url: \${{ vars.URL }}
  prompt: /triage $BODY`;
  const { steps } = (await firstPlan(workflow(step))).fixed.jobs.work;
  expect([steps[0].env.KEYS, steps.at(-2).with.openai_base_url]).toEqual([
    expect.stringMatching(/^QWEN \$\{\{ vars.URL \|\| 'https:..dashscope/),
    'http://127.0.0.1:8790',
  ]);
});

test('nor does a step of the same job that would open it through the API', async () => {
  const after = `      - run: git commit -am Fix && git push origin HEAD:fix
      - name: Open
        run: curl -X POST "https://api.github.com/repos/o/r/pulls" -d '{"head":"fix"}'
`;
  const { changes, text } = await firstPlan(workflow(SHELL, { after }).replace('contents: read', 'contents: write'));
  expect([changes[0].loses, text.includes('"head"')]).toEqual([expect.stringContaining('`Open` no longer'), false]);
});

test.each([
  ['[opened]', '', 'run-agent'],
  ['[opened, labeled]', "    if: github.event.action == 'opened' || github.event.label.name == 'look'\n", 'look'],
])("an agent that cannot be split waits for a label on a fork's pull request: %s", async (types, when, label) => {
  const step = 'uses: OpenHands/extensions/plugins/pr-review@main\nwith:\n  llm-api-key: ${{ secrets.KEY }}';
  const on = `pull_request_target:\n    branches: [main]\n    types: ${types}`;
  const { changes, fixed } = await firstPlan(workflow(step, { on }).replace('    steps:', `${when}$&`));
  expect([changes, fixed.on.pull_request_target]).toMatchObject([
    [{ exact: true, summary: expect.stringContaining(`\`${label}\``) }],
    { branches: ['main'], types: ['opened', 'labeled'] },
  ]);
});

test.each([
  ['QwenLM/qwen-code-action@v1', 'openai_api_key', true],
  ['google-github-actions/run-gemini-cli@v0', 'gemini_api_key', false],
])('an empty list of tools is no fix for Qwen, which then has them all: %s', async (action, key, fails) => {
  const step = `uses: ${action}
with:
  ${key}: \${{ secrets.KEY }}
  settings: '{"tools": {"core": []}}'
  prompt: \${{ github.event.issue.body }}`;
  expect((await check(workflow(step))).verdict === 'fail').toBe(fails);
});

test("a step that moves gets the checkout that its own inputs need, and Claude's log by its name", async () => {
  const before = `      - id: load
        uses: ./.github/actions/load
      - run: gh issue comment 1 --body "\${{ steps.load.outputs.text }}"
`;
  const after = `      - run: curl -d "@$(dirname "$LOG")/claude-execution-output.json" \${{ secrets.HOOK }}\n`;
  const text = workflow(SHELL, { after }).replace('      # The agent.', `${before}$&`);
  const action = 'runs: { using: composite, steps: [{ run: cat a, shell: bash }] }';
  const { jobs } = (await firstPlan(text, { '.github/actions/load/action.yml': action })).fixed;
  expect(jobs['work-start'].steps.map(({ uses }) => uses)).toEqual([
    'actions/checkout@v6',
    './.github/actions/load',
    undefined,
  ]);
  expect(jobs.work.steps.at(-2).run).toContain('cp "$RUNNER_TEMP/claude-execution-output.json"');
});

test('a setting that denies the shell says that its rules go with it', async () => {
  const step =
    'uses: sst/opencode/github@latest\nenv:\n  OPENAI_API_KEY: ${{ secrets.KEY }}\nwith:\n  prompt: Answer each open issue with gh issue comment.';
  const files = { 'opencode.json': '{ "permission": { "bash": { "*": "deny", "gh*": "allow" } } }' };
  const text = workflow(step, { on: "schedule: [{ cron: '0 0 * * *' }]" });
  const changes = (await plansFor(text, files)).flatMap((plan) => plan.changes);
  expect(changes.find(({ summary }) => summary.includes('OPENCODE_PERMISSION')).loses).toContain('`bash(gh*)`');
});

test("what a named subagent is told counts as the agent's task", async () => {
  const files = { '.claude/agents/sorter.md': 'Run the tests, then `git add .state && git commit && git push`.' };
  const text = workflow(claude('Bash', 'Use the sorter subagent.')).replace('contents: read', 'contents: write');
  expect((await firstPlan(text, files)).changes[0].doubt).toContain('`.state`, which is hidden');
});

test.each([
  ['.state/queue.json', expect.stringContaining('`.state/queue.json`, which is hidden')],
  ['. ./src', undefined],
])('a push of %s', async (paths, doubt) => {
  const after = `      - run: git add ${paths} && git commit -m Note && git push\n`;
  const text = workflow(claude('Bash', 'Run the tests.'), { after }).replace('contents: read', 'contents: write');
  expect((await firstPlan(text)).changes).toMatchObject([{ form: 'queue', doubt }]);
});
