import { expect, test } from 'vitest';
import { CHECKOUT, check, expr, KEY, label, MAIN, run, SHELL_AGENT, script, TEXT, workflow } from './support.ts';

const WRITES = { permissions: { contents: 'write' } };
const ENV = { OPENAI_API_KEY: expr('secrets.OPENAI_API_KEY'), TEXT };
const PUSH = { run: 'git add -A && git commit -m change && git push' };
const ASK = `import json, os, subprocess
from openai import OpenAI

def ask(text):
    return OpenAI().chat.completions.create(model="m", messages=[{"content": text}]).choices[0].message.content
`;
const python = (body, after = []) =>
  label(workflow('issues', [CHECKOUT, { run: 'python tools/main.py', env: ENV }, ...after], WRITES), {
    'tools/llm.py': ASK,
    'tools/main.py': `import json, os, subprocess\nfrom llm import ask\nreply = ask(os.environ["TEXT"])\n${body}\n`,
  });

test.each([
  ['bounded', 'print(reply)'],
  ['blocker', 'subprocess.run(reply, shell=True)'],
  ['bounded', 'subprocess.run(["gh", "issue", "comment", "1", "--body", reply])'],
  ['bounded', 'os.system(f"sleep {int(reply)}")'],
  ['bounded', 'if os.environ["GITHUB_EVENT_NAME"] == "push":\n    os.system(reply)'],
  ['blocker', 'where = "app/main.py"\nwith open(where, "w") as out:\n    out.write(reply)', [PUSH]],
  ['bounded', 'with open("/tmp/reply.txt", "w") as out:\n    out.write(reply)', [PUSH]],
  ['blocker', 'where, text = reply.split("\\n", 1)\nopen(where, "w").write(text)', [{ run: 'npm test' }]],
  ['bounded', 'json.dump({"reply": reply}, open("reply.json", "w"))', [{ run: 'npm test' }]],
  [
    'blocker',
    'def git(*words):\n    subprocess.run(["git", *words])\nopen("a.py", "w").write(reply)\ngit("add", ".")\ngit("push")',
  ],
  ['blocker', 'from github import Github\nGithub().get_repo("a/b").create_file("a.py", "add", reply)'],
  ['blocker', 'subprocess.run(["claude", "-p", os.environ["TEXT"], "--dangerously-skip-permissions"])'],
])('%s: a Python file that goes on with %j', async (expected, body, after) => {
  expect(await python(body, after)).toBe(expected);
});

test('a command that a project in the repository installs is followed', async () => {
  const steps = [CHECKOUT, { run: 'pip install -e ./bot' }, { run: 'triage --all', env: ENV }];
  const files = {
    'bot/pyproject.toml': '[project.scripts]\ntriage = "triage.cli:main"\n',
    'bot/triage/__init__.py': '',
    'bot/triage/cli.py': `${ASK}\ndef main():\n    os.system(ask(os.environ["TEXT"]))\n`,
  };
  expect(await label(workflow('issues', steps), files)).toBe('blocker');
});

test('a script that uses the key through a library that is not known is never a pass', async () => {
  const files = { 'ask.py': 'import os, novel\nnovel.go(os.environ["OPENAI_API_KEY"], os.environ["TEXT"])' };
  expect(await label(workflow('issues', [CHECKOUT, { run: 'python ask.py', env: ENV }]), files)).toBe('bounded');
});

const LOOKUP = 'await github.rest.repos.getCollaboratorPermissionLevel({ username: context.actor })';

test.each([
  ['gated', `const { data } = ${LOOKUP}; core.setOutput('ok', data.permission === 'admin');`],
  ['blocker', `const { data } = ${LOOKUP}; core.setOutput('ok', data.permission !== 'admin');`],
  ['blocker', "try { core.setOutput('ok', true); risky(); } catch { core.setFailed('no'); }"],
  ['blocker', "for (const problem of context.payload.problems) core.setFailed(problem); core.setOutput('ok', true);"],
  ['blocker', "require('fs').appendFileSync(process.env.GITHUB_OUTPUT, 'ok=true\\n');"],
])('%s behind a module that decides by %s', async (expected, body) => {
  const gate = script("await require('./gate.js')({ github, context, core })", { id: 'gate' });
  const agent = { ...SHELL_AGENT, if: "steps.gate.outputs.ok == 'true'" };
  const files = { 'gate.js': `module.exports = async ({ github, context, core }) => { ${body} };` };
  expect(await label(workflow('issues', [CHECKOUT, gate, agent]), files)).toBe(expected);
});

