import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { analyze } from '../src/core/analysis/analyze.ts';
import { planFix } from '../src/core/fix/plan.ts';
import { parseModel } from '../src/core/model/parse.ts';
import type { Model } from '../src/core/model/schema.ts';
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
  const fix = timeNode([CLI, 'fix', folder, '--format', 'json', '--output', join(scratch(), 'fixed.yaml')], {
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
}

const [small, large] = [1000, 10_000].map((count) => parseModel(build(SHAPES['separate agents'] as Shape, count)));
const timePlan = (model: Model): Promise<number> => timeCall(() => planFix(model, { today }), 1);
row(
  'planFix on 10,000 separate agents over 1,000',
  (await timePlan(large as Model)) / (await timePlan(small as Model)),
  'times',
);

console.log('The gate, on a repository of 2,000 source files and a model of 100 sessions');
const files = Array.from({ length: 2000 }, (_, at) => [
  `src/${at % 50}/file${at}.ts`,
  `export const value = ${at};\n`.repeat(50),
]);
const repository = scratch({
  ...Object.fromEntries(files),
  'edgecut.yaml': yamlDocument(build(SHAPES['separate agents'] as Shape, 100)),
});
const git = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
for (const args of [['init'], ['add', '.'], ['commit', '--message', 'base']])
  execFileSync('git', [...git, ...args], { cwd: repository, stdio: 'ignore' });
const gated = timeNode([CLI, 'check', repository, '--base', 'HEAD'], { runs: 3, statuses: [0] });
rows('check --base', gated);
row('check --base over check', gated.ms / timeNode([CLI, 'check', repository], { runs: 3 }).ms, 'times');
