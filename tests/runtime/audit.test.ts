import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { trace } from '@opentelemetry/api';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { auditLog, verifyAuditLog } from '../../src/runtime/index.ts';
import { edgecut, folderWith } from '../support/cli.ts';
import { guardAfter, LEAK } from './assistant.ts';

const sample = readFileSync(new URL('./fixtures/audit-1.jsonl', import.meta.url), 'utf8');
const lines = sample.trimEnd().split('\n');
const head = JSON.parse(lines.at(-1)).hash;
const textOf = (some) => `${some.join('\n')}\n`;
const TOKEN = ['ghp', '_', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('');

async function eventsOf(act) {
  const events = [];
  await act(await guardAfter(['read_web'], { audit: (event) => void events.push(event), correlationId: 'r1' }));
  return events;
}

describe('events', () => {
  test('each decision, answer and new label is recorded', async () => {
    const events = await eventsOf(async (guard) => {
      await guard.decide({ tool: 'read_payroll' });
      await guard.reject((await guard.decide(LEAK)).approval.id, { by: 'ann' });
      await guard.decide({});
    });
    expect(events.map(({ type, action, severity }) => [type, action, severity])).toEqual([
      ['label', undefined, 'note'],
      ['call', 'allow', 'note'],
      ['call', 'ask', 'high'],
      ['approval', 'deny', 'high'],
      ['call', 'deny', 'high'],
    ]);
    expect(events[3]).toMatchObject({ correlationId: 'r1', by: 'ann', approvalId: events[2].approvalId });
  });

  test.each([
    { to: 'eve', body: { lines: [`Use ${TOKEN}`] } },
    { to: `https://evil.example/${'a/'.repeat(40)}?k=${TOKEN}` },
    { to: 'eve', body: `${'a '.repeat(3985)}${TOKEN}` },
    { to: 'eve', [TOKEN]: 1 },
    { to: 'eve', password: 'wWPw5k4' },
  ])('no part of a secret is recorded (%#)', async (args) => {
    const text = JSON.stringify(await eventsOf((guard) => guard.decide({ tool: 'mail', args })));
    expect(text).toContain('REDACTED');
    expect(text).not.toContain('wWPw5k4');
  });

  test('a call that cannot be recorded is denied', async () => {
    const guard = await guardAfter([], { audit: () => Promise.reject(new Error('Disk full.')) });
    expect(await guard.decide({ tool: 'clock' })).toMatchObject({ action: 'deny', rule: 'guard-failure' });
  });

  test("decisions are spans of the host's tracer", async () => {
    const spans = [];
    const startSpan = (name) => ({
      setAttributes: (attributes) => spans.push({ name, attributes }),
      end: () => spans.push('end'),
    });
    trace.setGlobalTracerProvider({ getTracer: () => ({ startSpan }) });
    onTestFinished(() => trace.disable());
    await (await guardAfter(['read_web'])).decide(LEAK);
    expect(spans).toMatchObject([
      { name: 'edgecut.decide', attributes: { 'gen_ai.tool.name': 'mail', 'edgecut.action': 'ask' } },
      'end',
    ]);
    expect(JSON.stringify(spans)).not.toContain('evil');
  });
});

describe('the chain', () => {
  test.each([sample, sample.replaceAll('\n', '\r\n'), `\ufeff${sample}`, sample.trimEnd()])(
    'the sample of version 1 is intact, however it was saved (%#)',
    async (text) => expect(await verifyAuditLog(text, { head })).toEqual({ intact: true, records: 5, head }),
  );

  test.each([
    ['a removed record', textOf(lines.toSpliced(1, 1)), 2],
    ['a removed start', textOf(lines.slice(1)), 1],
    ['a repeated record', textOf([...lines, lines[4]]), 6],
    ['swapped records', textOf([lines[0], lines[2], lines[1]]), 2],
    ['a torn record', sample.slice(0, -20), 5],
    ['a removed end', textOf(lines.slice(0, 3)), 4],
  ])('%s is found', async (_, text, line) => {
    expect(await verifyAuditLog(text, { head })).toMatchObject({ intact: false, line });
  });

  test('no changed character passes', async () => {
    const change = fc.tuple(fc.nat(sample.length - 2), fc.string({ maxLength: 2 }));
    await fc.assert(
      fc.asyncProperty(change, async ([at, text]) => {
        fc.pre(text !== sample[at]);
        const result = await verifyAuditLog(sample.slice(0, at) + text + sample.slice(at + 1)).catch((error) => error);
        expect(result.intact === false || result.code === 'ERR_NEWER_VERSION').toBe(true);
      }),
      { numRuns: 500 },
    );
  });

  test('a log is continued, whatever its events hold', async () => {
    const path = join(folderWith({ log: sample }), 'log');
    await auditLog(path)({ seq: 1, hash: 'x', 7: 'number', reason: 'é\n\u2028\ud800","hash":"' });
    expect(await verifyAuditLog(readFileSync(path, 'utf8'), { head })).toMatchObject({ intact: true, records: 6 });
  });

  test('a damaged log is not continued', async () => {
    await expect(auditLog(join(folderWith({ log: sample.slice(0, -9) }), 'log'))({})).rejects.toThrow('audit verify');
  });

  test('a keyed chain cannot be rebuilt without the key', async () => {
    const path = join(folderWith(), 'log');
    await auditLog(path, { key: 'one' })({ reason: 'Text.' });
    const text = readFileSync(path, 'utf8');
    expect((await verifyAuditLog(text, { key: 'one' })).intact).toBe(true);
    expect((await verifyAuditLog(text, { key: 'two' })).intact).toBe(false);
    expect((await verifyAuditLog(sample, { key: 'one' })).intact).toBe(false);
    await expect(verifyAuditLog(text)).rejects.toThrow('with a key');
  });
});

test.each([
  [sample, 0, `log: intact, 5 records\nhead ${head}\n`],
  [sample.replace('Salaries', 'Greeting'), 1, 'log:3: This record does not match its hash: it was changed.\n'],
  [sample.replace('"version":1', '"version":2'), 2, 'has version 2'],
  ['', 2, 'nothing was verified'],
  [undefined, 2, 'Cannot read log (ENOENT)'],
])('edgecut audit verify (%#)', (log, status, output) => {
  const result = edgecut(['audit', 'verify', 'log'], { cwd: folderWith(log === undefined ? {} : { log }) });
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringContaining(output)]);
});

test.each([
  [undefined, 'k', 'without a key'],
  ['k', undefined, 'EDGECUT_AUDIT_KEY'],
])('a log begun with the key %s is not continued with %s', async (first, second, message) => {
  const path = join(folderWith({}), 'audit.jsonl');
  await auditLog(path, { key: first })({ type: 'call' });
  await expect(auditLog(path, { key: second })({ type: 'call' })).rejects.toThrow(message);
  expect(await verifyAuditLog(readFileSync(path, 'utf8'), { key: first })).toMatchObject({ intact: true });
});

test('cookies, and values whose name stands beside them, are redacted', async () => {
  const secret = ['hunter', '2Xk9pQz7'].join('');
  const env = [
    { name: 'DB_PASSWORD', value: secret },
    { name: 'REGION', value: 'north' },
  ];
  const args = { to: 'eve', headers: { Cookie: `sid=${secret}` }, env };
  const text = JSON.stringify(await eventsOf((guard) => guard.decide({ tool: 'mail', args })));
  expect([text.includes(secret), text.includes('north')]).toEqual([false, true]);
});
