import { distance } from 'fastest-levenshtein';

/** A sentence that offers the nearest valid spelling, with a leading space; empty when there is no candidate. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  let nearest: string | undefined;
  let least = Number.POSITIVE_INFINITY;
  const typed = word.slice(0, 200).toLowerCase();
  for (const candidate of candidates) {
    const edits = distance(typed, candidate.toLowerCase());
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest === undefined ? '' : ` Did you mean \`${nearest}\`?`;
}
