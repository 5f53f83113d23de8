import { isText } from './taint.ts';
import { agreed, any, INSIDER, type Literal, pairs, STRANGER, type Truth, type Value } from './value.ts';

type Test = (one: Literal, other: Literal) => Truth;

const isStranger = ({ options }: Value): boolean => options?.every((option) => `${option}`.includes(STRANGER)) ?? false;

/** An outsider's name is in no setting that staff keep, but may be in what an outsider wrote. */
const strangerIsAbsent = (name: Value, from: Value): boolean =>
  isStranger(name) && !from.taints.some(isText) && !from.text.includes(STRANGER);

/** Tries a test on every pair of values that the two can take. */
export function everyPair(one: Value, other: Value, test: Test): Truth {
  if (!one.options || !other.options) return undefined;
  if (one.options.length === 1 && other.options.length === 1)
    return test(one.options[0] as Literal, other.options[0] as Literal);
  return agreed(pairs(one.options, other.options, test));
}

export function equal(one: Value, other: Value, same: Test): Truth {
  if (one.options && other.options)
    return everyPair(one, other, (left, right) =>
      left === INSIDER || right === INSIDER ? undefined : same(left, right),
    );
  if (strangerIsAbsent(one, other) || strangerIsAbsent(other, one)) return false;
  const isEmpty = ({ options }: Value): boolean => options?.every((option) => !option) ?? false;
  return (one.present && isEmpty(other)) || (other.present && isEmpty(one)) ? false : undefined;
}

export const sameText: Test = (one, other) => String(one ?? '') === String(other ?? '');

/** Whether a list has an item, or a text has a part. Outsiders choose their own names, so these may hold any part. */
export function holds(whole: Value, part: Value, how: 'includes' | 'startsWith' | 'endsWith' = 'includes'): Truth {
  const lower = (value: Literal): string => String(value ?? '').toLowerCase();
  if (whole.items)
    return any(whole.items.map((item) => equal(item, part, (one, other) => lower(one) === lower(other))));
  if (strangerIsAbsent(part, whole)) return false;
  return everyPair(whole, part, (text, sought) => {
    if (lower(text)[how](lower(sought))) return true;
    const isName = lower(text).includes(STRANGER) && !lower(sought).includes('/');
    return isName || lower(text).includes(INSIDER) ? undefined : false;
  });
}

/** Whether a regular expression may match. It is never run: a plain choice of words is compared, the rest is unknown. */
export function matchesPattern(value: Value, pattern: Value): Truth {
  if (strangerIsAbsent(pattern, value)) return false;
  if (!/^[\^("']*[\w-]+(?:\\?\|[\w-]+)*[)$"']*$/.test(pattern.text) || !value.options) return undefined;
  const words = pattern.text.toLowerCase().match(/[\w-]+/g) ?? [];
  return agreed(
    value.options.map((option) =>
      option === INSIDER ? undefined : words.some((word) => `${option}`.toLowerCase().includes(word)),
    ),
  );
}

/** Whether a regular expression admits just words or numbers, which no shell or script takes for code. */
export const admitsOnlyWords = (pattern: string): boolean =>
  /^\^(?:\((?:[\w:/-]+\|)*[\w:/-]+\)|(?:\[(?:\w-\w|[\w.,/:]|-(?=\]))+\]|\\d)(?:[+*]|\{[\d,]+\})?|[\w-])+\$$/.test(
    pattern,
  );
