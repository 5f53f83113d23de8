import { looksGenerated, spellsNothing } from './values.ts';

/**
 * How a word looks like a credential. `strong`: a password with a symbol, as in `Tulip2024!`. `weak`: a word and a
 * number. `generated`: a long random key in both cases. `short`: a shorter one, as ids are too. `hexadecimal`: a key,
 * or as likely a hash.
 */
export type Look = 'strong' | 'weak' | 'generated' | 'short' | 'hexadecimal';

export const isChosen = (look: Look): boolean => look === 'strong' || look === 'weak';

const LONGEST_PASSWORD = 40;
const SHORTEST_KEY = 24;

const NOTATIONS = [
  // A version or a tag
  /@(?:v?\d\w?|latest|sha\d+|main|master)$/,
  // An anchor, or an entity of HTML
  /#(?:S256|L?\d+|[a-z-]{4,}\d*)$|&#/,
  // A method of a class, or arithmetic on a variable
  /^(?=.*[*%#])(?:.*[*%#])?[a-z]{2,}[A-Z][A-Za-z][a-z]{2}/,
  // An escape in an address, or a format
  /%[\dA-F]{2}.*%|%(?:2[\dA-F]|3[ADF]|40|\d*[dsfx]$)/,
  // An operator between names, a pointer, a variable of the shell, or a name that a compiler made up
  /\*\*|&&|^\D+\$\d{1,2}$|_.*[*&$]|[*&$].*_|-.*[-@]|(?:^[a-z]+\d|[a-z][A-Z].*)\*$|\$[A-Z]{3,}$/,
];

/** A word with digits and symbols for its letters, as in `s3cr3t` and `P@ssw0rd`. */
const isLeet = (word: string): boolean =>
  /^[A-Za-z][a-z@$01345]+\d{0,4}!?$/.test(word) &&
  (word.match(/[a-z]\$?[@013]{1,2}(?=[a-z$]|$)/gi)?.length ?? 0) >= 2 &&
  /[g-z].*[g-z]/.test(word) &&
  !/@\d{2,}$/.test(word);

const isShortRandom = (word: string): boolean =>
  word.length >= 12 && /[a-z]/.test(word) && /[A-Z]/.test(word) && spellsNothing(word);

function isStrong(word: string): boolean {
  if (!/^[A-Za-z\d][\w!@#$%^&*?+-]*$/.test(word) || !/[!@#$%^&*]/.test(word)) return false;
  if (/[A-Z]/.test(word)) return /[a-z]/.test(word);
  return /[a-z]{4}/.test(word) && /[aeiou]/.test(word) && /[a-z]\d+[!@#$%*]+$|[a-z][!@#$%]\d{2,4}$/.test(word);
}

const WORD_AND_NUMBER = /^[A-Za-z][a-z]{4,15}\d{2,4}$/;
/** With a number, these name a type, an algorithm, a product or one of a row. */
const NUMBERED =
  'int float base sha aes utf rsa ed curve secp chacha poly pkcs rfc iso ecdsa nistp blake whirlpool ripemd cast hmac ' +
  'key token user test python windows server ubuntu error line item node group';
const TERM = new RegExp(String.raw`(?:${NUMBERED.replaceAll(' ', '|')})\d+$|(?:128|256|384|512)$`, 'i');
/** The first part of a JWT names its algorithm and no more. */
const JWT_HEADER = 'eyJhbGci';

/** A name in code is made of words, initials and numbers, which are longer than the runs of a random key. */
function isIdentifier(word: string): boolean {
  if (!/^[A-Za-z]\w+$/.test(word)) return false;
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const isSpoken = runs.every((run) => !/[a-z]{3}|[A-Z]{5}/.test(run) || /[aeiou]|^.{1,3}y$/i.test(run));
  return (
    word.split('_').length > 4 || ((isSpoken || word.length > 20) && runs.length > 2 && word.length >= 3 * runs.length)
  );
}

export function lookOf(word: string): Look | undefined {
  if (word.length >= SHORTEST_KEY && /^[\w+/~-]+={0,2}$/.test(word)) {
    if (/^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/.test(word)) return 'hexadecimal';
    return looksGenerated(word) && !isIdentifier(word) && !word.startsWith(JWT_HEADER) ? 'generated' : undefined;
  }
  if (word.length > LONGEST_PASSWORD || NOTATIONS.some((notation) => notation.test(word))) return undefined;
  if (isStrong(word)) return 'strong';
  if (isLeet(word)) return /[@$!]/.test(word) ? 'strong' : 'weak';
  if (isShortRandom(word) && !isIdentifier(word)) return 'short';
  return WORD_AND_NUMBER.test(word) && !TERM.test(word) ? 'weak' : undefined;
}
