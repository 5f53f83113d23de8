import { Lexer } from '@actions/expressions/lexer';
import { Parser } from '@actions/expressions/parser';
import { memoised } from '../../../core/collections.ts';
import type { Place } from '../syntax/place.ts';
import { type Compiled, compile, type Scope } from './expression.ts';
import {
  all,
  concat,
  EMPTY,
  fieldOf,
  type Literal,
  literal,
  NULL,
  type Truth,
  truthOf,
  UNKNOWN,
  type Value,
} from './value.ts';

const CONTEXTS = 'github env vars job jobs steps runner secrets strategy matrix needs inputs'.split(' ');
const FUNCTIONS = [
  ...['success', 'failure', 'always', 'cancelled'].map((name) => ({ name, minArgs: 0, maxArgs: 255 })),
  { name: 'hashFiles', minArgs: 1, maxArgs: 255 },
];
const EXPRESSION = /\$\{\{((?:[^'}$]|\$(?!\{\{)|'[^']*'|\}(?!\}))*)\}\}/;
const LONE_EXPRESSION = /^\$\{\{([^'}$]*)\}\}$/;
const STATUS_FUNCTION = /\b(?:success|failure|always|cancelled)\s*\(/i;
const PLAIN_PATH = /^ *[a-z]+(?:\.[A-Za-z_][\w-]*){1,8} *$/;

/** Most expressions name a field of a context, and need no parser. A call of `compilePath` would load it. */
const compiled = memoised((source): Compiled => {
  const [context = '', ...keys] = PLAIN_PATH.test(source) ? source.trim().split('.') : [];
  if (CONTEXTS.includes(context)) return (scope) => keys.reduce(fieldOf, scope(context));
  const tree = new Parser(new Lexer(source).lex().tokens, CONTEXTS, FUNCTIONS).parse();
  return tree ? compile(tree) : () => UNKNOWN;
});

function parse(source: string, place: Place): Compiled {
  try {
    return compiled(source);
  } catch (error) {
    const offset = place.at(source.trim()).wordsOffset() ?? place.range().start;
    // The parser's message goes on to quote the whole expression.
    const reason = (error as Error).message.replace(/\. Located at position.*|\.$/s, '');
    const message = `Not a valid expression: ${reason}. GitHub refuses it too.`;
    throw place.document.file.error('ERR_SYNTAX', offset, message);
  }
}

/** Its taints gain the place where they enter the workflow. */
function valueOfExpression(source: string, scope: Scope, place: Place): Value {
  const value = parse(source, place)(scope);
  const { taints } = value;
  if (taints.length === 0 || taints.every((taint) => taint.kind === 'reply' || taint.place)) return value;
  const here = place.at(source.trim());
  return {
    ...value,
    taints: taints.map((taint) => (taint.kind === 'reply' || taint.place ? taint : { ...taint, place: here })),
  };
}

export interface TemplatePart {
  value: Value;
  /** The `${{ }}` as written, for a part that is one. */
  expression?: string;
}

export function templateParts(text: string, scope: Scope, place: Place): TemplatePart[] {
  return text.split(EXPRESSION).map((part, at) => {
    if (at % 2) return { value: valueOfExpression(part, scope, place), expression: `\${{${part}}}` };
    return { value: part ? literal(part) : EMPTY };
  });
}

/** The value of a YAML scalar that may hold `${{ }}`. */
export function interpolate(written: unknown, scope: Scope, place: Place): Value {
  if (typeof written === 'object' || written === undefined) return NULL;
  if (typeof written !== 'string' || !written.includes('${{')) return literal(written as Literal);
  const lone = LONE_EXPRESSION.exec(written)?.[1];
  if (lone !== undefined) return valueOfExpression(lone, scope, place);
  return concat(templateParts(written.trim(), scope, place).map(({ value }) => value));
}

/** Whether a job or a step runs. Without a status function, `success()` is implied. */
export function condition(written: unknown, scope: Scope, place: Place): Truth {
  const text = String(written ?? '');
  if (text.trim() === '') return truthOf(scope('success'));
  // Any text around `${{ }}`, even the line break that `if: |` leaves, makes a string that is always true.
  const value = text.includes('${{')
    ? concat(templateParts(text, scope, place).map((part) => part.value))
    : valueOfExpression(text, scope, place);
  return STATUS_FUNCTION.test(text) ? truthOf(value) : all([truthOf(scope('success')), truthOf(value)]);
}
