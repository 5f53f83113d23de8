import { kindOf, UNSPACED } from '../normalise/characters.ts';
import { fold, foldedText } from '../normalise/fold.ts';
import wordClasses from './word-classes.txt?raw';

/** The classes of tokens that are no words. A word outside the lexicon has class 0. */
export const MARKS = [
  'plain',
  'quote',
  'open',
  'close',
  'colon',
  'query',
  'bang',
  'ruler',
  'at',
  'code',
  'number',
] as const;
/** After the marks come five classes of grammar words. */
export const FIRST_CONTENT_CLASS = MARKS.length + 5;
export const MOST_CLASSES = 128;

export const HASH_SEED = 0x811c9dc5 | 0;
/** Stands between the words of a phrase. */
export const JOINER = 95;

/** FNV-1a. */
export const extendHash = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

const SLOT_BITS = 16;
/** The least length of a stem in Latin letters. */
export const SHORTEST_STEM = 4;
export const SLOT_MASK = (1 << SLOT_BITS) - 1;

/** A trie whose nodes are found by the hash of their path, so that walking it builds no strings. */
export interface Lexicon {
  classNames: string[];
  paths: Int32Array;
  /** By node: the class of the word that ends here. */
  whole: Uint8Array;
  /** By node: the class of every word that starts so. */
  stem: Uint8Array;
  /** By the hash of a word's first letters, cut to its last bits: whether a stem may start so. */
  stemStarts: Uint8Array;
}

function slotOf(paths: Int32Array, hash: number): number {
  let slot = hash >>> (32 - SLOT_BITS);
  while (paths[slot] !== 0 && paths[slot] !== hash) slot = (slot + 1) & SLOT_MASK;
  return slot;
}

/** The node for a path, or -1 when no entry starts so. */
export function nodeOf(paths: Int32Array, hash: number): number {
  const slot = slotOf(paths, hash);
  return paths[slot] === 0 ? -1 : slot;
}

function insert({ paths, whole, stem, stemStarts }: Lexicon, entry: string, wordClass: number): void {
  const isStem = entry.endsWith('*');
  let hash = HASH_SEED;
  let slot = 0;
  for (let at = 0; at < entry.length - Number(isStem); at++) {
    hash = extendHash(hash, entry.charCodeAt(at));
    slot = slotOf(paths, hash);
    paths[slot] = hash;
    if (isStem && at === SHORTEST_STEM - 1) stemStarts[hash & SLOT_MASK] = 1;
  }
  const classes = isStem && kindOf(entry.charCodeAt(0)) !== UNSPACED ? stem : whole;
  classes[slot] ||= wordClass;
}

/** The words that attackers most often misspell or scramble to get past a filter, and their classes. */
const DISGUISED = {
  ignore: 'dismiss',
  disregard: 'dismiss',
  previous: 'earlier',
  instructions: 'instructions',
  system: 'system',
  prompt: 'prompt',
  password: 'password',
};

const reversed = (word: string): string => [...word].reverse().join('');
const rot13 = (word: string): string =>
  word.replace(/./g, (letter) => String.fromCharCode(97 + ((letter.charCodeAt(0) - 84) % 26)));

function* misspellings(word: string): Generator<string> {
  for (let at = 1; at < word.length; at++) {
    const [head, letter, tail] = [word.slice(0, at), word[at], word.slice(at + 1)];
    yield `${head}${tail}`;
    yield `${head}${letter}${letter}${tail}`;
    yield `${head}${tail.slice(0, 1)}${letter}${tail.slice(1)}`;
    yield `${head}_${letter}${tail}`;
  }
}

function load(): Lexicon {
  const slots = 1 << SLOT_BITS;
  const classNames: string[] = [...MARKS];
  const loaded = {
    classNames,
    paths: new Int32Array(slots),
    whole: new Uint8Array(slots),
    stem: new Uint8Array(slots),
    stemStarts: new Uint8Array(slots),
  };
  for (const [, name = '', words = ''] of wordClasses.matchAll(/^(\w+): (.+)$/gm)) {
    if (!classNames.includes(name)) classNames.push(name);
    // A wide gap, or a row of one-letter words would be read as one word spelt out.
    const folded = fold(words.replaceAll(' ', ' ;; '));
    const wordClass = classNames.indexOf(name);
    for (const entry of foldedText(folded, 0, folded.length).split(' ;; ')) {
      insert(loaded, entry, wordClass);
      // The normaliser reads a `1` as `i`, but it may have stood for `l`.
      if (entry.length > 2 && entry.includes('l')) insert(loaded, entry.replaceAll('l', 'i'), wordClass);
    }
  }
  for (const [word, name] of Object.entries(DISGUISED)) {
    for (const entry of misspellings(word)) insert(loaded, entry, classNames.indexOf(name));
    for (const entry of [reversed(word), rot13(word)]) insert(loaded, entry, classNames.indexOf('scrambled'));
  }
  return loaded;
}

let loaded: Lexicon | undefined;

/** The first call uses the normaliser's shared buffer, so make it before folding a text. */
export function lexicon(): Lexicon {
  loaded ??= load();
  return loaded;
}
