export function appendTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function remembered<K, V>(known: Map<K, V>, key: K, work: () => V): V {
  if (!known.has(key)) known.set(key, work());
  return known.get(key) as V;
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
