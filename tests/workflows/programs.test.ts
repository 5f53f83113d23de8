import { expect, test } from 'vitest';
import { CHECKOUT, expr, job, label, SHELL_AGENT, TEXT, workflow } from './support.ts';

const WRITES = { permissions: { contents: 'write' } };
const ENV = { OPENAI_API_KEY: expr('secrets.OPENAI_API_KEY'), TEXT };
const PUSH = { run: 'git add -A && git commit -m change && git push' };
const started = (command, files, after = []) =>
  label(workflow('issues', [CHECKOUT, { id: 'bot', run: command, env: ENV }, ...after], WRITES), files);

const PYTHON = `import json, os, requests, subprocess, sys
from pathlib import Path
from openai import OpenAI
def ask(text=os.environ["TEXT"]):
    return OpenAI().chat.completions.create(model="m", messages=[{"content": text}]).choices[0].message.content
def edit():
    for file in json.loads(ask()):
        Path(file["path"]).write_text(file["content"])
def api(method, path, **options):
    return requests.request(method, "https://api.github.com/repos/a/b" + path, **options).json()
`;
const PERMISSION = `level = api("GET", f"/collaborators/{os.environ['GITHUB_ACTOR']}/permission")["permission"]\n`;

test.each([
  ['blocker', 'edit()\nprint("::set-output name=ok::true")', [{ ...PUSH, if: "steps.bot.outputs.ok == 'true'" }]],
  ['bounded', 'edit()\nprint("::set-output name=ok::false")', [{ ...PUSH, if: "steps.bot.outputs.ok == 'true'" }]],
  ['blocker', 'edit()\nsubprocess.run([sys.executable, "-m", "pytest"])'],
  ['blocker', 'api("POST", "/git/blobs", json={"content": ask()})'],
  ['bounded', 'api("GET", "/contents/a.py")\napi("POST", "/issues/1/comments", json={"body": ask()})'],
  ['gated', `${PERMISSION}if level != "admin":\n    sys.exit(0)\nos.system(ask())`],
  ['blocker', `${PERMISSION}if level == "none":\n    sys.exit(0)\nos.system(ask())`],
  [
    'gated',
    'def check():\n    if os.environ["GITHUB_ACTOR"] != "me":\n        raise SystemExit("no")\ncheck()\nos.system(ask())',
  ],
  [
    'blocker',
    '@dataclass\nclass Plan:\n    kind: str = "none"\nif Plan(kind=ask()).kind == "bug":\n    os.system(ask())',
  ],
  [
    'blocker',
    'missing = [name for name in ("A", "B") if not os.getenv(name)]\nif missing:\n    sys.exit(1)\nos.system(ask())',
  ],
  ['blocker', 'def faults():\n    return {}\nif faults():\n    sys.exit(1)\nos.system(ask())'],
  ['blocker', 'plan = {"go": False}\nplan.update(json.loads(ask()))\nif plan["go"]:\n    os.system(plan["line"])'],
  ['blocker', 'line = None\nfor _ in range(3):\n    if line:\n        os.system(line)\n    line = ask()'],
  [
    'blocker',
    `edit()\ndef sh(line):\n    os.system(line)\n${'sh("git status")\n'.repeat(40)}sh("git add . && git push")`,
  ],
  [
    'blocker',
    'from langgraph.graph import StateGraph\ndef plan(state):\n    return {"code": ask()}\ndef save(state):\n    open("a.py", "w").write(state["code"])\ngraph = StateGraph(dict)\ngraph.add_node("plan", plan)\ngraph.add_node("save", save)',
    [PUSH],
  ],
  [
    'blocker',
    'from crewai import Agent, Crew\nfrom crewai_tools import FileWriterTool\nCrew(agents=[Agent(tools=[FileWriterTool()])]).kickoff()',
    [PUSH],
  ],
])('%s: Python that goes on with %j', async (expected, body, after) => {
  expect(await started('python bot.py', { 'bot.py': PYTHON + body }, after)).toBe(expected);
});

const SCRIPT = `import fs from 'node:fs';
import { execSync } from 'node:child_process';
import OpenAI from 'openai';
const reply = (await new OpenAI().responses.create({ input: process.env.TEXT })).output_text;
const api = (path, options) => fetch(\`https://api.github.com/repos/a/b\${path}\`, { ...options, headers: {} });
`;
const EDITS = "fs.writeFileSync('a.js', reply);";

test.each([
  ['blocker', `${EDITS} import start from 'simple-git'; const repo = start(); await repo.add('.'); await repo.push();`],
  ['blocker', `${EDITS} import { $ } from 'zx'; await $\`git add .\`; await $\`git push\`;`],
  ['blocker', "await api('/contents/a.js', { method: 'PUT', body: JSON.stringify({ content: reply }) });"],
  ['bounded', "await api('/contents/a.js'); await api('/issues/1/comments', { method: 'POST', body: reply });"],
  [
    'blocker',
    "import { Octokit } from 'octokit'; await new Octokit().request('PUT /repos/a/b/contents/c', { reply });",
  ],
  ['blocker', 'const plan = { go: false, ...JSON.parse(reply) }; if (plan.go) execSync(plan.line);'],
  ['blocker', "const seen = new Set(); seen.add(reply); if (seen.has('go')) execSync(reply);"],
  ['blocker', "await Bun.write('a.ts', reply);", [PUSH]],
  ['blocker', "await Deno.writeTextFile('a.ts', reply);", [PUSH]],
])('%s: JavaScript that goes on with %j', async (expected, body, after) => {
  expect(await started('node bot.mjs', { 'bot.mjs': SCRIPT + body }, after)).toBe(expected);
});

