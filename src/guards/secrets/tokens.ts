import type { Report, SignRule } from './kinds.ts';
import { isMaskedToken } from './placeholders.ts';
import { matchEnd, matchesAt } from './search.ts';
import { LONG_RUN, RUN_ALPHABET } from './signs.ts';
import { TOKEN_FORMATS } from './token-formats.ts';

// A token may follow an escape in JSON or in a URL, which ends in a letter or a digit.
const ESCAPE = /\\[nrt]|%[\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4}/y;

const CHARACTERS = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const IN_RUN = Uint8Array.from(CHARACTERS, (character) => Number(RUN_ALPHABET.test(character)));
const IS_MARK = Uint8Array.from(CHARACTERS, (character) => Number(/[^a-z\d]/i.test(character)));

interface Formats {
  any: RegExp;
  /** Groups would name the format at once, but slow every search that fails. */
  each: [kind: string, pattern: RegExp][];
}

const byFirstCharacter: Formats[] = [];

/** Leaves out the formats whose every choice opens with a plain letter, and none with this one. */
function formatsStarting(first: string): Formats {
  const mayStart = ({ pattern }: { pattern: string }): boolean =>
    pattern.split('|').some((choice) => choice.startsWith(first) || !/^[A-Za-z](?![?*{])/.test(choice));
  const formats = Object.entries(TOKEN_FORMATS).filter(([, format]) => mayStart(format));
  return {
    any: new RegExp(formats.map(([, { pattern }]) => pattern).join('|'), 'y'),
    each: formats.map(([kind, { pattern }]) => [kind, new RegExp(pattern, 'y')]),
  };
}

/** Returns where the token at `start` ends, or -1. */
function findToken(text: string, start: number, report: Report): number {
  const first = text.charCodeAt(start);
  byFirstCharacter[first] ??= formatsStarting(text.charAt(start));
  const { any, each } = byFirstCharacter[first];
  const end = matchEnd(any, text, start);
  if (end < 0 || isMaskedToken(text.slice(start, end))) return end;
  report(each.find(([, pattern]) => matchesAt(pattern, text, start))?.[0] as string, start, end);
  return end;
}

export const tokenRule: SignRule = {
  signs: [],
  atLongRuns: true,
  findAt(text, runStart, report) {
    const afterEscape = '%\\'.includes(text[runStart - 1] ?? ' ') ? matchEnd(ESCAPE, text, runStart - 1) : -1;
    let lastEnd = 0;
    let start = runStart;
    for (; start + LONG_RUN <= text.length && IN_RUN[text.charCodeAt(start + LONG_RUN - 1)]; start++) {
      const startsWord = start === runStart || start === afterEscape || IS_MARK[text.charCodeAt(start - 1)];
      if (startsWord && start >= lastEnd) lastEnd = Math.max(findToken(text, start, report), lastEnd);
    }
    return start + LONG_RUN - 1;
  },
};
