import { expect, test } from 'vitest';
import { CHECKOUT, check, expr, job, label, MAIN, run, SHELL_AGENT, TEXT, workflow } from './support.ts';

const WRITES = { permissions: { contents: 'write' } };
const ENV = { OPENAI_API_KEY: expr('secrets.OPENAI_API_KEY'), TEXT };
const PUSH = { run: 'git add -A && git commit -m change && git push' };
const ASK = `from openai import OpenAI
def ask(text):
    return OpenAI().chat.completions.create(model="m", messages=[{"content": text}]).choices[0].message.content
`;
const labelOfStep = (line, files, after = []) =>
  label(workflow('issues', [CHECKOUT, { run: line, env: ENV }, ...after], WRITES), files);

test.each([
  ['a library that is not known', 'python a.py', { 'a.py': 'import os, helpers\nhelpers.solve(os.environ["TEXT"])' }],
  ['another language', 'php a.php', { 'a.php': '<?php post("https://api.openai.com/v1/responses", getenv("TEXT"));' }],
  ['a script that is not here', 'node a.js', {}],
])('the work of an LLM behind %s is what a later step pushes', async (_, line, files) => {
  expect(await labelOfStep(line, files)).toBe('bounded');
  expect(await labelOfStep(line, files, [PUSH])).toBe('blocker');
});

test("so is the work of an action that is not here, but a test that has an LLM's key is no agent", async () => {
  const wrapper = { uses: 'someone/fix-with-ai@v1', with: { 'llm-api-key': ENV.OPENAI_API_KEY } };
  expect(await label(workflow('issues', [CHECKOUT, wrapper, { run: 'git push' }], WRITES))).toBe('blocker');
  expect(await labelOfStep('python test_a.py', { 'test_a.py': 'import os\nos.environ["TEXT"]' }, [PUSH])).toBe(
    'no-agent',
  );
});

test.each([
  ['blocker', 'for each in queue.drain():\n    open(each.path, "w").write(each.text)'],
  ['bounded', 'open("seen.txt", "w").write(queue.last())'],
])('%s when a script writes %j after it has asked', async (expected, writes) => {
  const main = `import os, queue\n${ASK}ask(os.environ["TEXT"])\n${writes}`;
  expect(await labelOfStep('python a.py', { 'a.py': main }, [PUSH])).toBe(expected);
});

test.each([
  ['bounded', '["gh", "issue", "edit", "1", "--add-label"] + reply.split()'],
  ['blocker', '["bash", "-c"] + [reply]'],
  ['blocker', 'reply.split()'],
])('%s when a script starts %s', async (expected, words) => {
  const main = `import os, subprocess\n${ASK}reply = ask(os.environ["TEXT"])\nsubprocess.run(${words})`;
  expect(await labelOfStep('python a.py', { 'a.py': main })).toBe(expected);
});

test('Octokit is known under any name', async () => {
  const main = `import { Octokit } from '@octokit/rest';
import OpenAI from 'openai';
const reply = await new OpenAI().responses.create({ input: process.env.TEXT });
const api = new Octokit();
await api.repos.createOrUpdateFileContents({ content: reply.output_text });`;
  expect(await labelOfStep('node a.mjs', { 'a.mjs': main })).toBe('blocker');
});

test('an inline script imports from the folder that it puts on its search path', async () => {
  const line = `python - <<'END'\nimport os, sys\nsys.path.insert(0, "tools")\nfrom llm import ask\nos.system(ask(os.environ["TEXT"]))\nEND`;
  expect(await labelOfStep(line, { 'tools/llm.py': ASK })).toBe('blocker');
});

test.each([
  ['bounded', 'allowed_tools=["Read"]'],
  ['blocker', 'allowed_tools=["Read", "Bash(python:*)"]'],
  ['blocker', 'permission_mode="bypassPermissions"'],
  ['bounded', 'permission_mode="bypassPermissions", disallowed_tools=["Bash", "WebFetch", "Edit", "Read", "Agent"]'],
])("%s when a script gives Claude's SDK %s", async (expected, options) => {
  const main = `import os\nfrom claude_agent_sdk import query, ClaudeAgentOptions\nquery(prompt=os.environ["TEXT"], options=ClaudeAgentOptions(${options}))`;
  const steps = [CHECKOUT, { run: 'python a.py', env: ENV }];
  expect(await label(workflow('issues', steps), { 'a.py': main })).toBe(expected);
});

test.each([
  'code=$(curl -o /tmp/out -w "%{http_code}" https://example.com)\n[ "$code" = 200 ] || exit 1',
  'seen=$(echo a | sed s/a/b/)\nif [ "$(cat /dev/null; echo a)" != b ]; then exit 1; fi',
])('a script that seems to fail for everyone hides no agent: %j', async (line) => {
  expect(await label(workflow('issues', [{ run: line }, SHELL_AGENT]))).toBe('blocker');
});

