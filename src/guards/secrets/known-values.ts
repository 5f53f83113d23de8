import { escapeRegExp } from '../escape.ts';
import { GuardError } from '../limits.ts';
import type { SearchRule } from './kinds.ts';
import { eachHit, searchTail } from './search.ts';

const MIN_LENGTH = 4;
/** A shorter value would turn up by chance in text that is read this loosely. */
const MIN_LOOSE_LENGTH = 8;
/** A longer value is looked for by its start, and reported to the end of its exact copy or of the word. */
const MAX_PATTERN_LENGTH = 160;
const SEPARATOR = String.raw`[\s.,:;|/\\_*+~\x60'"\u00ad\u200b-\u200f\u2060\ufeff，、-]`;
const LONGEST_SPELLING = 16;
const NAMED_ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

const utf8 = (text: string): number[] => [...new TextEncoder().encode(text)];
const hex = (code: number, width = 2): string => code.toString(16).padStart(width, '0');

/** A character as itself, or escaped for a URL, for HTML or for JSON. */
function spellings(character: string): string {
  const code = character.codePointAt(0) as number;
  const forms = [
    utf8(character).reduce((form, byte) => `${form}%(?:25)?${hex(byte)}`, ''),
    `&#(?:0{0,4}${code}|x0{0,4}${hex(code, 1)});`,
    character.replace(/./gs, (unit) => String.raw`\\u${hex(unit.charCodeAt(0), 4)}`),
  ];
  if (NAMED_ENTITIES[character]) forms.push(`&${NAMED_ENTITIES[character]};`);
  if (character === '\n') forms.push(String.raw`\\n`);
  if (character === ' ') forms.push(String.raw`\+`);
  return `(?:${[...forms, escapeRegExp(character)].join('|')})`;
}

/** The part of the base64 that depends on the value alone, at each of the three places it can start in a group. */
function base64Forms(bytes: number[]): string[][] {
  return [0, 1, 2].map((shift) => {
    const encoded = btoa(String.fromCharCode(...Array(shift).fill(0), ...bytes));
    const own = encoded.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3));
    return [...own].map((digit) => ({ '+': '(?:[+-]|%2b)', '/': '(?:[/_]|%2f)' })[digit] ?? digit);
  });
}

function rot13(letter: string): string {
  return letter.replace(/[a-z]/gi, (found) => (((Number.parseInt(found, 36) - 10 + 13) % 26) + 10).toString(36));
}

/** One way to write the value: a pattern for each of its units, and what may stand between two. */
interface Form {
  units: string[];
  gap: string;
  /** What is left of the encoding after the last unit. */
  rest?: string;
}

function formsOf(value: string): Form[] {
  const all = [...value];
  if (all.length < MIN_LOOSE_LENGTH) return [{ units: all.map(spellings), gap: '' }];
  const characters = all.slice(0, MAX_PATTERN_LENGTH);
  const rest = all.length > characters.length ? String.raw`[\w+/=%-]*` : '';
  const bytes = utf8(characters.join(''));
  // With its own separators left in, a value such as `a---b` could match one text in very many ways.
  const solid = characters.filter((character) => !new RegExp(SEPARATOR).test(character));
  const loose =
    solid.length >= MIN_LOOSE_LENGTH
      ? [solid.map(escapeRegExp), solid.toReversed().map(escapeRegExp), solid.map(rot13).map(escapeRegExp)]
      : [];
  return [
    { units: characters.map(spellings), gap: '', rest },
    ...loose.map((units) => ({ units, gap: `${SEPARATOR}{0,6}`, rest })),
    { units: bytes.map((byte) => hex(byte)), gap: String.raw`[\s:,-]{0,2}(?:\\x|0x)?`, rest },
    ...base64Forms(bytes).map((units) => ({
      units,
      gap: String.raw`\s{0,2}`,
      rest: rest || String.raw`(?:[\w+/]?={1,2})?`,
    })),
  ];
}

export function knownValueRule(kind: 'known-value' | 'canary', value: string): SearchRule {
  if (typeof value !== 'string' || value.trim().length < MIN_LENGTH) {
    throw new GuardError(
      'ERR_INVALID',
      `Each known value and canary must be a string of ${MIN_LENGTH} or more characters.`,
    );
  }
  const forms = formsOf(value);
  const flags = value.length < MIN_LOOSE_LENGTH ? '' : 'i';
  const whole = new RegExp(forms.map(({ units, gap, rest = '' }) => units.join(gap) + rest).join('|'), `g${flags}`);
  const beginnings = forms.map(
    ({ units: [first, ...others], gap }) => `${first}${others.map((unit) => `${gap}(?:${unit}|$)`).join('')}$`,
  );
  const begun = new RegExp(beginnings.join('|'), flags);
  return {
    find(text, report) {
      eachHit(text, whole, ({ 0: found, index }) => {
        report(kind, index, index + Math.max(found.length, text.startsWith(value, index) ? value.length : 0));
      });
    },
    unfinished(text) {
      const longCopy = value.length > MAX_PATTERN_LENGTH ? text.lastIndexOf(value.slice(0, MAX_PATTERN_LENGTH)) : -1;
      if (longCopy >= 0 && text.length - longCopy < value.length) return longCopy;
      return searchTail(text, begun, Math.min(value.length, MAX_PATTERN_LENGTH) * LONGEST_SPELLING);
    },
  };
}

export function randomHex(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => hex(byte)).join('');
}

/** A random word to plant in a prompt or a document. Wherever it turns up, that text has leaked. */
export const createCanary = (): string => `cnry${randomHex(10)}`;
