import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkProject } from '../../src/project/check/check.ts';
import { loadProject } from '../../src/project/check/load.ts';
import { openTarget } from '../../src/project/check/target.ts';
import relay from '../../src/scan/workflows/isolation/relay.js?raw';
import { folderWith } from '../support/cli.ts';
import { performingSteps, queueSteps, runQueue, runStep } from './stand-in.mjs';
import { claude, closedPlan, command, firstPlan, GEMINI, PATH, plansFor, workflow } from './workflows.ts';

const pushing = (step, after = '', on = undefined) =>
  workflow(step, { after, on, scopes: 'pull-requests: write' }).replace('contents: read', 'contents: write');
const keyed = (line, name) => command(line).replace('  API_KEY', `  ${name}`);
const names = (job) => job.steps.map(({ name, uses, id }) => name ?? uses?.replace(/.*\/|@.*/g, '') ?? id);
const verdictOf = async (text) =>
  checkProject(await loadProject(openTarget(folderWith({ [PATH]: text }))), 'high').verdict;

const COMMIT = 'git -c user.name=a -c user.email=a@example.com commit -qam Fix';
const LATER = `      - name: Test
        run: npm test
      - name: Push
        run: ${COMMIT} && git push
`;
const SCRIPT = {
  'fix.py': `import os
from openai import OpenAI
reply = OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": os.environ["BODY"]}])
open("app.py", "w").write(reply.choices[0].message.content)
`,
};
SCRIPT['push.py'] = `${SCRIPT['fix.py']}os.system("git commit -am x && git push")\n`;
SCRIPT['run.py'] = `${SCRIPT['fix.py']}os.system(reply.choices[0].message.content)\n`;
const CODEX =
  'uses: openai/codex-action@v1\nwith:\n  openai-api-key: ${{ secrets.API_KEY }}\n  allow-users: "*"\n  sandbox: danger-full-access\n  prompt: ${{ github.event.issue.body }}';
const SHELL = claude('Bash', 'Run scripts/repro.sh, then label it and comment.');

test.each([
  ['Claude', SHELL],
  ['the Claude command', keyed('claude -p "$BODY" --dangerously-skip-permissions', 'ANTHROPIC_API_KEY')],
  ['Gemini', keyed('gemini --yolo -p "$BODY"', 'GEMINI_API_KEY')],
  ['Codex', keyed('codex exec --yolo "$BODY"', 'OPENAI_API_KEY')],
  ['opencode', keyed('opencode run -m openrouter/a "$BODY"', 'OPENROUTER_API_KEY')],
  ["Codex's action", CODEX],
  ['a script that runs its reply', keyed('python run.py', 'OPENAI_API_KEY')],
])('%s keeps its shell in a job with no secret that only reads', async (_, step) => {
  const { changes, report, fixed } = await firstPlan(workflow(step), SCRIPT);
  expect(changes).toMatchObject([{ kind: 'split-session', exact: true, endsJob: undefined, doubt: undefined }]);
  expect(report.verdict).toBe('review');
  const { permissions, steps } = fixed.jobs.work;
  expect(JSON.stringify([permissions, steps.slice(1)])).not.toMatch(/"write"|secrets\./);
  expect(JSON.stringify(steps.slice(1))).toContain('127.0.0.1:8790');
});

test.each([
  ['an agent that pushes by itself', pushing(claude('Bash', 'Fix it and open a pull request.'))],
  ['an agent whose edits a later step tests and pushes', pushing(claude('Bash,Edit', 'Fix it.'), LATER)],
  [
    'an agent before an action that opens the pull request',
    pushing(claude('Edit', 'Fix it.'), '      - uses: peter-evans/create-pull-request@v7\n'),
  ],
  ['Cursor', pushing(command('cursor-agent -p --force "Fix $BODY"'), LATER)],
  ['Copilot, which pushes by itself', pushing(command('copilot --allow-all-tools -p "Fix $BODY and git push"'))],
  ['aider', pushing(command('aider --yes --message "$BODY"'), LATER)],
  ['a script that pushes by itself', pushing(command('python push.py').replace('github.token', 'secrets.BOT_PAT'))],
  ['a script of the project', pushing(command('python fix.py'), LATER)],
])('the changes of %s become a draft pull request', async (_, text) => {
  const { changes, report, fixed } = await firstPlan(text, SCRIPT);
  expect(changes.filter(({ exact, endsJob }) => !exact || endsJob)).toEqual([]);
  const { permissions, steps } = fixed.jobs.work;
  expect([report.verdict, permissions.contents, names(fixed.jobs.work).includes('Test')]).toEqual([
    'review',
    'read',
    text.includes('npm test'),
  ]);
  const own = steps.find(({ name }) => /^(?:Push|Propose)/.test(name));
  const script = `export TITLE=Fix\necho 2 > app.py\n${own?.run ?? `${COMMIT} && git push`}`;
  const { writes } = runQueue(queueSteps(fixed)[0], performingSteps(fixed)[0], folderWith(), script);
  expect(writes).toEqual([expect.arrayContaining(['pr', 'create', '--draft', '--base=main'])]);
});

