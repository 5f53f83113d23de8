import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';
import { actingSteps, inputSteps, runStep } from './stand-in.mjs';
import { claude, closedPlan, command, GEMINI, PATH, plansFor, workflow } from './workflows.ts';

const LABEL = ['issue', 'edit', '7', '--add-label', '"bug"'];
const COMMENT = ['issue', 'comment', '7', '--body', 'Thanks.'];
const ITEM = { number: 7, labels: ['bug'], comment: 'Thanks.', close: true };
const REPLY = `Here you are:\n\`\`\`json\n${JSON.stringify({ ...ITEM, issues: [ITEM], new_issues: [{ title: 'A', body: 'B' }] }, null, 1)}\n\`\`\``;

test.each([
  ['Claude with a shell', workflow(claude('Bash', 'Label it and comment.')), [LABEL, COMMENT]],
  [
    'Claude that closes',
    workflow(claude('Bash(gh issue comment:*),Bash(gh issue close:*)', 'Turn spam away.')),
    [COMMENT, ['issue', 'close', '7']],
  ],
  ['Gemini that only labels', workflow(GEMINI), [LABEL]],
  ['a file with CRLF', workflow(GEMINI).replaceAll('\n', '\r\n'), [LABEL]],
  [
    'a review',
    workflow(claude('Bash(gh pr comment:*)', 'Review it.'), {
      on: 'pull_request_target:',
      scopes: 'pull-requests: write',
    }),
    [['pr', ...COMMENT.slice(1)]],
  ],
  [
    'a scheduled run',
    workflow(claude('Bash(gh:*)', 'Label each open issue from gh issue list.'), {
      on: 'schedule: [{ cron: "0 0 * * *" }]',
    }),
    [LABEL],
  ],
  [
    'the Claude command',
    workflow(command('claude -p "Answer this --yolo. $BODY" --dangerously-skip-permissions')),
    [COMMENT],
  ],
  [
    'a command with an expression',
    workflow(
      command(`|\n  claude -p "Answer ${'${{ github.event.issue.title }}'}" \\\n    --allowedTools "Bash(gh:*)"`),
    ),
    [COMMENT],
  ],
  ['the Gemini command, fed by a pipe', workflow(command('echo "Label $BODY" | gemini --yolo')), [LABEL]],
  ['the Gemini command, with a bare prompt', workflow(command('gemini --yolo "Label $BODY" 2>&1 | tee log')), [LABEL]],
  ['opencode', workflow(command('opencode run -m a/b "Answer $BODY"')), [COMMENT]],
  ['Cline', workflow(command('cline -y "Answer $BODY"')), [COMMENT]],
  ['Cursor', workflow(command('cursor-agent -p --force "Answer $BODY"')), [COMMENT]],
  ['Copilot', workflow(command('copilot -p "Answer $BODY" --allow-all-tools')), [COMMENT]],
  ['Codex with no key in sight', workflow(command('codex exec --yolo "Answer $BODY"')), [COMMENT]],
  [
    'Codex with its key',
    workflow(command('codex exec --yolo "Answer $BODY"').replace('  API_KEY', '  OPENAI_API_KEY')),
    [COMMENT],
  ],
  [
    'a prompt in a here-document',
    workflow(command('|\n  claude -p --dangerously-skip-permissions <<EOF\n  Answer $BODY\n  EOF')),
    [COMMENT],
  ],
  [
    'an agent that opens issues',
    workflow(claude('Bash(gh issue create:*),Bash(gh issue list:*)', 'Sum up the week.')),
    [['issue', 'create', '--title', 'A', '--body', 'B']],
  ],
  [
    'a discussion',
    workflow(
      claude('Bash', 'Label and answer ${{ github.event.discussion.body }}').replace('-action@', '-base-action@'),
      {
        on: 'discussion: { types: [created] }',
        scopes: 'discussions: write',
      },
    ),
    ['value=LA_1', 'value=Thanks.'].map((value) => [
      'api',
      'graphql',
      '-f',
      'id=x',
      '-f',
      value,
      '-f',
      expect.any(String),
    ]),
  ],
])('the first plan for %s is a split that does the job', async (_, text, writes) => {
  const { changes, report, fixed } = await closedPlan(text);
  expect(changes).toMatchObject([
    { kind: 'split-session', exact: true, endsJob: undefined, loses: expect.stringContaining('no longer') },
  ]);
  expect(report.verdict).not.toBe('fail');
  expect(Object.values(fixed.jobs.work.permissions)).not.toContain('write');
  const home = folderWith();
  expect(runStep(inputSteps(fixed)[0], home)).toMatchObject({ status: 0, writes: [] });
  expect(runStep(actingSteps(fixed)[0], home, REPLY)).toMatchObject({ status: 0, writes });
});

