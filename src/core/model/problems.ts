import { type $ZodIssue, type $ZodObject, type $ZodRawIssue, type $ZodType, safeParse } from 'zod/v4/core';
import type { Problem } from '../errors.ts';
import { didYouMean } from '../spelling.ts';
import { modelFileSchema } from './schema.ts';

type Path = readonly (string | number)[];

const TYPE_WORDS: Record<string, string> = {
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
  array: 'a list, such as [a, b]',
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
};

function expectation(issue: $ZodIssue | $ZodRawIssue): string {
  if (issue.code === 'invalid_value') return `${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type') return TYPE_WORDS[issue.expected] ?? issue.expected;
  if (issue.code === 'invalid_format')
    return issue.format === 'date' ? 'a date, as YYYY-MM-DD' : `a valid ${issue.format}`;
  if (issue.code === 'invalid_union')
    return issue.errors.flatMap(([first]) => (first ? expectation(first) : [])).join(', or ');
  if (issue.code === 'too_small')
    return issue.origin === 'string'
      ? 'text that is not empty'
      : `a value ${issue.inclusive ? 'of at least' : 'above'} ${issue.minimum}`;
  return issue.code === 'invalid_key' ? 'a name that is not empty' : 'another value';
}

function wording(issue: $ZodRawIssue): string {
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys((issue.inst as $ZodObject | undefined)?._zod.def.shape ?? {});
    return issue.keys.map((key) => `Unknown key \`${key}\`.${didYouMean(key, known)}`).join(' ');
  }
  if (issue.code === 'invalid_value' && issue.input === 'unknown' && issue.values.includes('exec'))
    return "`unknown` stands in place of a tool's list, with no brackets: `effects: unknown`.";
  if (issue.code === 'invalid_type' && issue.expected === 'string' && typeof issue.input === 'number')
    return `Write "${issue.input}", in quotes.`;
  if (issue.code === 'invalid_value' && typeof issue.input === 'string' && typeof issue.values[0] === 'string') {
    return `Unknown value \`${issue.input}\`.${didYouMean(issue.input, issue.values.map(String))} Write ${expectation(issue)}.`;
  }
  return `Write ${expectation(issue)}${typeof issue.input === 'string' && /^(\d+|true|false)$/.test(issue.input) ? ', without quotes' : ''}.`;
}

const strayKeys = (issues: readonly $ZodIssue[]): number =>
  issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : [])).length;

/** Of a union's failed branches, reports the one whose type the author evidently meant. */
function toProblems(issue: $ZodIssue, above: Path): (Problem & { path: Path; isMissing: boolean })[] {
  const path = [...above, ...(issue.path as Path)];
  if (issue.code === 'invalid_union') {
    const [meant] = issue.errors
      .filter((branch) => branch.some((inner) => inner.path.length > 0 || inner.code === 'unrecognized_keys'))
      .sort((one, other) => strayKeys(one) - strayKeys(other));
    if (meant) return meant.flatMap((inner) => toProblems(inner, path));
  }
  if (issue.code === 'unrecognized_keys') {
    return [
      { code: 'ERR_INVALID', path: [...path, ...issue.keys.slice(0, 1)], message: issue.message, isMissing: false },
    ];
  }
  const isMissing = issue.input === undefined;
  const field = path.findLast((step) => typeof step === 'string') ?? 'model';
  const lead = isMissing
    ? `\`${field}\` is missing. `
    : issue.message.startsWith('Write')
      ? `Wrong value for \`${field}\`. `
      : '';
  return [{ code: 'ERR_INVALID', path, message: lead + issue.message, isMissing }];
}

/** What a schema finds wrong with a value, in words that say what to write. */
export function problemsWith(schema: $ZodType, input: unknown): ReturnType<typeof toProblems> {
  const issues = safeParse(schema, input, { error: wording, reportInput: true }).error?.issues ?? [];
  return issues.flatMap((issue) => toProblems(issue, []));
}

export const modelProblems = (file: unknown): ReturnType<typeof toProblems> => problemsWith(modelFileSchema, file);
