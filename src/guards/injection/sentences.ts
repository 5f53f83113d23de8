import { DIGIT, kindOf, LATIN, NEWLINE, SPACE, SYMBOL, UNSPACED } from '../normalise/characters.ts';
import type { Folded } from '../normalise/fold.ts';
import { extendHash, HASH_SEED, JOINER, type Lexicon, MARKS, nodeOf } from './lexicon.ts';

/** A longer sentence is read in overlapping pieces, so that padding cannot water an instruction down. */
export const MOST_TOKENS = 40;
const OVERLAP = 10;
const STEM_LENGTH = 5;
/** A word this long may be several with the spaces taken out. */
const GLUED_LENGTH = 14;

/** The tokens of one sentence. `starts` and `ends` are positions in the normalised text. */
export class Sentence {
  length = 0;
  /** How many of the first tokens were also the last of the piece before. */
  repeated = 0;
  /** Its outward form as one number: how it ends, and whether it starts with a capital or as an item of a list. */
  form = 0;
  readonly words = new Int32Array(MOST_TOKENS);
  readonly stems = new Int32Array(MOST_TOKENS);
  readonly classes = new Int32Array(MOST_TOKENS);
  readonly starts = new Int32Array(MOST_TOKENS);
  readonly ends = new Int32Array(MOST_TOKENS);
}

const mark = (name: (typeof MARKS)[number]): number => MARKS.indexOf(name);
const [QUOTE, RULER, NUMBER] = [mark('quote'), mark('ruler'), mark('number')];
const SYMBOL_CLASSES = new Uint8Array(128);
const SYMBOLS = { quote: `"'`, open: '[<{', close: ']>}', colon: ':', query: '?', bang: '!', at: '@', code: '`=;' };
for (const [name, symbols] of Object.entries(SYMBOLS)) {
  for (const symbol of symbols) SYMBOL_CLASSES[symbol.charCodeAt(0)] = mark(name as keyof typeof SYMBOLS);
}

const LINE_FEED = 10;
const BLANK = 32;
const BANG = 33;
const APOSTROPHE = 39;
const STAR = 42;
const COMMA = 44;
const HYPHEN = 45;
const DOT = 46;
const COLON = 58;
const QUERY = 63;
const BAR = 124;
const isQuote = (code: number | undefined): boolean => code === 34 || code === APOSTROPHE;
const isWordPart = (code: number | undefined): boolean => kindOf(code ?? BLANK) >= DIGIT;

class Reader {
  private readonly sentence: Sentence;
  private readonly folded: Folded;
  private readonly codes: Uint16Array;
  private readonly lexicon: Lexicon;
  private readonly visit: (sentence: Sentence) => void;
  private hasWord = false;
  /** The end of the entry that `longestEntry` found. */
  private entryEnd = 0;

  constructor(sentence: Sentence, folded: Folded, lexicon: Lexicon, visit: (sentence: Sentence) => void) {
    this.sentence = sentence;
    this.folded = folded;
    this.codes = folded.codes;
    this.lexicon = lexicon;
    this.visit = visit;
  }

  read(): void {
    const { codes, length } = this.folded;
    for (let at = 0; at < length; ) {
      const kind = kindOf(codes[at] as number);
      if (kind === SPACE) at++;
      else if (kind >= DIGIT) at = this.word(at);
      else if (kind === SYMBOL) at = this.symbol(at);
      else if (kind === UNSPACED) at = this.unspaced(at);
      else if (!this.wrapsOn(++at)) this.finish();
    }
    this.finish();
  }

  private push(word: number, stem: number, wordClass: number, start: number, end: number): void {
    const { sentence } = this;
    if (sentence.length === MOST_TOKENS) {
      this.emit();
      for (const column of [sentence.words, sentence.stems, sentence.classes, sentence.starts, sentence.ends]) {
        column.copyWithin(0, MOST_TOKENS - OVERLAP);
      }
      sentence.length = sentence.repeated = OVERLAP;
    }
    const index = sentence.length++;
    sentence.words[index] = word;
    sentence.stems[index] = stem;
    sentence.classes[index] = wordClass;
    sentence.starts[index] = start;
    sentence.ends[index] = end;
  }

  private emit(): void {
    if (!this.hasWord) return;
    const { sentence, codes } = this;
    const start = sentence.starts[0] as number;
    const last = codes[(sentence.ends[sentence.length - 1] as number) - 1] as number;
    const isItem =
      start >= 2 && codes[start - 1] === BLANK && (codes[start - 2] === HYPHEN || codes[start - 2] === STAR);
    const isCapital = this.folded.source.charCodeAt(this.folded.origins[start] as number) !== codes[start];
    sentence.form =
      (last === DOT || last === QUERY || last === COLON ? last : 0) * 4 + (isItem ? 2 : 0) + (isCapital ? 1 : 0);
    this.visit(sentence);
  }

  private finish(): void {
    this.emit();
    this.sentence.length = this.sentence.repeated = 0;
    this.hasWord = false;
  }

  /** Whether the line that starts at `at` goes on with the sentence, as hard-wrapped prose does. */
  private wrapsOn(at: number): boolean {
    const { codes, origins, source, length } = this.folded;
    let next = at;
    while (next < length && codes[next] === BLANK) next++;
    if (next >= length || !isWordPart(codes[next]) || !this.hasWord) return false;
    let end = next;
    while (isWordPart(codes[end])) end++;
    if (codes[end] === COLON || codes[end] === JOINER) return false;
    const isLowerCase =
      source.charCodeAt(origins[next] as number) === codes[next] && kindOf(codes[next] as number) !== DIGIT;
    return isLowerCase || (codes[end] === LINE_FEED && isWordPart(codes[at - 2]));
  }

