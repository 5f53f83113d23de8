type Schema = Record<string, unknown>;
type SchemaPath = readonly (string | number)[];

/** A place where a schema admits free text. */
export interface OpenField {
  /** As a person would name it: `items[].title`, or `''` for the whole value. */
  name: string;
  /** The keys that lead to it within the schema. */
  path: SchemaPath;
  why: 'is free text' | 'admits extra properties' | 'admits any value' | 'could not be followed';
}

const CLOSED_FORMATS: readonly unknown[] = ['date', 'date-time', 'uuid'];
const CLOSED_TYPES: readonly unknown[] = ['boolean', 'null', 'number', 'integer'];
const MAX_DEPTH = 200;
const MAX_STEPS = 200_000;

export const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

class Walk {
  readonly #root: unknown;
  readonly #open = new Set<Schema>();
  #steps = 0;

  constructor(root: unknown) {
    this.#root = root;
  }

  fields(schema: unknown, name: string, path: SchemaPath): OpenField[] {
    if (schema === false) return [];
    if (!isSchema(schema)) return [{ name, path, why: 'admits any value' }];
    // A schema that contains itself adds no new kind of leaf.
    if (this.#open.has(schema) || 'const' in schema || Array.isArray(schema.enum)) return [];
    if (this.#open.size > MAX_DEPTH || this.#steps++ > MAX_STEPS) return [{ name, path, why: 'could not be followed' }];
    this.#open.add(schema);
    const constraints = this.#constraints(schema, name, path);
    this.#open.delete(schema);
    // A value must meet all of them, so one closed constraint is enough.
    if (constraints.some((fields) => fields.length === 0)) return [];
    return constraints[0] ?? [{ name, path, why: 'admits any value' }];
  }

  #constraints(schema: Schema, name: string, path: SchemaPath): OpenField[][] {
    const branches = (key: string): OpenField[][] =>
      (schema[key] as unknown[]).map((branch, at) => this.fields(branch, name, [...path, key, at]));
    // Before 2019, validators ignore whatever stands beside `$ref`, so nothing beside it may count as closing.
    if (typeof schema.$ref === 'string') return [this.#referred(schema.$ref, name, path)];
    const constraints = ['anyOf', 'oneOf']
      .filter((key) => Array.isArray(schema[key]) && schema[key].length > 0)
      .map((key) => branches(key).flat());
    if (Array.isArray(schema.allOf)) constraints.push(...branches('allOf'));
    // An empty list of types or of branches is no valid schema, and closes nothing.
    const types = schema.type === undefined ? [] : [schema.type].flat();
    if (types.length > 0) constraints.push(types.flatMap((type) => this.#typed(type, schema, name, path)));
    return constraints;
  }

  #referred(reference: string, name: string, path: SchemaPath): OpenField[] {
    if (!/^#(\/|$)/.test(reference)) return [{ name, path, why: 'could not be followed' }];
    const keys = reference
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const target = keys.reduce((at, key) => (isSchema(at) && Object.hasOwn(at, key) ? at[key] : undefined), this.#root);
    return target === undefined ? [{ name, path, why: 'could not be followed' }] : this.fields(target, name, keys);
  }

  #typed(type: unknown, schema: Schema, name: string, path: SchemaPath): OpenField[] {
    if (type === null || CLOSED_TYPES.includes(type)) return [];
    if (type === 'string') return CLOSED_FORMATS.includes(schema.format) ? [] : [{ name, path, why: 'is free text' }];
    if (type === 'array') return this.#items(schema, `${name}[]`, path);
    if (type !== 'object') return [{ name, path, why: 'admits any value' }];
    const fields = Object.entries(isSchema(schema.properties) ? schema.properties : {}).flatMap(([key, property]) =>
      this.fields(property, name ? `${name}.${key}` : key, [...path, 'properties', key]),
    );
    const composes = ['allOf', 'anyOf', 'oneOf', 'if', 'dependentSchemas'].some((key) => key in schema);
    const extras = schema.additionalProperties ?? (composes ? true : schema.unevaluatedProperties);
    const isSealed = extras === false && Object.keys(schema.patternProperties ?? {}).length === 0;
    return isSealed ? fields : [...fields, { name, path, why: 'admits extra properties' }];
  }

  #items(schema: Schema, name: string, path: SchemaPath): OpenField[] {
    const [tupleKey, restKey] = Array.isArray(schema.items)
      ? (['items', 'additionalItems'] as const)
      : (['prefixItems', 'items'] as const);
    const tuple: unknown[] = Array.isArray(schema[tupleKey]) ? schema[tupleKey] : [];
    const fields = tuple.flatMap((item, at) => this.fields(item, name, [...path, tupleKey, at]));
    const endsWithTuple = typeof schema.maxItems === 'number' && schema.maxItems <= tuple.length;
    return endsWithTuple ? fields : [...fields, ...this.fields(schema[restKey], name, [...path, restKey])];
  }
}

/** The places where a JSON Schema admits free text. With none, the schema is closed. */
export const openFields = (schema: unknown): OpenField[] => new Walk(schema).fields(schema, '', []);

export const describeOpenField = ({ name, why }: OpenField): string => `${name ? `\`${name}\`` : 'its value'} ${why}`;
