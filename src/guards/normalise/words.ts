import { DIGIT, FOREIGN, kindOf, LATIN, latinLookAlike } from './characters.ts';

const LEET: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', '@': 'a', $: 's', '!': 'i' };
const LONGEST_WORD = 40;
const WIDEST_GAP = 3;
const CYRILLIC_TWINS: Record<string, string> = { a: 'а', c: 'с', e: 'е', o: 'о', p: 'р', x: 'х', y: 'у' };

const isWordPart = (code: number | undefined): boolean => kindOf(code as number) >= DIGIT;
const isLeetSymbol = (code: number): boolean => code === 64 || code === 36 || code === 33;
const DOLLAR = 36;

/** Rewrites the word if `replace` has an answer for each of its characters of the given kinds. */
function respell(
  codes: Uint16Array,
  start: number,
  end: number,
  keep: number,
  replace: (character: string, at: number) => string | undefined,
): boolean {
  const word: number[] = [];
  for (let at = start; at < end; at++) {
    const code = codes[at] as number;
    const letter = kindOf(code) === keep ? code : replace(String.fromCharCode(code), at)?.charCodeAt(0);
    if (letter === undefined) return false;
    word.push(letter);
  }
  codes.set(word, start);
  return true;
}

/** Whether the `@`, `$` or `!` at `at` stands for a letter, as in `p@ssword` but not in `ann@example.com`. */
function standsForLetter(codes: Uint16Array, at: number, length: number): boolean {
  let end = at + 1;
  const limit = Math.min(length, at + LONGEST_WORD);
  while (end < limit && isLeetSymbol(codes[end] as number)) end++;
  if (end === limit || !isWordPart(codes[end])) return false;
  while (end < limit && (isWordPart(codes[end]) || codes[end] === 45)) end++;
  return !(codes[end] === 46 && end + 1 < length && isWordPart(codes[end + 1]));
}

/** Whether the letter at `at` sits closer to the one after it, and so opens the next word: `a   u s e r`, `a u.s.e.r`. */
function startsCloserRun(codes: Uint16Array, at: number, step: number, length: number): boolean {
  if (at + 3 >= length || !isWordPart(codes[at + 2]) || isWordPart(codes[at + 3])) return false;
  return step > 2 || (codes[at - 1] === 32 && codes[at + 1] !== 32 && codes[at + 1] !== 10);
}

/** Counts the single characters from `start` that are set apart by one repeated gap, as in `i g n o r e`. */
function spacedRun(codes: Uint16Array, start: number, length: number): { count: number; step: number } {
  let step = 1;
  while (step <= WIDEST_GAP && start + step < length && !isWordPart(codes[start + step])) step++;
  let count = 1;
  for (let at = start + step; at < length && isWordPart(codes[at]); at += step) {
    if (at + 1 < length && isWordPart(codes[at + 1])) break;
    let gap = 1;
    while (gap < step && codes[at - gap] === codes[start + step - gap]) gap++;
    if (gap < step || startsCloserRun(codes, at, step, length)) break;
    count++;
  }
  return { count, step };
}

/** Whether the next word after `from` is spelt out. */
function runFollows(codes: Uint16Array, from: number, length: number): boolean {
  let at = from;
  while (at < from + WIDEST_GAP && codes[at] === 32) at++;
  if (at >= length || !isWordPart(codes[at]) || isWordPart(codes[at + 1])) return false;
  return at - from === WIDEST_GAP || spacedRun(codes, at, length).count >= 3;
}

/** Gives a word of mixed characters one alphabet: `Ign0re` and `ignоre` with a Cyrillic о both become `ignore`. */
function unmix(source: string, codes: Uint16Array, origins: Uint32Array, start: number, end: number, mix: number) {
  if (!(mix & FOREIGN)) {
    // A product or a size, such as `3x4`.
    if (
      kindOf(codes[start] as number) === DIGIT &&
      /^\d+x\d+$/.test(String.fromCharCode(...codes.subarray(start, end)))
    )
      return;
    respell(codes, start, end, LATIN, (character) => LEET[character]);
    return;
  }
  const toLatin = (character: string, at: number): string | undefined =>
    LEET[character] ?? latinLookAlike(source[origins[at] as number] as string) ?? latinLookAlike(character);
  if (!respell(codes, start, end, LATIN, toLatin))
    respell(codes, start, end, FOREIGN, (letter) => CYRILLIC_TWINS[letter]);
}

/** Undoes letter spacing, leetspeak and look-alike letters in place, and returns the new length. */
export function mendWords(source: string, codes: Uint16Array, origins: Uint32Array, length: number): number {
  // Joining letters shortens the text. What lies from `moved` on has yet to be moved left by `shift`.
  let shift = 0;
  let moved = 0;
  const moveUpTo = (end: number): void => {
    if (shift > 0) {
      codes.copyWithin(moved - shift, moved, end);
      origins.copyWithin(moved - shift, moved, end);
    }
    moved = end;
  };
  let joinedUpTo = -Infinity;
  for (let at = 0; at < length; at++) {
    let mix = kindOf(codes[at] as number);
    if (mix < DIGIT) continue;
    let start = at;
    for (at++; at < length; at++) {
      const code = codes[at] as number;
      const kind = kindOf(code);
      if (kind >= DIGIT) mix |= kind;
      else if (isLeetSymbol(code) && standsForLetter(codes, at, length)) mix |= DIGIT;
      else break;
    }
    let end = at;
    if (end - start === 1) {
      const { count, step } = spacedRun(codes, start, length);
      const isBesideRun = () => start - joinedUpTo <= 2 * WIDEST_GAP || runFollows(codes, start + step + 1, length);
      if (count >= 3 || (count === 2 && isBesideRun())) {
        moveUpTo(start);
        const first = start;
        start -= shift;
        for (let letter = 0; letter < count; letter++) {
          codes[start + letter] = codes[first + letter * step] as number;
          origins[start + letter] = origins[first + letter * step] as number;
          mix |= kindOf(codes[start + letter] as number);
        }
        end = start + count;
        at = first + (count - 1) * step + 1;
        shift = at - end;
        moved = at;
        joinedUpTo = at;
      }
    }
    if (!(mix & LATIN) || mix === LATIN || end - start > LONGEST_WORD) continue;
    // Only in a word that is disguised already, since `$home` means what it says.
    if (end === at && codes[start - 1] === DOLLAR) start--;
    while (end === at && at < length && codes[at] === DOLLAR && !isWordPart(codes[at + 1])) end = ++at;
    unmix(source, codes, origins, start, end, mix);
  }
  moveUpTo(length);
  return length - shift;
}
