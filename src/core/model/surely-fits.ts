import published from '../../../edgecut.schema.json' with { type: 'json' };
import { isRecord } from '../collections.ts';

interface Schema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  minLength?: number;
  pattern?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  propertyNames?: Schema;
  additionalProperties?: Schema | false;
}

/** Those above, and those that constrain nothing. The one `format` comes with its `pattern`. */
export const KNOWN_KEYWORDS = [
  ...'type const enum anyOf minLength pattern items properties required propertyNames additionalProperties'.split(' '),
  ...'$schema title description format'.split(' '),
];

function fitsObject(value: unknown, schema: Schema): boolean {
  const { properties, required, propertyNames, additionalProperties = {} } = schema;
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) {
    const own = properties && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    if (!own || !fits(value[key], own) || (propertyNames && !fits(key, propertyNames))) return false;
  }
  return required?.every((key) => Object.hasOwn(value, key)) ?? true;
}

function fits(value: unknown, schema: Schema): boolean {
  const { type, anyOf, minLength = 0, pattern, items = {} } = schema;
  if (anyOf) return anyOf.some((each) => fits(value, each));
  if (schema.const !== undefined) return value === schema.const;
  if (schema.enum) return schema.enum.includes(value);
  if (type === 'string')
    return typeof value === 'string' && value.length >= minLength && (!pattern || new RegExp(pattern).test(value));
  if (type === 'array') return Array.isArray(value) && Array.from(value).every((item) => fits(item, items));
  if (type === 'object') return fitsObject(value, schema);
  // Numbers are rare, and are left to the full check.
  return type === undefined || (type === 'boolean' && typeof value === 'boolean');
}

/**
 * True only for a threat model in which the schema library would find no fault. It goes by the JSON Schema that the
 * build makes from the same definition, so a sound file is passed without the 15 ms that the library takes to start.
 */
export const surelyFits = (file: unknown): boolean => fits(file, published as unknown as Schema);
