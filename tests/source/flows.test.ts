import { describe, expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';
import { scan } from './support.ts';

const PY = `import os, imaplib
from agents import Agent, Runner, SQLiteSession, WebSearchTool, function_tool
@function_tool
def erase(path): os.remove(path)
agent = Agent(name="main", tools=[erase])
`;
const TS = `import { Agent, run, tool } from '@openai/agents'; import fs from 'fs';
export const agent = new Agent({ name: 'main', tools: [tool({ name: 'erase', execute: ({ path }) => fs.rmSync(path) })] });
export const ask = (text) => run(agent, text);
`;

describe('untrusted input', () => {
  test.each([
    ['a script', 'C', { 'a.py': `${PY}Runner.run_sync(agent, input())` }],
    ['a route that does not run the agent', 'C', { 'a.py': `${PY}@app.get("/health")\ndef health(): return "ok"` }],
    ['a key for the model', 'C', { 'a.py': `${PY}Runner.run_sync(agent, "a", api_key=os.environ["API_KEY"])` }],
    [
      'a key in the prompt',
      'BC',
      { 'a.py': PY.replace('tools=', 'instructions=f"Use {os.getenv(\'API_KEY\')}", tools=') },
    ],
    [
      'FastAPI',
      'AC',
      { 'a.py': `${PY}@app.post("/chat")\nasync def chat(body): return await Runner.run(agent, body.text)` },
    ],
    ['Flask', 'AC', { 'a.py': `${PY}@app.route("/chat")\ndef chat(): return Runner.run_sync(agent, request.json)` }],
    [
      'Django',
      'AC',
      { 'a.py': `from django import http\n${PY}def chat(request): return Runner.run_sync(agent, request.body)` },
    ],
    [
      'a mailbox',
      'ABC',
      { 'a.py': `${PY}_, mail = imaplib.IMAP4("h").fetch("1", "x")\nRunner.run_sync(agent, f"Sort {mail[0]}")` },
    ],
    [
      'a Next.js route',
      'AC',
      {
        'a.ts': TS,
        'app/route.ts': `import { ask } from '../a'; export const POST = async (r) => ask(await r.text());`,
      },
    ],
    [
      'Express, two imports away',
      'AC',
      {
        'a.ts': TS,
        'service.ts': `import { ask } from './a'; export class Service { reply(text) { return ask(text); } }`,
        'server.ts': `import express from 'express'; import { Service } from './service';
          express().post('/chat', (req, res) => res.json(service.reply(req.body))); const service = new Service();`,
      },
    ],
  ])('%s gives %s', async (_, letters, files) => {
    expect((await scan(files)).letters).toEqual({ main: letters });
  });

  test('a handler that checks its caller narrows the reach', async () => {
    const found = await scan({ 'a.ts': `${TS}export async function POST(r) { await auth(); return ask(r); }` });
    expect(found.of('injection').erase.reach).toBe('customer');
  });

  test('the reply carries private data to the caller', async () => {
    const found = await scan({
      'a.py': `${PY.replace('os.remove(path)', 'return open(path).read()')}@app.post("/")\ndef chat(q): return Runner.run(agent, q)`,
    });
    expect(found.of('exfiltration')['the-reply']).toMatchObject({ severity: 'high', status: 'open' });
  });
});

describe('between agents', () => {
  const chain = (field) => `${PY}from pydantic import BaseModel
from typing import Literal
class Verdict(BaseModel):
    score: int | None
    kind: ${field}
reader = Agent(name="reader", tools=[WebSearchTool()], output_type=Verdict)
Runner.run_sync(agent, f"Act on {Runner.run_sync(reader, 'look').final_output}")`;

  test.each([
    ['str', 'AC'],
    ['list[Literal["a", "b"]]', 'C'],
  ])('an output schema with a field of %s leaves the next agent %s', async (field, letters) => {
    expect((await scan({ 'a.py': chain(field) })).letters.main).toBe(letters);
  });

  test.each([
    ['z.string().max(5)', 'AC'],
    ['z.enum(["a"]).optional()', 'C'],
  ])('a zod field of %s leaves the next agent %s', async (field, letters) => {
    const code = `${TS}import { z } from 'zod'; import { webSearchTool } from '@openai/agents';
      const reader = new Agent({ name: 'reader', tools: [webSearchTool()], outputType: z.object({ a: ${field} }) });
      ask((await run(reader, 'look')).finalOutput);`;
    expect((await scan({ 'a.ts': code })).letters.main).toBe(letters);
  });

  test("a graph's edges carry text one way", async () => {
    const { letters } = await scan({
      'a.py': `
        from langchain.agents import create_agent
        from langchain_tavily import TavilySearch
        from langgraph.graph import END, StateGraph
        before = create_agent("m", [])
        reader = create_agent("m", [TavilySearch()])
        after = create_agent("m", [])
        def last(state): return after.invoke(state)
        graph = StateGraph(dict).add_node("a", before).add_node("b", reader).add_node(last)
        graph.add_edge("a", "b").add_edge("b", "last").add_edge("last", END).compile()`,
    });
    expect(letters).toEqual({ before: '', reader: 'A', after: 'A' });
  });

  test("a crew's tasks pass their results on, in the order of its YAML file", async () => {
    const { letters } = await scan({
      'config/tasks.yaml': 'first: { agent: planner }\nsecond: { agent: reader }\nthird: { agent: writer }',
      'crew.py': `
        from crewai import Agent, Crew, Task
        from crewai.project import agent, task
        from crewai_tools import SerperDevTool
        class Team:
        ${['writer', 'reader', 'planner'].map((name) => `    @agent\n            def ${name}(self): return Agent(tools=[${name === 'reader' ? 'SerperDevTool()' : ''}])`).join('\n        ')}
        ${['first', 'second', 'third'].map((name) => `    @task\n            def ${name}(self): return Task()`).join('\n        ')}
            def crew(self): return Crew(agents=self.agents, tasks=self.tasks)`,
    });
    expect(letters).toEqual({ planner: '', reader: 'A', writer: 'A' });
  });

  test('shared memory joins two agents', async () => {
    const found = await scan({
      'a.py': `${PY}memory = SQLiteSession("one", "db")
Runner.run_sync(Agent(name="reader", tools=[WebSearchTool()]), "look", session=memory)
Runner.run_sync(agent, "tidy", session=memory)`,
    });
    expect(found.letters.main).toBe('AC');
    expect(Object.keys(found.of('poisoned-store'))).toEqual(['memory']);
  });

  test('an answer that the program runs is a sink', async () => {
    const found = await scan({
      'a.py': `${PY}os.system(Runner.run_sync(Agent(name="r", tools=[WebSearchTool()]), "a").final_output)`,
    });
    expect(found.of('injection')['answer-as-shell']).toMatchObject({ severity: 'blocker', line: 6 });
  });
});

describe('approvals', () => {
  const openai = (option, more = '') => ({
    'a.ts': `import { Agent, run, tool } from '@openai/agents'; import { execSync } from 'child_process';
      const agent = new Agent({ name: 'a', tools: [tool({ name: 'sh', ${option}, execute: ({ c }) => execSync(c) })] }); ${more}`,
  });
  const vercel = (option) => ({
    'a.ts': `import { generateText } from 'ai'; import { execSync } from 'child_process';
      generateText({ ${option}, tools: { sh: { execute: ({ c }) => execSync(c) } } });`,
  });
  const python = (imports, rest, before = '') => ({
    'a.py': `import os\n${imports}\ndef sh(c):\n    ${before}\n    os.system(c)\n${rest}`,
  });
  const LANGCHAIN = 'from langchain.agents import create_agent, middleware\nfrom langgraph.types import interrupt';
  const middleware = (value) =>
    `create_agent("m", [sh], middleware=[middleware.HumanInTheLoopMiddleware(interrupt_on={"sh": ${value}})])`;
  const claude = (options) => ({
    'a.ts': `import { query } from '@anthropic-ai/claude-agent-sdk'; query({ prompt: 'a', options: { ${options} } });`,
  });

  test.each([
    ['needsApproval: true', 'supervised', openai('needsApproval: true')],
    ['a function that always says yes', 'supervised', openai('needsApproval: async () => true')],
    ['a predicate', 'open', openai('needsApproval: async (_, { c }) => c.includes("rm")')],
    [
      'a predicate that may say nothing',
      'open',
      openai('needsApproval: (_, { c }) => { if (c.length > 9) return true; }'),
    ],
    [
      'a loop that approves all',
      'open',
      openai(
        'needsApproval: true',
        'const r = await run(agent, "a"); for (const i of r.interruptions) r.state.approve(i);',
      ),
    ],
    ['user-approval', 'supervised', vercel(`toolApproval: { sh: 'user-approval' }`)],
    ['approved', 'open', vercel(`toolApproval: { sh: 'approved' }`)],
    ['middleware', 'supervised', python(LANGCHAIN, middleware('True'))],
    ['middleware that lets it through', 'open', python(LANGCHAIN, middleware('False'))],
    [
      'interrupt() first',
      'supervised',
      python(LANGCHAIN, 'create_agent("m", [sh])', 'if interrupt(c) != "yes": return'),
    ],
    [
      'interrupt() under a condition',
      'open',
      python(LANGCHAIN, 'create_agent("m", [sh])', 'if "rm" in c: interrupt(c)'),
    ],
    [
      'requires_approval',
      'supervised',
      python('from pydantic_ai import Agent, Tool', 'Agent("m", tools=[Tool(sh, requires_approval=True)])'),
    ],
    [
      'ApprovalRequired',
      'supervised',
      python(
        'from pydantic_ai import Agent, ApprovalRequired',
        'Agent("m", tools=[sh])',
        'if not ctx.tool_call_approved: raise ApprovalRequired',
      ),
    ],
    ['allowedTools', 'open', claude(`allowedTools: ['Bash']`)],
    [
      'bypassPermissions, which allowedTools does not narrow',
      'open',
      claude(`allowedTools: ['Read'], permissionMode: 'bypassPermissions'`),
    ],
    ['a callback that asks', 'supervised', claude(`canUseTool: async (name) => confirm(name)`)],
    ['a callback that allows all', 'open', claude(`canUseTool: async () => ({ behavior: 'allow' })`)],
    ['a command that can run anything', 'open', claude(`allowedTools: ['Bash(python:*)']`)],
    ['a command that only looks', undefined, claude(`allowedTools: ['Bash(git status)']`)],
    ['nobody to ask', undefined, claude(`allowedTools: ['Read']`)],
  ])('%s: %s', async (_, status, files) => {
    const [finding] = Object.values((await scan(files)).of('rule-of-two'));
    expect(finding?.status).toBe(status);
    expect(finding?.certainty).toBe(status && 'certain');
  });
});

test.each([
  [
    'a callback that allows some calls before it asks',
    'a.ts',
    `import { query } from '@anthropic-ai/claude-agent-sdk';
    const canUseTool = async (name) => { if (name === 'Bash') return { behavior: 'allow' }; return confirm(name); };
    query({ prompt: 'a', options: { canUseTool } });`,
  ],
  [
    'a graph node that asks about some calls',
    'a.py',
    `
    import os
    from langgraph.graph import StateGraph
    from langgraph.types import interrupt
    def sh(c): os.system(c)
    model = llm.bind_tools([sh])
    def review(state):
        if state["risky"]: interrupt(state)
    StateGraph(dict).add_node("m", lambda state: model.invoke(state)).add_node(review).compile()`,
  ],
])('%s leaves the finding open and possible', async (_, path, code) => {
  const findings = Object.values((await scan({ [path]: code })).of('rule-of-two'));
  expect(findings).toMatchObject([{ status: 'open', certainty: 'possible' }]);
});

test('the built command loads the grammars, and the example in the manual fails as it says', () => {
  const python = edgecut(['check', 'examples/source-agent', '--format', 'json']);
  expect(python.status).toBe(1);
  expect(JSON.parse(python.stdout).sessions).toMatchObject([
    { id: 'agent.py#Support', letters: 'ABC', tools: ['find_order', 'send_receipt'] },
  ]);
  const script = edgecut([
    'check',
    folderWith({ 'a.ts': TS, 'b.tsx': `${TS} const view = <b>{agent.name}</b>;` }),
    '--format',
    'json',
  ]);
  expect(JSON.parse(script.stdout).sessions).toHaveLength(2);
});

test('a fix names no other line than the one at which its trace ends', async () => {
  const { findings } = await scan({
    'a.py': `
      import subprocess
      from agents import Agent, Runner, function_tool
      from store import db, registry
      class Shell:
          def refresh_all(self, name): subprocess.run(name, shell=True)
      @function_tool
      def create_record(name: str):
          """Creates a record."""
          db.insert({"name": name})
          registry.refresh_all(name)
      @app.post("/chat")
      def chat(text: str): return Runner.run_sync(Agent(name="main", tools=[create_record]), text)
    `,
  });
  const traced = findings.filter(({ trace = [] }) => trace.filter(({ role }) => role === 'effect').length > 1);
  expect(traced.length).toBeGreaterThan(0);
  for (const { fix, trace } of traced)
    expect([undefined, String(trace.find(({ role }) => role === 'effect').line)]).toContain(
      /a\.py:(\d+)/.exec(fix)?.[1],
    );
});
