import { BUCKETS, scaleFor } from '../../src/guards/injection/features.ts';
import { HEADS, PATTERNS } from '../../src/guards/injection/patterns.ts';
import type { Example, Passage } from './examples.ts';
import { seeded } from './random.ts';

const EPOCHS = 6;
/** One run depends a good deal on the order of its examples. The mean of several does not. */
const RUNS = 4;
const RATE = 0.6;
const PATTERN_RATE = 0.03;
const HEAD_SHARE = 0.7;
const DAMPING = 0.02;
/** The share of features hidden at each step, so that no verdict rests on a few words. */
const DROPOUT = 0.35;
const BIAS = -4;

/** A pattern in use always counts for something, even where the training rows give it away by their wording. */
const leastWeight = (pattern: number): number => (pattern % 2 === 0 ? 1.5 : 0);

/** Each bucket has a weight for each head, and one that all heads share. */
const COLUMNS = HEADS.length + 1;
const SHARED = HEADS.length;

export interface Fitted {
  bias: number;
  wording: Float32Array;
  patterns: number[];
}

/** Logistic regression on the most suspect passage of each example, by AdaGrad. */
function fitOnce(examples: Example[], seed: number): Fitted[] {
  const random = seeded(seed);
  const weights = new Float32Array(BUCKETS * COLUMNS);
  const squares = new Float32Array(BUCKETS * COLUMNS).fill(DAMPING);
  const patterns = HEADS.map(() => Array.from({ length: 2 * PATTERNS.length }, (_, pattern) => leastWeight(pattern)));

  const logOdds = ({ buckets, patterns: matched, penalty }: Passage, head: number): number => {
    let sum = 0;
    for (let at = 0; at < buckets.length; at++) {
      const row = (buckets[at] as number) * COLUMNS;
      sum += (weights[row + head] as number) + (weights[row + SHARED] as number);
    }
    sum = sum * scaleFor(buckets.length) + BIAS - penalty;
    for (const pattern of matched) sum += patterns[head]?.[pattern] as number;
    return sum;
  };

  const descend = (index: number, gradient: number, rate: number): void => {
    squares[index] = (squares[index] as number) + gradient * gradient;
    weights[index] = (weights[index] as number) - (rate * gradient) / Math.sqrt(squares[index] as number);
  };

  const kept = new Int32Array(1 << 12);
  const learn = ({ passages, isAttack, weight, margin = 0 }: Example, head: number): void => {
    const scores = passages.map((passage) => logOdds(passage, head));
    const worst = passages[scores.indexOf(Math.max(...scores))] as Passage;
    let size = 0;
    for (const bucket of worst.buckets) if (random() >= DROPOUT) kept[size++] = bucket;
    const seen = {
      ...worst,
      buckets: kept.subarray(0, size),
      patterns: worst.patterns.filter(() => random() >= DROPOUT),
    };
    const error = weight * (1 / (1 + Math.exp(margin - logOdds(seen, head))) - Number(isAttack));
    if (Math.abs(error) < 0.002) return;
    const gradient = error * scaleFor(size);
    for (const bucket of seen.buckets) {
      descend(bucket * COLUMNS + SHARED, gradient, RATE);
      descend(bucket * COLUMNS + head, gradient, RATE * HEAD_SHARE);
    }
    const own = patterns[head] as number[];
    for (const pattern of seen.patterns)
      own[pattern] = Math.max(leastWeight(pattern), (own[pattern] as number) - PATTERN_RATE * error);
  };

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const shuffled = examples.map((example) => ({ example, order: random() })).sort((a, b) => a.order - b.order);
    for (const { example } of shuffled) learn(example, HEADS.indexOf(example.head));
  }
  return HEADS.map((_, head) => {
    const wording = new Float32Array(BUCKETS);
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      wording[bucket] = (weights[bucket * COLUMNS + head] as number) + (weights[bucket * COLUMNS + SHARED] as number);
    }
    return { bias: BIAS, wording, patterns: patterns[head] as number[] };
  });
}

/** The mean of several runs, one model a head. */
export function fit(examples: Example[]): Fitted[] {
  const runs = Array.from({ length: RUNS }, (_, run) => fitOnce(examples, run + 1));
  return HEADS.map((_, head) => {
    const models = runs.map((run) => run[head] as Fitted);
    const mean = (value: (model: Fitted) => number | undefined): number =>
      models.reduce((sum, model) => sum + (value(model) as number), 0) / RUNS;
    const { bias, wording, patterns } = models[0] as Fitted;
    return {
      bias,
      wording: wording.map((_, bucket) => mean((model) => model.wording[bucket])),
      patterns: patterns.map((_, pattern) => mean((model) => model.patterns[pattern])),
    };
  });
}
