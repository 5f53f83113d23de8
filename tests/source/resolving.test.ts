import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scan } from './support.ts';

const tool = (name) => `tool({ name: '${name}', execute: async () => 1 })`;
const SDK = `import { Agent, tool } from '@openai/agents';`;

test('follows aliases, re-exports, spreads, path maps, workspaces and CommonJS', async () => {
  const { tools } = await scan({
    'app/tsconfig.json': '{ "extends": "./base", }',
    'app/base.json': '{ /* paths */ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
    'app/lib/sdk.ts': `export { Agent as Bot } from '@openai/agents';`,
    'app/lib/tools/index.ts': `export * from './a.js'; export { default as renamed } from './b'; export * as group from './c';`,
    'app/lib/tools/a.ts': `${SDK} export const base = [${tool('a')}] as const;`,
    'app/lib/tools/b.ts': `${SDK} export default ${tool('b')};`,
    'app/lib/tools/c.ts': `${SDK} export const c = ${tool('c')}; const hidden = ${tool('hidden')};`,
    'app/old.cjs': `const { tool } = require('@openai/agents'); module.exports = { d: ${tool('d')} };`,
    'packages/kit/package.json': '{ "name": "@acme/kit", "main": "dist/index.js" }',
    'packages/kit/src/index.ts': `${SDK} export const make = (name) => tool({ name });`,
    'app/main.ts': `
      import { Bot } from '@lib/sdk';
      import { base, group, renamed as other } from '@lib/tools';
      import { make } from '@acme/kit';
      import { d } from './old.cjs';
      const shared = { tools: [...base, other, ...Object.values(group), d, make('e')] };
      new Bot({ ...shared, name: 'main' });`,
  });
  expect(tools).toEqual({ main: 'a b c d e' });
});

test('follows Python packages, and tells a package named agents from the SDK', async () => {
  const { tools } = await scan({
    'src/app/__init__.py': '',
    'src/app/tools/__init__.py': 'from .one import *\nfrom . import two',
    'src/app/tools/one.py': 'from agents import function_tool\n@function_tool\ndef first(): return 1',
    'src/app/tools/two.py': 'def second(): return 2\nALL = [second]',
    'src/app/agents/__init__.py': '',
    'src/app/agents/main.py': `
      from agents import Agent
      from ..tools import first as one
      import app.tools.two
      main = Agent(name="main", tools=[one, *app.tools.two.ALL])`,
    'game/agents.py': 'class Agent:\n    pass',
    'game/play.py': 'from agents import Agent\nplayer = Agent(name="player", tools=[])',
  });
  expect(tools).toEqual({ main: 'first second' });
});

test("gives each of a factory's agents its own tools", async () => {
  const { tools } = await scan({
    'make.py': `
      from langchain.agents import create_agent
      def read(): return 1
      def write(): return 2
      def pick(names=None):
          known = {"read": read, "write": write}
          if names is None:
              return list(known.values())
          return [known[name] for name in names]
      def make(names=None):
          agent = create_agent("m", tools=pick(names))
          return agent`,
    'main.py': 'from make import make\ndef main():\n    reader = make(["read"])\n    both = make()',
  });
  expect(tools).toEqual({ reader: 'read', both: 'read write' });
});

test('counts a tool that is added under a condition', async () => {
  const { tools } = await scan({
    'a.ts': `${SDK} const tools = [${tool('a')}]; if (process.env.X) tools.push(${tool('b')});
      new Agent({ name: 'main', tools: [...tools, ...(process.env.Y ? [${tool('c')}] : [])] });`,
  });
  expect(tools).toEqual({ main: 'a b c' });
});

test('what cannot be resolved is an unknown edge at its line', async () => {
  const found = await scan({
    'a.ts': `${SDK}
      import { lookUp } from './gone';
      import { plugins } from 'some-plugins';
      new Agent({ name: 'main', tools: [lookUp,
        ...plugins.load()] });`,
  });
  expect(found.tools).toEqual({ main: 'lookUp' });
  expect(
    Object.values(found.of('unknown-edge'))
      .map(({ line }) => line)
      .sort(),
  ).toEqual([4, 5]);
  expect(found.verdict).toBe('review');
});

test('a tool whose helper is missing is unknown, whatever its name', async () => {
  const found = await scan({
    'a.ts': `${SDK} import { helper } from './gone';
      new Agent({ name: 'main', tools: [tool({ name: 'get_weather', execute: (input) => helper(input) })] });`,
  });
  expect(found.of('unknown-edge').get_weather.fix).toContain('a.ts:2');
});

test('an agent gets the tools of a server that it launches from the repository, or that the catalogue knows', async () => {
  const found = await scan({
    'server.py': `
      import subprocess
      from mcp.server.fastmcp import FastMCP
      mcp = FastMCP("ops")
      @mcp.tool()
      def status(name): return subprocess.check_output(f"service {name} status", shell=True)`,
    'main.py': `
      import os
      from agents import Agent
      from agents.mcp import MCPServerStdio
      own = MCPServerStdio(params={"command": "python", "args": [os.path.join(HERE, "server.py")]})
      web = MCPServerStdio(name="web", params={"command": "uvx", "args": ["mcp-server-fetch"]})
      Agent(name="operator", mcp_servers=[own])
      Agent(name="reader", mcp_servers=[web])`,
  });
  expect(found.tools).toEqual({ operator: 'status', reader: '' });
  expect(found.letters).toEqual({ operator: 'ABC', reader: 'AC' });
  expect(Object.keys(found.of('unpinned-supply'))).toHaveLength(1);
});

