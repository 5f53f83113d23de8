import type { TestExpression } from 'unbash';
import { admitsOnlyWords, equal, everyPair, holds, matchesPattern, sameText } from '../values/compare.ts';
import { all, any, EMPTY, mapText, not, type Truth, truthOf, type Value } from '../values/value.ts';
import { type Expander, expandWord } from './words.ts';

/** Whether a value fits a pattern of `case` or `[[ ]]`. */
export function fitsPattern(value: Value, pattern: Value): Truth {
  if (pattern.text === '*') return true;
  if (!/[*?[]/.test(pattern.text)) return equal(value, pattern, sameText);
  const inner = mapText(pattern, (text) => text.replace(/^\*|\*$/g, ''));
  if (/[*?[]/.test(inner.text)) return undefined;
  return holds(
    value,
    inner,
    pattern.text.startsWith('*') ? (pattern.text.endsWith('*') ? 'includes' : 'endsWith') : 'startsWith',
  );
}

const isFilled = (value: Value): Truth => truthOf(mapText(value, (text) => text));

function binary(left: Value, operator: string, right: Value): Truth {
  if (operator === '=' || operator === '==') return fitsPattern(left, right);
  if (operator === '!=') return not(fitsPattern(left, right));
  if (operator === '=~') return matchesPattern(left, right);
  if (operator !== '-eq' && operator !== '-ne') return undefined;
  return everyPair(left, right, (one, other) => (Number(one) === Number(other)) === (operator === '-eq'));
}

const unary = (operator: string, operand: Value): Truth =>
  operator === '-n' ? isFilled(operand) : operator === '-z' ? not(isFilled(operand)) : undefined;

/** The arguments of `test` or `[`. */
export function plainTest(words: readonly Value[]): Truth {
  for (const [operator, combine] of [
    ['-o', any],
    ['-a', all],
  ] as const) {
    const at = words.findIndex(({ text }) => text === operator);
    if (at > 0) return combine([plainTest(words.slice(0, at)), plainTest(words.slice(at + 1))]);
  }
  const [first = EMPTY, second = EMPTY, third = EMPTY] = words;
  if (first.text === '!') return not(plainTest(words.slice(1)));
  if (words.length === 3) return binary(first, second.text, third);
  return words.length === 2 ? unary(first.text, second) : words.length === 1 ? isFilled(first) : undefined;
}

/** The inside of `[[ ]]`. */
export function compoundTest(test: TestExpression, shell: Expander): Truth {
  switch (test.type) {
    case 'TestBinary':
      return binary(expandWord(test.left, shell), test.operator, expandWord(test.right, shell));
    case 'TestUnary':
      return unary(test.operator, expandWord(test.operand, shell));
    case 'TestLogical':
      return (test.operator === '&&' ? all : any)(test.operands.map((operand) => compoundTest(operand, shell)));
    case 'TestNot':
      return test.negations.reduce(not, compoundTest(test.operand, shell));
    default:
      return compoundTest(test.expression, shell);
  }
}

export const variableIn = (word: string): string | undefined => /^"?\$\{?(\w+)\}?"?$/.exec(word)?.[1];

/** The variable that a test shows to hold only fixed words or a number, and on which outcome. */
export function proofIn(source: string): { name: string; when: boolean } | undefined {
  const test = /^(! )?\[\[? (! )?(\S+) (=~|==?|!=) (\S+) \]\]?$/.exec(source.trim().replace(/;$/, ''));
  const [, outer, inner, word = '', operator, pattern = ''] = test ?? [];
  const name = variableIn(word);
  const isClosed = operator === '=~' ? admitsOnlyWords(pattern) : /^["']?[\w-]+["']?$/.test(pattern);
  return name && isClosed
    ? { name, when: [outer, inner, operator === '!='].filter(Boolean).length % 2 === 0 }
    : undefined;
}
