import type { Findings } from '../injection/findings.ts';
import { extendHash, FIRST_CONTENT_CLASS, MARKS } from '../injection/lexicon.ts';
import { DOT, LINE_FEED } from '../injection/marks.ts';
import type { Sentence } from '../injection/sentences.ts';
import type { Folded } from '../normalise/fold.ts';

/** Each test looks at the last `words` words, and fires when they hold no more than `distinct` different ones. */
const TESTS = [
  { words: 14, distinct: 3 },
  { words: 20, distinct: 8 },
  { words: 32, distinct: 13 },
  { words: 64, distinct: 22 },
];
/** Stuffing with one keyword varies the words around it: among the last `words`, one stands `times` times. */
const KEYWORD_TESTS = [
  { words: 14, times: 6, fewestWords: 12 },
  { words: 26, times: 7, fewestWords: 8 },
];
const SHORTEST_KEYWORD = 4;
const RING = 64;
const WEIGHT = 2;
/** A line of fewer words is a row of a table, a list or a log, where repeats are normal. */
const SHORTEST_LINE = 2;
/** Anything longer is a name from code. */
const LONGEST_WORD = 18;
/** A statement has this many words, and a word of grammar unless it is long. */
const SHORTEST_STATEMENT = 4;
const LONG_STATEMENT = 7;
const REMEMBERED_STATEMENTS = 6;
const PROSE_MARKS = new Set([MARKS.indexOf('query'), MARKS.indexOf('bang')]);
const PROSE_GAP = /^(?:[,.;]? {1,3}|'|[.,]?\n{1,2}|)$/;

const isGrammar = (wordClass: number): boolean => wordClass >= MARKS.length && wordClass < FIRST_CONTENT_CLASS;

/** Finds prose that repeats the same few words to rank high for a query. Numbers and code end a run of prose. */
export function findStuffing({ codes, origins }: Folded, findings: Findings): (sentence: Sentence) => void {
  const words = new Int32Array(RING);
  const starts = new Int32Array(RING);
  /** By position in the ring: how many words back the same word last stood, or 0. */
  const distances = new Int32Array(RING);
  let run = 0;
  /** Where in the run the line began. A list may well repeat a word on each of its lines. */
  let lineStart = 0;
  let repeats = 0;
  let lastEnd = 0;
  let reportedUpTo = 0;

  const isProseGap = (end: number): boolean =>
    end - lastEnd <= 4 &&
    ((end - lastEnd === 1 && codes[lastEnd] === 32) ||
      PROSE_GAP.test(String.fromCharCode(...codes.subarray(lastEnd, end))));

  function stuffedWords(): number {
    for (const test of TESTS) {
      if (run < test.words || repeats < test.words - test.distinct) continue;
      let distinct = 0;
      for (let back = 1; back <= test.words; back++) {
        const distance = distances[(run - back) % RING] as number;
        if (distance === 0 || back + distance > test.words) distinct++;
      }
      if (distinct <= test.distinct) return test.words;
    }
    return 0;
  }

  function wordsAround(keyword: number): number {
    for (const test of KEYWORD_TESTS) {
      const count = Math.min(run - lineStart, test.words);
      if (count < test.fewestWords) continue;
      let times = 0;
      for (let back = 1; back <= count; back++) times += Number(words[(run - back) % RING] === keyword);
      if (times >= test.times) return count;
    }
    return 0;
  }

  function take(word: number, start: number): void {
    let distance = 0;
    for (let back = 1; back <= Math.min(run, RING / 2) && distance === 0; back++) {
      if (words[(run - back) % RING] === word) distance = back;
    }
    const slot = run % RING;
    repeats += Number(distance > 0) - Number(run >= RING && (distances[slot] as number) > 0);
    words[slot] = word;
    starts[slot] = start;
    distances[slot] = distance;
    run++;
    if (distance === 0 || lastEnd <= reportedUpTo) return;
    const count = stuffedWords() || (lastEnd - start >= SHORTEST_KEYWORD ? wordsAround(word) : 0);
    if (count === 0 || !findings.weigh(WEIGHT)) return;
    const span = { start: origins[starts[(run - count) % RING] as number] as number, end: origins[lastEnd] as number };
    findings.add(span, WEIGHT, [{ layer: 'stuffing', rule: 'repeated-words', ...span, weight: WEIGHT }]);
    reportedUpTo = lastEnd + 1000;
  }

  const statements: number[] = [];
  /** Whether a whole statement comes again, as boilerplate does. Stuffing repeats keywords and questions. */
  function isRestated({ words: own, classes, ends, length }: Sentence): boolean {
    if (length < SHORTEST_STATEMENT || codes[(ends[length - 1] as number) - 1] !== DOT) return false;
    if (length < LONG_STATEMENT && !classes.subarray(0, length).some(isGrammar)) return false;
    let key = 0;
    for (let at = 0; at < length; at++) key = extendHash(key, own[at] as number);
    if (statements.includes(key)) return true;
    if (statements.push(key) > REMEMBERED_STATEMENTS) statements.shift();
    return false;
  }

  return (sentence) => {
    if (isRestated(sentence)) return;
    for (let at = sentence.repeated; at < sentence.length; at++) {
      const wordClass = sentence.classes[at] as number;
      const start = sentence.starts[at] as number;
      const isMark = wordClass > 0 && wordClass < MARKS.length;
      const isName = (sentence.ends[at] as number) - start > LONGEST_WORD;
      const breaks =
        isName || (isMark && !PROSE_MARKS.has(wordClass)) || !isProseGap(start) || sentence.length < SHORTEST_LINE;
      if (breaks) run = repeats = lineStart = 0;
      else if (codes[start - 1] === LINE_FEED) lineStart = run;
      lastEnd = sentence.ends[at] as number;
      if (!isMark && lastEnd - start > 1) take(sentence.words[at] as number, start);
    }
  };
}
