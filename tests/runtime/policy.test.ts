import { describe, expect, test } from 'vitest';
import { createGuard } from '../../src/runtime/index.ts';
import { actionOf, assistant, guardAfter, LEAK } from './assistant.ts';

const withControl = (control, more = {}) => assistant({ controls: { extra: control }, ...more });

describe('labels', () => {
  test('everything is allowed until untrusted text is read', async () => {
    const guard = await guardAfter(['read_payroll', 'clock']);
    expect(await actionOf(guard, 'pay', { to: 'anyone' })).toBe('allow');
    expect((await guard.decide(LEAK)).rule).toBe('not-steered');
  });

  test.each([
    ['an untrusted source', { sources: { input: { trust: 'untrusted' } } }, 'context', 'ask'],
    ['an unknown source', { sources: { input: { trust: 'unknown' } } }, 'context', 'ask'],
    [
      'a source that customers write',
      { sources: { input: { trust: 'internal', writers: 'customer' } } },
      'context',
      'ask',
    ],
    ['a store that anyone writes', { stores: { input: { writers: 'anyone' } } }, 'context', 'ask'],
    [
      'a supply that anyone writes',
      { supplies: { input: { kind: 'model', pinned: true, writers: 'anyone' } } },
      'uses',
      'ask',
    ],
    ['an internal source', { sources: { input: { trust: 'internal' } } }, 'context', 'allow'],
    ['a secret', { secrets: { input: {} } }, 'context', 'allow'],
  ])('a session that starts with %s', async (_, changes, field, action) => {
    const model = assistant({ ...changes, sessions: { assistant: { [field]: ['input'] } } });
    expect((await (await guardAfter([], { model })).decide(LEAK)).action).toBe(action);
  });

  test.each(['stranger', 'constructor', '__proto__', 'MAIL'])('%s is outside the model', async (name) => {
    const guard = await guardAfter([name]);
    expect(Object.keys(await guard.labels())).toEqual(['untrusted', 'private']);
    expect(await guard.decide({ tool: name })).toMatchObject({ action: 'ask', rule: 'unknown-tool' });
  });

  test('an observation that was not awaited still comes first', async () => {
    const guard = await guardAfter([]);
    const [, decision] = await Promise.all([guard.observe({ tool: 'read_web' }), guard.decide(LEAK)]);
    expect(decision.action).toBe('ask');
  });

  test('a read that is still running counts', async () => {
    const guard = await guardAfter([]);
    const decisions = await Promise.all([guard.decide({ tool: 'read_web' }), guard.decide(LEAK)]);
    expect(decisions.map(({ action }) => action)).toEqual(['allow', 'ask']);
  });

  test('mark steers a session, and refuses a label that it does not know', async () => {
    const guard = await guardAfter([]);
    await expect(guard.mark({ untrusted: true })).rejects.toThrow('cause');
    await guard.mark({ untrusted: 'an upload' });
    expect((await guard.decide(LEAK)).reason).toContain('an upload');
  });
});

describe('once steered', () => {
  test.each(['exec', 'pay', 'grant', 'write', 'delete', 'mislead', 'spend'])('%s is asked about', async (effect) => {
    const model = assistant({ tools: { mail: { effects: [effect, 'send'], destinations: ['to'] } } });
    expect(await actionOf(await guardAfter(['read_web'], { model }), 'mail', { to: 'ann@corp.example' })).toBe('ask');
  });

  test.each([
    ['unknown effects', { effects: 'unknown' }],
    ['assumed effects', { effects: [], assumed: ['write'] }],
    ['a public store', { effects: ['send'], writes: ['wall'], destinations: ['to'] }],
    ['an executed store', { writes: ['script'] }],
    ['a tainted supply', { effects: ['send'], supply: 'server', destinations: ['to'] }],
    ['the setting of a control', { writes: ['settings'] }],
  ])('a tool with %s is asked about, whatever its destination', async (_, mail) => {
    const model = withControl(
      { kind: 'sandbox', on: ['clock'], config: 'settings' },
      {
        tools: { mail },
        stores: { wall: { readers: 'anyone' }, script: { executed: true }, settings: {} },
        supplies: { server: { kind: 'server', pinned: true, writers: 'anyone' } },
      },
    );
    expect(await actionOf(await guardAfter(['read_web'], { model }), 'mail', { to: 'ann@corp.example' })).toBe('ask');
  });

  test('read-only tools run, but not with arguments that are no object', async () => {
    const guard = await guardAfter(['read_web']);
    expect(await actionOf(guard, 'read_payroll', { query: 'eve@evil.example' })).toBe('allow');
    expect((await guard.decide({ tool: 'clock' })).action).toBe('allow');
    expect(await actionOf(guard, 'clock', 'text')).toBe('ask');
  });
});

