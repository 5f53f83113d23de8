import { expect, test } from 'vitest';
import { analyze, parseModel } from '../../src/index.ts';

const CLOSED = { enum: ['a', 'b'] };
const PARTS = {
  edgecut: 1,
  sources: {
    web: { trust: 'untrusted' },
    ticket: { trust: 'untrusted', writers: 'staff' },
    wiki: { trust: 'trusted', writers: 'customer' },
    feed: { trust: 'unknown' },
  },
  secrets: { key: {} },
  stores: { notes: {}, board: { readers: 'customer' }, cron: { executed: true } },
  supplies: { server: { kind: 'server', pinned: true, writers: 'anyone' } },
  tools: {
    note: { writes: ['notes'] },
    post: { writes: ['board'], effects: ['send'] },
    plan: { writes: ['cron'], consequence: 'low' },
    shell: { effects: ['exec', 'send'] },
    browse: { reads: ['web'], effects: ['send'] },
    hosted: { supply: 'server', effects: [] },
    pay: { effects: ['pay'] },
    advise: { effects: ['mislead', 'spend'] },
  },
  sinks: {
    page: { kind: 'html', readers: 'anyone' },
    chat: { kind: 'markdown', readers: 'owner' },
    query: { kind: 'sql' },
    order: { kind: 'text', readers: 'staff', effects: ['pay'] },
  },
  handoffs: {
    label: { schema: CLOSED, output: ['page', 'query'] },
    choice: { schema: CLOSED, output: ['order'] },
    job: { schema: CLOSED, output: ['cron'] },
    route: { schema: CLOSED },
  },
};

const control = (kind, on, more) => ({ kind, on: [on], ...more });
const allowlist = (on) => control('allowlist', on, { allow: ['corp.example'] });
const holds = (context, ...tools) => ({ context: context.split(' ').filter(Boolean), tools });
const writes = (context, ...output) => ({ context: context.split(' '), output });

test.each([
  ['outsiders taint a trusted source', { s: holds('wiki', 'pay') }, [], ['injection:s:pay high']],
  ['an executed store overrides a stated consequence', { s: holds('web', 'plan') }, [], ['injection:s:plan blocker']],
  ['misleading gives no third letter', { s: holds('web key', 'advise') }, [], ['injection:s:advise medium']],
  ["an allowlist leaves a store's send", { s: holds('web', 'post') }, [allowlist('post')], ['injection:s:post medium']],
  [
    "an allowlist leaves a supply's send",
    { s: holds('', 'hosted') },
    [allowlist('hosted')],
    ['injection:s:hosted medium'],
  ],
  ["an allowlist leaves code's send", { s: holds('key', 'shell') }, [allowlist('shell')], ['exposure:s:shell note']],
  [
    'escaping leaves the readers',
    { s: writes('web', 'page') },
    [control('escape', 'page')],
    ['injection:s:page medium'],
  ],
  ['escaping closes an own page', { s: writes('web key', 'chat') }, [control('escape', 'chat')], []],
  [
    'fixed arguments leave a payment',
    { s: holds('web', 'pay') },
    [control('fixed-arguments', 'pay')],
    ['injection:s:pay blocker'],
  ],
  [
    'fixed arguments fail on a fetch',
    { s: holds('', 'browse') },
    [control('fixed-arguments', 'browse')],
    ['injection:s:browse medium'],
  ],
  [
    'a sandbox clears no read',
    { s: holds('', 'browse', 'pay') },
    [control('sandbox', 'browse')],
    ['injection:s:pay blocker'],
  ],
  ['a shared tool joins nothing', { s: holds('web', 'note'), t: holds('', 'note', 'pay') }, [], []],
  [
    'a lock passes data and no taint',
    { s: holds('web key', 'note'), t: holds('notes', 'post') },
    [control('lock', 'note')],
    ['exposure:t:post note'],
  ],
  [
    'an approval upstream supervises what follows',
    { s: holds('web', 'note'), t: holds('notes', 'pay') },
    [control('approval', 'note')],
    ['injection:t:pay blocker supervised', 'poisoned-store:notes medium supervised'],
  ],
  [
    'a control holds in its own sessions alone',
    { s: holds('web', 'pay'), t: holds('web', 'pay') },
    [control('lock', 'pay', { in: ['s'] })],
    ['injection:t:pay blocker'],
  ],
  [
    'a control that guards its own setting holds',
    { s: holds('web', 'note') },
    [control('lock', 'note', { config: 'notes' })],
    [],
  ],
  [
    'an approved write can void a control',
    { s: holds('web', 'note', 'pay') },
    [control('approval', 'note'), control('lock', 'pay', { config: 'notes' })],
    ['injection:s:pay blocker supervised', 'writable-control:c1 high supervised'],
  ],
  [
    'taint returns from a delegate',
    { s: { tools: ['pay'], delegates: ['t'] }, t: holds('ticket') },
    [],
    ['injection:s:pay medium'],
  ],
  ["a closed handoff drops a sink's own kind", { s: writes('web', 'label') }, [], []],
  [
    'a closed handoff spells private data',
    { s: writes('ticket key', 'label') },
    [],
    ['exfiltration:s:page medium', 'injection:s:page low', 'rule-of-two:s medium'],
  ],
  ['a closed handoff keeps listed effects', { s: writes('web', 'choice') }, [], ['injection:s:order blocker']],
  ['a choice of what is run', { s: writes('web', 'job') }, [], ['steered-choice:job medium']],
  [
    'a lock does not stop a choice',
    { s: writes('web', 'route'), t: holds('route', 'pay') },
    [control('lock', 'pay')],
    ['steered-choice:route medium'],
  ],
  [
    'an approval stops a choice',
    { s: writes('web', 'route'), t: holds('route', 'pay') },
    [control('approval', 'pay')],
    [],
  ],
  [
    'a possible form replaces a mild certain one',
    { s: holds('ticket feed', 'post') },
    [],
    ['injection:s:post medium possible', 'unknown-edge:feed medium'],
  ],
])('%s', (_, sessions, controls, expected) => {
  const model = { ...PARTS, sessions, controls: Object.fromEntries(controls.map((each, at) => [`c${at}`, each])) };
  const found = analyze(parseModel(model)).findings.map(({ id, severity, status, certainty }) =>
    `${id} ${severity} ${status} ${certainty}`.replace(/ (open|certain)/g, ''),
  );
  expect(found.sort()).toEqual(expected);
});
