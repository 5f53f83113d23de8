// node --import ./scripts/typescript.mjs scripts/train/describe.ts DATA_FOLDER
// Plants injections in documents, both new to the network, and writes how each suspect sentence compares with its
// surroundings. belong.py learns from that.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { judge } from '../../src/guards/injection/judge.ts';
import type { Model } from '../../src/guards/injection/model.ts';
import { Network } from '../../src/guards/injection/network.ts';
import type { Observer } from '../../src/guards/injection/scorer.ts';
import { samplesOf, unfittedRows } from './samples.ts';

const folder = process.argv[2] as string;
const rows = unfittedRows(folder);
const NEVER = { short: 100, rise: 0 };
const model: Model = {
  network: new Network(readFileSync(join(folder, 'weights.bin'))),
  belonging: { hidden: new Float32Array(), hiddenBias: [], output: [], outputBias: -100 },
  bars: { prompt: NEVER, document: NEVER, poisoning: NEVER },
};

const features: Buffer[] = [];
const described = [samplesOf(rows, 'calibration', 12_000, 18_000), samplesOf(rows, 'development', 1500, 2500)].flatMap(
  (samples) =>
    Array.from(samples, ({ text, start, end, ...sample }) => {
      const suspects: string[] = [];
      const observe: Observer = (own, ofSuspect) => {
        // The clean documents supply the harmless sentences.
        if (sample.kind !== 'document' && (own.start >= end || own.end <= start)) return;
        features.push(Buffer.from(ofSuspect.slice().buffer));
        suspects.push(text.slice(own.start, own.end));
      };
      const isDecided = judge(text, 'document', {}, { model, observe }).highest >= 0;
      return { ...sample, length: text.length, injection: text.slice(start, end), isDecided, suspects };
    }),
);
writeFileSync(join(folder, 'features.bin'), Buffer.concat(features));
writeFileSync(join(folder, 'described.json'), JSON.stringify(described));
console.log(`${features.length} suspect sentences in ${described.length} documents`);