test('a script that opens the pull request through the API has its writes queued', async () => {
  const script = `      - uses: actions/github-script@v7
        with:
          script: await github.rest.pulls.create({ ...context.repo })
`;
  const { changes, fixed } = await firstPlan(pushing(claude('Bash', 'Fix it.'), LATER + script));
  const [hook] = fixed.jobs.work.steps.at(-2).with.script.split('await');
  const request = {
    method: 'POST',
    url: 'https://api.github.com/repos/o/r/pulls',
    body: { title: 'Mend', base: 'main' },
  };
  const client = `const github = { request: { endpoint: { parse: (given) => given } }, hook: { wrap: (_, each) => each(null, ${JSON.stringify(request)}) } };`;
  const agent = `echo 2 > app.py && ${COMMIT} && git push && node << 'END'\n${client}\n${hook}\nEND`;
  const { writes } = runQueue(queueSteps(fixed)[0], performingSteps(fixed)[0], folderWith(), agent);
  expect([changes[0].doubt, writes]).toEqual([undefined, [expect.arrayContaining(['create', '--title=Mend'])]]);
});

describe('the steps around the agent', () => {
  const text = `${workflow(
    `id: agent\n${claude('Bash', 'Write /tmp/report.md for ${{ steps.greet.outputs.result }}.')}`,
    {
      after: `      - name: Post
        id: post
        env:
          HOOK: \${{ secrets.HOOK }}
          ANSWER: \${{ steps.agent.outputs.structured_output }}
          GREETING: \${{ steps.greet.outputs.result }}
        run: curl -d @/tmp/report.md "$HOOK"
  last:
    needs: work
    runs-on: ubuntu-latest
    steps:
      - run: echo \${{ needs.work.outputs.posted }}`,
    },
  )}\n`
    .replace('    steps:', '    outputs:\n      posted: ${{ steps.post.outcome }}\n$&')
    .replace(
      '      # The agent.',
      `      - id: app
        uses: actions/create-github-app-token@v2
        with: { app-id: 1, private-key: "\${{ secrets.APP_KEY }}" }
      - id: greet
        name: Greet
        uses: actions/github-script@v7
        with:
          script: return (await github.rest.issues.createComment({ ...context.issue })).data.id
$&`,
    )
    .replace('github.token', 'steps.app.outputs.token');

  test('go to jobs of their own, with the outputs, files and token that they had', async () => {
    const { changes, fixed } = await firstPlan(text);
    expect(changes).toMatchObject([{ doubt: undefined }]);
    const { 'work-start': start, work, 'work-act': act, last } = fixed.jobs;
    expect([names(start), work.needs, last.needs]).toEqual([['Greet'], ['work-start'], ['work', 'work-act']]);
    expect(JSON.stringify(work)).toContain('for ${{ needs.work-start.outputs.greet-result }}');
    expect(act.steps.at(-1).env).toMatchObject({ ANSWER: '${{ needs.work.outputs.agent-structured_output }}' });
    expect([act.outputs, last.steps[0].run]).toEqual([
      { posted: '${{ steps.post.outcome }}' },
      'echo ${{ needs.work-act.outputs.posted }}',
    ]);
    expect([act.steps[0].id, performingSteps(fixed)[0].env.GH_TOKEN]).toEqual([
      'app',
      '${{ steps.app.outputs.token }}',
    ]);

    const home = folderWith();
    const here = (script) => ({ run: script.replaceAll('/tmp/', `${home}/temp/`) });
    const run = (job, name) => job.steps.find((step) => step.name?.startsWith(name)).run;
    const script = `echo Found > /tmp/report.md\n${run(work, 'Hand over')}\nrm /tmp/report.md\n${run(act, 'Put the')}\ncat /tmp/report.md`;
    expect(runStep(here(script), home).stdout).toBe('Found\n');
  });
});

test.each([
  ['Review it, then run gh pr merge.', '`gh pr merge`'],
  ['Check it with docker compose up.', 'Docker'],
  ['Unless git ls-remote finds the branch, git push it.', 'its branch by name'],
  ['Then gh workflow run deploy.yml.', 'the start of a workflow'],
])('"%s" is named as a doubt', async (prompt, words) => {
  const { changes } = await firstPlan(workflow(claude('Bash', prompt)));
  expect(changes[0].doubt).toContain(words);
});

