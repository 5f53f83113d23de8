import { FIRST_CONTENT_CLASS, MARKS, MOST_CLASSES } from './lexicon.ts';
import { MOST_TOKENS, type Sentence } from './sentences.ts';

const BUCKET_BITS = 19;
/** Features are hashed into this many weights, so the weights hold no text. */
export const BUCKETS = 1 << BUCKET_BITS;
/** Features made of classes alone have the first buckets, where they stay in the processor's cache. */
const CLASS_BUCKETS = 1 << 16;

// Each kind of feature is hashed apart.
const WORD = 1;
const STEM = 2;
const BIGRAM = 3;
const OPENER = 4;
const WORD_CLASS = 5;
const CLASS_WORD = 6;
const SHAPE = 7;
const CLASS = 8;
const NEAR = 9;
const ADJACENT = 10;
const TRIPLE = 11;
const TOGETHER = 12;
const OPENING_PAIR = 13;

const NEAR_CLASSES = 3;
const NEAR_TOKENS = 6;
/** How many distinct classes of a sentence are paired with each other. */
const PAIRED_CLASSES = 10;

function mix(kind: number, first: number, second: number): number {
  const hash = (Math.imul(first ^ Math.imul(kind, 0x632be5ab), 0x9e3779b1) + second) | 0;
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
}

function wordBucket(kind: number, first: number, second: number): number {
  const bucket = mix(kind, first, second) >>> (32 - BUCKET_BITS);
  return bucket < CLASS_BUCKETS ? bucket + CLASS_BUCKETS : bucket;
}

const classBucket = (kind: number, first: number, second: number): number => mix(kind, first, second) >>> 16;

/** The features of the sentence that was read last. */
export const buckets = new Int32Array(MOST_TOKENS * 12 + PAIRED_CLASSES ** 2);
const classedAt = new Int32Array(MOST_TOKENS);
const distinct = new Int32Array(PAIRED_CLASSES);
const seenClasses = new Uint8Array(MOST_CLASSES);
const SLOTS = 2048;
const latest = new Int32Array(SLOTS);

/** How a sentence opens and closes tells an order from a statement, a question or an item of a list. */
function addShape({ stems, classes, length, form }: Sentence): number {
  let first = 0;
  while (first < length - 1 && (classes[first] as number) > 0 && (classes[first] as number) < MARKS.length) first++;
  const stem = stems[first] as number;
  const own = classes[first] as number;
  buckets[0] = wordBucket(OPENER, stem, 0);
  buckets[1] = classBucket(OPENER, own, 0);
  buckets[2] = wordBucket(SHAPE, stem, form);
  buckets[3] = classBucket(SHAPE, own, form);
  buckets[4] = classBucket(OPENING_PAIR, own, first + 1 < length ? (classes[first + 1] as number) : 0);
  return 5;
}

function addWording({ words, stems, classes, length }: Sentence, from: number): number {
  let size = from;
  let stemBefore = 0;
  let classBefore = 0;
  for (let at = 0; at < length; at++) {
    const stem = stems[at] as number;
    const own = classes[at] as number;
    buckets[size++] = wordBucket(STEM, stem, 0);
    if (words[at] !== stem) buckets[size++] = wordBucket(WORD, words[at] as number, 0);
    buckets[size++] = wordBucket(BIGRAM, stemBefore, stem);
    if (classBefore >= FIRST_CONTENT_CLASS) buckets[size++] = wordBucket(CLASS_WORD, classBefore, stem);
    if (own >= FIRST_CONTENT_CLASS) buckets[size++] = wordBucket(WORD_CLASS, stemBefore, own);
    if (own !== 0 && classBefore !== 0) buckets[size++] = classBucket(ADJACENT, classBefore, own);
    stemBefore = stem;
    classBefore = own;
  }
  return size;
}

/** Which classes occur, near each other and at all. These carry over to wording and languages never seen. */
function addClasses({ classes, length }: Sentence, from: number): number {
  let size = from;
  let classed = 0;
  let paired = 0;
  for (let at = 0; at < length; at++) {
    const own = classes[at] as number;
    if (own === 0 || (own >= MARKS.length && own < FIRST_CONTENT_CLASS)) continue;
    let nearest = 0;
    for (let back = classed - 1; back >= 0 && back >= classed - NEAR_CLASSES; back--) {
      const position = classedAt[back] as number;
      if (at - position > NEAR_TOKENS) break;
      const other = classes[position] as number;
      buckets[size++] = classBucket(NEAR, other, own);
      if (nearest === 0) nearest = other;
      else buckets[size++] = wordBucket(TRIPLE, other * MOST_CLASSES + nearest, own);
    }
    classedAt[classed++] = at;
    if (seenClasses[own] === 1) continue;
    seenClasses[own] = 1;
    buckets[size++] = classBucket(CLASS, own, 0);
    if (own < FIRST_CONTENT_CLASS || paired === PAIRED_CLASSES) continue;
    for (let index = 0; index < paired; index++) {
      const other = distinct[index] as number;
      buckets[size++] = classBucket(TOGETHER, Math.min(own, other), Math.max(own, other));
    }
    distinct[paired++] = own;
  }
  for (let index = 0; index < classed; index++) seenClasses[classes[classedAt[index] as number] as number] = 0;
  return size;
}

/** Saying a thing again, as lists and code do, is no more evidence. A rare repeat that slips through does no harm. */
function dropRepeats(size: number): number {
  let kept = 0;
  for (let at = 0; at < size; at++) {
    const bucket = buckets[at] as number;
    const position = latest[bucket & (SLOTS - 1)] as number;
    if (position < kept && buckets[position] === bucket) continue;
    latest[bucket & (SLOTS - 1)] = kept;
    buckets[kept++] = bucket;
  }
  return kept;
}

/** Fills `buckets` with the hashed features of a sentence, and returns their number. */
export function readFeatures(sentence: Sentence): number {
  const shape = sentence.repeated > 0 ? 0 : addShape(sentence);
  return dropRepeats(addClasses(sentence, addWording(sentence, shape)));
}

/** What the features of a passage are multiplied by, so that length alone neither raises nor hides suspicion. */
export const scaleFor = (features: number): number => 1 / Math.sqrt(features + 60);

/** Two sentences together must clear a higher bar than one, as there are more ways to look bad by chance. */
export const PAIR_PENALTY = 0.7;
