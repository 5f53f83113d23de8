import type { Runnable } from '../parts.ts';
import {
  type Arguments,
  type Class,
  type Closure,
  either,
  isNothing,
  optionsOf,
  type Struct,
  struct,
  type Value,
} from './values.ts';

/** The first string that a value is known to be. */
export function stringOf(value: Value | undefined): string | undefined {
  for (const option of optionsOf(value)) {
    if (option.kind === 'literal' && typeof option.value === 'string') return option.value;
  }
  return undefined;
}

/** What is known of a string, even if it has holes. */
export const knownText = (value: Value | undefined): string =>
  optionsOf(value)
    .map((option) => (option.kind === 'text' ? option.known : (stringOf(option) ?? '')))
    .join(' ')
    .trim();

export const isTrue = (value: Value | undefined): boolean => value?.kind === 'literal' && value.value === true;

/** Given, and neither null nor false. */
export const isSet = (value: Value | undefined): value is Value =>
  value !== undefined && !(value.kind === 'literal' && !value.value);

/** The values in a list, in lists inside it, and in each alternative. Anything else is its own one item. */
export function itemsOf(value: Value | undefined): Value[] {
  const items: Value[] = [];
  const seen = new Set<Value>();
  const visit = (next: Value): void => {
    if (seen.has(next) || isNothing(next)) return;
    seen.add(next);
    if (next.kind === 'list') next.items.forEach(visit);
    else if (next.kind === 'either') next.options.forEach(visit);
    else items.push(next);
  };
  if (value) visit(value);
  return items;
}

export const stringsOf = (value: Value | undefined): string[] => itemsOf(value).flatMap((item) => stringOf(item) ?? []);

const snakeCase = (text: string): string => text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A class and its bases, nearest first. */
export function lineage(start: Class | undefined): Value[] {
  const found = new Set<Value>(start ? [start] : []);
  for (const next of found) if (next.kind === 'class') for (const base of next.bases) found.add(base);
  return [...found];
}

export function classField(start: Class | undefined, key: string): Value | undefined {
  for (const next of lineage(start)) if (next.kind === 'class' && next.fields.has(key)) return next.fields.get(key);
  return undefined;
}

/** The first of these fields that is present, spelt as given or in snake case. */
export function fieldOf(value: Value | undefined, ...keys: string[]): Value | undefined {
  for (const key of keys) {
    const found = optionsOf(value).flatMap((option) => {
      if (option.kind === 'opaque') return fieldOf(option.call && optionsIn(option.call), key) ?? [];
      if (option.kind !== 'struct') return [];
      return option.fields.get(key) ?? option.fields.get(snakeCase(key)) ?? classField(option.of, key) ?? [];
    });
    if (found.length > 0) return either(found);
  }
  return undefined;
}

export const entriesOf = (value: Value | undefined): [string, Value][] =>
  optionsOf(value).flatMap((option) => (option.kind === 'struct' ? [...option.fields] : []));

/** A call's keyword arguments together with its options object. */
export function optionsIn({ args, named }: Arguments, position = 0): Struct {
  const objects = optionsOf(args[position]).filter((option) => option.kind === 'struct' && !option.of) as Struct[];
  const [only] = objects;
  if (only && objects.length === 1 && named.fields.size === 0) return only;
  const merged = struct(named.at);
  for (const { fields, rest } of [named, ...objects]) {
    for (const [key, value] of fields) merged.fields.set(key, either([merged.fields.get(key), value]));
    merged.rest.push(...rest);
  }
  return merged;
}

/** The functions among a call's arguments, and in its options. */
export function functionsGiven({ args, named }: Arguments): Closure[] {
  const found: Closure[] = [];
  const add = (value: Value, isOpen: boolean): void => {
    if (value.kind === 'closure') found.push(value);
    else if (isOpen && value.kind === 'either') for (const option of value.options) add(option, true);
    else if (isOpen && value.kind === 'struct' && !value.of)
      for (const field of value.fields.values()) add(field, false);
  };
  for (const value of args) add(value, true);
  add(named, true);
  return found;
}

/** An argument that may be passed by keyword or by position. */
export const argument = (call: Arguments, position: number, ...keys: string[]): Value | undefined =>
  fieldOf(call.named, ...keys) ?? call.args[position];

/** The agents, graphs and crews that a value is, or holds one level down. */
export function runnablesOf(value: Value | undefined, open = true): Runnable[] {
  return itemsOf(value).flatMap((item): Runnable[] => {
    if (item.kind === 'handle') return item.runs ?? [];
    if (item.kind !== 'struct') return [];
    if (item.base?.kind === 'handle') return item.base.runs ?? [];
    return open && !item.of
      ? [...item.fields.values(), ...item.rest].flatMap((field) => runnablesOf(field, false))
      : [];
  });
}