test.each([
  ['gated', ['opened', 'edited']],
  ['blocker', ['opened']],
])('%s when a label that no form applies is tested on %j', async (expected, types) => {
  const work = job([SHELL_AGENT], { if: "contains(github.event.issue.labels.*.name, 'go')" });
  expect(await label(workflow({ issues: { types } }, { work }))).toBe(expected);
});

test.each([
  ['blocker', '/out/**'],
  ['bounded', '//out/**'],
])("%s when Claude may print its key and edit %s, and the project's `out` is uploaded", async (expected, path) => {
  const agent = run(`claude -p "$TEXT" --allowedTools "Bash(echo:*),Edit(${path})" > /dev/null`);
  const upload = { uses: 'actions/upload-artifact@v6', with: { path: 'out/result.json' } };
  expect(await label(workflow('issues', [CHECKOUT, agent, upload]))).toBe(expected);
});

test('an absent upstream workflow is taken to be open, and that is said', async () => {
  const download = { uses: 'actions/download-artifact@v5', with: { name: 'log' } };
  const agent = run('claude -p "$(cat log.txt)" --dangerously-skip-permissions');
  const main = workflow({ workflow_run: { workflows: ['Build'] } }, [download, agent]);
  expect(await label(main)).toBe('blocker');
  expect(JSON.stringify((await check({ [MAIN]: main })).assumptions)).toContain('can start the workflow \\"Build\\"');
  const upstream = workflow('push', [{ run: 'make' }], { name: 'Build' });
  expect(await label(main, { '.github/workflows/build.yml': upstream })).toBe('gated');
});

test.each([
  ['blocker', 'fixer --yolo "$TEXT"'],
  ['bounded', 'fixer "$TEXT"'],
  ['no-agent', 'fixer --list'],
  ['no-agent', 'gzip "$TEXT"'],
  ['blocker', 'mini -t "$TEXT" -y'],
  ['gated', 'curl https://jules.googleapis.com/v1alpha/sessions -d "$TEXT"'],
])("%s for the command %s beside an LLM's key", async (expected, line) => {
  expect(await labelOfStep(line, {})).toBe(expected);
});

test('a Go program that calls an LLM is seen', async () => {
  const files = {
    'bot/main.go':
      'package main\nvar text = os.Getenv("TEXT")\nconst url = "https://api.groq.com/openai/v1/chat/completions"',
  };
  expect(await labelOfStep('go run ./bot', files, [PUSH])).toBe('blocker');
});

test.each([
  ['blocker', true],
  ['bounded', false],
])('%s when an unknown action is given `commit_changes: %s`', async (expected, commit_changes) => {
  const wrapper = { uses: 'someone/ai-action@v1', env: ENV, with: { commit_changes } };
  expect(await label(workflow('issues', [wrapper], WRITES))).toBe(expected);
});

test('a script that is too much work to follow is judged as unread, and never refused', async () => {
  const calls = (at) => Array.from({ length: 6 }, (_, copy) => `f${at + 1}(x + "${copy}")`).join(' + ');
  const chain = Array.from({ length: 9 }, (_, at) => `def f${at}(x):\n    return ${calls(at)}\n`).join('');
  const main = `import os\n${ASK}${chain}def f9(x):\n    return x\nask(f0(os.environ["TEXT"]))`;
  expect(await labelOfStep('python a.py', { 'a.py': main }, [PUSH])).toBe('blocker');
});

test.each([
  ['a file that is no JSON', '', { '.claude/settings.json': '{ "permissions": ' }],
  ['a rule list that is no list', '', { '.claude/settings.json': '{ "permissions": { "deny": 1 } }' }],
  ['a server list that a flag names', '--mcp-config servers.json', { 'servers.json': '{ "mcpServers": [' }],
])('%s hides no tool that a flag allows', async (_, more, files) => {
  const severities = async (flags) => {
    const main = workflow('issues', [CHECKOUT, run(`claude -p "$TEXT" ${flags} ${more}`)]);
    const { findings } = await check({ [MAIN]: main, ...files });
    return findings.map(({ severity }) => severity);
  };
  expect(await severities('--allowedTools Bash')).toContain('blocker');
  expect(await severities('--dangerously-skip-permissions')).toContain('blocker');
  expect(await severities('')).not.toContain('blocker');
});

test("Gemini's action is no certain blocker by its default tools, where its list of them cannot be read", async () => {
  const inputs = { gemini_api_key: expr('secrets.KEY'), prompt: TEXT };
  const main = workflow('issues', [CHECKOUT, { uses: 'google-github-actions/run-gemini-cli@v0', with: inputs }]);
  const { findings } = await check({ [MAIN]: main, '.gemini/settings.json': '{ "tools": { "core": ' });
  const shell = findings.filter(({ title }) => title.endsWith('run code through `run_shell_command`'));
  expect(shell).toMatchObject([{ severity: 'medium', worstCase: 'blocker' }]);
});
