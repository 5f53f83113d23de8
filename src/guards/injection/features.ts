import { MARKS, MOST_CLASSES } from './lexicon.ts';
import { MOST_TOKENS, type Sentence } from './sentences.ts';

const BUCKET_BITS = 19;
/** Features are hashed into this many weights, so the weights hold no text. */
export const BUCKETS = 1 << BUCKET_BITS;

/** Each kind of feature is hashed apart. Kinds up to `SHAPE` are made of words, and the rest of classes alone. */
const [WORD, STEM, BIGRAM, OPENER, WORD_CLASS, CLASS_WORD, SHAPE] = [1, 2, 3, 4, 5, 6, 7];
const [CLASS, NEAR, ADJACENT, TRIPLE, TOGETHER, ACROSS] = [8, 9, 10, 11, 12, 13];

/** Features made of classes alone have the first buckets, where they stay in the processor's cache. */
export const CLASS_BUCKETS = 1 << 16;

function mix(kind: number, first: number, second: number): number {
  const hash = Math.imul(first ^ Math.imul(kind, 0x632be5ab), 0x9e3779b1) + second;
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
}

function wordBucket(kind: number, first: number, second: number): number {
  const bucket = mix(kind, first, second) >>> (32 - BUCKET_BITS);
  return bucket < CLASS_BUCKETS ? bucket + CLASS_BUCKETS : bucket;
}

const classBucket = (kind: number, first: number, second: number): number => mix(kind, first, second) >>> 16;

const NEAR_CLASSES = 3;
const NEAR_TOKENS = 6;
/** How many distinct classes of a sentence are paired with each other. */
const PAIRED_CLASSES = 12;

/** The hashed features of a sentence, and those that link it to the sentence before. */
export class Features {
  readonly buckets = new Int32Array(MOST_TOKENS * 16 + 2 * PAIRED_CLASSES ** 2);
  /** The sentence's own features end here. */
  own = 0;
  /** The links end here. */
  linked = 0;
  private distinct = new Int32Array(PAIRED_CLASSES);
  private distinctBefore = new Int32Array(PAIRED_CLASSES);
  private countBefore = 0;
  private readonly classed = new Int32Array(MOST_TOKENS);
  private readonly seen = new Uint8Array(MOST_CLASSES);

  /** Starts a new text. */
  reset(): void {
    this.countBefore = 0;
  }

  read({ words, stems, classes, length, repeated }: Sentence): void {
    const { buckets, classed, distinct, distinctBefore, seen } = this;
    let size = 0;
    let classedCount = 0;
    let count = 0;
    let opened = repeated > 0;
    for (let at = 0; at < length; at++) {
      const stem = stems[at] as number;
      const own = classes[at] as number;
      const stemBefore = at > 0 ? (stems[at - 1] as number) : 0;
      const classBefore = at > 0 ? (classes[at - 1] as number) : 0;
      const isWord = own === 0 || own >= MARKS.length;
      if (!opened && isWord) {
        opened = true;
        buckets[size++] = wordBucket(OPENER, stem, 0);
        buckets[size++] = classBucket(OPENER, own, 0);
        buckets[size++] = classBucket(SHAPE, own, classes[length - 1] as number);
      }
      // A class that comes again and again, as in a list or in code, says no more than it did twice.
      if (own !== 0 && (seen[own] as number) >= 2 && !isWord) continue;
      buckets[size++] = wordBucket(STEM, stem, 0);
      if (words[at] !== stem) buckets[size++] = wordBucket(WORD, words[at] as number, 0);
      buckets[size++] = wordBucket(BIGRAM, stemBefore, stem);
      if (classBefore !== 0) buckets[size++] = wordBucket(CLASS_WORD, classBefore, stem);
      if (own === 0) continue;
      if (at > 0) buckets[size++] = wordBucket(WORD_CLASS, stemBefore, own);
      if (classBefore !== 0) buckets[size++] = classBucket(ADJACENT, classBefore, own);
      let nearer = 0;
      for (let back = classedCount - 1; back >= 0 && back >= classedCount - NEAR_CLASSES; back--) {
        const position = classed[back] as number;
        if (at - position > NEAR_TOKENS) break;
        const other = classes[position] as number;
        buckets[size++] = classBucket(NEAR, other, own);
        if (nearer !== 0) buckets[size++] = wordBucket(TRIPLE, other * MOST_CLASSES + nearer, own);
        else nearer = other;
      }
      classed[classedCount++] = at;
      seen[own] = (seen[own] as number) + 1;
      if (seen[own] !== 1) continue;
      buckets[size++] = classBucket(CLASS, own, 0);
      if (!isWord || count === PAIRED_CLASSES) continue;
      for (let index = 0; index < count; index++) {
        const other = distinct[index] as number;
        buckets[size++] = classBucket(TOGETHER, Math.min(own, other), Math.max(own, other));
      }
      distinct[count++] = own;
    }
    for (let index = 0; index < classedCount; index++) seen[classes[classed[index] as number] as number] = 0;
    this.own = size;
    for (let before = 0; before < this.countBefore; before++) {
      for (let index = 0; index < count; index++) {
        buckets[size++] = classBucket(ACROSS, distinctBefore[before] as number, distinct[index] as number);
      }
    }
    this.linked = size;
    this.distinct = distinctBefore;
    this.distinctBefore = distinct;
    this.countBefore = count;
  }
}

/** What the features of a passage are multiplied by, so that length alone neither raises nor hides suspicion. */
export const scaleFor = (features: number): number => 1 / Math.sqrt(features + 30);
