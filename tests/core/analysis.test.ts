import { describe, expect, test } from 'vitest';
import { isPublicEntry } from '../../src/core/model/allowlist.ts';
import { openFields } from '../../src/core/model/closed-schema.ts';
import { analyze, loadModel, parseModel } from '../../src/index.ts';

const reviewer = await loadModel('examples/code-review/vulnerable');
const report = (model, options) => analyze(parseModel({ edgecut: 1, ...model }), options);
const ranks = ({ findings }) => findings.map(({ id, severity, status }) => [id, severity, status]);

test('the code-review agent has six findings, four of them blockers', () => {
  const { findings } = analyze(reviewer);
  expect(findings.map(({ severity }) => severity)).toEqual([
    'blocker',
    'blocker',
    'blocker',
    'blocker',
    'medium',
    'medium',
  ]);
  expect(findings.find(({ id }) => id === 'exfiltration:reviewer:http_fetch')).toMatchObject({
    path: ['ci_token', 'read_file', 'reviewer', 'http_fetch'],
    steeringPath: ['pr_diff', 'reviewer'],
    origins: ['ci_token', 'checkout'],
    reach: 'anyone',
    owasp: expect.arrayContaining(['LLM02:2025', 'LLM02:2026', 'ASI01:2026']),
  });
});

test('a filter is listed and changes nothing', () => {
  const filtered = report({
    ...reviewer,
    controls: { scanner: { kind: 'filter', on: ['pr_description'] }, judge: { kind: 'filter', on: ['reviewer'] } },
  });
  expect(ranks(filtered)).toEqual(ranks(analyze(reviewer)));
  expect(filtered.findings.find(({ rule }) => rule === 'injection').filters).toEqual(['judge', 'scanner']);
});

test('a trusted source and a text sink give no finding', () => {
  const model = {
    sources: { a: { trust: 'internal' } },
    sinks: { b: { kind: 'text', readers: 'owner' } },
    sessions: { s: { context: ['a'], output: ['b'] } },
  };
  expect(report(model)).toMatchObject({
    verdict: 'pass',
    findings: [],
    sessions: [{ trust: 'internal', letters: '' }],
  });
});

test('unknown asks for review, names the worse reading, and fails at --fail-on medium', () => {
  const model = { tools: { t: { reads: 'unknown', effects: 'unknown' } }, sessions: { s: { tools: ['t'] } } };
  const { verdict, findings, sessions } = report(model);
  expect([verdict, report(model, { failOn: 'medium' }).verdict]).toEqual(['review', 'fail']);
  expect(sessions[0]).toMatchObject({ letters: '', possibleLetters: 'ABC', trust: 'unknown' });
  expect(findings.find(({ rule }) => rule === 'rule-of-two')).toMatchObject({
    severity: 'medium',
    certainty: 'possible',
    message: expect.stringContaining('blocker'),
  });
});

describe('acceptances', () => {
  const twins = {
    sources: { web: { trust: 'untrusted' } },
    tools: { fetch: { effects: ['write'] } },
    sessions: { a: { context: ['web'], tools: ['fetch'] }, b: { context: ['web'], tools: ['fetch'] } },
  };
  const entry = {
    finding: 'injection:a:fetch',
    severity: 'high',
    owner: 'platform',
    until: '2030-06-01',
    reason: 'planned',
  };
  test.each([
    ['active', 'accepted', {}, '2030-06-01'],
    ['expired', 'open', {}, '2030-06-02'],
    ['exceeded', 'open', { severity: 'medium' }, '2030-01-01'],
    ['unmatched', 'open', { finding: 'injection:c:fetch' }, '2030-01-01'],
  ])('an %s one leaves its finding %s, and the twin open', (state, status, change, today) => {
    const { findings, acceptances } = report({ ...twins, accept: [{ ...entry, ...change }] }, { today });
    expect(Object.fromEntries(findings.map((finding) => [finding.session, finding.status]))).toEqual({
      a: status,
      b: 'open',
    });
    expect(acceptances[0].state).toBe(state);
  });

  test('colons in ids do not make two findings share an id', () => {
    const act = { effects: ['write'] };
    const sessions = { 'a:b': { context: ['web'], tools: ['c'] }, a: { context: ['web'], tools: ['b:c'] } };
    expect(report({ sources: twins.sources, tools: { c: act, 'b:c': act }, sessions }).findings).toHaveLength(2);
  });
});

test('a long chain keeps both ends of its path and a count', () => {
  const sessions = Object.fromEntries(
    Array.from({ length: 20_000 }, (_, at) => [`s${at}`, { context: [at ? `s${at - 1}` : 'web'] }]),
  );
  sessions.s19999.tools = ['shell'];
  const [{ path, omittedSteps }] = report({
    sources: { web: { trust: 'untrusted' } },
    tools: { shell: { effects: ['exec'] } },
    sessions,
  }).findings;
  expect([path.length, omittedSteps, path[0], path[15], path[16], path[31]]).toEqual([
    32,
    19_970,
    'web',
    's14',
    's19985',
    'shell',
  ]);
});