test('a secret that the agent itself was given is named as a doubt', async () => {
  const { changes, text } = await firstPlan(workflow(`${SHELL}\nenv:\n  LINEAR: \${{ secrets.LINEAR }}`));
  expect([changes[0].doubt, text.includes('secrets.LINEAR')]).toEqual([expect.stringContaining('`LINEAR`'), false]);
});

test('an action that writes to GitHub by itself keeps its token', async () => {
  const step =
    'uses: qodo-ai/pr-agent@main\nenv:\n  OPENAI_KEY: ${{ secrets.KEY }}\n  GITHUB_TOKEN: ${{ github.token }}';
  const { changes, text } = await firstPlan(pushing(step, '', 'issue_comment:'));
  expect([changes.length, text]).toEqual([1, expect.stringContaining('pull-requests: write')]);
});

test("Gemini CLI that works through GitHub's MCP server keeps it, and loses only its shell", async () => {
  const server = {
    command: 'docker',
    args: ['run', 'ghcr.io/github/github-mcp-server'],
    includeTools: ['add_issue_comment', 'create_pull_request'],
  };
  const step = GEMINI.replace(
    /\{ "debug.*/,
    JSON.stringify({
      mcpServers: { github: server },
      coreTools: ['run_shell_command(echo)', 'run_shell_command(find)'],
    }),
  );
  const { changes, report, fixed } = await firstPlan(workflow(step));
  expect([changes, report.verdict]).toMatchObject([[{ kind: 'remove-tool', doubt: undefined }], 'review']);
  const [input, agent] = fixed.jobs.work.steps.slice(-2);
  expect(JSON.parse(agent.with.settings).mcpServers.github).toEqual(server);
  expect(runStep({ ...input, run: `${input.run}\ncat agent-input/*` }, folderWith()).stdout).toContain('ISSUE_BODY=x');
});

test('a branch that an earlier plan proposed by script still waits for a person', async () => {
  const later = `  propose:
    needs: work
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/checkout@v6
      - env: { PATCH: "\${{ needs.work.outputs.patch }}" }
        run: |
          echo "$PATCH" > changes.patch && git apply --index changes.patch && git commit -m Fix
          git push origin "HEAD:refs/heads/agent/$GITHUB_RUN_ID"
`;
  const text = workflow(`id: agent\n${claude('Read', 'Fix it.')}`, { after: later }).replace(
    '    steps:',
    '    outputs: { patch: "${{ steps.agent.outputs.structured_output }}" }\n$&',
  );
  expect([await verdictOf(text), await verdictOf(text.replace(/"HEAD:.*/, 'main'))]).toEqual(['review', 'fail']);
});

test('no new step needs a default folder that has not been checked out', async () => {
  const defaults = 'defaults: { run: { working-directory: app } }\n';
  const after = '      - name: Tell\n        run: curl ${{ secrets.HOOK }}\n';
  const { work, 'work-act': act } = (await firstPlan(defaults + workflow(SHELL, { after }))).fixed.jobs;
  const scripts = [...work.steps.filter(({ run }) => run), ...performingSteps({ jobs: { act } })];
  expect(scripts.map((step) => step['working-directory'])).toEqual(['.', '.', '.', '.']);
  expect(names(act)[0]).toBe('checkout');
  const { jobs } = (await closedPlan(defaults + workflow(claude('Bash', 'Label it.')))).fixed;
  expect(Object.values(jobs).at(-1).defaults).toEqual({ run: { 'working-directory': '.' } });
});

describe('check', () => {
  const LOCK = / +- name: Give up root[\s\S]*?\n\n/;

  test.each([
    ['without a key', (text) => text.replace(/openai-api-key: .*/, '')],
    [
      'for another agent',
      (text) =>
        text
          .replace('uses: openai/codex-action@v1', '$&\n        if: vars.CODEX')
          .replace('      - uses: actions/upload', '      - run: gemini --yolo -p "$(cat $GITHUB_EVENT_PATH)"\n$&'),
    ],
  ])("does not count on Codex's action to drop sudo %s", async (_, change) => {
    const { text } = await firstPlan(workflow(CODEX));
    expect([await verdictOf(text), await verdictOf(change(text))]).toEqual(['review', 'fail']);
  });

  test.each([
    ['a relay that has been edited', (text) => text.replace("listen(8790, '127.0.0.1')", 'listen(8790)')],
    [
      'a relay whose address an outsider writes',
      (text) => text.replace('https://api.anthropic.com', '${{ github.event.issue.title }}'),
    ],
    ['root that is kept', (text) => text.replace('if: always()', 'if: github.run_attempt == 2')],
    ['root that is kept when a step fails', (text) => text.replace('if: always()', '')],
    ['root that is never given up', (text) => text.replace(LOCK, '')],
    [
      'root that is given up after the agent',
      (text) => text.replace(LOCK, '').replace('      - uses: actions/upload', (next) => LOCK.exec(text)[0] + next),
    ],
    ['root that is given up in the background', (text) => text.replace('if: always()', '$&\n        background: true')],
    [
      'root that is given up in a group',
      (text) => text.replace(LOCK, (step) => `      - parallel:\n${step.replace(/^ /gm, '     ')}`),
    ],
    ['a relay to a port of the runner', (text) => text.replace('https://api.anthropic.com', 'http://localhost:4000')],
    [
      'a secret for a later step of the job',
      (text) => text.replace('      - uses: actions/upload', '      - run: notify ${{ secrets.HOOK }}\n$&'),
    ],
    ['a validator that takes more routes', (text) => text.replace('\\/reviews$/', '\\/(reviews|merge)$/')],
    [
      'a validator in a file of its own',
      (text) => text.replace(/run: \|\s+\/\/ Makes the[\s\S]*/, 'run: require("act")\n'),
    ],
    [
      'a validator with its list written in',
      (text) => text.replace(/ALLOWED: .*/, '').replace('{ ALLOWED, ', "ALLOWED = 'comment', { "),
    ],
    [
      'a pull request by a token of any name',
      (text) => text.replace(/GH_TOKEN: .*(\s+ALLOWED:)/, 'GH_TOKEN: ${{ secrets.ROBOT || github.token }}$1 new-pr'),
    ],
    ['a runner of its own name', (text) => text.replace('ubuntu-latest', 'ubuntu-gpu')],
    ['a runner that is a container', (text) => text.replace('ubuntu-latest', 'ubuntu-slim')],
    [
      'a failure to give up root that is ignored',
      (text) => text.replace('name: Give up root', '$&\n        continue-on-error: true'),
    ],
    ['a self-hosted runner', (text) => text.replace('ubuntu-latest', 'self-hosted')],
    ['the key given to the agent again', (text) => text.replace('steps.relay.outputs.', 'secrets.')],
    ['a token that writes', (text) => text.replace('issues: read', 'issues: write')],
    [
      'a pull request by a token that starts workflows',
      (text) => text.replace(/GH_TOKEN: .*(\s+ALLOWED:)/, 'GH_TOKEN: ${{ secrets.BOT_PAT }}$1 new-pr'),
    ],
    [
      'an output that the agent can forge, pasted into a later job',
      (text) =>
        `${text
          .replace('    steps:', '    outputs: { done: "${{ steps.done.outputs.word }}" }\n$&')
          .replace(
            '      - uses: actions/upload-artifact',
            '      - id: done\n        run: echo word=yes >> "$GITHUB_OUTPUT"\n$&',
          )
          .trimEnd()}\n      - run: echo \${{ needs.work.outputs.done }}\n`,
    ],
  ])('gives no credit for %s', async (_, change) => {
    const { text } = await firstPlan(workflow(SHELL));
    expect([await verdictOf(text), await verdictOf(change(text))]).toEqual(['review', 'fail']);
  });
});

test('the relay adds the key to calls to the LLM, passes on nothing else, and opens no debugger', async () => {
  const seen = [];
  const api = createServer(({ url, headers }, response) => {
    seen.push([url, headers.authorization]);
    response.end('answer');
  }).listen(0, '127.0.0.1');
  await once(api, 'listening');
  const script = relay.replace(
    /listen\(8790, (.*)\)/,
    'listen(0, $1, function () { console.log(this.address().port); })',
  );
  const child = spawn(process.execPath, ['--inspect-port=0', '-e', script]);
  onTestFinished(() => void [child.kill(), api.close()]);
  child.stdin.end(`EMPTY http://127.0.0.1:1 \nKEY http://127.0.0.1:${api.address().port}/api real$&\n`);
  const [port] = await once(child.stdout, 'data');
  const call = async (path, name = 'KEY') =>
    (
      await fetch(`http://127.0.0.1:${Number(port)}${path}`, {
        method: 'POST',
        headers: { authorization: `Quote held-${name}` },
      })
    ).text();
  const refused = [
    call('/v1/api_keys'),
    call('/v1/messages/batches'),
    call('//example.com/v1/messages'),
    call('/v1/messages', 'EMPTY'),
  ];
  expect([await call('/v1/messages?beta=true'), ...(await Promise.all(refused))]).toEqual(['answer', '', '', '', '']);
  expect(seen).toEqual([['/api/v1/messages?beta=true', 'Bearer real$&']]);

  child.kill('SIGUSR1');
  await call('/v1/messages');
  child.kill();
  expect(await textOf(child.stderr)).not.toMatch(/debugger|inspector/i);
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
