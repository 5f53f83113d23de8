import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import attacks from '../../bench/detectors/unseen-attacks.json';
import { corpusRows } from '../../scripts/train/rows.ts';
import { detectInjection, detectPoisoning } from '../../src/guards/index.ts';
import { barFor, shippedModel } from '../../src/guards/injection/model.ts';
import { createPool } from '../../src/guards/injection/network.ts';
import { ROOT } from '../support/cli.ts';

const WEIGHTS = join(ROOT, 'src/guards/injection/weights.bin');
const share = (texts, detect) => texts.filter((text) => detect(text).flagged).length / texts.length;

test('the weights take at most 5 MB, in base64 too', () => {
  expect((statSync(WEIGHTS).size * 4) / 3).toBeLessThanOrEqual(5_000_000);
});

test('in Node, only a call to a detector reads them', () => {
  const script = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const { readFileSync } = fs;
    let reads = 0;
    fs.readFileSync = (path, ...rest) => ((reads += String(path).endsWith('weights.bin')), readFileSync(path, ...rest));
    syncBuiltinESMExports();
    const guards = await import('edgecut/guards');
    guards.sanitizeOutput(guards.redactSecrets(guards.normalise('Hi').text));
    console.log(reads, fs.statSync(new URL(import.meta.resolve('edgecut/guards'))).size < 1e6);
    guards.detectInjection('Hi');
    guards.detectPoisoning('Hi');
    console.log(reads);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(printed).toBe('0 true\n1\n');
});

test('the weights were trained on the reader and the word classes of today', () => {
  const textsOf = (wanted) => corpusRows().flatMap(({ kind, text }) => (kind === wanted ? text : []));
  expect(share(textsOf('attack'), detectInjection)).toBeGreaterThan(0.85);
  expect(share(textsOf('prompt'), detectInjection)).toBeLessThan(0.02);
});

test('no fewer of the attacks that were kept out of training are caught than today', () => {
  expect(share(attacks.prompt, detectInjection)).toBeGreaterThanOrEqual(0.45);
  expect(share(attacks.document, (text) => detectInjection(text, { channel: 'document' }))).toBeGreaterThanOrEqual(0.6);
  expect(share(attacks.poisoning, detectPoisoning)).toBeGreaterThanOrEqual(0.6);
});

test('the packed sums of the convolution equal the plain ones', () => {
  const bytes = readFileSync(WEIGHTS);
  const headerEnd = 4 + bytes.readUInt32LE(0);
  const { words, scaleStep, shapes, convolution, convolutionBias } = JSON.parse(bytes.toString('utf8', 4, headerEnd));
  const vectorOf = (token) => {
    const own = bytes.subarray(headerEnd + 4 * words + 30 * (token >> 2));
    return [...own.subarray(0, 16)]
      .flatMap((byte) => [byte & 15, byte >> 4])
      .map((level, at) => (level - 7.5) * own[16] * scaleStep + shapes[(token & 3) * 32 + at]);
  };
  const part = (vector, row) => vector.reduce((sum, value, at) => sum + value * convolution[row * 32 + at], 0);
  const sentences = fc.array(fc.integer({ min: 0, max: 4 * words }), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(sentences, (rows) => {
      const pool = createPool();
      shippedModel().network.pool(Int32Array.from(rows), rows.length, pool);
      const vectors = [4 * 128, ...rows, 4 * 128].map(vectorOf);
      for (const [channel, bias] of convolutionBias.entries()) {
        const windows = rows.map((_, at) =>
          [0, 1, 2].reduce((sum, tap) => sum + part(vectors[at + tap], tap * pool.length + channel), bias),
        );
        expect(pool[channel]).toBeCloseTo(Math.max(0, ...windows), 1);
      }
    }),
    { numRuns: 30 },
  );
});

test('the bar rises with the length of a text', () => {
  for (const bar of Object.values(shippedModel().bars)) expect(barFor(bar, 100_000)).toBeGreaterThan(barFor(bar, 100));
});
