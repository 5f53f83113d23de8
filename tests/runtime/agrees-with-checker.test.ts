import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze, parseModel } from '../../src/index.ts';
import { createGuard, memoryStoreLabels } from '../../src/runtime/index.ts';

const RUNS = Number(process.env.EDGECUT_PROPERTY_RUNS ?? 400);
const [SOURCES, STORES, TOOLS, SESSIONS] = [
  ['web', 'wiki', 'pay'],
  ['m1', 'm2'],
  ['t1', 't2', 't3', 't4'],
  ['a', 'b', 'c'],
];
const FRIEND = 'ann@corp.example';

const some = (ids, maxLength = 2) => fc.subarray(ids, { maxLength });
const each = (ids, arbitrary) => fc.record(Object.fromEntries(ids.map((id) => [id, arbitrary])));
const rarely = (...values) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));

const control = fc
  .tuple(
    fc.record({ on: some(TOOLS, 3), in: rarely(['a'], ['b', 'c']), config: rarely(...STORES) }),
    fc.oneof(
      fc.record({ kind: fc.constantFrom('approval', 'lock', 'sandbox', 'fixed-arguments', 'filter') }),
      fc.record({ kind: fc.constant('allowlist'), allow: some(['*@corp.example', '*@gmail.com', '*', FRIEND]) }),
    ),
  )
  .map(([where, what]) => ({ ...where, ...what }));

const models = fc
  .record({
    edgecut: fc.constant(1),
    sources: fc.constant({
      web: { trust: 'untrusted' },
      wiki: { trust: 'trusted' },
      pay: { trust: 'internal', private: true },
    }),
    stores: each(
      STORES,
      fc.record({ writers: rarely('anyone', 'staff'), readers: rarely('anyone'), executed: rarely(true) }),
    ),
    tools: each(
      TOOLS,
      fc.record({
        reads: some([...SOURCES, ...STORES]),
        writes: some(STORES, 1),
        effects: fc.constantFrom([], [], ['send'], ['send'], ['write'], ['exec'], ['send', 'pay']),
        destinations: fc.constant(['to']),
      }),
    ),
    sessions: each(
      SESSIONS,
      fc.record({ context: some([...SOURCES, ...STORES], 1), tools: some(TOOLS, 4), delegates: rarely(['c']) }),
    ),
    controls: fc.dictionary(fc.constantFrom('k1', 'k2', 'k3'), control),
  })
  .map((model) => parseModel(JSON.parse(JSON.stringify(model))));

const calls = fc.array(
  fc.record({
    session: fc.constantFrom(...SESSIONS),
    tool: fc.constantFrom(...TOOLS),
    to: fc.constantFrom(FRIEND, 'eve@evil.example', 'eve@gmail.com'),
    approve: fc.boolean(),
  }),
  { minLength: 10, maxLength: 40 },
);

/** Where untrusted text really is during one run, worked out without the guard's or the checker's code. */
class World {
  constructor(model) {
    this.model = model;
    this.tainted = new Set(['web', ...STORES.filter((id) => model.stores[id].writers === 'anyone')]);
  }

  isSteered(session) {
    const { context, delegates = [] } = this.model.sessions[session];
    const callers = SESSIONS.filter((id) => this.model.sessions[id].delegates?.includes(session));
    if ([...context, ...delegates, ...callers].some((id) => this.tainted.has(id))) this.tainted.add(session);
    return this.tainted.has(session);
  }

  /** The controls that work: nobody has poisoned their setting, nor what a tool with fixed arguments reads. */
  controls(session, tool) {
    return Object.values(this.model.controls).filter(
      ({ kind, on, in: within = [session], config }) =>
        on.includes(tool) &&
        within.includes(session) &&
        !this.tainted.has(config) &&
        !(kind === 'fixed-arguments' && this.model.tools[tool].reads.some((id) => this.tainted.has(id))),
    );
  }

  /** What a call does outside the session. */
  effects(session, tool, to) {
    const controls = this.controls(session, tool);
    const has = (kind) => controls.some((control) => control.kind === kind);
    const { effects, writes } = this.model.tools[tool];
    if (has('sandbox')) return { effects: [], writes: [] };
    if (has('fixed-arguments')) return { effects: effects.filter((e) => e !== 'send' && e !== 'exec'), writes: [] };
    const isTrusted = to === FRIEND && controls.some(({ allow = [] }) => allow.some((entry) => entry.includes('corp')));
    const exposed = writes.filter((id) => this.model.stores[id].readers || this.model.stores[id].executed);
    return { effects: [...effects.filter((effect) => effect !== 'send' || !isTrusted), ...exposed], writes };
  }

  run(session, tool, to) {
    if (this.isSteered(session)) for (const id of this.effects(session, tool, to).writes) this.tainted.add(id);
    if (this.model.tools[tool].reads.some((id) => this.tainted.has(id))) this.tainted.add(session);
  }
}

test.each([
  ['with store labels', () => memoryStoreLabels()],
  ['without', () => undefined],
])(
  'a steered session does nothing unasked, and what a person lets it do is a finding (%s)',
  async (_, newStores) => {
    const seen = { allow: 0, ask: 0, deny: 0 };
    await fc.assert(
      fc.asyncProperty(models, calls, async (model, sequence) => {
        const findings = new Set(analyze(model).findings.map(({ id }) => id));
        const [world, stores] = [new World(model), newStores()];
        const guards = Object.fromEntries(
          SESSIONS.map((session) => [session, createGuard(model, { session, stores })]),
        );
        for (const { session, tool, to, approve } of sequence) {
          const call = { tool, args: { to } };
          const isSteered = world.isSteered(session);
          const kinds = world.controls(session, tool).map(({ kind }) => kind);
          const { effects } = world.effects(session, tool, to);
          const { action } = await guards[session].decide(call);

          if (!model.sessions[session].tools.includes(tool) || (isSteered && kinds.includes('lock'))) {
            expect(action).toBe('deny');
          }
          if (action === 'allow') expect(kinds).not.toContain('approval');
          if (isSteered) {
            seen[action]++;
            if (action === 'allow') expect(effects).toEqual([]);
            // The checker takes an allowlist's word for it, where the guard lets a person make an exception.
            const isBeyondAllowlists = effects.some((effect) => effect !== 'send') || !kinds.includes('allowlist');
            if (action === 'ask' && effects.length > 0 && isBeyondAllowlists) {
              expect(findings).toContain(`injection:${session}:${tool}`);
            }
          }
          if (action === 'allow' || (action === 'ask' && approve)) {
            world.run(session, tool, to);
            await guards[session].observe(call);
          }
        }
      }),
      { numRuns: RUNS },
    );
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(RUNS / 4);
  },
  600_000,
);

test('the guard stops no call in a session that the checker finds unsteered and without approvals', async () => {
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(models, calls, async (model, sequence) => {
      if (Object.values(model.controls).some(({ kind }) => kind === 'approval')) return;
      for (const { id, letters, tools } of analyze(model).sessions) {
        if (letters.includes('A')) continue;
        const guard = createGuard(model, { session: id });
        for (const { tool, to } of sequence.filter(({ tool }) => tools.includes(tool))) {
          expect((await guard.decide({ tool, args: { to } })).action).toBe('allow');
          checked++;
        }
      }
    }),
    { numRuns: RUNS },
  );
  expect(checked).toBeGreaterThan(RUNS / 4);
}, 600_000);
