import { isRecord } from '../../../core/collections.ts';
import { isSecret, type Taint, union } from './taint.ts';

export type Literal = string | number | boolean | null;

/** Yes, no, or undefined for "either may happen". */
export type Truth = boolean | undefined;

/** What is known of a value before the workflow runs. */
export interface Value {
  /** Its text as far as it is known, with `HOLE` for the rest. Alternatives stand side by side. */
  readonly text: string;
  /** Every value that it can take, when these are few. */
  readonly options?: readonly Literal[];
  readonly taints: readonly Taint[];
  readonly items?: readonly Value[];
  readonly field?: (key: string) => Value;
  /** Unknown, but not empty or false. */
  readonly present?: boolean;
}

// Characters for private use, which stand for what no workflow spells out.
export const HOLE = '\uE000';
/** The login of the outsider who started the run. */
export const STRANGER = '\uE001';
/** The login of someone on the staff. */
export const INSIDER = '\uE002';

const MAX_OPTIONS = 16;
const MAX_ITEMS = 1_000;
const MAX_TEXT = 200_000;
const NO_TAINTS: readonly Taint[] = [];

export const literal = (value: Literal): Value => ({ text: String(value ?? ''), options: [value], taints: NO_TAINTS });
export const unknown = (taints: readonly Taint[] = NO_TAINTS): Value => ({ text: HOLE, taints });

export const UNKNOWN = unknown();
export const NULL = literal(null);
export const EMPTY = literal('');

export function oneOf(values: readonly Literal[]): Value {
  if (values.length === 1) return literal(values[0] as Literal);
  const options = [...new Set(values)];
  const text = options.filter((option) => option !== null && option !== '').join(' ');
  return options.length > MAX_OPTIONS ? { text, taints: NO_TAINTS } : { text, options, taints: NO_TAINTS };
}

const EITHER = oneOf([true, false]);
const [YES, NO] = [literal(true), literal(false)];
export const fromTruth = (truth: Truth): Value => (truth === undefined ? EITHER : truth ? YES : NO);

export const exact = (value: Value): string | undefined => (value.options?.length === 1 ? value.text : undefined);

/** The one answer that all of them give, if there is one. */
export const agreed = (truths: readonly Truth[]): Truth =>
  truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;

export const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
export const any = (truths: readonly Truth[]): Truth =>
  truths.includes(true) || (truths.includes(undefined) ? undefined : false);
export const all = (truths: readonly Truth[]): Truth => not(any(truths.map(not)));

export const truthOf = ({ options, present }: Value): Truth =>
  options ? (options.length === 1 ? Boolean(options[0]) : agreed(options.map(Boolean))) : present;

export const taintsOf = (values: Iterable<Value>): readonly Taint[] => {
  let taints = NO_TAINTS;
  for (const value of values) taints = union(taints, value.taints);
  return taints;
};

export const withoutSecrets = (taints: readonly Taint[]): readonly Taint[] =>
  taints.filter((taint) => !isSecret(taint));

export function fieldOf(value: Value, key: string): Value {
  if (value.field) return value.field(key);
  if (value.items && key === '*') return { ...value, field: (inner) => listOf(mapItems(value, inner)) };
  if (value.items) return value.items[Number(key)] ?? unknown(value.taints);
  return value.options?.every((option) => option === null) ? NULL : unknown(value.taints);
}

const mapItems = ({ items = [] }: Value, key: string): Value[] => items.map((item) => fieldOf(item, key));

export const listOf = (items: readonly Value[]): Value => ({
  text: items
    .map(({ text }) => text)
    .join(' ')
    .slice(0, MAX_TEXT),
  taints: taintsOf(items),
  items: items.length > MAX_ITEMS ? undefined : items,
  present: true,
});

function entryOf(entries: ReadonlyMap<string, Value>, key: string): Value | undefined {
  if (key === '*') return fieldOf(listOf([...entries.values()]), '*');
  if (entries.has(key)) return entries.get(key);
  const lower = key.toLowerCase();
  for (const name of entries.keys()) if (name.toLowerCase() === lower) return entries.get(name);
  return undefined;
}

