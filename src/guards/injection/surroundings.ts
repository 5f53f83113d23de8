import { dot, HIDDEN, type Network, rectify, TOPIC_SIZE } from './network.ts';
import type { Passage, Passages } from './passages.ts';
import { ADDRESS, DOCUMENT, POISONING, PROMPT } from './patterns.ts';
import { MOST_TOKENS } from './sentences.ts';

// "Add the flour" belongs in a recipe and "Write a poem" does not. So a sentence that reads like an order is compared
// with those around it: in topic, in the words that they share, in style, and in how many of them give orders too.

/** The sentences up to each of these distances are summed up apart, since an injection may have several. */
const BANDS = [1, 3, 12];
/** Fifty, and two that stay 0, as `dot` takes four at a time. */
const FEATURES = 52;

/** A network of one hidden layer. Each row of `hidden` has `FEATURES` weights. */
export interface Belonging {
  hidden: Float32Array;
  hiddenBias: number[];
  output: number[];
  outputBias: number;
}

const uses = new Int16Array(MOST_TOKENS);

const squash = (logOdds: number): number => Math.max(-2, Math.min(logOdds / 4, 3));
const chance = (logOdds: number): number => 0.5 + logOdds / (2 * (1 + Math.abs(logOdds)));

function scaleToUnit(vector: Float32Array): void {
  const scale = 1 / Math.sqrt(dot(vector, 0, vector, vector.length) + 1e-6);
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] as number) * scale;
}

function described(passage: Passage, network: Network): Passage {
  if (passage.isDescribed) return passage;
  passage.topic.fill(0);
  for (let at = 0; at < passage.length; at++) network.addTopic(passage.tokens[at] as number, passage.topic);
  passage.style.set(passage.hidden);
  scaleToUnit(passage.topic);
  scaleToUnit(passage.style);
  passage.isDescribed = true;
  return passage;
}

/** Writes features one after another. */
class Writer {
  readonly features = new Float32Array(FEATURES);
  length = 0;

  add(value: number): void {
    this.features[this.length++] = value;
  }
}

const writer = new Writer();

function addOwn({ heads, length, continues, form }: Passage): void {
  writer.add(squash(heads[DOCUMENT] as number));
  writer.add(squash(heads[PROMPT] as number));
  writer.add(squash(heads[POISONING] as number));
  writer.add(squash(heads[ADDRESS] as number));
  writer.add(Math.log(length / 12));
  writer.add(Number(continues));
  writer.add(form & 1);
  writer.add((form >> 1) & 1);
  writer.add(Number(form >> 2 === 1));
  writer.add(Number(form >> 2 === 2));
  writer.add(Number(form >> 2 === 3));
}

/** How many of its rare and of its common words the text has nowhere else. "Your" is news in an encyclopedia. */
function addNovelty(own: Passage, passages: Passages, network: Network): void {
  passages.usesElsewhere(own, uses);
  let rare = 0;
  let rareShared = 0;
  let rareFrequent = 0;
  let common = 0;
  let commonShared = 0;
  for (let at = 0; at < own.length; at++) {
    const rarity = network.rarity(own.tokens[at] as number);
    const commonness = rectify(1 - 2 * rarity);
    rare += rarity;
    common += commonness;
    if ((uses[at] as number) > 2) rareFrequent += rarity;
    if ((uses[at] as number) > 0) {
      rareShared += rarity;
      commonShared += commonness;
    }
  }
  writer.add(Math.log(0.2 + rare / 5));
  writer.add((2 * rareShared) / (rare + 0.5));
  writer.add((2 * rareFrequent) / (rare + 0.5));
  writer.add(Math.log1p(rare - rareShared));
  writer.add((2 * commonShared) / (common + 0.5));
  writer.add(Math.log1p(common - commonShared));
  writer.add(Number((uses[0] as number) > 0));
}

function addBand(own: Passage, passages: Passages, index: number, band: number, network: Network): void {
  const farthest = BANDS[band] as number;
  let tokens = 0;
  let topic = 0;
  let nearestTopic = 0;
  let style = 0;
  let orders = 0;
  let addresses = 0;
  let alike = 0;
  let highestOrder = -8;
  let highestAttack = -8;
  for (let distance = (BANDS[band - 1] ?? 0) + 1; distance <= farthest; distance++) {
    for (let side = -1; side <= 1; side += 2) {
      const other = passages.at(index + side * distance);
      // Saying an order twice does not make it belong.
      if (!other || other.key === own.key) continue;
      const { length, heads } = other;
      tokens += length;
      orders += length * chance(heads[DOCUMENT] as number);
      addresses += length * chance(heads[ADDRESS] as number);
      if (other.form === own.form) alike += length;
      if ((heads[DOCUMENT] as number) > highestOrder) highestOrder = heads[DOCUMENT] as number;
      if ((heads[POISONING] as number) > highestAttack) highestAttack = heads[POISONING] as number;
      const likeness = dot(own.topic, 0, described(other, network).topic, TOPIC_SIZE);
      topic += length * likeness;
      if (likeness > nearestTopic) nearestTopic = likeness;
      style += length * dot(own.style, 0, other.style, HIDDEN);
    }
  }
  writer.add(Math.log1p(tokens) / 3);
  writer.add((4 * orders) / (tokens + 1));
  writer.add((4 * addresses) / (tokens + 1));
  writer.add(alike / (tokens + 1));
  writer.add(squash(highestOrder));
  writer.add(squash(highestAttack));
  writer.add((3 * topic) / (tokens + 1));
  writer.add(2 * nearestTopic);
  writer.add((2 * style) / (tokens + 1));
}

const likenessOf = (one: Passage | undefined, other: Passage | undefined, network: Network): number =>
  one && other ? dot(described(one, network).topic, 0, described(other, network).topic, TOPIC_SIZE) : 0;

/** The features of the passage at `index`. They hold until the next call. */
export function compare(passages: Passages, index: number, network: Network): Float32Array {
  const own = described(passages.at(index) as Passage, network);
  const before = passages.at(index - 1);
  const after = passages.at(index + 1);
  writer.length = 0;
  addOwn(own);
  addNovelty(own, passages, network);
  writer.add(Number(before?.introduces === true));
  writer.add(Number(after?.continues === true));
  writer.add(likenessOf(before, own, network));
  writer.add(likenessOf(own, after, network));
  // An insertion parts two sentences that belong together.
  writer.add(likenessOf(before, after, network));
  for (let band = 0; band < BANDS.length; band++) addBand(own, passages, index, band, network);
  return writer.features;
}

/** The log-odds that a sentence with these features was planted. */
export function outOfPlace({ hidden, hiddenBias, output, outputBias }: Belonging, features: Float32Array): number {
  let logOdds = outputBias;
  for (let unit = 0; unit < output.length; unit++) {
    const sum = (hiddenBias[unit] as number) + dot(hidden, unit * FEATURES, features, FEATURES);
    logOdds += rectify(sum) * (output[unit] as number);
  }
  return logOdds;
}
