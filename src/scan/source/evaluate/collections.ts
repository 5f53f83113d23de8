import { itemsOf } from './inspect.ts';
import {
  constant,
  data,
  either,
  isNothing,
  list,
  NONE,
  type Origins,
  optionsOf,
  originsOf,
  type Place,
  type Struct,
  type Text,
  union,
  type Value,
} from './values.ts';

const MAX_ITEMS = 2000;
const MAX_TEXT = 2000;

export function spreadItems(into: Value[], value: Value): void {
  const options = optionsOf(value);
  // Alternatives of one list mostly share their items.
  const seen = new Set<Value>();
  for (const option of options) {
    const items =
      option.kind === 'list' ? [...option.items] : [option.kind === 'opaque' ? { ...option, many: true } : option];
    for (const item of items) {
      if (into.length < MAX_ITEMS && !seen.has(item) && !isNothing(item)) into.push(item);
      if (options.length > 1) seen.add(item);
    }
  }
}

export function spreadFields(into: Struct, value: Value): void {
  const items = itemsOf(value);
  for (const item of items) {
    if (item.kind === 'struct') {
      for (const [key, field] of item.fields) {
        into.fields.set(key, items.length > 1 ? either([into.fields.get(key), field]) : field);
      }
      into.rest = [...new Set([...into.rest, ...item.rest])];
    } else if (item.kind === 'opaque') into.rest.push({ ...item, many: true });
    else if (item.kind === 'handle') into.rest.push(item);
  }
}

/** What a loop over a value meets. */
export function elementsOf(value: Value, at: Place): Value[] {
  const elements = optionsOf(value).flatMap((option): Value[] => {
    if (option.kind === 'list') return option.items;
    if (option.kind === 'struct' && !option.of) return [...[...option.fields.keys()].map(constant), ...option.rest];
    if (option.kind === 'opaque') return [{ ...option, many: true }];
    return option.kind === 'handle' ? [option] : [data(at, originsOf(option))];
  });
  return [...new Set(elements)];
}

/** Of several strings, the one in which outside text starts earliest is the worst case. */
function asText(value: Value): Omit<Text, 'kind'> & { whole: boolean } {
  const origins = originsOf(value);
  const options = optionsOf(value);
  const worst = options.find((option) => option.kind === 'opaque' && option.origins.size > 0) ?? options.at(-1);
  if (worst?.kind === 'text') return { ...worst, origins, whole: false };
  if (worst?.kind !== 'literal') return { prefix: '', known: ' ', lead: originsOf(worst), origins, whole: false };
  const known = String(worst.value ?? '');
  return { prefix: known, known, lead: NONE, origins, whole: options.length === 1 };
}

/** `+` and string templates. */
export function concatenate(parts: Value[], at: Place): Value {
  const isList = (part: Value): boolean => optionsOf(part).some(({ kind }) => kind === 'list');
  const isString = (part: Value): boolean => part.kind === 'literal' || part.kind === 'text';
  if (!parts.some(isString) && parts.some((part) => isList(part) || part.kind === 'handle')) {
    const items: Value[] = [];
    for (const part of parts) spreadItems(items, part);
    return list(items);
  }
  if (parts.some((part) => part.kind === 'literal' && typeof part.value === 'number') && parts.length === 2) {
    return data(at, originsOf(...parts));
  }
  let [prefix, known, origins] = ['', '', NONE];
  let lead: Origins | undefined;
  for (const part of parts.map(asText)) {
    if (!lead) prefix = (prefix + part.prefix).slice(0, MAX_TEXT);
    if (!part.whole) lead ??= part.lead;
    known = (known + part.known).slice(0, MAX_TEXT);
    origins = union(origins, part.origins);
  }
  return lead ? { kind: 'text', prefix, known, lead, origins } : constant(known);
}
