const MAX_DEPTH = 64;
const MAX_LENGTH = 16 * 1024 * 1024;

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Comparing with Object.prototype would refuse objects from another realm.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * JSON with sorted keys, so that equal values give equal text. Undefined for a value that JSON would misreport (a Map,
 * a class instance, NaN, a cycle) or that is too large.
 */
export function canonicalJson(root: unknown): string | undefined {
  let length = 0;
  const write = (value: unknown, depth: number): string => {
    length += typeof value === 'string' ? value.length + 1 : 1;
    if (depth > MAX_DEPTH || length > MAX_LENGTH) throw new RangeError('Too large.');
    if (Array.isArray(value)) return `[${Array.from(value, (item) => write(item ?? null, depth + 1))}]`;
    if (isPlainObject(value)) {
      const keys = Object.keys(value).filter((key) => value[key] !== undefined);
      return `{${keys.sort().map((key) => `${write(key, depth)}:${write(value[key], depth + 1)}`)}}`;
    }
    const isLeaf = typeof value === 'string' || typeof value === 'boolean' || value === null || value instanceof Date;
    if (isLeaf || Number.isFinite(value)) return JSON.stringify(value);
    throw new TypeError('Not JSON.');
  };
  try {
    return write(root, 0);
  } catch {
    return undefined;
  }
}

/** Every string in a JSON value, keys included. */
export function* stringsIn(value: unknown): Generator<string> {
  if (typeof value === 'string') yield value;
  else if (Array.isArray(value)) for (const item of value) yield* stringsIn(item);
  else if (isPlainObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      yield key;
      yield* stringsIn(item);
    }
  }
}

/** The values of the destination arguments. Undefined when one is neither absent, a string nor a list of strings. */
export function destinationsIn(args: Record<string, unknown>, names: readonly string[]): string[] | undefined {
  const values = names.flatMap((name) => (Object.hasOwn(args, name) ? (args[name] ?? []) : []));
  return values.every((value) => typeof value === 'string') ? values.filter((value) => value !== '') : undefined;
}

/** Text that a model chose, made safe to show: quoted, cut short, and with hidden characters spelt out. */
export function quote(text: string, most = 120): string {
  return visible(JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text));
}

export function visible(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
