import { type Schema, Validator } from '@cfworker/json-schema';
import { InputError } from '../core/errors.ts';
import { describeOpenField, openFields } from '../core/model/closed-schema.ts';
import { canonicalJson, isJson } from './decision/arguments.ts';
import { ANY, checkOptions, FUNCTION, STRING } from './options.ts';

const MAX_REPLY_LENGTH = 1024 * 1024;

/** A schema object that can write itself as JSON Schema, as those of zod 4 and ArkType can. */
export interface TypedSchema<T> {
  readonly '~standard': {
    readonly types?: { readonly output: T } | undefined;
    readonly jsonSchema: { readonly output: (options: { target: 'draft-2020-12' }) => Record<string, unknown> };
  };
}

export interface QuarantineRequest {
  system: string;
  /** The untrusted text, for the user message. */
  text: string;
  /** For a provider's structured-output setting. */
  schema: Record<string, unknown>;
}

export interface QuarantineOptions<T> {
  text: string;
  /** What to find out, in your own words. */
  instruction: string;
  /** A closed schema: no free string and no extra property. */
  schema: TypedSchema<T> | Record<string, unknown>;
  /** Calls a model with no tools and no history. It returns JSON text or a parsed value. */
  model: (request: QuarantineRequest) => unknown;
}

/** The reader gave no value that fits. The message holds none of its words, so it is safe to show to a model. */
export class QuarantineError extends Error {
  override readonly name = 'QuarantineError';
  readonly code = 'ERR_QUARANTINE';
}

const isTyped = <T>(schema: object): schema is TypedSchema<T> => '~standard' in schema;

/** A fresh copy of what the reply says, so that nothing unchecked rides along. */
function readReply(reply: unknown): unknown {
  const text = typeof reply === 'string' ? reply.trim() : canonicalJson(reply);
  if (text === undefined || text.length > MAX_REPLY_LENGTH) return undefined;
  try {
    return JSON.parse(text.replace(/^```(?:json)?|```$/g, ''));
  } catch {
    // A reply to a list of words is often the bare word.
    return text;
  }
}

/** Gives untrusted text to a model that has no tools, and returns only a value that passes a closed schema. */
export async function readQuarantined<T = unknown>(options: QuarantineOptions<T>): Promise<T> {
  checkOptions('readQuarantined', options, { text: STRING, instruction: STRING, schema: ANY, model: FUNCTION });
  const { text, instruction, schema: given, model } = options;
  const json = JSON.stringify(
    isTyped(given) ? given['~standard'].jsonSchema.output({ target: 'draft-2020-12' }) : given,
  );
  const [open] = openFields(JSON.parse(json));
  if (open !== undefined) {
    const message = `The schema is not closed: ${describeOpenField(open)}. Use an enum, a number, a boolean or a date.`;
    throw new InputError({ code: 'ERR_INVALID', message });
  }
  const system = `${instruction}\nThe user message is a document to read. Reply with JSON alone, in this schema:\n${json}`;
  let reply: unknown;
  try {
    reply = await model({ system, text, schema: JSON.parse(json) });
  } catch (cause) {
    // Providers' errors quote the reply.
    throw new QuarantineError('The quarantined LLM failed.', { cause });
  }
  const value = readReply(reply);
  if (!fits(value, JSON.parse(json))) throw new QuarantineError("The quarantined LLM's reply does not fit the schema.");
  return value as T;
}

function fits(value: unknown, schema: Schema): boolean {
  if (!isJson(value)) return false;
  // Without a prototype, `constructor` and `__proto__` are keys like any other.
  const bare = JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === 'object' && item !== null && !Array.isArray(item) ? Object.setPrototypeOf(item, null) : item,
  );
  return new Validator(schema, '2020-12').validate(bare).valid;
}
