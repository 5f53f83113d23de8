import { expect, test } from 'vitest';
import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { viewOf } from '../../src/project/check/view.ts';
import { ruleExample } from '../docs/support.ts';
import { folderWith } from '../support/cli.ts';

const AGENT = `
import smtplib, requests
from agents import Agent, function_tool

@function_tool
def search(url: str):
    return requests.get(url).text

@function_tool
def send_mail(to: str, body: str):
    smtplib.SMTP("localhost").sendmail("me", to, body)

helper = Agent(name="helper", tools=[search, send_mail])
`;
const check = async (model, files = { 'agent.py': AGENT }) =>
  checkProject(await loadPaths([folderWith({ ...files, 'edgecut.yaml': `edgecut: 1\n${model}` })]));
const drifts = ({ findings }) => findings.filter(({ rule }) => rule === 'drift').map(({ message }) => message);

test('the manual shows drift before and after', async () => {
  const [before, after] = await Promise.all(ruleExample('drift').map((text) => check(text)));
  expect(drifts(before)).toEqual([expect.stringContaining('`send_mail`')]);
  expect([drifts(after), after.problems]).toEqual([[], []]);
  expect(before.sessions).toMatchObject([{ id: 'helper', tools: ['search', 'send_mail'] }]);
});

test('a hand-written tool stands for the discovered one, and the tool that it lacks still counts', async () => {
  const report = await check(
    'sources: { wiki: { trust: untrusted } }\ntools: { search: { reads: [wiki], effects: [] } }\nsessions: { helper: { tools: [search] } }',
  );
  expect(report.findings.filter(({ rule }) => rule === 'injection').map(({ path }) => [path[0], path.at(-1)])).toEqual([
    ['wiki', expect.stringContaining('send_mail')],
  ]);
});

test('a correction replaces the fields that it states, and a control can name a discovered tool', async () => {
  const { findings } = await check('');
  const { element, origins } = findings.find(({ id }) => /^injection:.*send_mail/.test(id));
  const after = async (model) =>
    (await check(model)).findings.find((finding) => finding.rule === 'injection' && finding.element === element);
  expect(await after(`sources: { "${origins[0]}": { writers: staff } }`)).toMatchObject({ reach: 'staff' });
  expect(await after(`controls: { ask: { kind: approval, on: ["${element}"] } }`)).toMatchObject({
    status: 'supervised',
  });
});

test('a tool that is gone from the code is no error in the model file', async () => {
  const [{ id }] = (await check('')).sessions;
  expect(await check(`sessions: { "${id}": { tools: ["${id}/gone"] } }`)).toMatchObject({
    problems: [],
    assumptions: expect.arrayContaining([expect.stringContaining('no longer has')]),
  });
});

test('a broken model file does not hide what is discovered', async () => {
  const report = await check('tools: [');
  expect(report).toMatchObject({
    verdict: 'fail',
    problems: [{ span: { file: 'edgecut.yaml' } }],
    sessions: [{ name: 'helper' }],
  });
});

test('a quoted source line does not show a key', async () => {
  const key = ['sk', 'a1B2c3D4'.repeat(5)].join('-');
  const project = await loadPaths([
    folderWith({ 'agent.py': AGENT.replace('name="helper"', `name="helper", model=Model(api_key="${key}")`) }),
  ]);
  const report = checkProject(project);
  expect(viewOf(project, report).excerpt(report.sessions[0])).toMatch(/^helper = Agent\(.*api_key="\[redacted]"/);
});

test('the report says where the model file overrides what was discovered', async () => {
  const { assumptions } = await check(`tools:
  search: { effects: [] }
  "agent.py#helper/send_mail": { effects: [] }
sessions:
  helper: { tools: [search, send_mail] }`);
  expect(assumptions.filter((sentence) => sentence.startsWith('The threat model'))).toEqual([
    'The threat model is right to correct `agent.py#helper/send_mail` (effects).',
    "The threat model's `search` is believed in place of the tool of that name in agent.py.",
  ]);
});
