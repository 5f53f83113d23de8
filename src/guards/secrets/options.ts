import { GuardError } from '../limits.ts';
import { BOOLEAN, either, listOf, OBJECT, type OptionShape, oneOf, optionType, STRING } from '../options.ts';
import { PERSONAL_DATA_KINDS, type SearchRule, type SecretOptions } from './kinds.ts';

const PATTERN_NAME = /^[a-z][a-z\d-]{0,39}$/;

export const SECRET_OPTIONS: OptionShape<SecretOptions> = {
  personalData: either(BOOLEAN, listOf(oneOf(PERSONAL_DATA_KINDS))),
  knownValues: listOf(STRING),
  canaries: listOf(STRING),
  patterns: optionType(
    'an object such as { "employee-id": /E\\d{6}/ }, with short names in lower case',
    (value) =>
      OBJECT.holds(value) &&
      !(value instanceof RegExp || value instanceof Map) &&
      Object.entries(value as object).every(([name, pattern]) => PATTERN_NAME.test(name) && pattern instanceof RegExp),
  ),
  disable: listOf(STRING),
  allow: listOf(STRING),
};

/** A stream holds back this much of a line for a pattern, which may hold spaces. */
const LONGEST_MATCH = 1024;

/** A user's own pattern. If it has a group named `secret`, that group is the finding. */
export function patternRule(kind: string, { source, flags }: RegExp): SearchRule {
  const pattern = new RegExp(source, `${flags.replace(/[dgy]/g, '')}dg`);
  if (pattern.test('')) throw new GuardError('ERR_INVALID', `The pattern \`${kind}\` matches the empty text.`);
  return {
    find(text, report) {
      for (const { indices } of text.matchAll(pattern)) {
        const [start = 0, end = 0] = indices?.groups?.secret ?? indices?.[0] ?? [];
        if (end > start) report(kind, start, end);
      }
    },
    unfinished: (text) =>
      text.endsWith('\n') ? -1 : Math.max(text.lastIndexOf('\n') + 1, text.length - LONGEST_MATCH),
  };
}
