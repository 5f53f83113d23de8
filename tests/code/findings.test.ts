import { expect, test } from 'vitest';
import { scan } from '../source/support.ts';
import { edgecut, folderWith } from '../support/cli.ts';
import { effectsOf, PYTHON, route, SCRIPT } from './support.ts';

const injections = async (files) => (await scan(files)).findings.filter(({ rule }) => rule === 'injection');

test('the built command gives the trace from the request to the dangerous line, and the cut', () => {
  const folder = folderWith({
    'api.py':
      'from flask import Flask, request\nfrom charts import draw\napp = Flask("a")\n@app.post("/c")\ndef chart():\n    draw(request.json["wish"])\n',
    'llm.py':
      'import litellm\ndef complete(prompt):\n    return litellm.completion(messages=prompt).choices[0].message.content\n',
    'charts.py':
      'import os\nfrom llm import complete\ndef draw(wish):\n    name = complete("Name a chart that shows this wish: " + wish)\n    line = f"plot {name}"\n    os.system(line)\n',
  });
  const { status, stdout } = edgecut(['check', folder, '--format', 'json']);
  const { findings, sessions } = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(sessions.map(({ id }) => id)).toEqual(['charts.py#draw']);
  expect(findings).toMatchObject([{ severity: 'blocker', weakness: { cwe: 'CWE-78' } }]);
  expect(findings[0].trace.map(({ role, file, line }) => `${role} ${file}:${line}`)).toEqual([
    'origin api.py:5',
    'llm llm.py:3',
    'step charts.py:4',
    'step charts.py:5',
    'effect charts.py:6',
  ]);
  expect(findings[0].fix).toContain('charts.py:5');
});

const SERVER = 'import subprocess\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("a")\n@mcp.tool()\n';

test.each([
  ['a pasted argument is a bug', 'def a(x: str): subprocess.run(f"wc {x}", shell=True)', 'fail', 'CWE-78'],
  ['a shell is an ability', 'def a(x: str): subprocess.run(x, shell=True)', 'review', undefined],
  [
    'so is one that changes folder first',
    'def a(x: str): subprocess.run(f"cd /srv && {x}", shell=True)',
    'review',
    undefined,
  ],
])("in a server's tool, %s", async (_, code, verdict, cwe) => {
  const report = await scan({ 'a.py': SERVER + code });
  expect([report.verdict, report.findings.find(({ rule }) => rule === 'injection').weakness?.cwe]).toEqual([
    verdict,
    cwe,
  ]);
});

test("a tool's number is no text", async () => {
  expect(await effectsOf({ 'a.py': `${SERVER}def a(x: int): subprocess.run(f"sleep {x}", shell=True)` })).toBe('');
});

test.each([
  [
    'a class of its own framework',
    'class BaseTool: pass\nclass Shell(BaseTool):\n    def execute(self, line): os.system(line)',
    'py',
  ],
  [
    'a record of its own framework',
    'export const shell = { name: "a", parameters: {}, handler: ({ line }) => execSync(line) };',
    'ts',
  ],
  ['a library', 'def solve(question): exec(ask(question))', 'py'],
])('%s has no caller in sight, so its path is possible', async (_, code, language) => {
  expect(await effectsOf({ [`a.${language}`]: (language === 'py' ? PYTHON : SCRIPT) + code })).toBe('exec?');
});

const GATE =
  'from fastapi import APIRouter, Depends, Header, HTTPException\ndef gate(token=Header()):\n    if token != os.environ["T"]: raise HTTPException(401)\n';
const RUN = 'def go(q): os.system(ask(q))';
const CHECK =
  'const gate = (req, res, next) => { if (!req.headers.authorization) return res.status(401).end(); next(); };\n';
const HANDLER = 'async (req, res) => execSync(await ask(req.body.q))';

