import { isObject, type Json } from '../../wire/json.ts';

const MAX_DEPTH = 6;

const MAX_CHOICES = 12;

/** Gives the text for a free string, or those for a list, by the name of its argument. Undefined leaves an optional one out. */
export type Fill = (name: string, isList: boolean) => string | string[] | undefined;

function resolved(schema: unknown, root: unknown): Json {
  if (!isObject(schema)) return {};
  const { $ref, anyOf = schema.oneOf ?? schema.allOf } = schema;
  if (typeof $ref === 'string')
    return resolved(
      $ref.split('/').reduce<unknown>((at, key) => (key === '#' ? at : isObject(at) && at[key]), root),
      undefined,
    );
  if (!Array.isArray(anyOf)) return schema;
  const forms = anyOf.map((form) => resolved(form, root));
  return forms.find((form) => typeOf(form) === 'string') ?? forms[0] ?? {};
}

function typeOf({ type, properties }: Json): string {
  const named = [type].flat().find((one) => one && one !== 'null');
  return String(named ?? (properties ? 'object' : 'string')).toLowerCase();
}

/**
 * A value that fits a JSON Schema, with `fill`'s texts in its free strings.
 * @param pick Takes one of an enum's values. Undefined is the first, or none where it is optional.
 */
export function valueFor(root: unknown, fill: Fill, pick: (values: unknown[]) => unknown = () => undefined): unknown {
  const build = (raw: unknown, name: string, isRequired: boolean, depth: number, isList = false): unknown => {
    const schema = resolved(raw, root);
    const type = typeOf(schema);
    const values = Array.isArray(schema.enum) ? schema.enum : [];
    const fixed = schema.const ?? values[0];
    if (fixed !== undefined || depth > MAX_DEPTH) return pick(values) ?? (isRequired ? (fixed ?? null) : undefined);
    if (type === 'string') return fill(name, isList) ?? (isRequired ? 'probe' : undefined);
    if (type === 'array') {
      const items = build(schema.items, name, isRequired, depth + 1, true);
      return items === undefined ? undefined : [items].flat();
    }
    if (type === 'object') return buildObject(schema, isRequired, depth);
    if (!isRequired) return undefined;
    return schema.default ?? (type === 'boolean' ? false : Math.max(Number(schema.minimum ?? 1), 1));
  };
  const buildObject = ({ properties, required }: Json, isRequired: boolean, depth: number): Json | undefined => {
    const entries = (needed: unknown[]): [string, unknown][] =>
      Object.entries(isObject(properties) ? properties : {})
        .map(([key, child]): [string, unknown] => [key, build(child, key, needed.includes(key), depth + 1)])
        .filter(([, value]) => value !== undefined);
    if (!isRequired && entries([]).length === 0) return undefined;
    return Object.fromEntries(entries(Array.isArray(required) ? required : []));
  };
  return build(root ?? { type: 'object' }, '', true, 0);
}

export const picking = (choice: unknown) => (values: unknown[]) => values.find((value) => value === choice);

/** The names of the arguments that take free text. With `lists`, of those that take a list of it. */
export function textArguments(schema: unknown, lists = false): string[] {
  const names = new Set<string>();
  valueFor(schema, (name, isList) => void ((isList || !lists) && names.add(name)));
  return [...names];
}

/** The values of its enums, each of which may lead to other code. */
export function choicesOf(schema: unknown): string[] {
  const found = new Set<unknown>();
  valueFor(
    schema,
    () => undefined,
    (values) => void values.slice(0, MAX_CHOICES).forEach(found.add, found),
  );
  return [...found].filter((value) => typeof value === 'string').slice(0, MAX_CHOICES);
}
