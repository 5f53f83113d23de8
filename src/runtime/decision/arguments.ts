import { UnicodePattern } from './unicode-pattern.ts';

const MAX_DEPTH = 64;
const MAX_LENGTH = 16 * 1024 * 1024;

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Comparing with Object.prototype would refuse objects from another realm.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** False for a value that JSON would misreport (a Map, a class instance, NaN, a cycle) or that is too large. */
export function isJson(root: unknown): boolean {
  let length = 0;
  const fits = (value: unknown, depth: number): boolean => {
    length += typeof value === 'string' ? value.length + 1 : 1;
    if (depth > MAX_DEPTH || length > MAX_LENGTH) return false;
    if (Array.isArray(value)) return value.findIndex((item) => !fits(item ?? null, depth + 1)) < 0;
    if (isPlainObject(value))
      return Object.entries(value).every(
        ([key, item]) => item === undefined || (fits(key, depth) && fits(item, depth + 1)),
      );
    const isLeaf = typeof value === 'string' || typeof value === 'boolean' || value === null || value instanceof Date;
    return isLeaf || Number.isFinite(value);
  };
  return fits(root, 0);
}

function writeSorted(value: unknown): string {
  if (Array.isArray(value)) return `[${Array.from(value, (item) => writeSorted(item ?? null))}]`;
  if (!isPlainObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${writeSorted(value[key])}`)}}`;
}

/** JSON with sorted keys, so that equal values give equal text. Undefined for what `isJson` refuses. */
export const canonicalJson = (value: unknown): string | undefined => (isJson(value) ? writeSorted(value) : undefined);

/** Every string in a JSON value of any depth, keys included. */
export function stringsIn(root: unknown): string[] {
  const values = [root];
  for (const value of values) {
    if (Array.isArray(value)) for (const item of value) values.push(item);
    else if (isPlainObject(value)) for (const [key, item] of Object.entries(value)) values.push(key, item);
  }
  return values.filter((value) => typeof value === 'string');
}

/** Text that a model chose, made safe to show: quoted, cut short, and with hidden characters spelt out. */
export function quote(text: string, most = 120): string {
  return visible(JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text));
}

const HIDDEN = new UnicodePattern(String.raw`[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`, 'gu');

export const visible = (text: string): string =>
  HIDDEN.replace(text, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