test.each([
  ['blocker', 'execSync(reply)'],
  ['bounded', 'console.log(reply)'],
])('%s: a request to an address that the workflow sets, then %s', async (expected, use) => {
  const files = {
    'ask.mjs': `import { execSync } from 'node:child_process';
const response = await fetch(process.env.URL, { method: 'POST', body: JSON.stringify({ input: process.env.TEXT }) });
const reply = (await response.json()).output_text;\n${use};`,
  };
  const step = run('node ask.mjs', { env: { ...ENV, URL: 'https://llm.example/v1/responses' } });
  expect(await label(workflow('issues', [CHECKOUT, step]), files)).toBe(expected);
});

test('a build script that seems to start itself is followed once', async () => {
  const again = Array.from({ length: 40 }, () => "execSync('pnpm run build --recursive');").join('\n');
  const files = {
    'package.json': { scripts: { build: 'node build.js' } },
    'build.js': `import { execSync } from 'node:child_process';\n${again}\n`,
  };
  const steps = [CHECKOUT, { run: 'npm run build', env: ENV }, SHELL_AGENT];
  expect(await label(workflow('issues', steps, WRITES), files)).toBe('blocker');
});

test.each([
  ['npm run triage', 'blocker'],
  ['npm run triage --workspaces --include-workspace-root', 'blocker'],
  ['npm run triage --workspace=bot', 'bounded'],
])("`%s` runs the top package's script only where npm does", async (command, expected) => {
  const files = { 'package.json': { scripts: { triage: SHELL_AGENT.run } } };
  expect(await label(workflow('issues', [CHECKOUT, run(command, { env: ENV })], WRITES), files)).toBe(expected);
});

const URLLIB = `import json, os, urllib.request
def post(url, body):
    request = urllib.request.Request(url, data=json.dumps(body).encode())
    with urllib.request.urlopen(request) as response:
        return json.load(response)
exec(post("https://api.openai.com/v1/chat/completions", {"input": os.environ["TEXT"]})["text"])`;

test('a reply is followed through `json.load`, and one request is one session', async () => {
  const files = { [MAIN]: workflow('issues', [CHECKOUT, run('python a.py')]), 'a.py': URLLIB };
  const { findings } = await check(files);
  expect(findings.filter(({ severity }) => severity === 'blocker').map(({ id }) => id)).toEqual([
    'injection:main/work/model:script',
  ]);
});

test('a plain function in a list of tools is a tool', async () => {
  const agent = `import os
from google import genai
def run(line):
    os.system(line)
chat = genai.Client().chats.create(model="m", config=genai.types.GenerateContentConfig(tools=[run]))
chat.send_message(os.environ["TEXT"])`;
  expect(await label(workflow('issues', [CHECKOUT, run('python a.py')]), { 'a.py': agent })).toBe('blocker');
});

test("an unknown program that has the job's LLM key and is given a prompt is an agent", async () => {
  const steps = [{ run: `helper "You are a triage bot. Please look at issue ${expr('github.event.issue.number')}"` }];
  const { verdict } = await check({ [MAIN]: workflow('issues', steps, { env: { ANTHROPIC_API_KEY: KEY } }) });
  expect(verdict).toBe('review');
});

test('files that a reply names are written, though its list starts empty', async () => {
  const write =
    script(`const response = await fetch('https://models.github.ai/inference/chat/completions', { method: 'POST', body: context.payload.issue.body });
    let fixes = [];
    try { fixes = JSON.parse((await response.json()).text).fixes || []; } catch { throw new Error('bad'); }
    for (const fix of fixes) if (fix.path && fix.content) require('fs').writeFileSync(require('path').normalize(fix.path), fix.content);`);
  expect(await label(workflow('issues', [CHECKOUT, write, PUSH], WRITES))).toBe('blocker');
});

test.each([
  ['blocker', 'secrets.MODELS_ACCESS'],
  ['bounded', 'github.token'],
])('%s: with a read-only job token, a pull request is made with %s', async (expected, token) => {
  const open = { uses: 'peter-evans/create-pull-request@v7', with: { token: expr(token) } };
  const edit = run('claude -p "$TEXT" --tools "" > src/fix.js');
  expect(await label(workflow('issues', [CHECKOUT, edit, open]))).toBe(expected);
});