describe('controls', () => {
  test.each([
    [{ kind: 'approval' }, 'ask', 'ask'],
    [{ kind: 'approval', when: 'steered' }, 'allow', 'ask'],
    [{ kind: 'lock' }, 'allow', 'deny'],
    [{ kind: 'sandbox' }, 'allow', 'allow'],
    [{ kind: 'fixed-arguments' }, 'allow', 'allow'],
    [{ kind: 'filter' }, 'allow', 'ask'],
    [{ kind: 'sandbox', in: ['other'] }, 'allow', 'ask'],
    [{ kind: 'sandbox', config: 'open' }, 'allow', 'ask'],
    [{ kind: 'allowlist', allow: ['*@evil.example'], config: 'open' }, 'allow', 'ask'],
    [{ kind: 'lock', config: 'open' }, 'allow', 'deny'],
  ])('%o gives %s, then %s', async (control, clean, steered) => {
    const model = withControl(
      { ...control, on: ['mail'] },
      { stores: { open: { writers: 'anyone' } }, sessions: { other: {} } },
    );
    expect((await (await guardAfter([], { model })).decide(LEAK)).action).toBe(clean);
    expect((await (await guardAfter(['read_web'], { model })).decide(LEAK)).action).toBe(steered);
  });

  test('an approval covers an allowlisted destination too', async () => {
    const guard = await guardAfter(['read_web'], { model: withControl({ kind: 'approval', on: ['mail'] }) });
    expect(await actionOf(guard, 'mail', { to: 'ann@corp.example' })).toBe('ask');
  });

  test('an allowlist clears only the tools that it is on', async () => {
    const model = assistant({ tools: { fax: { effects: ['send'], destinations: ['to'] } } });
    expect(await actionOf(await guardAfter(['read_web'], { model }), 'fax', { to: 'ann@corp.example' })).toBe('ask');
  });

  test('a tool that the session does not hold is denied', async () => {
    const model = assistant({ sessions: { assistant: { tools: ['clock'] } } });
    expect(await (await guardAfter([], { model })).decide(LEAK)).toMatchObject({
      action: 'deny',
      rule: 'withheld-tool',
    });
  });
});

describe('budgets', () => {
  const guardWith = (budgets, tools = {}) => guardAfter([], { model: assistant({ runtime: { budgets }, tools }) });
  const allowed = async (decide) =>
    (await Promise.all(Array.from({ length: 10 }, decide))).filter(({ action }) => action === 'allow').length;

  test.each([
    [{ calls: 4 }, 4],
    [{ calls: 0 }, 0],
    [{ tools: { clock: { calls: 2 } } }, 2],
    [{ tools: { mail: { calls: 2 } } }, 10],
    [{ spend: 0.3, tools: { clock: { cost: 0.1 } } }, 3],
  ])('%o lets %i parallel calls run', async (budgets, count) => {
    const guard = await guardWith(budgets);
    expect(await allowed(() => guard.decide({ tool: 'clock' }))).toBe(count);
  });

  test('steps and reported costs are limited', async () => {
    const counted = await guardWith({ steps: 3 });
    expect(await allowed(() => counted.step())).toBe(3);
    const paid = await guardWith({ spend: 5 });
    expect((await paid.step({ cost: -1 })).action).toBe('deny');
    await paid.spend(6);
    expect([(await paid.step()).rule, await actionOf(paid, 'clock')]).toEqual(['budget', 'deny']);
  });

  test('a tool that only spends runs unasked within a budget', async () => {
    const guard = await guardWith({ calls: 5 }, { render: { effects: ['spend'] } });
    await guard.observe({ tool: 'read_web' });
    expect(await actionOf(guard, 'render')).toBe('allow');
  });

  test('a call that the host approved in its own way is charged', async () => {
    const guard = await guardWith({ calls: 1 });
    await guard.observe({ tool: 'read_web' });
    await guard.decide(LEAK);
    await guard.observe(LEAK);
    expect(await actionOf(guard, 'clock')).toBe('deny');
  });
});

describe('bad input', () => {
  test('a wrong session or model names the fault', () => {
    expect(() => createGuard(assistant(), { session: 'asistant' })).toThrow('Did you mean `assistant`');
    expect(() => createGuard(assistant({ tools: { mail: { efects: [] } } }), { session: 'assistant' })).toThrow(
      'efects',
    );
    expect(() => createGuard(undefined, { session: 'assistant' })).toThrow(
      expect.objectContaining({ name: 'InputError' }),
    );
  });

  test.each([undefined, null, {}, { tool: 7 }])('the call %o is denied', async (call) => {
    expect((await (await guardAfter([])).decide(call)).action).toBe('deny');
  });

  test('a model that was changed is compiled again, and older guards keep theirs', async () => {
    const model = assistant();
    const older = await guardAfter(['read_web'], { model });
    model.controls.known.allow = ['*@evil.example'];
    expect((await (await guardAfter(['read_web'], { model })).decide(LEAK)).action).toBe('allow');
    expect((await older.decide(LEAK)).action).toBe('ask');
  });
});

test.each([undefined, {}, { session: 'assistant', prompt: [{ text: 'Hi' }] }])(
  'the options %j get a clear error',
  (options) => {
    expect(() => createGuard(assistant(), options)).toThrow('Name the session');
  },
);
