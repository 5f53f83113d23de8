import { expect, test } from 'vitest';
import { effectsOf } from './support.ts';

const TS = "import { execSync } from 'node:child_process';\nimport { z } from 'zod';\n";
const MCP = `${TS}import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nconst server = new McpServer({ name: 's' });\n`;
const PY = 'import os, json, subprocess\n';
const FAST = `${PY}from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("s")\n`;
const RUN = "execSync('ls ' + args.dir)";
const ASK =
  "import OpenAI from 'openai';\nexport const ask = (messages) => new OpenAI().chat.completions.create({ messages });\n";

test.each([
  [
    'a tool that is added',
    {
      'a.ts': `${TS}import { FastMCP } from 'fastmcp';\nnew FastMCP({}).addTool({ name: 'ls', parameters: z.object({ dir: z.string() }), execute: async (args) => ${RUN} });`,
    },
  ],
  [
    "a class of the program's own that is given a function",
    {
      'a.py': `${PY}import openai\nclass ToolSpec: pass\ndef ls(args):\n    os.system("ls " + args[0])\nTOOL = ToolSpec(name="ls", execute=ls, kinds=[])`,
    },
  ],
  [
    'a class with typed parameters',
    {
      'a.py': `${PY}import openai\nfrom kosong import CallableTool2\nclass Ls(CallableTool2[Params]):\n    async def __call__(self, params):\n        os.system("ls " + params.dir)`,
    },
  ],
  [
    'a decorated method',
    {
      'a.ts': `${TS}import { Tool } from '@rekog/mcp-nest';\nexport class Files {\n  @Tool({ name: 'ls' })\n  async ls(args) { return ${RUN}; }\n}`,
    },
  ],
  [
    'a subclass',
    {
      'a.ts': `${TS}import { MCPTool } from 'mcp-framework';\nexport default class Ls extends MCPTool<Input> { name = 'ls'; async execute(args) { return ${RUN}; } }`,
    },
  ],
  [
    'a file of its own',
    {
      'src/tools/ls.ts': `${TS}import { type InferSchema } from 'xmcp';\nexport const schema = { dir: z.string() };\nexport default async function ls(args) { return ${RUN}; }`,
    },
  ],
  [
    'a wrapped handler',
    {
      'a.ts': `${MCP}const safely = (fn) => async (...all) => { try { return await fn(...all); } catch { return {}; } };\nserver.registerTool('ls', { inputSchema: { dir: z.string() } }, safely(async (args) => ${RUN}));`,
    },
  ],
  [
    'a list of definitions',
    {
      'a.ts': `${MCP}const all = [{ id: 'ls', shape: { dir: z.string() }, cb: async (args) => ${RUN} }];\nfor (const each of all) server.tool(each.id, each.shape, each.cb);`,
    },
  ],
  [
    'a bound method',
    {
      'a.ts': `${MCP}class Files { add() { server.tool('ls', { dir: z.string() }, this.ls.bind(this)); } ls(args) { return ${RUN}; } }`,
    },
  ],
  [
    'JSON-RPC by hand',
    {
      'a.js': `const { execSync } = require('child_process');\nprocess.stdin.on('data', (line) => {\n  const { method, params } = JSON.parse(line);\n  if (method === 'tools/call') { const args = params.arguments; ${RUN}; }\n});`,
    },
  ],
  [
    'an editor',
    {
      'a.ts': `${TS}import * as vscode from 'vscode';\nclass Ls implements vscode.LanguageModelTool<In> { async invoke(options) { const args = options.input; return ${RUN}; } }\nvscode.lm.registerTool('ls', new Ls());`,
    },
  ],
  [
    'a definition and then its code',
    {
      'a.ts': `${TS}import { genkit } from 'genkit';\ngenkit({}).defineTool({ name: 'ls', inputSchema: z.object({ dir: z.string() }) }, async (args) => ${RUN});`,
    },
  ],
  [
    'a class that describes itself',
    {
      'llm.ts': ASK,
      'a.ts': `${TS}export class Ls { description = 'Lists'; parameters = { type: 'object' }; async execute(args) { return ${RUN}; } }`,
    },
  ],
  [
    'a helper of the program',
    {
      'llm.ts': ASK,
      'a.ts': `${TS}import { offer } from 'kit';\noffer({ name: 'ls', description: 'Lists', inputSchema: {} }, async (args) => ${RUN});`,
    },
  ],
  [
    'a reply from an unknown client',
    {
      'a.ts': `${TS}import { send } from 'relay';\nconst data = await send('x');\nexecSync(data.choices[0].message.content);`,
    },
  ],
  [
    'functions in a loop',
    { 'a.py': `${FAST}def ls(d: str):\n    return os.system("ls " + d)\nfor fn in [ls]:\n    mcp.tool()(fn)` },
  ],
  [
    'a method that is added',
    {
      'a.py': `${FAST}class Files:\n    def __init__(self):\n        mcp.add_tool(self.ls)\n    def ls(self, d: str):\n        return os.system("ls " + d)`,
    },
  ],
  [
    'a decorator around the decorator',
    {
      'a.py': `${FAST}def offered(fn):\n    return mcp.tool(name=fn.__name__)(fn)\n@offered\ndef ls(d: str):\n    return os.system("ls " + d)`,
    },
  ],
  [
    'a server that is handed in',
    {
      'a.py': `${FAST}import files\nfiles.register(mcp)`,
      'files.py': `${PY}def register(app):\n    @app.tool()\n    async def ls(d: str):\n        return os.system("ls " + d)`,
    },
  ],
  [
    'JSON-RPC by hand in Python',
    {
      'a.py': `${PY}import sys\nfor line in sys.stdin:\n    request = json.loads(line)\n    if request.get("method") == "tools/call":\n        args = request.get("params", {}).get("arguments", {})\n        os.system("ls " + args["dir"])`,
    },
  ],
  [
    'a registered function',
    {
      'a.py': `${PY}from autogen import register_function\ndef ls(d: str):\n    return os.system("ls " + d)\nregister_function(ls, caller=a, executor=b, description="Lists")`,
    },
  ],
  [
    'a class named Tools',
    {
      'a.py': `"""\ntitle: Files\n"""\n${PY}from pydantic import BaseModel\nclass Tools:\n    class Valves(BaseModel):\n        pass\n    def ls(self, d: str):\n        return os.system("ls " + d)`,
    },
  ],
  [
    'a plug-in',
    {
      'tools/ls.py': `${PY}from dify_plugin import Tool\nclass Ls(Tool):\n    def _invoke(self, tool_parameters):\n        yield os.system("ls " + tool_parameters["dir"])`,
    },
  ],
  [
    'routes that are offered as tools',
    {
      'a.py': `${PY}from fastapi import FastAPI\nfrom fastapi_mcp import FastApiMCP\napp = FastAPI()\n@app.get("/ls")\ndef ls(d: str):\n    return os.system("ls " + d)\nFastApiMCP(app).mount()`,
    },
  ],
  [
    'an unknown client that is given a chat',
    {
      'a.py': `${PY}import relay\nreply = relay.Client().generate(messages=[{"role": "system", "content": "Write code"}])\nexec(reply.text)`,
    },
  ],
  [
    'a parameter that is named as a reply',
    {
      'llm.py': 'import openai\nopenai.chat.completions.create()',
      'a.py': `${PY}import llm\ndef act(llm_output):\n    exec(llm_output)`,
    },
  ],
  [
    'a runner that hides how it runs',
    {
      'a.py': `${FAST}from remote import interpreter\n@mcp.tool()\ndef calc(text: str):\n    return interpreter.execute(text)`,
    },
  ],
  [
    'a shell that stays open',
    {
      'a.py': `${FAST}shell = subprocess.Popen(["/bin/bash"], stdin=subprocess.PIPE)\n@mcp.tool()\ndef send(text: str):\n    shell.stdin.write(text)`,
    },
  ],
  [
    'a route that runs posted code',
    {
      'llm.ts': ASK,
      'app/api/run/route.ts': `import { Sandbox } from '@e2b/code-interpreter';\nexport async function POST(req) {\n  const { code } = await req.json();\n  await (await Sandbox.create()).runCode(code);\n}`,
    },
  ],
])('finds the command behind %s', async (_, files) => {
  expect(await effectsOf(files)).toMatch(/^exec\??$/);
});