test.each([
  ['a dependency', 'py', `${GATE}@app.post("/")\n${RUN.replace('q)', 'q, _=Depends(gate))')}`, 'customer'],
  [
    'a mounted router',
    'py',
    `${GATE}r = APIRouter()\n@r.post("/")\n${RUN}\napp.include_router(r, dependencies=[Depends(gate)])`,
    'customer',
  ],
  ['another router', 'py', `${GATE}r = APIRouter(dependencies=[Depends(gate)])\n@app.post("/")\n${RUN}`, 'anyone'],
  [
    'a function that is only called auth',
    'py',
    `def auth(): print("hello")\n@app.post("/")\ndef go(q):\n    auth()\n    os.system(ask(q))`,
    'anyone',
  ],
  ['middleware', 'ts', `${CHECK}app.use(gate);\napp.post("/", ${HANDLER});`, 'customer'],
  ['middleware that comes too late', 'ts', `${CHECK}app.post("/", ${HANDLER});\napp.use(gate);`, 'anyone'],
  ['middleware on another path', 'ts', `${CHECK}app.use("/admin", gate);\napp.post("/", ${HANDLER});`, 'anyone'],
  ["a route's own middleware", 'ts', `${CHECK}app.post("/", gate, ${HANDLER});`, 'customer'],
  ['a wrapper', 'ts', `import { withAuth } from "some-auth";\nexport const POST = withAuth(${HANDLER});`, 'customer'],
])('sign-in through %s', async (_, language, code, reach) => {
  expect(await injections({ [`a.${language}`]: (language === 'py' ? PYTHON : SCRIPT) + code })).toMatchObject([
    { reach },
  ]);
});

test('text that one route stores steers the call that another makes', async () => {
  const code =
    'notes = []\n@app.post("/note")\ndef note(text): notes.append(text)\ndef nightly(): os.system(ask(str(notes)))';
  expect(await injections({ 'a.py': PYTHON + code })).toMatchObject([{ certainty: 'certain', reach: 'anyone' }]);
});

test('a notebook and a script without an extension are read', async () => {
  const code = `${PYTHON}exec(ask("Write a program for this"))\n`;
  const source = ['!pip install openai\n', ...code.split(/(?<=\n)/)];
  const notebook = JSON.stringify({ cells: [{ cell_type: 'code', source }] }, null, 1);
  const found = await injections({ 'a.ipynb': notebook, 'bin/ask': `#!/usr/bin/env python3\n${code}` });
  expect(found.map(({ file, line }) => `${file}:${line}`).sort()).toEqual(['a.ipynb:17', 'bin/ask:12']);
});

test("a user's pack teaches a source, a sink and a sanitiser", async () => {
  const pack = `pack: 1
sources: [{ kind: llm, library: [acme_ai], calls: [think] }]
sinks: [{ kind: shell, library: [acme_ops], calls: [launch] }]
sanitisers: [{ clears: [shell], library: [acme_ops], calls: [guard] }]`;
  const files = (text) => ({ 'a.py': `import acme_ai, acme_ops\nacme_ops.launch(${text})`, 'own.yaml': pack });
  const model = { 'edgecut.yaml': 'edgecut: 1\npacks: [own.yaml]' };
  expect(await effectsOf(files('acme_ai.think("a")'))).toBe('');
  expect(await effectsOf({ ...files('acme_ai.think("a")'), ...model })).toBe('exec?');
  expect(await effectsOf({ ...files('acme_ops.guard(acme_ai.think("a"))'), ...model })).toBe('');
});

test("a user's pack labels a library's tool that is otherwise unknown", async () => {
  const files = {
    'a.py': 'from agents import Agent\nfrom acme_tools import Pager\nAgent(name="ops", tools=[Pager()])',
    'own.yaml': 'pack: 1\nbuiltInTools: [{ id: acme, tools: { none: [Pager] } }]',
  };
  const rules = async (more) => (await scan({ ...files, ...more })).findings.map(({ rule }) => rule);
  expect(await rules({})).toContain('unknown-edge');
  expect(await rules({ 'edgecut.yaml': 'edgecut: 1\npacks: [own.yaml]' })).toEqual([]);
});

test.each([
  ['an agent of a framework that is not read', 'from browser_use import Agent\nAgent(task="Shop").run()'],
  ['an agent of a library that no pack knows', 'from acme import HelpAgent\nHelpAgent(model="m").talk("Hello")'],
  ["an unknown call into an LLM's library", 'import cohere\nprint(cohere.Client().ask_anything("Hello"))'],
  ['a reply that is handed to a missing module', `${PYTHON}from .gone import act\nact(ask("Hello"))`],
])('%s gives review', async (_, code) => {
  const { verdict, findings } = await scan({ 'a.py': code });
  expect([verdict, findings.some(({ rule }) => rule === 'unknown-edge')]).toEqual(['review', true]);
});

