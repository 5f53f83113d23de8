import { MOST_TOKENS } from './sentences.ts';
import { EDGE_ROW, FIRST_WORD_ROW, SHAPE_BITS, Vocabulary } from './vocabulary.ts';

// A small convolutional network over word vectors that were distilled from a multilingual encoder.
// scripts/train/fit.py trains it and writes the file that is read here.

const WORD_SIZE = 32;
const CHANNELS = 96;
export const HIDDEN = 32;
export const TOPIC_SIZE = 48;
/** A row: the word's vector at 4 bits a number, its scale, its topic at 2 bits a number, and how much that counts. */
const ROW_BYTES = WORD_SIZE / 2 + 1 + TOPIC_SIZE / 4 + 1;
const TOPIC_AT = WORD_SIZE / 2 + 1;
const TOPIC_LEVELS = new Float64Array([-1.5, -0.45, 0.45, 1.5]);
// Two channels share one 32-bit number, 16 bits each, so that each addition serves both. A channel holds its value
// times `FIXED_POINT`, plus `LIFT`, which keeps it positive.
const PAIRS = CHANNELS / 2;
const FIXED_POINT = 256;
const LIFT = 4096;
const TOP_BITS = 0x80008000 | 0;
/** The sum of three parts that are all 0, in both channels. */
const ZEROS = 3 * LIFT * 0x10001;
/** A word adds to three windows: as their first, middle and last word. */
const SLOT_SIZE = 3 * PAIRS;
const SLOTS = 1 << 15;

/** The higher of two values in each channel, without a branch, which the processor could not predict. */
function higher(a: number, b: number): number {
  const wins = ((a | TOP_BITS) - b) & TOP_BITS;
  return b ^ ((a ^ b) & (wins - (wins >>> 15)));
}

export const rectify = (value: number): number => (value + Math.abs(value)) / 2;

interface Header {
  words: number;
  scaleStep: number;
  /** For each way of writing a word, what is added to its vector. */
  shapes: number[];
  /** Three times `CHANNELS` rows of `WORD_SIZE`. */
  convolution: number[];
  convolutionBias: number[];
  /** `CHANNELS` rows of `HIDDEN`, and a bias for each form of sentence. */
  hidden: number[];
  hiddenBias: number[];
  /** For each head: a row of `HIDDEN`, a bias, and two weights for each pattern, as used and as only mentioned. */
  output: number[];
  outputBias: number[];
  patterns: number[][];
}

/** How strongly each feature shows anywhere in a passage. */
export type Pool = Float32Array;
export const createPool = (): Pool => new Float32Array(CHANNELS);

export class Network {
  readonly vocabulary: Vocabulary;
  readonly patterns: number[][];
  readonly #header: Header;
  readonly #rows: Uint8Array;
  readonly #convolution: Float32Array;
  readonly #hidden: Float32Array;
  /** What a word adds to its windows is worked out when it is first met, so a sentence costs additions alone. */
  readonly #projections = new Int32Array(SLOTS * SLOT_SIZE);
  readonly #slotOfToken: Uint16Array;
  #usedSlots = 0;
  readonly #offsets = new Int32Array(MOST_TOKENS + 2);
  readonly #vector = new Float32Array(WORD_SIZE);
  readonly #active = new Int32Array(CHANNELS + 1);

