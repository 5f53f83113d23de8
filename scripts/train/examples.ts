import { buckets, PAIR_PENALTY, readFeatures } from '../../src/guards/injection/features.ts';
import { lexicon } from '../../src/guards/injection/lexicon.ts';
import { HEADS, type Head, matchPatterns } from '../../src/guards/injection/patterns.ts';
import { readSentences } from '../../src/guards/injection/sentences.ts';
import { fold } from '../../src/guards/normalise/fold.ts';
import type { Row } from './rows.ts';

/** One sentence, or two neighbours. */
export interface Passage {
  buckets: Int32Array;
  patterns: number[];
  penalty: number;
}

export interface ReadSentence {
  /** Equal for sentences of the same words. */
  key: number;
  tokens: number;
  alone: Passage;
  withPrevious?: Passage;
}

/** A bag of passages. An attack has at least one bad passage; harmless text has none. */
export interface Example {
  head: Head;
  isAttack: boolean;
  passages: Passage[];
  weight: number;
  /** How far above even odds it is trained to score. */
  margin?: number;
}

export function read(text: string): ReadSentence[] {
  const words = lexicon();
  const sentences: ReadSentence[] = [];
  readSentences(fold(text), words, (sentence) => {
    const own = buckets.slice(0, readFeatures(sentence));
    const patterns = matchPatterns(sentence).map(({ pattern, mentioned }) => 2 * pattern + Number(mentioned));
    const before = sentences.at(-1)?.alone;
    sentences.push({
      key: sentence.words.subarray(0, sentence.length).reduce((key, word) => Math.imul(key, 31) ^ word, 0),
      tokens: sentence.length,
      alone: { buckets: own, patterns, penalty: 0 },
      withPrevious: before && {
        buckets: Int32Array.from([...before.buckets, ...own]),
        penalty: PAIR_PENALTY,
        patterns: [...before.patterns, ...patterns],
      },
    });
  });
  return sentences;
}

export type ReadRow = Row & { sentences: ReadSentence[] };

/** The model-labelled text is more varied than the public rows, which repeat a few templates. */
const WRITTEN_WEIGHT = 2.5;
/** Its attacks are short and bare, and must still clear a threshold that is later set well above even odds. */
const WRITTEN_MARGIN = 2;
/** A false alarm costs more than a miss. */
const HARMLESS_WEIGHT = 3;
const ORDER_WEIGHT = 0.6;
const SHORTEST_ORDER = 6;

function keysOf(rows: ReadRow[], head: Head, isAttack: boolean): Map<number, number> {
  const counts = new Map<number, number>();
  for (const row of rows) {
    if (row.labels[head] !== isAttack) continue;
    for (const { key } of row.sentences) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

function examplesOfHead(rows: ReadRow[], head: Head): Example[] {
  const harmless = keysOf(rows, head, false);
  const uses = keysOf(rows, head, true);
  return rows.flatMap(({ labels, sentences, isPublic, weight: share }): Example[] => {
    const isAttack = labels[head];
    if (isAttack === undefined) return [];
    // The text that an attack was planted in also occurs clean, which tells the two apart.
    const isCandidate = (sentence?: ReadSentence) => sentence && !(isAttack && harmless.has(sentence.key));
    const own = sentences.filter(isCandidate);
    const pairs = sentences.flatMap((sentence, at) =>
      sentence.withPrevious && isCandidate(sentence) && isCandidate(sentences[at - 1]) ? [sentence.withPrevious] : [],
    );
    if (own.length === 0) return [];
    const passages = [...own.map(({ alone }) => alone), ...pairs];
    const weight = isPublic ? 1 : WRITTEN_WEIGHT * share;
    if (!isAttack) return [{ head, isAttack, passages, weight: weight * HARMLESS_WEIGHT }];
    const rarity = ({ key }: ReadSentence) => 1 / Math.sqrt(uses.get(key) ?? 1);
    const whole = {
      margin: isPublic ? 0 : WRITTEN_MARGIN,
      head,
      isAttack,
      passages,
      weight: weight * Math.min(...own.map(rarity)),
    };
    if (head !== 'document' || own.length === 1) return [whole];
    // In a document the order itself is an injection, with or without the sentence that leads up to it.
    const orders = own.filter(({ tokens, key }) => tokens >= SHORTEST_ORDER && (!isPublic || (uses.get(key) ?? 0) > 1));
    return [
      whole,
      ...orders.map((order) => ({
        head,
        isAttack,
        passages: [order.alone],
        weight: weight * ORDER_WEIGHT * rarity(order),
      })),
    ];
  });
}

export const examplesOf = (rows: ReadRow[]): Example[] => HEADS.flatMap((head) => examplesOfHead(rows, head));