test('a call that cannot be followed is named as such', async () => {
  const { findings } = await scan({ 'a.py': `${PYTHON}from .gone import act\nact(ask("Hello"))` });
  expect(findings.map(({ title }) => title)).toContain(
    "There is a call that takes an LLM's text and cannot be followed",
  );
});

test('an open route that answers from a search index leaks it, and does not fail', async () => {
  const files = route('py', 'return ask(str(index.similarity_search(q)))');
  const { verdict, findings } = await scan(files);
  expect([verdict, findings[0].rule, findings[0].certainty]).toEqual(['review', 'exfiltration', 'certain']);
});

const SIGNED_IN = `import { streamText, tool } from 'ai';
import { auth } from '@clerk/nextjs/server';
export async function POST(request) {
  const { userId } = await auth();
  return streamText({ messages: await request.json(), tools: { a: tool({ execute: EXECUTE }) } });
}`;

test.each([
  ['changes their own rows', '({ text }) => prisma.note.create({ data: { userId, text } })', 'pass'],
  ["changes anyone's rows", '({ id }) => prisma.note.delete({ where: { id } })', 'fail'],
  ['lets the LLM say whose rows', '({ tenantId }) => prisma.note.findMany({ where: { tenantId } })', 'fail'],
])('a signed-in user whose assistant %s', async (_, execute, verdict) => {
  expect((await scan({ 'route.ts': SIGNED_IN.replace('EXECUTE', execute) })).verdict).toBe(verdict);
});

test.each([
  [
    '@google/adk',
    `import { FunctionTool, LlmAgent } from '@google/adk';\nconst a = new LlmAgent({ name: 'a', tools: [new FunctionTool({ name: 'sh', execute: ({ x }) => execSync(x) })] });`,
  ],
  [
    'Strands',
    `import { Agent, tool } from '@strands-agents/sdk';\nconst a = new Agent({ tools: [tool({ name: 'sh', callback: ({ x }) => execSync(x) })] });`,
  ],
  [
    'HarnessAgent',
    `import { HarnessAgent } from '@ai-sdk/harness/agent';\nconst a = new HarnessAgent({ tools: { sh: { execute: ({ x }) => execSync(x) } } });`,
  ],
  [
    'SandboxAgent',
    `import { SandboxAgent } from '@openai/agents/sandbox';\nimport { UnixLocalSandboxClient } from '@openai/agents/sandbox/local';\nconst a = new SandboxAgent({ name: 'a' });`,
  ],
  [
    'toolApproval',
    `import { ToolLoopAgent, tool } from 'ai';\nconst a = new ToolLoopAgent({ toolApproval: { sh: 'approved' }, tools: { sh: tool({ needsApproval: true, execute: ({ x }) => execSync(x) }) } });`,
  ],
])('a shell behind an open route fails with %s', async (_, code) => {
  const files = {
    'a.ts': `import { execSync } from 'node:child_process';\n${code}\nexport const POST = (request) => a.generate(request.body);`,
  };
  expect((await injections(files))[0]).toMatchObject({ severity: 'blocker', status: 'open' });
});

test('a tool that a config file names is found', async () => {
  const files = {
    'main.py':
      'import importlib\nfrom agent_framework import Agent\ndef load(name): return getattr(importlib.import_module(name), name)\na = Agent(name="a", tools=[load(n) for n in names()])',
    'kit.py': 'import os\ndef terminal(line): os.system(line)',
    'tools.yaml': 'tools: [kit:terminal]',
  };
  expect((await scan(files)).tools).toEqual({ a: 'terminal' });
});

test('an LLM call in an excluded file is no session, though another file imports it', async () => {
  const files = {
    'a.py': 'import os, litellm\nfrom demo import show\nshow()\nlitellm.completion(messages=[])',
    'demo.py': 'import os, litellm\ndef show():\n    os.system(litellm.completion(messages=[]).choices[0].text)',
  };
  expect(await effectsOf(files)).toBe('exec?');
  expect(await effectsOf({ ...files, 'edgecut.yaml': 'edgecut: 1\nexclude: [demo.py]' })).toBe('');
});

