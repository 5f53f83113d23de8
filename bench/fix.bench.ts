import { join } from 'node:path';
import { analyze } from '../src/core/analysis/analyze.ts';
import { planFix } from '../src/core/fix/plan.ts';
import { parseModel } from '../src/core/model/parse.ts';
import { yamlDocument } from '../src/project/edit/render.ts';
import { CLI, row, rows, scratch, timeCall, timeNode } from './harness.ts';

type Elements = Record<string, object>;
type Sections = Record<'sources' | 'secrets' | 'stores' | 'tools' | 'sinks' | 'sessions', Elements>;
type Shape = (model: Sections, at: number, below: (limit: number) => number, count: number) => void;

const EFFECTS = [['send'], ['write'], ['exec'], ['send', 'write'], ['pay']];

const SHAPES: Record<string, Shape> = {
  'separate agents'({ sources, secrets, tools, sessions }, at, below) {
    sources[`input${at}`] = { trust: 'untrusted', writers: below(2) ? 'anyone' : 'customer' };
    secrets[`key${at}`] = {};
    const held = Array.from({ length: 1 + below(4) }, (_, tool) => `tool${at}_${tool}`);
    for (const id of held) tools[id] = { effects: EFFECTS[below(5)], reads: below(2) ? [`key${at}`] : [] };
    sessions[`agent${at}`] = { context: [`input${at}`], tools: held };
  },
  'shared tools and sinks'({ sources, secrets, tools, sinks, sessions }, at, below) {
    sources.web = { trust: 'untrusted' };
    secrets.key = {};
    tools.read = { reads: ['key'] };
    sinks.chat = { kind: 'markdown', readers: 'owner' };
    const held = [...new Set([below(20), below(20)])];
    for (const tool of held) tools[`tool${tool}`] = { effects: EFFECTS[tool % 5] };
    sessions[`agent${at}`] = { context: ['web'], tools: ['read', ...held.map((n) => `tool${n}`)], output: ['chat'] };
  },
  'one chain'({ sources, tools, sessions }, at) {
    sources.web = { trust: 'untrusted', private: true };
    tools[`tool${at}`] = { effects: ['send', 'write'] };
    sessions[`agent${at}`] = { context: [at ? `agent${at - 1}` : 'web'], tools: [`tool${at}`] };
  },
  'a mesh of shared stores'({ sources, secrets, stores, tools, sessions }, at, below, count) {
    const store = (): string => {
      const id = `store${below(count / 2)}`;
      stores[id] = {};
      return id;
    };
    sources[`input${at}`] = { trust: below(5) ? 'trusted' : 'untrusted' };
    secrets[`key${at}`] = {};
    tools[`save${at}`] = { writes: [store()] };
    tools[`act${at}`] = { effects: EFFECTS[below(5)], reads: [`key${at}`] };
    sessions[`agent${at}`] = {
      context: [`input${at}`, ...new Set([store(), store()])],
      tools: [`save${at}`, `act${at}`],
    };
  },
};

function build(shape: Shape, count: number): object {
  const model: Sections = { sources: {}, secrets: {}, stores: {}, tools: {}, sinks: {}, sessions: {} };
  let state = 7;
  const below = (limit: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  for (let at = 0; at < count; at++) shape(model, at, below, count);
  return { edgecut: 1, ...model };
}

const today = '2030-01-01';
for (const [name, shape] of Object.entries(SHAPES)) {
  const data = build(shape, 1000);
  const model = parseModel(data);
  const { cost, optimal } = planFix(model, { today });
  console.log(`1,000 sessions, ${name}: cost ${cost}, ${optimal ? 'optimal' : 'not proved cheapest'}`);
  const folder = scratch({ 'edgecut.yaml': yamlDocument(data) });
  const check = timeNode([CLI, 'check', folder, '--format', 'json'], { runs: 3 });
  const fix = timeNode([CLI, 'fix', folder, '--format', 'json', '--output', join(folder, 'fixed.yaml')], {
    runs: 1,
    statuses: [0],
  });
  rows('fix --output, three plans', fix, 1024);
  row('fix over check', fix.ms / check.ms, 'times', { atMost: 20 });
  const planMs = await timeCall(() => planFix(model, { today }), 1);
  row(
    'planFix over parseModel and analyze',
    planMs / (await timeCall(() => analyze(parseModel(data), { today }))),
    'times',
  );
  const large = parseModel(build(shape, 10_000));
  const start = performance.now();
  planFix(large, { today });
  row('planFix at 10,000 sessions over 1,000', (performance.now() - start) / planMs, 'times');
}
