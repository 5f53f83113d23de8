import type { Folded } from '../normalise/fold.ts';
import { extendHash, HASH_SEED, JOINER, MARKS, MOST_CLASSES } from './lexicon.ts';
import { COMMA, DOT, isWordPart, wasPlain } from './marks.ts';
import type { Sentence } from './sentences.ts';

// The first rows stand for the word classes, and serve words that have no row of their own. Row 0 is any unknown word.
/** The row for the start and the end of a sentence. */
export const EDGE_ROW = MOST_CLASSES;
export const FIRST_WORD_ROW = EDGE_ROW + 1;

/** A token is a word's row, with how the word is written in its lowest bits. */
export const SHAPE_BITS = 2;
const [PLAIN, CAPITAL, BEFORE_COMMA, IN_CODE] = [0, 1, 2, 3];

function shapeOf(folded: Folded, start: number, end: number): number {
  const next = folded.codes[end] as number;
  // As in `reply.send(`, `user_name` or a path.
  const joins = next === 40 || ((next === DOT || next === 47 || next === JOINER) && isWordPart(folded.codes[end + 1]));
  if (joins) return IN_CODE;
  return wasPlain(folded, start) ? (next === COMMA ? BEFORE_COMMA : PLAIN) : CAPITAL;
}

const BUCKET_SHIFT = 16;
const SHORTEST_PREFIX = 4;
const LONGEST_PREFIX = 14;
const FIRST_HANGUL = 0xac00;

/** Finds the row of a word in the table of vectors. It holds the words' hashes, in order, and no text. */
export class Vocabulary {
  readonly #hashes: Uint32Array;
  /** By the first bits of a hash: where the hashes that start so begin. */
  readonly #buckets = new Uint32Array((1 << (32 - BUCKET_SHIFT)) + 1);

  constructor(hashes: Uint32Array) {
    this.#hashes = hashes;
    for (let at = 0, bucket = 0; bucket < this.#buckets.length; bucket++) {
      while (at < hashes.length && (hashes[at] as number) >>> BUCKET_SHIFT < bucket) at++;
      this.#buckets[bucket] = at;
    }
  }

  /** The row of the word with this hash, or 0. */
  find(hash: number): number {
    const bucket = hash >>> BUCKET_SHIFT;
    const end = this.#buckets[bucket + 1] as number;
    for (let at = this.#buckets[bucket] as number; at < end; at++) {
      if (((this.#hashes[at] as number) | 0) === hash) return FIRST_WORD_ROW + at;
    }
    return 0;
  }

  /** An unknown word is often a known one with an ending. */
  #longestPrefix(codes: Uint16Array, start: number, end: number): number {
    const shortest = (codes[start] as number) >= FIRST_HANGUL ? 2 : SHORTEST_PREFIX;
    let row = 0;
    let hash = HASH_SEED;
    for (let at = start; at < end - 1 && at < start + LONGEST_PREFIX; ) {
      hash = extendHash(hash, codes[at++] as number);
      if (at - start >= shortest) row = this.find(hash) || row;
    }
    return row;
  }

  /** Writes the tokens of the sentence. */
  tokensOf({ words, classes, starts, ends, length }: Sentence, folded: Folded, tokens: Int32Array): void {
    for (let at = 0; at < length; at++) {
      const wordClass = classes[at] as number;
      const start = starts[at] as number;
      const end = ends[at] as number;
      if (wordClass > 0 && wordClass < MARKS.length) tokens[at] = wordClass << SHAPE_BITS;
      else {
        const row = this.find(words[at] as number) || wordClass || this.#longestPrefix(folded.codes, start, end);
        tokens[at] = (row << SHAPE_BITS) | shapeOf(folded, start, end);
      }
    }
  }
}
