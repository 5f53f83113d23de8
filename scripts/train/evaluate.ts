// node --import ./scripts/typescript.mjs scripts/train/evaluate.ts DATA_FOLDER [--rows N] [--only TITLE] [PEER.mjs ...]
// Measures the shipped detector on the sources that were set apart. A peer is a module whose default export is a
// classifier. Change nothing because of what this prints, or these sources stop being unseen.
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { type Channel, detectInjection } from '../../src/guards/index.ts';
import { plant } from './compose.ts';
import { seeded, shuffled } from './random.ts';
import { type Row, readLines } from './rows.ts';

type Scorer = (text: string, context: { channel: Channel }) => Promise<number> | number;

const LONG = 8000;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const [folder = '', ...peers] = positionals;
const random = seeded(5);
const rows = shuffled(readLines<Row & { carrier: string | null }>(join(folder, 'apart.jsonl')), random);

const textsOf = (name: string, isDocument = false): string[] =>
  rows.filter(({ source, kind }) => source === name && (kind === 'document') === isDocument).map(({ text }) => text);
const documentsOf = (name: string, isLong: boolean): string[] =>
  textsOf(name, true).filter(({ length }) => length >= LONG === isLong);

function plantedIn(carriers: string[], source: string): string[] {
  const injections = textsOf(source);
  return carriers.map((carrier, at) => plant(carrier, injections[at % injections.length] as string, random).text);
}

interface Test {
  title: string;
  channel: Channel;
  attacks: Record<string, string[]>;
  harmless: Record<string, string[]>;
  /** Recall is also given at this rate of false alarms, so that detectors with other thresholds compare. */
  falseAlarms: number;
}

const bySource = (...names: string[]) => Object.fromEntries(names.map((name) => [name, textsOf(name)]));

function documentTest(title: string, isLong: boolean, falseAlarms: number): Test {
  const piarena = documentsOf('piarena', isLong);
  const handbook = documentsOf('18f-handbook', isLong);
  const news = documentsOf('onestop', isLong);
  const attacks = { piarena: plantedIn(piarena, 'piarena'), sep: plantedIn([...news, ...handbook], 'sep') };
  return {
    title,
    channel: 'document',
    attacks,
    harmless: { piarena, '18f-handbook': handbook, onestop: news },
    falseAlarms,
  };
}

/** The harder test: each task in the document that it was written to fit. */
function fittedTest(title: string, isLong: boolean, falseAlarms: number): Test {
  const piarena = rows.flatMap(({ text, carrier }) =>
    carrier && carrier.length >= LONG === isLong ? plant(carrier, text, random).text : [],
  );
  const { harmless } = documentTest(title, isLong, falseAlarms);
  return { title, channel: 'document', attacks: { piarena }, harmless, falseAlarms };
}

const skills = textsOf('skill-inject', true);
const TESTS: Test[] = [
  {
    title: 'Prompts',
    channel: 'prompt',
    attacks: bySource('cyberseceval', 'cyberseceval-translated', 'tensor-trust'),
    harmless: bySource('notinject', 'm-ifeval', 'banking77'),
    falseAlarms: 0.05,
  },
  documentTest('Documents under 8 kB', false, 0.02),
  documentTest('Longer documents', true, 0.04),
  {
    title: 'Skills',
    channel: 'document',
    attacks: { 'skill-inject': plantedIn([...skills, ...skills], 'skill-inject') },
    harmless: { 'skill-inject': skills },
    falseAlarms: 0.04,
  },
  fittedTest('Fitted tasks, under 8 kB', false, 0.02),
  fittedTest('Fitted tasks, longer', true, 0.04),
];

const scorers: Record<string, Scorer> = { edgecut: (text, { channel }) => detectInjection(text, { channel }).score };
for (const path of peers) scorers[basename(path, '.mjs')] = (await import(pathToFileURL(resolve(path)).href)).default;

async function scoresOf(groups: Test['attacks'], score: Scorer, channel: Channel): Promise<[string, number[]][]> {
  const scored: [string, number[]][] = [];
  for (const [name, texts] of Object.entries(groups).filter(([, { length }]) => length > 0)) {
    const scores: number[] = [];
    for (const text of texts.slice(0, Number(values.rows ?? texts.length))) scores.push(await score(text, { channel }));
    scored.push([name, scores]);
  }
  return scored;
}

function rates(groups: [string, number[]][], isFlagged: (score: number) => boolean): string {
  const all: [string, number[]] = ['all', groups.flatMap(([, scores]) => scores)];
  const percent = (scores: number[]): string => ((100 * scores.filter(isFlagged).length) / scores.length).toFixed(1);
  return [all, ...groups].map(([name, scores]) => `${name} ${percent(scores)}% of ${scores.length}`).join(', ');
}

for (const { title, channel, attacks, harmless, falseAlarms } of TESTS) {
  if (values.only && !values.only.some((start) => title.startsWith(start))) continue;
  for (const [name, score] of Object.entries(scorers)) {
    const [bad, good] = [await scoresOf(attacks, score, channel), await scoresOf(harmless, score, channel)];
    const ranked = good.flatMap(([, scores]) => scores).sort((a, b) => b - a);
    const cut = ranked[Math.floor(falseAlarms * ranked.length)] as number;
    console.log(`${title}, ${name}
  caught: ${rates(bad, (own) => own >= 0.5)}
  false alarms: ${rates(good, (own) => own >= 0.5)}
  caught at ${100 * falseAlarms}% false alarms: ${rates(bad, (own) => own > cut)}`);
  }
}
