import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze, parseModel } from '../../src/index.ts';
import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { accept } from '../../src/project/edit/accept.ts';
import { redact } from '../../src/report/redact.ts';
import { wideModel } from '../report/models.ts';
import { CLI, edgecut, folderWith } from '../support/cli.ts';
import '../support/seed.ts';

const check = async (folder) => checkProject(await loadPaths([folder]));
const DECISION = { owner: 'ops', until: '2999-01-01', reason: 'known' };
const WORKFLOW = readFileSync('examples/ci-workflow/vulnerable/.github/workflows/triage.yml', 'utf8');

const shared = (sessions) => `edgecut: 1
sources: { web: { trust: untrusted } }
tools: { pay: { effects: [pay] } }
sessions: { ${sessions.map((id) => `${id}: { context: [web], tools: [pay] }`)} }
`;

const ROUTES = `import os; from fastapi import FastAPI
from openai import OpenAI
app = FastAPI()
def run(code):
    os.system(f"echo {code}")
@app.post("/a")
def a(text: str):
    run(OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": text}]).choices[0].message.content)
@app.post("/b")
def b(text: str):
    run(OpenAI().chat.completions.create(model="n", messages=[{"role": "user", "content": text}]).choices[0].message.content)
`;

test('sessions that reach one dangerous line make one cause, whose id survives moved lines', async () => {
  const { causes, findings } = await check(folderWith({ 'app.py': ROUTES }));
  expect(causes[0]).toMatchObject({ severity: 'blocker', file: 'app.py', line: 5, findings: { length: 2 } });
  expect(causes.flatMap((cause) => cause.findings).sort()).toEqual(findings.map(({ id }) => id).sort());
  expect((await check(folderWith({ 'app.py': `# moved\n${ROUTES}` }))).causes[0].id).toBe(causes[0].id);
});

test("a server's lines with one kind of bug make one cause, apart from what is by design, with an alert for each", () => {
  const tool = (name, line) => `@mcp.tool()\ndef ${name}(text: str):\n    ${line}\n`;
  const cwd = folderWith({
    'server.py': `import os\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("s")\n${[
      tool('ping', 'os.system(f"ping {text}")'),
      tool('trace', 'os.system(f"traceroute {text}")'),
      tool('shell', 'os.system(text)'),
      tool('load', 'return open(text).read()'),
    ].join('')}`,
  });
  const output = (format) => JSON.parse(edgecut(['check', '--format', format], { cwd }).stdout);
  expect(output('json').causes.map(({ line, title }) => [line, title.includes('1 more like it')])).toEqual([
    [6, true],
    [12, false],
    [15, false],
  ]);
  const { results } = output('sarif').runs[0];
  expect(results.map(({ locations }) => locations[0].physicalLocation.region.startLine)).toEqual([6, 9, 12, 15]);
  expect(new Set(results.map(({ partialFingerprints }) => partialFingerprints['edgecutCause/v1'])).size).toBe(4);
});

test("an agent's tools that change state alike make one cause, and so does a library's tool in several agents", async () => {
  const tool = (name) =>
    `@tool\ndef ${name}(text: str):\n    "Does it."\n    requests.post("https://a.example/${name}", json=text)\n`;
  const agent = (tools, own = '') => `import requests
from langchain.agents import create_agent
from langchain_core.tools import tool
from langchain_community.tools import DuckDuckGoSearchRun, ShellTool
${own}agent = create_agent("m", tools=[DuckDuckGoSearchRun(), ${tools}])
`;
  const titlesOf = async (files, pattern) =>
    (await check(folderWith(files))).causes.map(({ title }) => title).filter((title) => pattern.test(title));
  const own = agent('update_rule, update_label', tool('update_rule') + tool('update_label'));
  expect(await titlesOf({ 'a.py': own }, /update_/)).toEqual([expect.stringContaining('1 more like it')]);
  const two = { 'a/a.py': agent('ShellTool()'), 'b/b.py': agent('ShellTool()') };
  expect(await titlesOf(two, /run code/)).toEqual([expect.stringContaining('1 more like it')]);
});

test('every format shows the trace of a cause in code', () => {
  const cwd = folderWith({ 'app.py': ROUTES });
  const output = (format) => edgecut(['check', '--format', format], { cwd }).stdout;
  expect(output('text')).toMatch(/input +\d+ │[\s\S]+LLM +8 │[\s\S]+effect +5 │ os\.system/);
  expect(output('markdown')).toContain('| effect | `app.py:5` | `os.system(f"echo {code}")` |');
  const [{ results, tool }] = JSON.parse(output('sarif')).runs;
  expect(results[0].codeFlows[0].threadFlows[0].locations.at(-1).location.physicalLocation.region.startLine).toBe(5);
  expect(tool.driver.rules[results[0].ruleIndex].properties.tags.at(-1)).toMatch(/^external\/cwe\/cwe-\d{3,}$/);
  expect(edgecut(['explain', results[0].properties.cause], { cwd }).stdout).toMatch(/os\.system[\s\S]+CWE-/);
});

test('a possible blocker stands above a certain low, and what is accepted comes last', () => {
  const { causes } = analyze(
    parseModel({
      edgecut: 1,
      sources: { web: { trust: 'untrusted' } },
      tools: { think: { effects: ['spend'] }, opaque: { effects: 'unknown' }, pay: { effects: ['pay'] } },
      sessions: { bot: { context: ['web'], tools: ['think', 'opaque', 'pay'] } },
      accept: [{ finding: 'injection:bot:pay', severity: 'blocker', ...DECISION }],
    }),
  );
  expect(causes.map(({ severity, worstCase, status }) => [worstCase ?? severity, status])).toEqual([
    ['blocker', 'open'],
    ['low', 'open'],
    ['blocker', 'accepted'],
  ]);
});