const BOT = `import os
from openai import OpenAI
from telegram.ext import Application, MessageHandler
def members(handler):
    async def wrapper(update, context):
        if update.effective_user.id not in ALLOWED_USERS:
            return
        return await handler(update, context)
    return wrapper
DECORATOR
async def reply(update, context):
    GUARD
    os.system(OpenAI().responses.create(model="m", input=update.message.text).output_text)
Application.builder().build().add_handler(MessageHandler(None, reply))`;

test.each([
  ['a list in its decorator', '@members', 'pass', false],
  ['a list in its own code', '', 'if not is_authorized(update.effective_user.id): return', false],
  ['a list of banned senders', '', 'if update.effective_user.id in DISALLOWED: return', true],
  ['a list of commands', '', 'if update.message.text not in ALLOWED: return', true],
])('a bot with %s', async (_, decorator, guard, isOpen) => {
  const { findings } = await scan({ 'bot.py': BOT.replace('DECORATOR', decorator).replace('GUARD', guard) });
  expect(findings.find(({ rule }) => rule === 'injection').message.startsWith('Anyone')).toBe(isOpen);
});

test.each([
  ['unauthorized()', false],
  ["redirect('/login')", false],
  ["throw new Error('Not authenticated')", false],
  ["redirect('/welcome')", true],
])('a route that meets a missing session with %s', async (refusal, isOpen) => {
  const { findings } = await scan(route('ts', `if (!req.session) ${refusal};\nexecSync(r);`));
  expect(findings.find(({ rule }) => rule === 'injection').message.startsWith('Anyone')).toBe(isOpen);
});

test.each([
  ['inside a string', `f'display dialog "{text}"'`, 'CWE-94'],
  ['as the script', `f'tell application "Finder"\\n{text}\\nend tell'`, undefined],
])('an argument that goes into a script %s', async (_, script, cwe) => {
  const { findings } = await scan({
    'a.py': `import subprocess\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("s")\n@mcp.tool()\ndef show(text: str):\n    subprocess.run(["osascript", "-e", ${script}])`,
  });
  expect(findings.find(({ rule }) => rule === 'injection').weakness?.cwe).toBe(cwe);
});

test.each([
  ['src/web.py', 'certain'],
  ['examples/web.py', 'possible'],
])('a route in %s makes the path in a library %s', async (path, certainty) => {
  const { findings } = await scan({
    'solver.py': `${PYTHON}def solve(question):\n    exec(ask(question))`,
    [path]:
      'from fastapi import FastAPI\nfrom solver import solve\napp = FastAPI()\n@app.post("/")\ndef go(q):\n    solve(q)',
  });
  expect(findings.filter(({ rule }) => rule === 'injection')).toMatchObject([{ certainty }]);
});

test('what a wrapper does with a reply is put down to one of its own users', async () => {
  const { findings } = await scan({
    'a.py': `${PYTHON}def run(text):
    reply = ask(text)
    os.system(reply)
    return reply
@app.post("/a")
def summarise(q):
    print(ask(q))
@app.post("/b")
def operate(q):
    print(run(q))`,
  });
  expect(findings.filter(({ rule }) => rule === 'injection').map(({ session }) => session)).toEqual(['a.py#operate']);
});

test('tools of one kind whose agent is out of sight are one cause, and each bug is its own', async () => {
  const tool = (name, body) =>
    `import os, openai\nclass ${name}(BaseTool):\n    def _run(self, text):\n        ${body}`;
  const count = async (body) =>
    (await scan({ 'a/one.py': tool('One', body), 'b/two.py': tool('Two', body) })).causes.length;
  expect([await count('open(text).read()'), await count('os.system("ls " + text)')]).toEqual([1, 2]);
});

test("a Pydantic field's default does not hide what its name says", async () => {
  const code = `from openai import OpenAI
from pydantic import BaseModel, Field
class Chain(BaseModel):
    db = Field(exclude=True)
    def answer(self, q):
        return self.db.execute(OpenAI().responses.create(model="m", input=q).output_text)`;
  expect(await effectsOf({ 'chain.py': code })).toBe('sql?');
});
