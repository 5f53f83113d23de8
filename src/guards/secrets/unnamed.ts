import { isCued } from './cues.ts';
import type { SignRule } from './kinds.ts';
import { isChosen, lookOf } from './looks.ts';
import { matchEnd, matchesAt } from './search.ts';
import { isStandIn } from './values.ts';

// There is no end to the commands, calls and sentences that take a credential. So this rule starts from the other
// side: a word that looks like one, and something near it that speaks of logging in.

const SHORTEST = 8;
const LONGEST = 200;

/** The kinds of character in a word, as bits. */
const [PLAIN, CAPITAL_OR_SYMBOL, JOINER] = [1, 2, 4];
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z\d/]/.test(character)) return PLAIN;
  return /[A-Z!@#$%^&*?]/.test(character) ? CAPITAL_OR_SYMBOL : /[_+~-]/.test(character) ? JOINER : 0;
});

function kindAt(text: string, at: number): number {
  const code = at >= 0 && at < text.length ? text.charCodeAt(at) : 0;
  return code < 128 ? (KINDS[code] as number) : 0;
}

/** A value ends its word. After these it is a file, a call or a name that is being given a value. */
const GOES_ON = /[.:][\w/]|[(=[]| {2,48}\(/y;
/** Without quotes, an argument or a case is a variable. */
const IN_CODE = /(?<=\w[({[]|(?:\([^\n()]{0,80}|\)), |\bcase )/y;
const PADDING = /={1,2}(?![\w=]|["'][^\s,;)}\]\\])/y;
const HOST = /@(?:[\w-]+(?:\.\w|:\d|\/)|\/)/y;

/** The word as a whole, or the password in `user/password@host` and `user:password@host`. */
function valueIn(text: string, start: number, end: number): [start: number, end: number] | undefined {
  const word = text.slice(start, end);
  const host = start + word.lastIndexOf('@');
  const hasUser =
    /^\w+\/[^/]+@/.test(word) || (text[start - 1] === ':' && !/mailto:$|sip:$/.test(text.slice(start - 7, start)));
  if (host > start && hasUser && matchesAt(HOST, text, host)) {
    return [text[start - 1] === ':' ? start : start + word.indexOf('/') + 1, host];
  }
  if (matchesAt(GOES_ON, text, end) || text[start - 1] === '.' || matchesAt(IN_CODE, text, start)) return undefined;
  const login = /^[a-z][a-z\d]{1,15}\/(?=[^/]{8,23}$)/.exec(word);
  return [start + (login?.[0].length ?? 0), end];
}

export const unnamedRule: SignRule = {
  signs: [...'abcdefghijklmnopqrstuvwxyz!@#$%'].map((letter) => `${letter}0`),
  findAt(text, at, report, undecided) {
    let wordStart = at;
    while (at - wordStart <= LONGEST && kindAt(text, wordStart - 1) !== 0) wordStart--;
    let wordEnd = wordStart;
    let kinds = 0;
    for (let kind = kindAt(text, wordEnd); kind !== 0; kind = kindAt(text, ++wordEnd)) kinds |= kind;
    const isSlug = kinds === (PLAIN | JOINER);
    if (isSlug || wordEnd - wordStart < SHORTEST || wordEnd - wordStart > LONGEST) return Math.max(wordEnd, at + 1);
    wordEnd = Math.max(matchEnd(PADDING, text, wordEnd), wordEnd);
    const [start = 0, end = 0] = valueIn(text, wordStart, wordEnd) ?? [];
    const value = text.slice(start, end);
    const look = value.length >= SHORTEST ? lookOf(value) : undefined;
    if (look && isCued(text, start, end, look, undecided) && !isStandIn(value)) {
      report(isChosen(look) ? 'password' : 'generic-secret', start, end);
    }
    return wordEnd;
  },
};
