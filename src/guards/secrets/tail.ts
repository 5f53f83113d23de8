/** Searches the last `length` characters, for a pattern that ends in `$`. */
export function searchTail(text: string, pattern: RegExp, length: number): number {
  const offset = Math.max(text.length - length, 0);
  const index = text.slice(offset).search(pattern);
  return index < 0 ? -1 : offset + index;
}
