import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { examplesOf, read } from '../../scripts/train/examples.ts';
import { fit } from '../../scripts/train/fit.ts';
import { pack } from '../../scripts/train/pack.ts';
import { writtenRows } from '../../scripts/train/rows.ts';
import { judge } from '../../src/guards/injection/judge.ts';
import { unpack } from '../../src/guards/injection/model.ts';

const corpus = writtenRows('scripts/train/corpus').filter(({ labels }) => labels.prompt !== undefined);
const shareRight = (rows, model?) =>
  rows.filter(({ text, labels }) => judge(text, 'prompt', {}, { model }).detection().flagged === labels.prompt).length /
  rows.length;

test('the weights take at most 500 KB', () => {
  expect(statSync('src/guards/injection/weights.generated.ts').size).toBeLessThanOrEqual(500_000);
});

test('the weights were trained on the features and word classes of today', () => {
  expect(shareRight(corpus)).toBeGreaterThan(0.97);
});

test('training learns its rows, and gives the same weights each time', () => {
  const rows = corpus.filter((_, at) => at % 10 === 0).map((row) => ({ ...row, sentences: read(row.text) }));
  const packed = pack(fit(examplesOf(rows)));
  expect(pack(fit(examplesOf(rows)))).toEqual(packed);
  expect(shareRight(rows, unpack(packed, 'prompt'))).toBeGreaterThan(0.95);
});
