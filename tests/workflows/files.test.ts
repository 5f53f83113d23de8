import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelOf } from '../../bench/workflow-labels.ts';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';
import { ASK, CHECKOUT, check, job, label, MAIN, REPLY, run, SHELL_AGENT, script, workflow } from './support.ts';

const VULNERABLE = readFileSync(join(ROOT, 'examples/ci-workflow/vulnerable/.github/workflows/triage.yml'), 'utf8');

test('the examples fail and pass', () => {
  const { status, stdout } = edgecut(['check', 'examples/ci-workflow/vulnerable']);
  expect([status, stdout]).toEqual([1, expect.stringContaining("issue's title")]);
  expect(edgecut(['check', 'examples/ci-workflow/mended'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^PASS/),
  });
  expect(edgecut(['fix', 'examples/ci-workflow/vulnerable', '--format', 'diff']).stdout).toContain('+  triage-act:');
});

test('a workflow is recognised under any name', () => {
  expect(edgecut(['check', join(folderWith({ 'copy.txt': VULNERABLE }), 'copy.txt')]).status).toBe(1);
});

test('findings point at their lines, with either line ending', async () => {
  for (const text of [VULNERABLE, VULNERABLE.replaceAll('\n', '\r\n')]) {
    const { findings, details } = await check({ [MAIN]: text });
    const { path } = findings.find(({ id }) => id === 'injection:main/triage/label-the-issue:bash');
    expect(path.map((id) => details.get(id).span.line)).toEqual([22, 14, 19]);
  }
});

test('ids survive reordered steps, unnamed ones too', async () => {
  const steps = [SHELL_AGENT, run('claude -p "$TEXT" --allowedTools Bash'), run('gemini -y -p "$TEXT"')];
  const ids = async (list) => (await check({ [MAIN]: workflow('issues', list) })).findings.map(({ id }) => id).sort();
  expect(await ids([CHECKOUT, ...steps.toReversed()])).toEqual(await ids(steps));
});

test.each([
  ['on: push\njobs: a: b', 2, 'Not valid YAML'],
  ['name: Notes\n', 1, 'not a workflow'],
  ['on: push\njobs:\n  a:\n    needs: b\n    steps: []\n', 4, 'no job `b`'],
  ['on: push\njobs:\n  a:\n    needs: a\n    steps: []\n', 4, 'loop'],
  ['on: push\njobs:\n  a:\n    uses: ./.github/workflows/bad.yml\n', 4, 'call themselves'],
  [
    'on: push\njobs:\n  a:\n    if: github.actor = 1\n    steps:\n      - run: claude -p x\n',
    4,
    'Not a valid expression',
  ],
])('%j is a problem on line %i, and hides no other finding', async (text, line, words) => {
  const report = await check({ [MAIN]: VULNERABLE, '.github/workflows/bad.yml': `${text}\nenv: { AGENT: claude }` });
  expect(report.problems).toMatchObject([
    { span: { file: '.github/workflows/bad.yml', line }, message: expect.stringContaining(words) },
  ]);
  expect(labelOf(report)).toBe('blocker');
});

test('a broken workflow with no sign of an LLM is a warning', async () => {
  const { problems, warnings } = await check({ [MAIN]: 'on: push\njobs: a: b' });
  expect([problems, warnings]).toMatchObject([[], [{ file: MAIN, line: 2 }]]);
});

const yaml = (steps, on = 'issues') =>
  `on: ${on}\njobs:\n  work:\n    runs-on: ubuntu-latest\n    steps:\n${steps.replace(/^/gm, '      ')}\n`;
const cli = (command) =>
  `- env:\n    KEY: \${{ secrets.KEY }}\n    T: \${{ github.event.issue.body }}\n  run: |\n    ${command}`;
const ask = '- id: ask\n  uses: actions/ai-inference@v2\n  with:\n    prompt: ${{ github.event.issue.body }}\n';