test('ids such as constructor are ordinary ids', () => {
  const model = {
    sources: { constructor: { trust: 'untrusted' } },
    tools: { toString: { effects: ['exec'] } },
    sessions: { valueOf: { context: ['constructor'], tools: ['toString'] } },
  };
  expect(ranks(report(model))).toEqual([['injection:valueOf:toString', 'blocker', 'open']]);
  expect(() => report({ sessions: { s: { tools: ['hasOwnProperty'] } } })).toThrow('Unknown id');
});

test('parseModel lists every problem', () => {
  const broken = {
    sources: { a: { trust: 'untrustd' } },
    tools: { t: { efects: [] } },
    sessions: { s: { context: ['b'] } },
  };
  expect(() => report(broken)).toThrow(
    expect.objectContaining({
      code: 'ERR_INVALID',
      problems: ['untrusted', 'effects', 'a'].map((word) =>
        expect.objectContaining({ message: expect.stringContaining(`Did you mean \`${word}\``) }),
      ),
    }),
  );
});

test.each([
  ...[
    '*',
    '*.com',
    '*.CO.UK',
    '*.github.io',
    '*.vercel.app',
    '*@Gmail.com',
    '*@yahoo.co.uk',
    '*@*',
    '*corp.example',
    'GitHub.com',
    'https://gist.github.com/x',
    'github.com.:443',
    'x.s3.eu-west-1.amazonaws.com',
    '*.windows.net',
    'webhook.site',
    '0.0.0.0/0',
    '.com',
    '@gmail.com',
    'git@github.com:corp/app.git',
    'corp.example, pastebin.com',
    'reports@mailinator.com',
    '*.corp.*',
    'team-*',
    'https://corp.example@pastebin.com',
    { to: 'cdn.example', readers: 'customer' },
  ].map((entry) => [entry, true]),
  ...[
    'api.corp.example',
    '*.corp.co.uk',
    '*@corp.example',
    'kim@gmail.com',
    'corp.github.io',
    '*.internal',
    '*@mail.corp.com',
    'general',
    '@oncall',
    '.corp.example',
    'api-*.corp.example',
    '*.*.corp.example',
    '10.0.0.0/8',
    '#general',
    'notgithub.com',
    '10.0.0.1',
    { to: 'wiki', readers: 'staff' },
  ].map((entry) => [entry, false]),
])('outsiders can read the allowlist entry %j: %s', (entry, isPublic) => {
  expect(isPublicEntry(entry)).toBe(isPublic);
});

const sealed = (properties) => ({ type: 'object', additionalProperties: false, properties });
test.each([
  [sealed({ a: { enum: ['x'] }, b: { type: ['integer', 'null'] }, c: { type: 'string', format: 'uuid' } }), []],
  [sealed({ a: { type: 'array', items: sealed({ b: { type: 'string', maxLength: 1 } }) } }), ['a[].b']],
  [
    sealed({
      a: { type: 'string', pattern: '^a$' },
      b: { type: 'string', format: 'email' },
      c: {},
      d: { type: 'array' },
    }),
    ['a', 'b', 'c', 'd[]'],
  ],
  [{ type: 'object', properties: {} }, ['']],
  [{ additionalProperties: false }, ['']],
  [{ ...sealed({}), patternProperties: { x: { type: 'number' } } }, ['']],
  [{ type: 'object', additionalProperties: { type: 'number' } }, ['']],
  [{ anyOf: [{ const: 1 }, { type: 'string' }] }, ['']],
  [sealed({ a: { anyOf: [] }, b: { type: [] } }), ['a', 'b']],
  [{ allOf: [{ type: 'string' }, { enum: ['a'] }] }, []],
  [{ type: 'array', prefixItems: [{ type: 'number' }] }, ['[]']],
  [{ type: 'array', prefixItems: [{ type: 'number' }], items: false }, []],
  [sealed({ next: { $ref: '#' }, n: { type: 'number' } }), []],
  [
    { ...sealed({ a: { $ref: '#/$defs/t' }, b: { $ref: 'other.json' } }), $defs: { t: { type: 'string' } } },
    ['a', 'b'],
  ],
])('the open fields of %j are %j', (schema, names) => {
  expect(openFields(schema).map(({ name }) => name)).toEqual(names);
});

test('of two outlets with one short id, the worse is reported', () => {
  const model = {
    sources: { web: { trust: 'untrusted' } },
    tools: { 's/post': { effects: ['send'] } },
    sinks: { post: { kind: 'shell' } },
    sessions: { s: { context: ['web'], tools: ['s/post'], output: ['post'] } },
  };
  const details = new Map([['s/post', { discoveredBy: 'source' }]]);
  expect(ranks(report(model, { details }))).toEqual([['injection:s:post', 'blocker', 'open']]);
});

test.each([
  [{ effects: ['unknown'] }, '`effects: unknown`'],
  [{ reads: ['unknown'] }, '`reads: unknown`'],
  [{ writes: [404] }, '"404", in quotes'],
])('the tool %j is told to write %s', (tool, words) => {
  expect(() => report({ tools: { tool } })).toThrow(words);
});

test.each([{ today: new Date() }, { today: '1/2/2030' }, { failOn: 'critical' }])(
  'the option %j is refused',
  (options) => {
    expect(() => analyze(reviewer, options)).toThrow(expect.objectContaining({ code: 'ERR_USAGE' }));
  },
);
