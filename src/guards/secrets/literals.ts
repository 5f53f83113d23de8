import type { Undecided } from './kinds.ts';
import { matchEnd, matchesAt } from './search.ts';

/** A value as it stands in the text. */
export interface Literal {
  text: string;
  start: number;
  isQuoted: boolean;
  /** Nothing but a comment or an option follows it on its line. */
  endsLine: boolean;
}

const LONGEST_QUOTED = 512;
// A quote may be escaped for JSON or HTML, tripled as in Python, or curled by a word processor.
const OPENING = /(?:[bruN@L]|\$(?='))?(\\{1,3}"|&quot;|"""|'''|["'`“‘])/y;
const CLOSING: Record<string, string> = { '“': '”', '‘': '’' };
/** Only a key is very long, and it has a plain alphabet. */
const BARE = /[^\s"'`=。，、！？][^\s"'`。，、！？]{0,127}[\w+/.~%-]*={0,2}/y;
/** The next parameter of a URL or a connection string, an escaped line break, or markup. */
const BARE_END = /&amp;|[&;,][A-Za-z_][\w.-]{0,60}=|;[A-Z][a-z]+$|\\[nr]|\\$|<\/|<br|\)?\]\(|\]\]>/;
const ELEMENT_TEXT = /[^\s<>"'][^<>\r\n]{0,127}(?=(<\/)|$)/y;
const AFTER = /[ \t]{0,24}(?:(#|\/\/|[\r\n]|\\n|--?[a-z])|-{0,2}$)/y;
const PAIRS: Record<string, string> = { ')': '(', '}': '{', ']': '[' };

function closingAt(text: string, start: number, quote: string): number {
  const closing = CLOSING[quote] ?? quote;
  for (let at = start; at < Math.min(text.length, start + LONGEST_QUOTED + 1); at++) {
    if (text.startsWith(closing, at)) return at;
    if (text[at] === '\n') return -1;
    if (text[at] === '\\' && quote === '"') at++;
  }
  return text.length <= start + LONGEST_QUOTED ? text.length : -1;
}

/** Leaves out what follows the value, and the punctuation of the sentence or the code around it. */
function trimmed(run: string): string {
  const end = run.search(BARE_END);
  let length = end < 0 ? run.length : end;
  for (; length > 0; length--) {
    const last = run.charAt(length - 1);
    const isUnpaired = last in PAIRS && !run.includes(PAIRS[last] as string);
    if (!isUnpaired && !'.,;:'.includes(last)) break;
  }
  return run.slice(0, length);
}

const WORDS = /[a-z]{1,24}(?: [a-z]{1,24}){2,23}(?=\r?\n|$)/y;
const WORDS_SO_FAR = /[a-z ]{1,600}\r?$/y;

/** Reads small words without quotes, up to the end of the line. */
export function phraseAt(text: string, at: number, undecided?: Undecided): Literal | undefined {
  if (undecided && matchesAt(WORDS_SO_FAR, text, at)) undecided(at);
  const end = matchEnd(WORDS, text, at);
  return end < 0 ? undefined : { text: text.slice(at, end), start: at, isQuoted: false, endsLine: true };
}

/** Reads the quoted or bare value that starts at `at`. */
export function literalAt(text: string, at: number, undecided?: Undecided): Literal | undefined {
  ELEMENT_TEXT.lastIndex = at;
  const element = text[at - 1] === '>' ? ELEMENT_TEXT.exec(text) : null;
  if (element?.[1]) return { text: element[0], start: at, isQuoted: true, endsLine: false };
  if (element) undecided?.(at);
  OPENING.lastIndex = at;
  const quote = OPENING.exec(text)?.[1];
  const start = quote ? OPENING.lastIndex : at;
  const closing = quote ? closingAt(text, start, quote) : -1;
  if (closing === text.length) undecided?.(at);
  else if (closing >= 0) return { text: text.slice(start, closing), start, isQuoted: true, endsLine: false };
  // A quote that does not close in time holds a long key, or was cut off.
  BARE.lastIndex = start;
  const value = trimmed(BARE.exec(text)?.[0] ?? '');
  if (value === '' || (quote && value.length < 16)) return undefined;
  AFTER.lastIndex = start + value.length;
  const after = AFTER.exec(text);
  if (after && !after[1]) undecided?.(at);
  return { text: value, start, isQuoted: false, endsLine: after !== null };
}