test.each([
  ['blocker', 'execSync'],
  ['bounded', 'console.log'],
])("%s: a reply that comes to a callback of Node's https, then to %s", async (expected, use) => {
  const text = `const { execSync } = require('child_process');
const request = require('https').request({ host: 'api.openai.com', path: '/v1/chat/completions' }, (response) => {
  let reply = '';
  response.on('data', (piece) => (reply += piece));
  response.on('end', () => ${use}(reply));
});
request.end(process.env.TEXT);`;
  expect(await started('node bot.js', { 'bot.js': text })).toBe(expected);
});

test('the event is read through @actions/github', async () => {
  const text = `import * as github from '@actions/github';\n${SCRIPT}execSync(reply);`;
  const files = { 'bot.mjs': text.replace('process.env.TEXT', 'github.context.payload.issue.body') };
  expect(await started('node bot.mjs', files)).toBe('blocker');
});

test.each([
  ['blocker', 'execSync(reply);'],
  ['bounded', 'console.log(reply);'],
])('%s: a program behind a build or a Makefile that ends in %s', async (expected, end) => {
  const files = { 'src/bot.ts': SCRIPT + end, Makefile: 'NODE ?= node\nbot: run\nrun:\n\t@$(NODE) dist/bot.js\n' };
  expect(await started('node dist/bot.js', files)).toBe(expected);
  expect(await started('make bot', files)).toBe(expected);
});

test.each([
  ['blocker', 'pi -p "$TEXT"'],
  ['bounded', 'pi --no-tools -p "$TEXT"'],
  ['blocker', 'gptme --non-interactive "$TEXT"'],
])('%s: %s', async (expected, command) => {
  expect(await started(command, {})).toBe(expected);
});

test('an output of the old form carries its text', async () => {
  const agent = { run: SHELL_AGENT.run, env: { ...ENV, TEXT: expr('steps.bot.outputs.text') } };
  expect(await started('echo "::set-output name=text::$TEXT"', {}, [agent])).toBe('blocker');
});

test("PowerShell's call to an LLM is not lost in an assignment", async () => {
  const run =
    '$reply = Invoke-RestMethod https://api.openai.com/v1/responses -Body $env:TEXT\nSet-Content a.ps1 $reply';
  const work = job([CHECKOUT, { run, env: ENV }, PUSH], { 'runs-on': 'windows-latest' });
  expect(await label(workflow('issues', { work }, WRITES))).toBe('blocker');
});

test.each([
  ['blocker', { 'fix-branch': 'main' }],
  ['blocker', { 'agent-prompt': 'Mend it, then git push.' }],
  ['bounded', { 'agent-prompt': 'Mend it. Do not git push.' }],
  ['gated', { 'agent-prompt': 'Mend it, then git push.', 'claude-code-oauth-token': ENV.OPENAI_API_KEY }],
])('%s: an action that is not here, given %j', async (expected, inputs) => {
  const wrapper = { uses: 'someone/run-ai@v1', with: { 'llm-api-key': ENV.OPENAI_API_KEY, ...inputs } };
  expect(await label(workflow('issues', [CHECKOUT, wrapper], WRITES))).toBe(expected);
});

test("a fault in an issue form's body is no fault of the workflow", async () => {
  const steps = [{ ...SHELL_AGENT, if: "github.event.label.name == 'bug'" }];
  const form = 'name: Bug\nlabels:\n  - bug\nbody:\n  - label: a: b\n';
  expect(
    await label(workflow({ issues: { types: ['labeled'] } }, steps), { '.github/ISSUE_TEMPLATE/a.yml': form }),
  ).toBe('blocker');
});

test.each([
  ['no-agent', 'test:ci'],
  ['blocker', 'solve'],
])('%s: a program that is not here, behind the package script %s', async (expected, name) => {
  const files = { 'package.json': { scripts: { [name]: 'node missing.js' } } };
  expect(await started(`npm run ${name}`, files, [PUSH])).toBe(expected);
});

test('a graph that an imported module builds from the functions of others is followed', async () => {
  const files = {
    'bot.py': 'from flow import graph\ngraph.invoke({})',
    'flow.py':
      'import nodes\nfrom langgraph.graph import StateGraph\ngraph = StateGraph(dict)\ngraph.add_node(nodes.plan)\ngraph.add_node(nodes.act)',
    'nodes.py': `${PYTHON}def plan(state):\n    return {"line": ask()}\ndef act(state):\n    os.system(state["line"])`,
  };
  expect(await started('python bot.py', files)).toBe('blocker');
});

test('an output that is set on the way to a failure counts', async () => {
  const run = 'if ! lint; then echo broken=true >> $GITHUB_OUTPUT; exit 1; fi';
  const agent = { ...SHELL_AGENT, if: "steps.lint.outputs.broken == 'true'" };
  expect(await label(workflow('issues', [{ id: 'lint', run, 'continue-on-error': true }, agent]))).toBe('blocker');
});