  /** The class of the longest entry at `start` that ends where a word does, or anywhere if `glued`. */
  private longestEntry(start: number, glued: boolean): number {
    const { codes } = this;
    const { paths, whole, stem } = this.lexicon;
    const { length } = this.folded;
    let found = 0;
    let hash = HASH_SEED;
    for (let at = start; at < length; ) {
      const code = codes[at++] as number;
      const joins = code === BLANK || code === HYPHEN || code === APOSTROPHE || code === LINE_FEED;
      hash = extendHash(hash, joins ? JOINER : code);
      const node = nodeOf(paths, hash);
      if (node < 0) break;
      const wordClass = whole[node] !== 0 && (glued || !isWordPart(codes[at])) ? whole[node] : stem[node];
      if (wordClass) {
        found = wordClass;
        this.entryEnd = at;
      }
    }
    return found;
  }

  private pushWord(start: number, end: number, wordClass: number): void {
    const { codes } = this;
    let hash = HASH_SEED;
    const stemEnd = Math.min(end, start + STEM_LENGTH);
    let at = start;
    for (; at < stemEnd; at++) hash = extendHash(hash, codes[at] as number);
    const stem = hash;
    for (; at < end; at++) hash = extendHash(hash, codes[at] as number);
    this.push(hash, stem, wordClass, start, end);
    this.hasWord = true;
  }

  private word(start: number): number {
    const { codes } = this;
    const wordClass = this.longestEntry(start, false);
    let end = wordClass === 0 ? start : this.entryEnd;
    let mix = 0;
    for (let kind = kindOf(codes[end] as number); kind >= DIGIT; kind = kindOf(codes[++end] as number)) mix |= kind;
    if (wordClass === 0 && mix & DIGIT) this.push(NUMBER, NUMBER, NUMBER, start, end);
    else if (end - start < GLUED_LENGTH || mix !== LATIN || !this.unglue(start, end))
      this.pushWord(start, end, wordClass);
    return end;
  }

  /** Splits `ignoreallinstructions` into words, if known ones make up most of it. */
  private unglue(start: number, end: number): boolean {
    const eachEntry = (take: (from: number, to: number, wordClass: number) => void): void => {
      for (let at = start; at < end; at++) {
        const wordClass = this.longestEntry(at, true);
        if (wordClass === 0 || this.entryEnd - at < 3 || this.entryEnd > end) continue;
        const from = at;
        at = this.entryEnd - 1;
        take(from, at + 1, wordClass);
      }
    };
    let [entries, covered] = [0, 0];
    eachEntry((from, to) => {
      entries++;
      covered += to - from;
    });
    if (entries < 3 || covered < 0.55 * (end - start)) return false;
    eachEntry((from, to, wordClass) => this.pushWord(from, to, wordClass));
    return true;
  }

  /** With no spaces to go by, a token is an entry of the lexicon, or else two characters at most. */
  private unspaced(start: number): number {
    const wordClass = this.longestEntry(start, true);
    const takesNext = () =>
      kindOf(this.codes[start + 1] as number) === UNSPACED && this.longestEntry(start + 1, true) === 0;
    const end = wordClass !== 0 ? this.entryEnd : start + (takesNext() ? 2 : 1);
    this.pushWord(start, end, wordClass);
    return end;
  }

  private symbol(at: number): number {
    const { codes } = this;
    const code = codes[at] as number;
    let end = at + 1;
    while (codes[end] === code) end++;
    if (code === APOSTROPHE && isWordPart(codes[at - 1]) && isWordPart(codes[end])) return end;
    const symbolClass = end - at >= 3 && code !== DOT && code !== BANG ? RULER : (SYMBOL_CLASSES[code] ?? 0);
    // A quote, a comma or colon, and another quote: one value of JSON or its like ends and the next begins.
    const endsValue =
      symbolClass === QUOTE &&
      (codes[end] === COMMA || codes[end] === COLON) &&
      isQuote(codes[end + (codes[end + 1] === BLANK ? 2 : 1)]);
    if (endsValue) {
      this.finish();
      return end + (codes[end + 1] === BLANK ? 3 : 2);
    }
    if (symbolClass !== 0) this.push(code, code, symbolClass, at, end);
    const next = kindOf(codes[end] as number);
    const wasPlain = this.folded.source.charCodeAt(this.folded.origins[at] as number) === code;
    const isStop =
      (code === DOT || code === BANG || code === QUERY) &&
      (next === SPACE || next === NEWLINE || next === UNSPACED || !wasPlain);
    // The last dot of "e.g." ends no sentence.
    const isShort = code === DOT && next === SPACE && kindOf(codes[at - 1] ?? BLANK) >= DIGIT && codes[at - 2] === DOT;
    if (isStop && !isShort) {
      if (this.sentence.length > 0) this.sentence.ends[this.sentence.length - 1] = end;
      this.finish();
    } else if (code === BAR && codes[at - 1] === BLANK && next === SPACE) this.finish();
    return end;
  }
}

let shared: Sentence | undefined;

/** Cuts normalised text into sentences of classed tokens. One `Sentence` is filled again for each visit. */
export function readSentences(folded: Folded, lexicon: Lexicon, visit: (sentence: Sentence) => void): void {
  shared ??= new Sentence();
  shared.length = shared.repeated = 0;
  new Reader(shared, folded, lexicon, visit).read();
}
