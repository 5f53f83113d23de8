import { execFile } from 'node:child_process';
import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createGuard, fileStorage, memoryStoreLabels, verifyAuditLog } from '../../src/runtime/index.ts';
import { folderWith, ROOT } from '../support/cli.ts';
import { actionOf, assistant, guardAfter, LEAK } from './assistant.ts';

const sample = JSON.parse(readFileSync(new URL('./fixtures/state-1.json', import.meta.url), 'utf8'));

describe('saved state', () => {
  test('labels, budgets and questions survive', async () => {
    const model = assistant({ runtime: { budgets: { calls: 2 } } });
    const first = await guardAfter([], { model });
    await first.decide({ tool: 'read_web' });
    const { approval } = await first.decide(LEAK);
    const second = await guardAfter([], { model, state: JSON.parse(JSON.stringify(await first.save())) });
    expect(await second.approve(approval.id)).toBe(true);
    expect((await second.decide(LEAK)).rule).toBe('approved');
    expect(await actionOf(second, 'clock')).toBe('deny');
  });

  test('the sample of version 1 opens', async () => {
    const guard = await guardAfter([], { state: sample });
    expect((await guard.decide(LEAK)).rule).toBe('approved');
    expect((await guard.decide(LEAK)).action).toBe('ask');
  });

  test.each([
    [{ ...sample, version: 2 }, 'ERR_NEWER_VERSION'],
    [{ ...sample, labels: { untrustd: 'web' } }, 'ERR_INVALID'],
    [{ ...sample, used: { ...sample.used, calls: -1 } }, 'ERR_INVALID'],
    [{ ...sample, approvals: [{}] }, 'ERR_INVALID'],
    [{}, 'ERR_INVALID'],
    [null, 'ERR_INVALID'],
    [JSON.stringify(sample), 'ERR_INVALID'],
  ])('damaged or newer state is refused (%#)', async (state, code) => {
    await expect(guardAfter([], { state })).rejects.toMatchObject({ code });
  });
});

describe('shared storage', () => {
  test('replicas see one label, and use one approval once', async () => {
    const path = join(folderWith(), 'new folder', 'state.json');
    const replica = () => guardAfter([], { storage: fileStorage(path) });
    await (await replica()).observe({ tool: 'read_web' });
    await (await replica()).approve((await (await replica()).decide(LEAK)).approval.id);
    const decisions = await Promise.all(Array.from({ length: 5 }, async () => (await replica()).decide(LEAK)));
    expect(decisions.filter(({ action }) => action === 'allow')).toHaveLength(1);
    expect(statSync(path).mode & 0o077).toBe(0);
  });

  test('processes share a budget and an audit log', async () => {
    const folder = folderWith();
    const script = `
      import { auditLog, createGuard, fileStorage } from '${pathToFileURL(join(ROOT, 'dist/runtime.js'))}';
      const model = ${JSON.stringify(assistant({ runtime: { budgets: { calls: 40 } } }))};
      const guard = createGuard(model, { session: 'assistant', storage: fileStorage('s'), audit: auditLog('log') });
      for (let n = 0; n < 20; n++) console.log((await guard.decide({ tool: 'clock' })).action);`;
    const run = () => promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: folder });
    const outputs = await Promise.all([run(), run(), run()]);
    expect(outputs.flatMap(({ stdout }) => stdout.match(/allow/g) ?? [])).toHaveLength(40);
    expect(await verifyAuditLog(readFileSync(join(folder, 'log'), 'utf8'))).toMatchObject({
      intact: true,
      records: 60,
    });
  });

  test.each(['', '{"version":1,"lab', '{}'])('the damaged file %j denies every call', async (content) => {
    const guard = await guardAfter([], { storage: fileStorage(join(folderWith({ s: content }), 's')) });
    expect(await guard.decide({ tool: 'clock' })).toMatchObject({
      action: 'deny',
      reason: expect.stringContaining('damaged'),
    });
  });

  test("a killed process's lock is taken over", async () => {
    const path = join(folderWith({ 's.lock': '' }), 's');
    utimesSync(`${path}.lock`, 1, 1);
    expect(await actionOf(await guardAfter([], { storage: fileStorage(path) }), 'clock')).toBe('allow');
    expect(existsSync(`${path}.lock`)).toBe(false);
  });

  test('a label that could not be saved is not forgotten', async () => {
    let [saved, isDown] = [undefined, true];
    const update = async (change) => {
      if (isDown) throw new Error('No database.');
      saved = change(saved);
    };
    const guard = await guardAfter([], { storage: { update } });
    await expect(guard.observe({ tool: 'read_web' })).rejects.toThrow('No database.');
    isDown = false;
    expect((await guard.decide(LEAK)).action).toBe('ask');
  });
});

