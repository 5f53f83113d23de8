import { join } from 'node:path';
import { auditLog, createGuard, fileStorage, type Guard } from '../src/runtime/index.ts';
import { CLI, median, row, rows, scratch, timeCall, timeNode } from './harness.ts';

const model = {
  edgecut: 1,
  sources: { inbox: { trust: 'untrusted', private: true } },
  tools: {
    read: { reads: ['inbox'], effects: [] },
    mail: { effects: ['send'], destinations: ['to'] },
    pay: { effects: ['pay'] },
  },
  sessions: { assistant: { tools: ['read', 'mail', 'pay'] } },
  controls: { known: { kind: 'allowlist', on: ['mail'], allow: ['*@corp.example', 'corp.example'] } },
  runtime: { budgets: { calls: 1e9 } },
};
const newGuard = (options = {}): Guard =>
  createGuard(model, { session: 'assistant', prompt: 'Answer my mail.', ...options });

/** A read, a cleared send, a question that is approved and one that is left open, in turn. No two calls are equal. */
async function play(guard: Guard, from: number, to: number): Promise<void> {
  for (let n = from; n < to; n++) {
    const tool = ['read', 'mail', 'pay', 'pay'][n % 4] as string;
    const call = { tool, args: { to: 'ann@corp.example', body: `Note ${n}: see https://corp.example/notes.` } };
    const { approval } = await guard.decide(call);
    if (approval && n % 4 === 3) continue;
    if (approval && (await guard.approve(approval.id))) await guard.decide(call);
    await guard.observe({ ...call, result: 'Done.' });
  }
}

async function microseconds(guard: Guard, from: number, count: number): Promise<number> {
  const start = performance.now();
  await play(guard, from, from + count);
  return ((performance.now() - start) * 1000) / count;
}

function heapMb(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

const old = newGuard();
await play(old, 0, 10_000);
const heapBefore = heapMb();
await play(old, 10_000, 100_000);
row('Heap growth from call 10,000 to call 100,000', heapMb() - heapBefore, 'MB', { atMost: 1 });

// In turns, so that both are measured with the same warm code and the same load on the machine.
const [early, late]: [number[], number[]] = [[], []];
for (let round = 0; round < 500; round++) {
  const young = newGuard();
  await play(young, 0, 8);
  early.push(await microseconds(young, 8, 4));
  late.push(await microseconds(old, 100_000 + round * 4, 4));
}
row('Decide and observe, at call 10', median(early), 'µs');
row('Decide and observe, at call 100,000', median(late), 'µs');
row('Call 100,000 over call 10', median(late) / median(early), 'x', { atMost: 1.25 });
row('createGuard, for a model seen before', (await timeCall(newGuard, 501)) * 1000, 'µs');
row(
  'createGuard, for a new model',
  (await timeCall(() => createGuard({ ...model }, { session: 'assistant' }), 101)) * 1000,
  'µs',
);

const folder = scratch();
const log = join(folder, 'audit.jsonl');
row('Decide and observe, with an audit log', await microseconds(newGuard({ audit: auditLog(log) }), 0, 10_000), 'µs');
const stored = newGuard({ storage: fileStorage(join(folder, 'state.json')) });
row('Decide and observe, with state saved to a file on every call', await microseconds(stored, 0, 200), 'µs');
rows('edgecut audit verify, 15,000 records', timeNode([CLI, 'audit', 'verify', log], { statuses: [0] }));

for (const [name, unit] of Object.entries({
  prose: 'The quarter closed well, and the team agrees. ',
  'cleared links': 'https://corp.example/a?b=1 ',
  'near misses': '&#1%2<!--[ (dot 1.1.a. @ ',
})) {
  const timeFor = (length: number): Promise<number> => {
    const args = { to: 'ann@corp.example', body: unit.repeat(length / unit.length) };
    return timeCall(() => old.decide({ tool: 'mail', args }), 3);
  };
  const [small, large] = [await timeFor(100_000), await timeFor(1_000_000)];
  row(`A send of 1 MB of ${name}`, large, 'ms');
  row(`1 MB over 100 kB of ${name}`, large / small, 'x', { atMost: 15 });
}