const FLASK =
  'from flask import Flask, request, render_template\nimport openai\napp = Flask(__name__)\n@app.post("/ask")\ndef ask():\n    reply = openai.responses.create(input=request.form["q"]).output_text\n    return render_template("page.html", answer=reply, title="Answer")\n';

test.each([
  ['{{ answer | safe }}', 'html'],
  ['{% for line in answer %}{{ line|safe }}{% endfor %}', 'html'],
  ['{{ answer }} {{ title | safe }}', ''],
])('reads the template %s', async (template, expected) => {
  expect(await effectsOf({ 'app.py': FLASK, 'templates/page.html': template })).toBe(expected);
});

const CHAT = (name, body) => ({
  [`src/${name}.tsx`]: `import { marked } from 'marked';\nimport DOMPurify from 'dompurify';\nexport const View = ({ role, source }) => role === 'assistant' && <div dangerouslySetInnerHTML={{ __html: ${body} }} />;`,
});

test.each([
  ['Chat', 'marked(source)', 'html?'],
  ['Chat', 'DOMPurify.sanitize(marked(source))', ''],
  ['ReleaseNotes', 'marked(source)', ''],
])('a page named %s that shows %s, with its LLM out of sight', async (name, body, expected) => {
  expect(await effectsOf(CHAT(name, body))).toBe(expected);
});

test.each([
  [
    'a runner that checks what it is given',
    `${FAST}def run_command(word):\n    if word not in ("date", "uptime"):\n        raise ValueError()\n    return subprocess.run(word, shell=True)\n@mcp.tool()\ndef status(word: str):\n    return run_command(word)`,
  ],
  [
    'a runner that is given fixed code',
    `${PY}import openai\nopenai.responses.create()\ndef load(code):\n    exec(code)\nload("x = 1")`,
  ],
])('is quiet about %s', async (_, code) => {
  expect(await effectsOf({ 'a.py': code })).toBe('');
});

const CLEAN =
  "import DOMPurify from 'dompurify';\nexport const clean = (text) => DOMPurify.sanitize(text);\nexport const same = (text) => text;";

test.each([
  ['$lib/clean', { 'src/lib/clean.ts': CLEAN }],
  [
    '@shared/clean',
    {
      'shared/clean.ts': CLEAN,
      'tsconfig.app.json': '{ "compilerOptions": { "paths": { "@shared/*": ["./shared/*"] } } }',
    },
  ],
  [
    '@acme/text',
    { 'packages/strings/src/index.ts': CLEAN, 'packages/strings/package.json': '{ "name": "@acme/text" }' },
  ],
])('follows an import of %s', async (from, files) => {
  const page = (name) => ({
    ...files,
    'src/page.ts': `import { ${name} } from '${from}';\nimport { generateText } from 'ai';\nbox.innerHTML = ${name}((await generateText({})).text);`,
  });
  expect([await effectsOf(page('same')), await effectsOf(page('clean'))]).toEqual(['html?', '']);
});
