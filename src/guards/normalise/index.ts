import { checkText } from '../limits.ts';
import { fold, foldedText, keepOrigins } from './fold.ts';
import { type HiddenText, visitHiddenText } from './hidden.ts';

/** A range of the caller's own string, in UTF-16 code units, as `slice` takes them. */
export interface Span {
  start: number;
  end: number;
}

export interface Normalised {
  /** Lower case, with disguises undone. It is for matching: never show it or pass it on. */
  text: string;
  /** What the original holds in encodings, invisible characters and comments, decoded but not normalised. */
  hidden: HiddenText[];
  /** The span of the original that a span of `text` came from. */
  toOriginal(start: number, end: number): Span;
}

/** Undoes case, accents, invisible and look-alike characters, escapes, letter spacing and leetspeak. */
export function normalise(original: string): Normalised {
  checkText(original);
  const folded = fold(original);
  const origins = keepOrigins(folded);
  const text = foldedText(folded, 0, folded.length);
  const hidden: HiddenText[] = [];
  visitHiddenText(original, (piece) => hidden.push(piece));
  const toOriginal = (start: number, end: number): Span => {
    // One original character can give several, as a ligature does: a span takes the whole of it.
    let after = end;
    while (after > start && after < text.length && origins[after] === origins[end - 1]) after++;
    return { start: origins[start] ?? original.length, end: origins[after] ?? original.length };
  };
  return { text, hidden, toOriginal };
}
