import {
  Binary,
  ContextAccess,
  type Expr,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal as LiteralNode,
  Logical,
  Star,
  Unary,
} from '@actions/expressions/ast';
import { type ExpressionData, Null, reviver } from '@actions/expressions/data/index';
import { equals, greaterThan, lessThan } from '@actions/expressions/result';
import { equal, everyPair, holds } from './compare.ts';
import {
  concat,
  exact,
  fieldOf,
  fromData,
  fromTruth,
  join,
  joinAll,
  type Literal,
  literal,
  narrow,
  not,
  parseData,
  type Truth,
  taintsOf,
  truthOf,
  UNKNOWN,
  unknown,
  type Value,
} from './value.ts';

/** Gives a context such as `github`, or the result of a status function such as `success`, by its name. */
export type Scope = (name: string) => Value;

const toData = (value: Literal): ExpressionData => reviver('', value);
const isPlain = (value: Literal): value is string => typeof value === 'string' && !/[^ -~\uE000-\uE002]/.test(value);
const same = (one: Literal, other: Literal): boolean =>
  isPlain(one) && isPlain(other) ? one.toUpperCase() === other.toUpperCase() : equals(toData(one), toData(other));

function compare(operator: string, left: Value, right: Value): Truth {
  if (operator === '==') return equal(left, right, same);
  if (operator === '!=') return not(equal(left, right, same));
  const ordered = operator.startsWith('<') ? lessThan : greaterThan;
  return everyPair(
    left,
    right,
    (one, other) => ordered(toData(one), toData(other)) || (operator.endsWith('=') && same(one, other)),
  );
}

/** `&&` and `||` give the operand that settles them, not a boolean. */
export function shortCircuit<T>(settledBy: boolean, operands: readonly T[], evaluate: (operand: T) => Value): Value {
  let result: Value | undefined;
  for (let at = 0; at < operands.length; at++) {
    const value = evaluate(operands[at] as T);
    const truth = truthOf(value);
    if (truth === settledBy || at === operands.length - 1) return result ? join(result, value) : value;
    if (truth === undefined) result = result ? join(result, narrow(value, settledBy)) : narrow(value, settledBy);
  }
  return UNKNOWN;
}

export function fromJson(value: Value): Value {
  if (!value.options) return value;
  return joinAll(
    value.options.map((option) => {
      const data = parseData(String(option));
      return data === undefined ? literal(option) : fromData(data);
    }),
  );
}

function chooseCase(args: Value[]): Value {
  const results: Value[] = [];
  for (let at = 0; at + 1 < args.length; at += 2) {
    const truth = truthOf(args[at] as Value);
    if (truth !== false) results.push(args[at + 1] as Value);
    if (truth) return joinAll(results);
  }
  return joinAll([...results, args.at(-1) as Value]);
}

function call(name: string, args: Value[], scope: Scope): Value {
  const [first = UNKNOWN, second = UNKNOWN] = args;
  switch (name) {
    case 'contains':
      return fromTruth(holds(first, second));
    case 'startswith':
      return fromTruth(holds(first, second, 'startsWith'));
    case 'endswith':
      return fromTruth(holds(first, second, 'endsWith'));
    case 'format':
      return concat(
        first.text.split(/\{(\d+)\}/).map((part, at) => (at % 2 ? (args[+part + 1] ?? UNKNOWN) : literal(part))),
      );
    case 'join':
      return { text: first.text, taints: taintsOf(args) };
    case 'tojson':
      return first;
    case 'fromjson':
      return fromJson(first);
    case 'case':
      return chooseCase(args);
    case 'hashfiles':
      return UNKNOWN;
    default:
      return scope(name);
  }
}

/** An expression, ready to be evaluated in any run. */
export type Compiled = (scope: Scope) => Value;

const constant =
  (value: Value): Compiled =>
  () =>
    value;

const compilePath =
  (context: string, keys: readonly string[]): Compiled =>
  (scope) =>
    keys.reduce(fieldOf, scope(context));

function compileAccess(access: IndexAccess): Compiled {
  const keys: string[] = [];
  let node: Expr = access;
  for (; node instanceof IndexAccess && node.index instanceof LiteralNode; node = node.expr)
    keys.unshift(literalOf(node.index).text);
  if (node instanceof ContextAccess) return compilePath(node.name.lexeme.toLowerCase(), keys);
  const whole = compile(access.expr);
  const index = access.index instanceof Star ? constant(literal('*')) : compile(access.index);
  return (scope) => {
    const value = whole(scope);
    const key = exact(index(scope));
    return key === undefined ? unknown(value.taints) : fieldOf(value, key);
  };
}

const literalOf = (node: LiteralNode): Value =>
  literal(node.literal instanceof Null ? null : (node.literal as { value: Literal }).value);

export function compile(node: Expr): Compiled {
  if (node instanceof IndexAccess) return compileAccess(node);
  if (node instanceof LiteralNode) return constant(literalOf(node));
  if (node instanceof ContextAccess) return compilePath(node.name.lexeme.toLowerCase(), []);
  if (node instanceof Grouping) return compile(node.group);
  if (node instanceof Unary) {
    const operand = compile(node.expr);
    return (scope) => fromTruth(not(truthOf(operand(scope))));
  }
  if (node instanceof Binary) {
    const [left, right] = [compile(node.left), compile(node.right)];
    return (scope) => fromTruth(compare(node.operator.lexeme, left(scope), right(scope)));
  }
  if (node instanceof Logical) {
    const operands = node.args.map(compile);
    return (scope) => shortCircuit(node.operator.lexeme === '||', operands, (operand) => operand(scope));
  }
  if (!(node instanceof FunctionCall)) return constant(UNKNOWN);
  const [name, args] = [node.functionName.lexeme.toLowerCase(), node.args.map(compile)];
  return (scope) =>
    call(
      name,
      args.map((argument) => argument(scope)),
      scope,
    );
}