test('the split keeps what it need not touch, and gives the agent the variables that it read', async () => {
  expect((await closedPlan(workflow(claude('Bash', 'Label it.')))).text).toMatch(
    /# The agent\.\n +- uses: anthropics[\s\S]+--max-turns 9 --model opus/,
  );
  const { fixed, changes } = await closedPlan(workflow(GEMINI));
  const agent = fixed.jobs.work.steps.at(-1);
  expect(agent).toMatchObject({
    env: { GITHUB_TOKEN: '' },
    with: { settings: expect.stringContaining('"debug": ${{ fromJSON(vars.DEBUG) }}') },
  });
  expect(changes[0].loses).toContain('start no other workflow');
  const { workspace } = runStep(inputSteps(fixed)[0], folderWith());
  expect(readFileSync(join(workspace, 'agent-input/variables.txt'), 'utf8')).toBe('ISSUE_BODY=x\n');
});

test('a job whose other step needs to write keeps its scopes, and a reply that is used stays as it is', async () => {
  const after =
    '      - run: gh issue comment 1 --body-file reply.md\n        env: { GH_TOKEN: "${{ github.token }}" }\n';
  const { fixed, changes } = await closedPlan(
    workflow(command('gemini --yolo -p "Answer $BODY" > reply.md'), { after }),
  );
  expect([Object.keys(fixed.jobs), fixed.jobs.work.permissions]).toEqual([['work'], undefined]);
  expect(changes[0].summary).toContain('keeps write permissions');
});

test.each([
  ['claude -p "$BODY" --dangerously-skip-permissions --output-format json', '{"result":"{\\"comment\\":1}"}'],
  [
    'claude -p "$BODY" --dangerously-skip-permissions "${MORE[@]}"; MORE=("--output-format" "json")',
    '{"result":"{\\"comment\\":1}"}',
  ],
  ['gemini --yolo < app.py -p "$BODY" > /dev/null', '{"comment":1}'],
])('the reply of `%s` is handed over, and its prompt has the brief', async (line, printed) => {
  const { steps } = (await closedPlan(workflow(command(line)))).fixed.jobs.work;
  const [home, program] = [folderWith(), line.split(' ')[0]];
  const fake = `${program}() { printf '%s\\n' "$@" > arguments; echo '${printed}'; }`;
  const { workspace } = runStep({ ...steps.at(-2), run: `${fake}\n${steps.at(-2).run}` }, home);
  expect(readFileSync(join(workspace, 'arguments'), 'utf8')).toMatch(/^-p\nx\n\nYou can read files/);
  expect(runStep(steps.at(-1), home).outputs.text.trim()).toBe('{"comment":1}');
});

test('each leg of a matrix has its own result, for its own issue', async () => {
  const text = workflow(claude('Bash', 'Label issue ${{ matrix.issue.number }} from gh issue view.')).replace(
    '    steps:',
    '    strategy:\n      matrix:\n        issue: [{ number: 7 }, { number: 8 }]\n    steps:',
  );
  const { fixed, report } = await closedPlan(text);
  const [work, act] = Object.values(fixed.jobs);
  expect([report.verdict === 'fail', act.strategy.matrix]).toEqual([false, work.strategy.matrix]);
  expect(act.steps[0].with.pattern).toBe(work.steps.at(-1).with.name);
  expect(act.steps[0].with.pattern).toContain('strategy.job-index');
  expect(act.steps[1].env.NUMBER).toBe('${{ matrix.issue.number }}');
  expect(runStep(act.steps[1], folderWith(), REPLY)).toMatchObject({ status: 0, writes: [LABEL] });
});

test('in a composite action a step acts, so that every caller keeps working', async () => {
  const path = '.github/actions/triage/action.yml';
  const step = claude('Bash', 'Label it.', '${{ inputs.key }}').replaceAll('\n', '\n      ');
  const action = `inputs: { key: {} }\nruns:\n  using: composite\n  steps:\n    - ${step}\n`;
  const text = workflow('uses: ./.github/actions/triage\nwith:\n  key: ${{ secrets.KEY }}');
  const { texts, report, changes } = await closedPlan(text, { [path]: action });
  expect([report.verdict === 'fail', changes.some(({ endsJob }) => endsJob)]).toEqual([false, false]);
  expect(runStep(actingSteps(load(texts.get(path)))[0], folderWith(), REPLY)).toMatchObject({ writes: [LABEL] });
});

test('a file that the agent wrote for a later step is written from its result', async () => {
  const after = '      - run: gh issue comment 1 --body-file out/answer.md\n';
  const { fixed, report } = await closedPlan(workflow(claude('Bash,Write', 'Write to out/answer.md.'), { after }));
  const reply = JSON.stringify({ files: { 'out/answer.md': 'Hello', 'app.py': 'gone' } });
  const { workspace } = runStep(fixed.jobs.work.steps.at(-2), folderWith(), reply);
  const read = (file) => readFileSync(join(workspace, file), 'utf8');
  expect([report.verdict === 'fail', read('out/answer.md'), read('app.py')]).toEqual([false, 'Hello\n', 'print(1)\n']);
});