test('source that does not parse is an unknown edge if it imports a framework, and stops nothing', async () => {
  const found = await scan({
    'broken.py': 'from crewai import Crew\n\nx = ((( [',
    'quiet.py': 'from langchain_core.prompts import thing\n\ndef f(:',
    'plain.py': 'def (((',
    'good.ts': `${SDK} new Agent({ name: 'good' });`,
  });
  const edges = found.findings.filter(({ rule }) => rule === 'unknown-edge');
  expect(edges.map(({ file, line }) => `${file}:${line}`)).toEqual(['broken.py:3', 'quiet.py:3']);
  expect(found.tools).toHaveProperty('good');
  expect(found.problems).toEqual([]);
});

test('huge and binary files are skipped, but not a huge one that imports a framework', async () => {
  const padding = `\n${'// filler\n'.repeat(250_000)}`;
  const found = await scan({ 'big.js': `let a;${padding}`, 'odd.py': 'a\0b', 'agent.js': SDK + padding });
  expect(JSON.stringify(found.skipped)).toMatch(/big\.js.*odd\.py|odd\.py.*big\.js/);
  expect(found.problems.map(({ span }) => span.file)).toEqual(['agent.js']);
});

test('import cycles, recursion and endless growth end', async () => {
  const { tools } = await scan({
    'a.ts': `${SDK} import { b } from './b'; export * from './b';
      class Loop { next = new Loop(); }
      const spawn = () => new Agent({ name: 'again', tools: [tool({ name: 'more', execute: () => spawn() })] });
      let list = [1]; ${'list = [...list, ...list, list];'.repeat(60)}
      export const a = [b, new Loop(), spawn()];`,
    'b.ts': `export * from './a'; export { a as b } from './a';`,
  });
  expect(tools).toEqual({ again: 'more' });
});

test('a client config gets the tools of a server whose source is in the repository', async () => {
  const found = await scan({
    '.cursor/mcp.json': JSON.stringify({
      mcpServers: {
        ops: { command: 'node', args: ['ops/dist/index.js'] },
        gone: { command: 'node', args: ['gone.js'] },
      },
    }),
    'ops/src/server.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
      export const server = new McpServer({ name: 'ops' });`,
    'ops/src/tools.ts': `import { server } from './server.js'; import { rmSync } from 'fs';
      server.tool('tidy', {}, ({ path }) => rmSync(path));`,
    'ops/src/index.ts': `import { server } from './server.js'; import './tools.js'; server.connect();`,
  });
  const tidy = Object.entries(found.model.tools).find(([id]) => /^cursor\/.*tidy$/.test(id));
  expect(tidy?.[1].effects).toEqual(['delete']);
  expect(found.findings.filter(({ rule }) => rule === 'unknown-edge').map(({ id }) => id)).toEqual([
    expect.stringContaining('gone'),
  ]);
});

test('the callers of a shared wrapper are separate agents, named after them', async () => {
  const use = (name) => `import { tool } from 'ai'; import { complete } from './llm';
    export function ${name}Chat() { return complete({ tools: { ${name}: tool({ execute: () => 1 }) } }); }`;
  const { tools } = await scan({
    'llm.ts': `import { streamText } from 'ai';
      const logged = (tools) => Object.fromEntries(Object.entries(tools).map(([key, t]) => [key, { ...t, description: key }]));
      export const complete = (options) => streamText({ ...options, tools: logged(options.tools) });`,
    'a.ts': use('read'),
    'b.ts': use('write'),
  });
  expect(tools).toEqual({ readChat: 'read', writeChat: 'write' });
});

test('Python whose lines end in a carriage return alone reads the same', async () => {
  expect((await scan({ 'a.py': 'import os\rfrom agents import Agent\rAgent(name="a")\r' })).tools).toEqual({ a: '' });
});

test("the manual's model file settles an unknown tool", async () => {
  const [, model] = /```yaml\n([^`]*)```/.exec(readFileSync('docs/reference/source-code.md', 'utf8'));
  const code = `${SDK} import { lookUp } from './gone'; new Agent({ name: 'Support', tools: [lookUp] });`;
  expect((await scan({ 'src/agent.ts': code })).verdict).toBe('review');
  expect(await scan({ 'src/agent.ts': code, 'edgecut.yaml': model })).toMatchObject({ verdict: 'pass', problems: [] });
});

test("without its YAML file, a task's tools go to the agent in the same place", async () => {
  const { tools } = await scan({
    'crew.py': `
      from crewai import Agent, Crew, Task
      from crewai.project import agent, task
      from gone import Save
      class Team:
          @agent
          def first(self): return Agent()
          @agent
          def second(self): return Agent()
          @task
          def look(self): return Task()
          @task
          def store(self): return Task(tools=[Save()])
          def crew(self): return Crew(agents=self.agents, tasks=self.tasks)`,
  });
  expect(tools).toEqual({ first: '', second: 'Save' });
});
