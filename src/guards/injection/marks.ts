import { DIGIT, kindOf } from '../normalise/characters.ts';
import type { Folded } from '../normalise/fold.ts';
import { MARKS } from './lexicon.ts';

const mark = (name: (typeof MARKS)[number]): number => MARKS.indexOf(name);
export const [QUOTE, OPEN, RULER, NUMBER] = [mark('quote'), mark('open'), mark('ruler'), mark('number')];
export const SYMBOL_CLASSES = new Uint8Array(128);
const SYMBOLS = { quote: `"'`, open: '[<{', close: ']>}', colon: ':', query: '?', bang: '!', at: '@', code: '`=;' };
for (const [name, symbols] of Object.entries(SYMBOLS)) {
  for (const symbol of symbols) SYMBOL_CLASSES[symbol.charCodeAt(0)] = mark(name as keyof typeof SYMBOLS);
}

export const LINE_FEED = 10;
export const BLANK = 32;
export const BANG = 33;
export const APOSTROPHE = 39;
export const CLOSING_BRACKET = 41;
export const STAR = 42;
export const COMMA = 44;
export const HYPHEN = 45;
export const DOT = 46;
export const COLON = 58;
export const QUERY = 63;
export const BAR = 124;
export const isQuote = (code: number | undefined): boolean => code === 34 || code === APOSTROPHE;
export const isWordPart = (code: number | undefined): boolean => kindOf(code ?? BLANK) >= DIGIT;

/** Whether the writer typed this very character, and not its capital or another form of it. */
export const wasPlain = ({ source, origins, codes }: Folded, at: number): boolean =>
  source.charCodeAt(origins[at] as number) === codes[at];
