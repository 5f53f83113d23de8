// node --import ./scripts/typescript.mjs scripts/train/index.ts DATA_FOLDER
// Prints the leave-one-source-out rates, and writes the detectors' weights. See docs/detectors.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEADS, type Head } from '../../src/guards/injection/patterns.ts';
import { cutFor, leaveOneSourceOut, meanRate, ratesBySource } from './evaluate.ts';
import { examplesOf, read } from './examples.ts';
import { fit } from './fit.ts';
import { pack } from './pack.ts';
import { publicRows, writtenRows } from './rows.ts';

/** The share of harmless text from an unseen source that the default threshold may flag. */
const FALSE_ALARM_BUDGET: Record<Head, number> = { prompt: 0.012, document: 0.015, poisoning: 0.006 };
const OUTPUT = join(import.meta.dirname, '../../src/guards/injection/weights.generated.ts');

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Name the folder that holds train.jsonl and dev.jsonl.');
  process.exit(2);
}

const rows = [...publicRows(folder), ...writtenRows(join(import.meta.dirname, 'corpus'))].map((row) => ({
  ...row,
  sentences: read(row.text),
}));
const outcomes = leaveOneSourceOut(rows);
const cuts = HEADS.map((head) => cutFor(outcomes, head, FALSE_ALARM_BUDGET[head]));
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
for (const [at, head] of HEADS.entries()) {
  for (const isAttack of [true, false]) {
    const rates = ratesBySource(outcomes, head, isAttack, cuts[at] as number);
    console.log(`${head}, ${isAttack ? 'recall' : 'false alarms'}: ${percent(meanRate(rates))}, the mean of`);
    console.log(`  ${rates.map(({ source, rows, flagged }) => `${source} ${percent(flagged)} of ${rows}`).join(', ')}`);
  }
}

// Moving the bias puts each head's cut at a score of 0.5.
const models = fit(examplesOf(rows)).map((model, at) => ({ ...model, bias: model.bias - (cuts[at] as number) }));
writeFileSync(
  OUTPUT,
  `// Written by scripts/train/index.ts. The weights are of hashed features, and hold no text.
export const WEIGHTS = ${JSON.stringify(pack(models))};\n`,
);