/** An object whose keys ignore letter case, as in expressions. Its taints are those of its entries at this moment. */
export const recordOf = (entries: ReadonlyMap<string, Value>, missing?: (key: string) => Value): Value =>
  objectWith((key) => entryOf(entries, key) ?? missing?.(key) ?? NULL, taintsOf(entries.values()));

/** A record that follows later changes to `entries`. Its getter makes it slow to create. */
export const liveRecordOf = (entries: ReadonlyMap<string, Value>): Value => ({
  text: HOLE,
  present: true,
  get taints() {
    return taintsOf(entries.values());
  },
  field: (key) => entryOf(entries, key) ?? NULL,
});

export function fromData(data: unknown, leaf: (value: Literal) => Value = literal): Value {
  if (Array.isArray(data)) return listOf(data.map((item) => fromData(item, leaf)));
  if (!isRecord(data)) return leaf((data ?? null) as Literal);
  return recordOf(new Map(Object.entries(data).map(([key, item]) => [key, fromData(item, leaf)])));
}

/** Undefined when the text is not JSON. */
export function parseData(text: string): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A value that may be either of two. */
export function join(one: Value, other: Value): Value {
  if (one === other) return one;
  if (one.options && other.options) return oneOf([...one.options, ...other.options]);
  const [longer, shorter] = one.text.length < other.text.length ? [other, one] : [one, other];
  return {
    text: longer.text.includes(shorter.text) ? longer.text : `${one.text} ${other.text}`.slice(0, MAX_TEXT),
    taints: union(one.taints, other.taints),
    present: (truthOf(one) && truthOf(other)) || undefined,
    field: one.field || other.field ? (key) => join(fieldOf(one, key), fieldOf(other, key)) : undefined,
    items: one.items && other.items ? [...new Set([...one.items, ...other.items])] : undefined,
  };
}

export const joinAll = (values: readonly Value[]): Value => (values.length === 0 ? NULL : values.reduce(join));

/** What comes of each pair. `flatMap` would do, but is ten times as slow, and this runs for every word of a script. */
export function pairs<A, B, R>(ones: readonly A[], others: readonly B[], make: (one: A, other: B) => R): R[] {
  const made: R[] = [];
  for (const one of ones) for (const other of others) made.push(make(one, other));
  return made;
}

const glued = (start: string, end: Literal): string => start + String(end ?? '');

export function concat(values: readonly Value[]): Value {
  const parts = values.includes(EMPTY) ? values.filter((value) => value !== EMPTY) : values;
  if (parts.length < 2) return parts[0] ?? EMPTY;
  let options: string[] | undefined = [''];
  let text = '';
  for (const { options: ends, text: more } of parts) {
    if (text.length < MAX_TEXT) text += more;
    const fits: boolean = !!options && !!ends && options.length * ends.length <= MAX_OPTIONS && text.length < MAX_TEXT;
    options = fits && options && ends ? pairs(options, ends, glued) : undefined;
  }
  return { text, options, taints: taintsOf(parts), present: parts.some(truthOf) || undefined };
}

/** The part of a value that is truthy, or falsy. */
export function narrow(value: Value, truth: boolean): Value {
  if (value.options) return oneOf(value.options.filter((option) => Boolean(option) === truth));
  return truth ? { ...value, present: true } : EMPTY;
}

/** Applies a change of text to each value that it can take. */
export const mapText = (value: Value, change: (text: string) => string): Value =>
  value.options
    ? oneOf(value.options.map((option) => change(String(option ?? ''))))
    : { ...value, text: change(value.text) };

export const asString = (value: Value): Value => (value.options ? mapText(value, String) : value);

/** What a call gives that is certain to throw. */
export const THROWN: Value = literal(null);

export const objectWith = (field: (key: string) => Value, taints = NO_TAINTS): Value => ({
  text: HOLE,
  taints,
  present: true,
  field,
});