test('a reply that was exported becomes an output, and reaches the steps that read it', async () => {
  const after = `      - run: gh issue comment 1 --body "$ANSWER"
      - run: echo '\${{ env.ANSWER }}'
      - run: echo done
`;
  const step = command('|\n  echo "ANSWER=$(gh models run m "$BODY")" >> "$GITHUB_ENV"');
  const { fixed, changes, report } = await closedPlan(workflow(step, { after }));
  expect([report.verdict === 'fail', changes.some(({ loses }) => loses)]).toEqual([false, false]);
  expect(fixed.jobs.work.steps.slice(2).map(({ env = {} }) => Object.values(env))).toEqual([
    ['${{ steps.reply.outputs.ANSWER }}'],
    ['${{ steps.reply.outputs.ANSWER }}'],
    [],
  ]);
});

test('a later step that posts over several lines keeps its permission', async () => {
  const after =
    '      - run: |\n          gh api \\\n            repos/a/b/issues/1/comments \\\n            -f body=done\n';
  const { fixed } = await closedPlan(workflow(GEMINI, { after }));
  expect((fixed.jobs.work.permissions ?? fixed.permissions).issues).toBe('write');
});

test.each(['gemini --yolo -p "Review $BODY"', 'claude -p "Review $BODY" --allowedTools Bash'])(
  "`%s` no longer obeys a pull request's settings",
  async (line) => {
    const text = workflow(command(line), { on: 'pull_request_target:', scopes: 'pull-requests: write' }).replace(
      '      # The agent.',
      '      - run: gh pr checkout ${{ github.event.number }}',
    );
    expect((await closedPlan(text)).changes).toMatchObject([{ kind: 'split-session', exact: true }]);
  },
);

describe('the acting job', () => {
  const actingStep = async (text) => actingSteps((await closedPlan(text)).fixed)[0];

  test('lets nothing through but existing labels and a comment', async () => {
    const step = await actingStep(workflow(claude('Bash', 'Label it and comment.')));
    const home = folderWith();
    const comment = '$(touch made) `touch made` --body-file /etc/hostname\n"';
    const reply = JSON.stringify({
      labels: ['admin', '--help', { a: 1 }, 'needs, info'],
      comment,
      number: 8,
      close: true,
    });
    const { writes, workspace } = runStep(step, home, reply);
    expect(writes).toEqual([
      [...LABEL.slice(0, -1), '"needs, info"'],
      [...COMMENT.slice(0, -1), comment],
    ]);
    expect(existsSync(join(workspace, 'made'))).toBe(false);
    expect(runStep(step, home, '{"labels":"bug","comment":7}')).toMatchObject({ status: 0, writes: [] });
    const { status, writes: none } = runStep(step, home, 'I could not decide.');
    expect([status > 0, none]).toEqual([true, []]);
  });
});

test('plans that end the job come last, and say so', async () => {
  const plans = await plansFor(workflow(GEMINI).replace('ubuntu-latest', 'self-hosted'));
  expect(plans.map(({ changes }) => [changes[0].kind, changes.some(({ endsJob }) => endsJob)])).toEqual([
    ['split-session', false],
    ['approval', false],
    [expect.any(String), true],
  ]);
  expect(plans.flatMap(({ changes }) => changes).every(({ loses }) => loses)).toBe(true);
});

test('a generated file is never edited', async () => {
  const plans = await plansFor(`# This file is generated. DO NOT EDIT.\n${workflow(GEMINI)}`);
  expect(plans.map(({ texts }) => texts.size)).toEqual(plans.map(() => 0));
});

describe('a key in the workflow', () => {
  const KEY = ['sk', 'ant', 'api03', 'Ab3dEf7hIj9kLm2nOp4qRs6tUv8wXy0z'.repeat(3)].join('-');
  const ALL = [
    'check',
    'check --verbose',
    'check --format html',
    'check --format markdown',
    'fix',
    'fix --format json',
    'fix --format diff',
  ];

  test('stays out of a patch that still applies', () => {
    const cwd = folderWith({
      [PATH]: workflow(claude('Bash', 'Label it.', KEY).replace('with:', 'with:\n  bot_name: a\n  bot_id: b')),
    });
    for (const args of ALL) expect(edgecut(args.split(' '), { cwd }).stdout, args).not.toContain(KEY.slice(20, 40));
    execFileSync('git', ['apply'], { cwd, input: edgecut(['fix', '--format', 'diff'], { cwd }).stdout });
    expect(edgecut(['check'], { cwd }).status).toBe(0);
  });

  test('withholds a patch that cannot do without it, and --write makes the edit', () => {
    const cwd = folderWith();
    const text = workflow(
      command(`curl -u admin:Xk9mQ2vL7pRt4wZs https://x.example; claude -p "$BODY" --dangerously-skip-permissions`),
    );
    writeFileSync(join(cwd, 'w.yml'), text);
    for (const args of ALL)
      expect(edgecut([...args.split(' '), 'w.yml'], { cwd }).stdout, args).not.toContain('Xk9mQ2');
    expect(edgecut(['fix', 'w.yml', '--format', 'diff'], { cwd })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('--write'),
    });
    expect(edgecut(['fix', 'w.yml', '--write'], { cwd }).status).toBe(0);
    expect(readFileSync(join(cwd, 'w.yml'), 'utf8')).toContain('admin:Xk9mQ2vL7pRt4wZs');
    expect(edgecut(['check', 'w.yml'], { cwd }).status).toBe(0);
  });
});
