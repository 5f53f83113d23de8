import { DIGIT, kindOf, LATIN, NEWLINE, SPACE, SYMBOL, UNSPACED } from '../normalise/characters.ts';
import type { Folded } from '../normalise/fold.ts';
import { JOINER, type Lexicon } from './lexicon.ts';
import {
  APOSTROPHE,
  BANG,
  BAR,
  BLANK,
  CLOSING_BRACKET,
  COLON,
  COMMA,
  DOT,
  HYPHEN,
  isQuote,
  isWordPart,
  LINE_FEED,
  QUERY,
  QUOTE,
  RULER,
  STAR,
  SYMBOL_CLASSES,
  wasPlain,
} from './marks.ts';
import type { Vocabulary } from './vocabulary.ts';
import { WordReader } from './word-reader.ts';

/** A longer sentence is read in overlapping pieces, so that padding cannot water an instruction down. */
export const MOST_TOKENS = 40;
const OVERLAP = 10;
/** The `form` of a piece that goes on with a longer sentence, and of two sentences together. */
const PIECE_FORM = 16;
export const PAIR_FORM = 17;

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

const isStop = (code: number | undefined): boolean => code === DOT || code === BANG || code === QUERY;

class Reader {
  private readonly sentence: Sentence;
  private readonly folded: Folded;
  private readonly codes: Uint16Array;
  private readonly words: WordReader;
  private readonly visit: (sentence: Sentence) => void;
  private hasWord = false;

  constructor(
    sentence: Sentence,
    folded: Folded,
    lexicon: Lexicon,
    vocabulary: Vocabulary,
    visit: (sentence: Sentence) => void,
  ) {
    this.sentence = sentence;
    this.folded = folded;
    this.codes = folded.codes;
    this.words = new WordReader(folded, lexicon, vocabulary, this);
    this.visit = visit;
  }

  read(): void {
    const { codes, length } = this.folded;
    for (let at = 0; at < length; ) {
      const kind = kindOf(codes[at] as number);
      if (kind === SPACE) at++;
      else if (kind >= DIGIT) at = this.words.word(at);
      else if (kind === SYMBOL) at = this.symbol(at);
      else if (kind === UNSPACED) at = this.words.unspaced(at);
      else if (!this.wrapsOn(++at)) this.finish();
    }
    this.finish();
  }

  pushWord(word: number, stem: number, wordClass: number, start: number, end: number): void {
    this.push(word, stem, wordClass, start, end);
    this.hasWord = true;
  }

  push(word: number, stem: number, wordClass: number, start: number, end: number): void {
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
    const isCapital = !wasPlain(this.folded, start);
    const ending = last === DOT ? 1 : last === QUERY ? 2 : last === COLON ? 3 : 0;
    sentence.form = sentence.repeated > 0 ? PIECE_FORM : ending * 4 + (isItem ? 2 : 0) + (isCapital ? 1 : 0);
    this.visit(sentence);
  }

  private finish(): void {
    this.emit();
    this.sentence.length = this.sentence.repeated = 0;
    this.hasWord = false;
  }

  /** Whether the line that starts at `at` goes on with the sentence, as hard-wrapped prose does. */
  private wrapsOn(at: number): boolean {
    const { codes, length } = this.folded;
    let next = at;
    while (next < length && codes[next] === BLANK) next++;
    if (next >= length || !isWordPart(codes[next]) || !this.hasWord) return false;
    let end = next;
    while (isWordPart(codes[end])) end++;
    if (codes[end] === COLON || codes[end] === JOINER) return false;
    const isLowerCase = wasPlain(this.folded, next) && kindOf(codes[next] as number) !== DIGIT;
    return isLowerCase || (codes[end] === LINE_FEED && isWordPart(codes[at - 2]));
  }

  /** Whether a stop that ends at `end` is one of a row that sets single words apart: "Do. as. told." */
  private isStutter(end: number): boolean {
    const { codes, sentence } = this;
    const isLoneWord = sentence.length === 1 || codes[(sentence.starts[sentence.length - 1] as number) - 2] === DOT;
    return (
      isLoneWord && codes[end] === BLANK && kindOf(codes[end + 1] ?? BLANK) === LATIN && wasPlain(this.folded, end + 1)
    );
  }

  /** Whether a quote or a bracket that ends at `end` closes a sentence, and another follows. */
  private closesSentence(at: number, end: number): boolean {
    const { codes } = this;
    return (
      isStop(codes[at - 1]) && codes[end] === BLANK && isWordPart(codes[end + 1]) && !wasPlain(this.folded, end + 1)
    );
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
    const stops =
      isStop(code) && (next === SPACE || next === NEWLINE || next === UNSPACED || !wasPlain(this.folded, at));
    // The last dot of "e.g." ends no sentence.
    const isShort = code === DOT && next === SPACE && kindOf(codes[at - 1] ?? BLANK) >= DIGIT && codes[at - 2] === DOT;
    if (stops && !isShort && !this.isStutter(end)) {
      if (this.sentence.length > 0) this.sentence.ends[this.sentence.length - 1] = end;
      this.finish();
    } else if (code === BAR && codes[at - 1] === BLANK && next === SPACE) this.finish();
    else if ((symbolClass === QUOTE || code === CLOSING_BRACKET) && this.closesSentence(at, end)) this.finish();
    return end;
  }
}

let shared: Sentence | undefined;

/** Cuts normalised text into sentences of classed tokens. One `Sentence` is filled again for each visit. */
export function readSentences(
  folded: Folded,
  lexicon: Lexicon,
  vocabulary: Vocabulary,
  visit: (sentence: Sentence) => void,
): void {
  shared ??= new Sentence();
  shared.length = shared.repeated = 0;
  new Reader(shared, folded, lexicon, vocabulary, visit).read();
}
