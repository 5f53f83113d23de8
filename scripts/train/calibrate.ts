// node --import ./scripts/typescript.mjs scripts/train/calibrate.ts DATA_FOLDER
// Fits the bars for each length of text on harmless rows that the network has not seen, prints the rates on the
// development split, and installs the weights.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { judge } from '../../src/guards/injection/judge.ts';
import { type Bar, barFor, type Model } from '../../src/guards/injection/model.ts';
import { Network } from '../../src/guards/injection/network.ts';
import type { Head } from '../../src/guards/injection/patterns.ts';
import { seeded, shuffled } from './random.ts';
import type { Row } from './rows.ts';
import { samplesOf, unfittedRows } from './samples.ts';

/** The share of harmless text from an unseen source, of any length, that the default threshold may flag. */
const FALSE_ALARMS: Record<Head, number> = { prompt: 0.009, document: 0.02, poisoning: 0.003 };
const LEAST_RISE = 0.2;
/** Long excerpts of a small source repeat its sentences, so they understate the rise. This is the one of belong.py. */
const LEAST_DOCUMENT_RISE = 0.6;
const PROMPTS_PER_SOURCE = 200;
const TARGET = join(import.meta.dirname, '../../src/guards/injection');

const folder = process.argv[2] as string;
const rows = unfittedRows(folder);
const belonging = JSON.parse(readFileSync(join(folder, 'belonging.json'), 'utf8'));
const LEVEL = { short: 0, rise: 0 };
const bars: Model['bars'] = { prompt: LEVEL, document: LEVEL, poisoning: LEVEL };
const model: Model = {
  network: new Network(readFileSync(join(folder, 'weights.bin'))),
  belonging: { ...belonging, hidden: Float32Array.from(belonging.hidden) },
  bars,
};

const logOddsOf = ({ text }: Row, head: Head): number => judge(text, head, {}, { model }).highest;

/** The bar that leaves `share` of the scores above it at every length, by quantile regression. */
function barOver(points: { length: number; logOdds: number }[], share: number): Bar {
  const candidates = Array.from({ length: 41 }, (_, step) => {
    const rise = Number((LEAST_DOCUMENT_RISE + step / 20).toFixed(2));
    const rests = points
      .map(({ length, logOdds }) => logOdds - barFor({ short: 0, rise }, length))
      .sort((a, b) => b - a);
    const short = rests[Math.floor(share * rests.length)] as number;
    const loss = rests.reduce((sum, rest) => sum + (rest - short) * (rest > short ? 1 - share : -share), 0);
    return { short, rise, loss };
  });
  const { short, rise } = candidates.reduce((best, other) => (other.loss < best.loss ? other : best));
  return { short: Number(short.toFixed(2)), rise };
}

const scored = (samples: Row[], head: Head) =>
  samples.map((sample) => ({ length: sample.text.length, logOdds: logOddsOf(sample, head) }));

const development = [...samplesOf(rows, 'development', 7200, 2400)];
// BIPIA's mails repeat a few templates, so one of their sentences would set the bars.
const clean = development.filter(({ kind, source }) => kind === 'document' && source !== 'bipia');

const counts = new Map<string, number>();
const prompts = shuffled(rows, seeded(6)).filter(({ kind, source }) => {
  counts.set(kind + source, (counts.get(kind + source) ?? 0) + 1);
  const most = source.startsWith('corpus/') ? PROMPTS_PER_SOURCE / 3 : PROMPTS_PER_SOURCE;
  return ['prompt', 'errand', 'attack'].includes(kind) && (counts.get(kind + source) as number) <= most;
});
const harmlessPrompts = prompts.filter(({ kind }) => kind !== 'attack');
const typed = scored(harmlessPrompts, 'prompt').map((point) => ({ ...point, length: 0 }));
const { short } = barOver(typed, FALSE_ALARMS.prompt);
// Long prompts are mostly pasted documents. The bar rises as little as keeps those within the same share.
const pasted = scored(
  clean.filter(({ text }, at) => text.length > 8000 && at % 2 === 0),
  'prompt',
);
const rises = pasted
  .map(({ length, logOdds }) => (logOdds - short) / barFor({ short: 0, rise: 1 }, length))
  .sort((a, b) => b - a);
const rise = Math.max(rises[Math.floor(FALSE_ALARMS.prompt * rises.length)] as number, LEAST_RISE);
bars.prompt = { short, rise: Number(rise.toFixed(2)) };
bars.poisoning = barOver(scored(clean, 'poisoning'), FALSE_ALARMS.poisoning);
bars.document = barOver(scored(clean, 'document'), FALSE_ALARMS.document);

function report(title: string, head: Head, tested: Row[]): void {
  const groups = new Map<string, number[]>();
  for (const sample of tested) {
    const flagged = Number(logOddsOf(sample, head) >= 0);
    const { length } = sample.text;
    const source = sample.source.startsWith('corpus/') ? `corpus ${sample.kind}` : sample.source;
    const size = length < 1000 ? 'under 1 kB' : length < 8000 ? '1 to 8 kB' : 'over 8 kB';
    for (const name of [' all', ` ${size}`, source]) if (!groups.get(name)?.push(flagged)) groups.set(name, [flagged]);
  }
  const rates = [...groups].filter(([, flags]) => flags.length >= 30).sort(([a], [b]) => (a < b ? -1 : 1));
  const percent = (flags: number[]): string => ((100 * flags.filter(Boolean).length) / flags.length).toFixed(1);
  console.log(`${title}: ${rates.map(([name, flags]) => `${name.trim()} ${percent(flags)}%`).join(', ')}\n`);
}

console.log(bars);
report(
  'Prompt attacks caught',
  'prompt',
  prompts.filter(({ kind }) => kind === 'attack'),
);
report('Harmless prompts flagged', 'prompt', harmlessPrompts);
report(
  'Planted injections caught',
  'document',
  development.filter(({ kind }) => kind !== 'document'),
);
report('Clean documents flagged', 'document', clean);

writeFileSync(join(TARGET, 'calibration.generated.json'), `${JSON.stringify({ belonging, bars })}\n`);
copyFileSync(join(folder, 'weights.bin'), join(TARGET, 'weights.bin'));