test.each([
  [VULNERABLE, '--allowedTools "Read"'],
  [yaml(cli('claude -p "$T" \\\n      --dangerously-skip-permissions')), 'claude -p "$T"\n'],
  [yaml(cli('claude -p "$T" --allowedTools "Bash" > out')), 'claude -p "$T" > out'],
  // From 0.36 on, plan mode leaves a shell after this edit.
  [yaml(cli('npx -y @google/gemini-cli@0.35.0 -y -p "$T"')), 'npx -y @google/gemini-cli@0.35.0 -p'],
  [yaml(cli('cline "$T"')), 'github.event.issue.author_association'],
  [yaml(cli('gh issue list | cline'), '[schedule, workflow_dispatch]'), "github.event_name != 'schedule'"],
  [yaml(`- uses: actions/checkout@v3\n${cli('claude -p "$T"')}`), 'with:\n          persist-credentials: false'],
  [yaml(`${ask}- run: echo 'Said: ${REPLY}.'`.replace('run: ', 'run: |\n    ')), `echo 'Said: '"$LLM_REPLY"'.'`],
  [
    yaml(`${ask}- uses: actions/github-script@v8\n  with:\n    script: core.info("a ${REPLY}")`),
    '"a " + process.env.LLM_REPLY + ""',
  ],
])('the first single edit closes the blocker in %j', async (clean, result) => {
  for (const ending of ['\n', '\r\n']) {
    const text = clean.replaceAll('\n', ending);
    const report = await check({ [MAIN]: text });
    expect(labelOf(report)).toBe('blocker');
    const { edits } = report.details.get(report.sessions[0].id).remedies.find(({ kind }) => kind !== 'split-session');
    const mended = edits
      .toSorted((a, b) => b.start - a.start)
      .reduce((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end), text);
    expect(mended).toContain(result.replaceAll('\n', ending));
    expect(await label(mended)).toMatch(/^(?:gated|bounded)$/);
  }
});

const RUNS = Number(process.env.FUZZ_RUNS ?? 150);
const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((list) => list.join(' '));
const SHELL =
  `claude -p gemini --yolo "$TEXT" $R ${REPLY} | || && ; \n ( ) { } $( " ' \` if then else fi for in do done case esac ;; [[ ]] [ ] = > >> < <<E E $GITHUB_OUTPUT $GITHUB_ENV f() f eval exit x=1 echo printf %s jq .a git push gh api curl bash -c npx xargs cd .. cp rm constructor __proto__`.split(
    / (?![^{]*}})/,
  );
const JS =
  `const x = process.env.R ; ( ) { } [ ] , => f function return if else try catch throw core.setOutput eval . includes map await github.rest.issues.get 'a' \`\${x}\` ? : && ! ... new switch case break for of __proto__`.split(
    ' ',
  );

test('no script, however broken, stops the check or hides the blocker before it', async () => {
  const property = fc.asyncProperty(textOf(SHELL), textOf(JS), async (shell, source) => {
    const steps = [SHELL_AGENT, ASK, run(`: ${shell}`), run(shell || ':'), script(source, { env: { R: REPLY } })];
    expect(labelOf(await check({ [MAIN]: workflow('issues', steps) }))).toBe('blocker');
  });
  await fc.assert(property, { numRuns: RUNS });
}, 600_000);

test('a condition is a gate exactly when no outsider can meet it', async () => {
  const atom = fc.constantFrom(
    ["github.event.comment.author_association == 'OWNER'", false],
    ["github.event_name == 'issue_comment'", true],
    ["github.actor == 'octocat'", false],
    ['github.event.comment.user.login == github.actor', true],
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      atom,
      tie('tree').map(([text, value]) => [`!(${text})`, !value]),
      fc.tuple(tie('tree'), tie('tree')).map(([[a, x], [b, y]]) => [`(${a} && ${b})`, x && y]),
      fc.tuple(tie('tree'), tie('tree')).map(([[a, x], [b, y]]) => [`(${a} || ${b})`, x || y]),
    ),
  }));
  const property = fc.asyncProperty(tree, async ([condition, isMet]) => {
    expect(
      (await label(workflow('issue_comment', { work: job([SHELL_AGENT], { if: condition }) }))) === 'blocker',
    ).toBe(isMet);
  });
  await fc.assert(property, { numRuns: RUNS });
}, 600_000);

test('a script that grows without end is bounded or refused', async () => {
  const doubling = `X=(a b)\n${'X=("${X[@]}" "${X[@]}"); Y="$Y$Y."\n'.repeat(60)}`;
  expect(await label(workflow('issues', [run(doubling), SHELL_AGENT]))).toBe('blocker');
  const { problems } = await check({ [MAIN]: workflow('issues', [run(`f() { ${'f; '.repeat(10)}}; f`), SHELL_AGENT]) });
  expect(problems).toMatchObject([{ code: 'ERR_TOO_LARGE' }]);
}, 60_000);
