export function appendTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

interface Table<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** What a map or a weak map holds for a key, after it has been worked out once. */
export function remembered<K, V>(known: Table<K, V>, key: K, work: () => NoInfer<V>): V {
  const found = known.get(key);
  if (found !== undefined || known.has(key)) return found as V;
  const value = work();
  known.set(key, value);
  return value;
}

const MAX_MEMOISED = 5_000;

/** A function of a text alone, which keeps its latest results. */
export function memoised<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    const found = known.get(text);
    if (found !== undefined) return found;
    if (known.size > MAX_MEMOISED) known.clear();
    return remembered(known, text, () => work(text));
  };
}

/** The list with one more item. A short one is made anew, since `push` would set room aside for 16 more. */
export function withOne<T>(list: readonly T[], item: T): T[] {
  if (list.length === 0) return [item];
  if (list.length === 1) return [list[0] as T, item];
  if (list.length === 2) return [list[0] as T, list[1] as T, item];
  if (list.length === 3) return [list[0] as T, list[1] as T, list[2] as T, item];
  (list as T[]).push(item);
  return list as T[];
}

/** The first group of each match. */
export const capturesOf = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, found = '']) => found);