  constructor(bytes: Uint8Array) {
    const headerEnd = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const header: Header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, headerEnd)));
    const hashesEnd = headerEnd + 4 * header.words;
    this.vocabulary = new Vocabulary(new Uint32Array(Uint8Array.from(bytes.subarray(headerEnd, hashesEnd)).buffer));
    this.patterns = header.patterns;
    this.#header = header;
    this.#rows = bytes.subarray(hashesEnd);
    this.#convolution = Float32Array.from(header.convolution);
    this.#hidden = Float32Array.from(header.hidden);
    this.#slotOfToken = new Uint16Array((FIRST_WORD_ROW + header.words) << SHAPE_BITS);
  }

  #part(channel: number): number {
    const bias = channel < CHANNELS ? (this.#header.convolutionBias[channel] as number) * FIXED_POINT : 0;
    const value = bias + dot(this.#convolution, channel * WORD_SIZE, this.#vector, WORD_SIZE);
    return Math.max(0, Math.min((value + LIFT + 0.5) | 0, 2 * LIFT));
  }

  #project(token: number): number {
    const row = token >> SHAPE_BITS;
    const shape = (token - (row << SHAPE_BITS)) * WORD_SIZE;
    const rows = this.#rows;
    const vector = this.#vector;
    const scale = (rows[row * ROW_BYTES + WORD_SIZE / 2] as number) * this.#header.scaleStep * FIXED_POINT;
    for (let at = 0; at < WORD_SIZE; at++) {
      const level = ((rows[row * ROW_BYTES + (at >> 1)] as number) >> (4 * (at & 1))) & 15;
      vector[at] = (level - 7.5) * scale + (this.#header.shapes[shape + at] as number) * FIXED_POINT;
    }
    const slot = ++this.#usedSlots;
    for (let at = 0; at < SLOT_SIZE; at++) {
      this.#projections[slot * SLOT_SIZE + at] = this.#part(2 * at) | (this.#part(2 * at + 1) << 16);
    }
    this.#slotOfToken[token] = slot;
    return slot;
  }

  /** Slides a window of three tokens over a sentence, and keeps the highest value of each channel. */
  pool(tokens: Int32Array, length: number, pool: Pool): void {
    if (this.#usedSlots + MOST_TOKENS + 2 >= SLOTS) {
      this.#slotOfToken.fill(0);
      this.#usedSlots = 0;
    }
    const offsets = this.#offsets;
    for (let at = 0; at < length + 2; at++) {
      const token = at === 0 || at > length ? EDGE_ROW << SHAPE_BITS : (tokens[at - 1] as number);
      offsets[at] = (this.#slotOfToken[token] || this.#project(token)) * SLOT_SIZE;
    }
    for (let pair = 0; pair < PAIRS; pair += 2) this.#poolFour(pair, length, pool);
  }

  #poolFour(pair: number, length: number, pool: Pool): void {
    const table = this.#projections;
    const offsets = this.#offsets;
    let one = ZEROS;
    let two = ZEROS;
    let first = ((offsets[0] as number) + pair) | 0;
    let middle = ((offsets[1] as number) + pair) | 0;
    for (let at = 2; at < length + 2; at++) {
      const last = ((offsets[at] as number) + pair) | 0;
      const second = (middle + PAIRS) | 0;
      const third = (last + 2 * PAIRS) | 0;
      one = higher(((table[first] as number) + (table[second] as number) + (table[third] as number)) | 0, one);
      two = higher(
        ((table[first + 1] as number) + (table[second + 1] as number) + (table[third + 1] as number)) | 0,
        two,
      );
      first = middle;
      middle = last;
    }
    pool[2 * pair] = ((one & 0xffff) - 3 * LIFT) / FIXED_POINT;
    pool[2 * pair + 1] = ((one >> 16) - 3 * LIFT) / FIXED_POINT;
    pool[2 * pair + 2] = ((two & 0xffff) - 3 * LIFT) / FIXED_POINT;
    pool[2 * pair + 3] = ((two >> 16) - 3 * LIFT) / FIXED_POINT;
  }

  /** The hidden layer for a passage. Training keeps most channels at 0, and those are skipped. */
  read(pool: Pool, form: number, hidden: Float32Array): void {
    const { hiddenBias } = this.#header;
    const weights = this.#hidden;
    const active = this.#active;
    let count = 0;
    for (let channel = 0; channel < CHANNELS; channel++) {
      active[count] = channel;
      count += Number((pool[channel] as number) > 0);
    }
    for (let unit = 0; unit < HIDDEN; unit += 4) {
      let a = hiddenBias[form * HIDDEN + unit] as number;
      let b = hiddenBias[form * HIDDEN + unit + 1] as number;
      let c = hiddenBias[form * HIDDEN + unit + 2] as number;
      let d = hiddenBias[form * HIDDEN + unit + 3] as number;
      for (let at = 0; at < count; at++) {
        const value = pool[active[at] as number] as number;
        const from = ((active[at] as number) * HIDDEN + unit) | 0;
        a += value * (weights[from] as number);
        b += value * (weights[from + 1] as number);
        c += value * (weights[from + 2] as number);
        d += value * (weights[from + 3] as number);
      }
      hidden[unit] = rectify(a);
      hidden[unit + 1] = rectify(b);
      hidden[unit + 2] = rectify(c);
      hidden[unit + 3] = rectify(d);
    }
  }

  logOdds(hidden: Float32Array, head: number): number {
    const { output, outputBias } = this.#header;
    let sum = outputBias[head] as number;
    for (let at = 0; at < HIDDEN; at++) sum += (output[head * HIDDEN + at] as number) * (hidden[at] as number);
    return sum;
  }

  /** From 0 for a word of grammar to 1 for a rare word. */
  rarity(token: number): number {
    return (this.#rows[(token >> SHAPE_BITS) * ROW_BYTES + ROW_BYTES - 1] as number) / 255;
  }

  /** Adds what a word is about to the topic of its sentence. */
  addTopic(token: number, topic: Float32Array): void {
    const row = token >> SHAPE_BITS;
    const weight = row < FIRST_WORD_ROW ? 0 : this.rarity(token);
    if (weight < 0.1) return;
    const rows = this.#rows;
    for (let at = 0, from = row * ROW_BYTES + TOPIC_AT; at < TOPIC_SIZE; at += 4, from++) {
      const byte = rows[from] as number;
      topic[at] = (topic[at] as number) + weight * (TOPIC_LEVELS[byte & 3] as number);
      topic[at + 1] = (topic[at + 1] as number) + weight * (TOPIC_LEVELS[(byte >> 2) & 3] as number);
      topic[at + 2] = (topic[at + 2] as number) + weight * (TOPIC_LEVELS[(byte >> 4) & 3] as number);
      topic[at + 3] = (topic[at + 3] as number) + weight * (TOPIC_LEVELS[byte >> 6] as number);
    }
  }
}

/** `length` is a multiple of four. Four sums let the processor work on them side by side. */
export function dot(matrix: Float32Array, from: number, vector: Float32Array, length: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let at = 0; at < length; at += 4) {
    a += (matrix[from + at] as number) * (vector[at] as number);
    b += (matrix[from + at + 1] as number) * (vector[at + 1] as number);
    c += (matrix[from + at + 2] as number) * (vector[at + 2] as number);
    d += (matrix[from + at + 3] as number) * (vector[at + 3] as number);
  }
  return a + b + c + d;
}
