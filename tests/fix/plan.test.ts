import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { analyze } from '../../src/core/analysis/analyze.ts';
import { closeSchema } from '../../src/core/fix/close-schema.ts';
import { planFix } from '../../src/core/fix/plan.ts';
import { openFields } from '../../src/core/model/closed-schema.ts';
import { parseModel } from '../../src/core/model/parse.ts';
import { loadProject } from '../../src/project/check/load.ts';
import { openTarget } from '../../src/project/check/target.ts';
import { standaloneModel } from '../../src/project/fix/model-texts.ts';
import { planProject } from '../../src/project/fix/plan-project.ts';
import { ROOT } from '../support/cli.ts';

const REVIEWER = load(readFileSync(join(ROOT, 'examples/code-review/vulnerable/edgecut.yaml'), 'utf8'));
const plan = (data, options) => planFix(parseModel({ edgecut: 1, ...data }), { today: '2030-01-01', ...options });
const steps = ({ changes }) => changes.map(({ kind, target }) => `${kind} ${target}`);
const numbered = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => make(at)));

const sources = { web: { trust: 'untrusted' }, files: { trust: 'trusted', private: true } };

test('the first plan for the code-review agent still reads the change and posts a comment', () => {
  const { model, alternatives, optimal } = plan(REVIEWER);
  expect(optimal).toBe(true);
  expect(model.sessions.reviewer_reader.context).toContain('pr_diff');
  expect(model.sessions.reviewer.tools).toContain('post_comment');
  expect(model.controls).toEqual({});
  expect(alternatives.map(steps)).toEqual([
    ['remove-tool read_file', 'approval push_commit'],
    ['approval post_comment', 'approval http_fetch', 'approval push_commit'],
  ]);
});

test.each([
  [{ keep: ['reviewer', 'read_file'] }, ['approval post_comment', 'approval http_fetch', 'approval push_commit']],
  [{ costs: { 'split-session': 'never' } }, ['remove-tool read_file', 'approval push_commit']],
  [{ elements: { read_file: { 'remove-tool': 1 } } }, ['remove-tool read_file', 'approval push_commit']],
])('obeys the settings %j', (fix, expected) => {
  expect(steps(plan({ ...REVIEWER, fix }))).toEqual(expected);
});

test('a misspelt id in the settings is refused', () => {
  expect(() => plan({ ...REVIEWER, fix: { keep: ['read_fiel'] } })).toThrow('Did you mean `read_file`?');
});

test('an allowlist is left empty, and an existing one only loses entries', () => {
  const data = {
    sources,
    tools: { mail: { effects: ['send'], destinations: ['to'] } },
    sessions: { bot: { context: ['web', 'files'], tools: ['mail'] } },
  };
  expect(plan(data).model.controls.mail_allowlist).toMatchObject({
    allow: [],
    description: expect.stringMatching(/^To do/),
  });
  const controls = { hosts: { kind: 'allowlist', on: ['mail'], allow: ['*@ours.example', '*@gmail.com'] } };
  expect(plan({ ...data, controls }).model.controls.hosts.allow).toEqual(['*@ours.example']);
});

test('a lock is never offered where it would stop the tool for good', () => {
  const tools = { push: { effects: ['write'] }, fetch: { reads: ['web'], effects: [] } };
  const fix = { costs: { lock: 1 } };
  const planFor = (bot) => steps(plan({ sources, tools, fix, sessions: { bot } }));
  expect(planFor({ tools: ['fetch', 'push'] })).toEqual(['lock push']);
  expect(planFor({ context: ['web'], tools: ['push'] })).toEqual(['approval push']);
});

test('new elements take ids that are free', () => {
  const { changes } = plan({ ...REVIEWER, stores: { reviewer_reader: {} } });
  expect(changes[0].adds).toEqual(['reviewer_handoff', 'reviewer_reader_2']);
});

test('one change upstream beats a change in each of many sessions', () => {
  const sessions = numbered(300, (at) => [`s${at}`, { context: [at ? `s${at - 1}` : 'web'], tools: ['push'] }]);
  const found = plan({ sources, tools: { push: { effects: ['write'] } }, sessions }, { plans: 1 });
  expect([steps(found), found.optimal]).toEqual([['split-session s0'], true]);
});

test('past its limits it gives a plan that passes, and does not call it optimal', () => {
  const secrets = numbered(3000, (at) => [`key${at}`, {}]);
  const found = plan(
    {
      sources,
      secrets,
      tools: { send: { effects: ['send'] } },
      sessions: { bot: { context: ['web', ...Object.keys(secrets)], tools: ['send'] } },
      fix: { costs: { 'move-secret': 0.01 } },
    },
    { plans: 1 },
  );
  expect(found).toMatchObject({ optimal: false, remaining: [], report: { verdict: 'review' } });
});

test.each([
  true,
  { type: 'array' },
  { $ref: 'https://example.com/schema' },
  {
    type: 'object',
    patternProperties: { '.': {} },
    properties: { a: { $ref: '#/$defs/a' } },
    $defs: { a: { type: 'string' } },
  },
  { anyOf: [{ type: 'string' }, { type: 'object' }] },
])('closes the schema %j', (schema) => {
  expect(openFields(closeSchema(schema))).toEqual([]);
});

test('closing a schema keeps its closed fields', () => {
  const schema = { type: 'object', properties: { grade: { enum: [1, 2] }, note: { type: 'string' } } };
  expect(closeSchema(schema)).toMatchObject({ properties: { grade: { enum: [1, 2] }, note: { type: 'integer' } } });
});

const MODELS = join(ROOT, 'tests/core/fixtures/models');

test.each(readdirSync(MODELS).filter((name) => name.endsWith('.yaml')))(
  '%s gets an optimal plan that passes as written',
  async (name) => {
    const target = openTarget(join(MODELS, name));
    const plans = await planProject(target, await loadProject(target), 'high');
    expect(plans[0].optimal).toBe(true);
    for (const each of plans) {
      const text = standaloneModel(each, target.folder, name);
      expect(analyze(parseModel(load(text)), { today: '2030-01-01' }).verdict).not.toBe('fail');
      expect(text).toContain(target.folder.read(name).text.split('\n')[0]);
    }
  },
);
