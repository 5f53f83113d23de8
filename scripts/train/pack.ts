import { BUCKETS } from '../../src/guards/injection/features.ts';
import type { PackedModels } from '../../src/guards/injection/model.ts';
import { HEADS } from '../../src/guards/injection/patterns.ts';
import type { Fitted } from './fit.ts';

/** As many as fit in 500 KB of base64, with room to spare. */
const MOST_RECORDS = 88_000;
const LONGEST_JUMP = 255;

const rounded = (value: number): number => Number(value.toPrecision(4));

/** Keeps the largest weights, at one byte each. */
export function pack(models: Fitted[]): PackedModels {
  const sizes = new Float32Array(BUCKETS);
  for (const { wording } of models) {
    for (let bucket = 0; bucket < BUCKETS; bucket++)
      sizes[bucket] = Math.max(sizes[bucket] as number, Math.abs(wording[bucket] as number));
  }
  const ranked = sizes.toSorted();
  const floor = ranked.at(-MOST_RECORDS) as number;
  const step = rounded((ranked.at(-1) as number) / 127);
  const bytes: number[] = [];
  for (let bucket = 0, last = 0; bucket < BUCKETS; bucket++) {
    const isKept = (sizes[bucket] as number) > Math.max(floor, step / 2);
    if (!isKept && bucket - last < LONGEST_JUMP) continue;
    bytes.push(bucket - last, ...models.map(({ wording }) => Math.round((wording[bucket] as number) / step)));
    last = bucket;
  }
  const heads = models.map(({ bias, patterns }, at) => [
    HEADS[at],
    { bias: rounded(bias), step, patterns: patterns.map(rounded) },
  ]);
  return { heads: Object.fromEntries(heads), wording: Buffer.from(bytes).toString('base64') };
}