describe('stores', () => {
  const withMemory = (sessions = {}) =>
    assistant({
      stores: { memory: {} },
      tools: { save: { writes: ['memory'] }, recall: { reads: ['memory'] } },
      sessions,
    });
  const afterRecall = async (options) => (await (await guardAfter(['recall'], options)).decide(LEAK)).action;

  test('without store labels, memory holds the worst that can reach it', async () => {
    expect(await afterRecall({ model: withMemory() })).toBe('ask');
  });

  test('with them, memory is clean until a steered session is allowed to write it', async () => {
    const options = { model: withMemory(), stores: memoryStoreLabels() };
    await (await guardAfter([], options)).decide({ tool: 'save' });
    expect(await afterRecall(options)).toBe('allow');
    expect(await actionOf(await guardAfter(['read_web', 'read_payroll'], options), 'save')).toBe('allow');
    expect(await afterRecall(options)).toBe('ask');
    expect(await (await guardAfter(['recall'], options)).labels()).toHaveProperty('private');
  });

  test('a write that lands during a read is seen', async () => {
    const options = { model: withMemory(), stores: memoryStoreLabels() };
    const reader = await guardAfter([], options);
    await reader.decide({ tool: 'recall' });
    await (await guardAfter(['read_web'], options)).decide({ tool: 'save' });
    await reader.observe({ tool: 'recall' });
    expect((await reader.decide(LEAK)).action).toBe('ask');
  });

  test('output that no guard sees counts even with store labels', async () => {
    const model = withMemory({ crawler: { context: ['web'], output: ['memory'] } });
    expect(await afterRecall({ model, stores: memoryStoreLabels() })).toBe('ask');
  });

  test('store labels that fail are read as the worst, and deny the write', async () => {
    const fail = async () => Promise.reject(new Error('Down.'));
    const options = { model: withMemory(), stores: { get: fail, add: fail } };
    expect(await afterRecall(options)).toBe('ask');
    expect(await actionOf(await guardAfter(['read_web'], options), 'save')).toBe('deny');
  });

  test('taint that the model does not foresee cannot enter a store unasked', async () => {
    const guard = await guardAfter(['stranger'], { model: withMemory({ assistant: { tools: ['save'] } }) });
    expect((await guard.decide({ tool: 'save' })).rule).toBe('untracked-store');
  });
});

describe('delegation', () => {
  const model = assistant({
    sessions: {
      assistant: { tools: ['mail', 'read_web'], delegates: ['worker', 'crawler'] },
      worker: { tools: ['mail', 'read_web'] },
      crawler: { context: ['web'] },
    },
  });
  const tracking = (tools = []) => guardAfter(tools, { model, trackDelegates: true });

  test.each(['assistant', 'worker'])('unless it is tracked, %s starts steered', async (session) => {
    expect((await createGuard(model, { session }).decide(LEAK)).action).toBe('ask');
  });

  test('labels pass down and up', async () => {
    expect((await (await tracking()).delegate('worker').decide(LEAK)).action).toBe('allow');
    expect((await (await tracking(['read_web'])).delegate('worker').decide(LEAK)).action).toBe('ask');
    const caller = await tracking();
    await caller.delegate('worker').observe({ tool: 'read_web' });
    expect((await caller.decide(LEAK)).action).toBe('ask');
  });

  test('a delegate that calls no tool still brings its context', async () => {
    const caller = await tracking();
    caller.delegate('crawler');
    expect((await caller.decide(LEAK)).action).toBe('ask');
    expect((await (await tracking(['crawler'])).decide(LEAK)).action).toBe('ask');
  });

  test('a steered session calls a delegate unasked only where that is guarded too', async () => {
    expect(await actionOf(await tracking(['read_web']), 'worker')).toBe('allow');
    expect(await actionOf(await guardAfter([], { model }), 'worker')).toBe('ask');
  });

  test('only a listed session can be delegated to', async () => {
    expect(() => createGuard(model, { session: 'worker' }).delegate('assistant')).toThrow('does not list');
  });

  test.each([
    [{ type: 'boolean' }, 'allow'],
    [{ type: 'string' }, 'ask'],
  ])('a handoff of %o gives %s', async (schema, action) => {
    const split = assistant({
      handoffs: { answer: { schema } },
      sessions: { reader: { context: ['web'], output: ['answer'] }, assistant: { context: ['answer'] } },
    });
    expect((await (await guardAfter([], { model: split })).decide(LEAK)).action).toBe(action);
  });
});
