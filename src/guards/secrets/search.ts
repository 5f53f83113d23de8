/** Searches the last `length` characters, for a pattern that ends in `$`. */
export function searchTail(text: string, pattern: RegExp, length: number): number {
  const offset = Math.max(text.length - length, 0);
  const index = text.slice(offset).search(pattern);
  return index < 0 ? -1 : offset + index;
}

/** Like `matchAll`, without the copy of the pattern that costs more than searching a short text. */
export function eachHit(text: string, pattern: RegExp, visit: (hit: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let hit = pattern.exec(text); hit; hit = pattern.exec(text)) visit(hit);
}

/** The same for a sticky pattern that starts with `lead`, which a plain search finds several times as fast. */
export function eachHitAt(text: string, lead: string, pattern: RegExp, visit: (hit: RegExpExecArray) => void): void {
  for (let at = text.indexOf(lead); at >= 0; ) {
    pattern.lastIndex = at;
    const hit = pattern.exec(text);
    if (hit) visit(hit);
    at = text.indexOf(lead, hit ? pattern.lastIndex : at + 1);
  }
}

/** Where a sticky pattern's match at `at` ends, or -1. */
export function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

export const matchesAt = (pattern: RegExp, text: string, at: number): boolean => matchEnd(pattern, text, at) >= 0;

export function endOfDigits(text: string, from: number): number {
  let end = from + 1;
  while (end < text.length && text.charCodeAt(end) >= 48 && text.charCodeAt(end) <= 57) end++;
  return end;
}