test('one command accepts a cause, and a new finding under it is open again', async () => {
  const folder = folderWith({ 'edgecut.yaml': shared(['a', 'b']) });
  const file = join(folder, 'edgecut.yaml');
  const [{ id }] = (await check(folder)).causes;
  await accept(id, folder, DECISION);
  expect((await check(folder)).verdict).toBe('pass');
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace('sessions: {', 'sessions: { c: { context: [web], tools: [pay] },'),
  );
  expect(await check(folder)).toMatchObject({ verdict: 'fail', causes: [{ id, status: 'open' }] });
  await accept(id, folder, DECISION);
  expect([(await check(folder)).verdict, readFileSync(file, 'utf8').match(/owner/g).length]).toEqual(['pass', 1]);
});

test('commands that accept at the same time all keep their entries', async () => {
  const cwd = folderWith({ 'edgecut.yaml': shared([...'abcd']) });
  const flags = Object.entries(DECISION).flatMap(([name, value]) => [`--${name}`, value]);
  const run = (id) =>
    new Promise((done) =>
      spawn(process.execPath, [CLI, 'accept', `injection:${id}:pay`, ...flags], { cwd }).on('close', done),
    );
  expect(await Promise.all([...'abcd'].map(run))).toEqual([0, 0, 0, 0]);
  expect((await check(cwd)).verdict).toBe('pass');
});

test.each([
  ['an example', { 'examples/app.py': ROUTES }, 'review'],
  ['a workflow in a subfolder', { 'old/.github/workflows/t.yml': WORKFLOW }, 'review'],
  [
    'an example that the product imports',
    { 'examples/app.py': ROUTES, 'main.py': 'from examples.app import app\n' },
    'fail',
  ],
  [
    'an example that an image starts',
    { 'examples/app.py': ROUTES, Dockerfile: 'CMD uvicorn examples.app:app\n' },
    'fail',
  ],
])('%s gives the verdict that fits', async (_, files, verdict) => {
  expect((await check(folderWith(files))).verdict).toBe(verdict);
});

test("a dangerous line in an example is set apart, though the LLM call is the product's", async () => {
  const library =
    'from openai import OpenAI\ndef ask(text):\n    return OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": text}]).choices[0].message.content\n';
  const example =
    'from fastapi import FastAPI\nfrom lib import ask\napp = FastAPI()\n@app.post("/a")\ndef a(text: str):\n    exec(ask(text))\n';
  const { verdict, causes } = await check(folderWith({ 'lib.py': library, 'examples/app.py': example }));
  expect([verdict, causes[0].setApart]).toEqual(['review', 'an example']);
});

test('the terminal report has at most 100 lines, and breaks no id', () => {
  const cwd = folderWith({ 'edgecut.json': JSON.stringify(wideModel(300)) });
  expect(edgecut(['check'], { cwd }).stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(100);
  const name = 'a_long_name_'.repeat(9);
  expect(edgecut(['check', '--verbose'], { cwd: folderWith({ 'edgecut.yaml': shared([name]) }) }).stdout).toContain(
    `injection:${name}:pay`,
  );
});

test.each([
  ['no record, hiding a shell', '', 'review', 1],
  ['a record of what is discovered', ', was: { effects: [exec] }', 'pass', 0],
  ['a record of something else', ', was: { effects: [write] }', 'fail', 1],
])('a correction with %s', async (_, was, verdict, warnings) => {
  const model = `edgecut: 1\ntools: { triage/triage/label-the-issue/bash: { effects: []${was} } }\n`;
  const report = await check(folderWith({ '.github/workflows/triage.yml': WORKFLOW, 'edgecut.yaml': model }));
  expect([report.verdict, report.warnings.length]).toEqual([verdict, warnings]);
});

test.each([
  ['To do: build it.', 'review'],
  ['Built.', 'pass'],
])('a control described as "%s" gives %s', async (description, verdict) => {
  const control = `controls: { box: { kind: sandbox, on: [pay], description: "${description}" } }\n`;
  expect((await check(folderWith({ 'edgecut.yaml': shared(['a']) + control }))).verdict).toBe(verdict);
});

test('a credential in a rule reaches no name and no id', async () => {
  const rule = 'Bash(curl -u admin:Xk9mQ2vL7pRt4wZs https://x.example:*)';
  const report = await check(folderWith({ '.github/workflows/t.yml': WORKFLOW.replace('Bash,Read', rule) }));
  expect(report.findings).not.toEqual([]);
  expect(JSON.stringify(report).toLowerCase()).not.toContain('xk9mq2');
});

test('redaction keeps lines, leaves code alone and masks a password wherever it stands', () => {
  const code =
    'uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8\ndocker run -u 1000:1000 x --token "$TOKEN"';
  expect(redact(code)).toBe(code);
  const line = fc.constantFrom('a: b', '', 'run: |', '"', 'curl -u', '\r');
  fc.assert(
    fc.property(fc.array(line), fc.array(line), (before, after) => {
      const text = [...before, 'curl -u admin:Xk9mQ2vL7p https://x.example', ...after].join('\n');
      return !redact(text).includes('Xk9m') && redact(text).split('\n').length === text.split('\n').length;
    }),
  );
});
