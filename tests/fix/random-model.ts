import fc from 'fast-check';

const pick = (...values) => fc.constantFrom(...values);
const some = (ids, maxLength = 2) => fc.subarray(ids, { maxLength: Math.min(maxLength, ids.length) });
const rarely = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, arbitrary);
const each = (ids, arbitrary) => fc.record(Object.fromEntries(ids.map((id) => [id, arbitrary])));

const SOURCES = ['web', 'mail'];
const STORES = ['memory', 'settings'];
const TOOLS = ['t1', 't2', 't3'];
const SINKS = ['page', 'panel'];
const SESSIONS = ['s1', 's2', 's3'];
const outsider = pick('anyone', 'customer');
const kinded = (kinds, on, more = {}) =>
  fc.record({
    kind: pick(...kinds),
    on: fc.subarray(on, { minLength: 1 }),
    in: rarely(some(SESSIONS)),
    config: fc.option(pick(...STORES), { nil: undefined, freq: 2 }),
    ...more,
  });

/** Small, dense models that use every kind of element and control. */
export const randomModel = fc
  .record({
    edgecut: fc.constant(1),
    sources: each(
      SOURCES,
      fc.record({
        trust: pick('untrusted', 'untrusted', 'trusted', 'unknown'),
        writers: rarely(pick('customer', 'staff')),
        private: fc.boolean(),
      }),
    ),
    secrets: fc.constant({ key: {} }),
    stores: each(
      STORES,
      fc.record({
        writers: rarely(outsider),
        readers: rarely(outsider),
        private: rarely(pick(true)),
        executed: rarely(pick(true)),
      }),
    ),
    supplies: each(['server'], fc.record({ kind: pick('server'), pinned: fc.boolean(), writers: rarely(outsider) })),
    tools: each(
      TOOLS,
      fc.record({
        reads: fc.oneof({ weight: 8, arbitrary: some([...SOURCES, ...STORES, 'key']) }, pick('unknown')),
        writes: some(STORES, 1),
        effects: some(['send', 'write', 'exec', 'mislead']),
        supply: rarely(pick('server')),
        destinations: rarely(pick(['to'])),
      }),
    ),
    sinks: each(
      SINKS,
      fc.record({
        kind: pick('text', 'markdown', 'html', 'shell'),
        readers: pick('owner', 'owner', 'anyone'),
        effects: rarely(pick(['write'])),
      }),
    ),
    handoffs: each(
      ['note'],
      fc.record({ schema: pick({ type: 'string' }, { type: 'boolean' }), output: some([...SINKS, ...STORES]) }),
    ),
    sessions: fc.record(
      Object.fromEntries(
        SESSIONS.map((id) => {
          const others = SESSIONS.filter((other) => other !== id);
          const session = fc.record({
            context: some([...SOURCES, ...STORES, 'key', 'note', others[0]], 3),
            tools: some(TOOLS),
            output: some([...SINKS, ...STORES, 'note']),
            delegates: rarely(some(others, 1)),
            uses: rarely(some(['server'])),
          });
          return [id, session];
        }),
      ),
    ),
    controls: fc.record({
      c1: rarely(kinded(['approval', 'lock', 'sandbox', 'fixed-arguments'], TOOLS)),
      c2: rarely(kinded(['approval', 'lock', 'sandbox', 'fixed-arguments', 'filter'], TOOLS)),
      c3: rarely(kinded(['escape', 'approval'], SINKS)),
      c4: rarely(kinded(['allowlist'], [...TOOLS, ...SINKS], { allow: pick(['ours.example'], ['ours.example', '*']) })),
    }),
    accept: fc.array(
      fc.record({
        finding: pick('rule-of-two:s1', 'injection:s1:t1', 'exfiltration:s2:t2', 'injection:s2:page', 'rule-of-two:s3'),
        severity: pick('medium', 'high', 'blocker'),
        owner: pick('team'),
        until: pick('2999-01-01'),
        reason: pick('known'),
      }),
      { maxLength: 2 },
    ),
  })
  .map((model) => JSON.parse(JSON.stringify(model)));
