import jsep from 'jsep';
import { z } from 'zod';
import { defineTool, Refusal, type SafeTool } from './tool.ts';

const MAX_LENGTH = 1000;
const OPERATORS: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

const notArithmetic = (): Refusal =>
  new Refusal('ERR_EXPRESSION', 'Use numbers, + - * / % and round brackets, and nothing else.');

function evaluate(node: jsep.CoreExpression): number {
  let value: number;
  if (node.type === 'Literal' && typeof node.value === 'number') value = node.value;
  else if (node.type === 'UnaryExpression' && (node.operator === '-' || node.operator === '+')) {
    value = (node.operator === '-' ? -1 : 1) * evaluate(node.argument as jsep.CoreExpression);
  } else {
    const operator = node.type === 'BinaryExpression' ? OPERATORS[node.operator] : undefined;
    if (!operator) throw notArithmetic();
    value = operator(evaluate(node.left as jsep.CoreExpression), evaluate(node.right as jsep.CoreExpression));
  }
  if (!Number.isFinite(value)) throw new Refusal('ERR_EXPRESSION', 'The expression divides by zero or is too large.');
  return value;
}

function parse(expression: string): jsep.CoreExpression {
  // The parser skips separators such as `;` and `,` without a word.
  if (/[^\d\s.eE+*/%()-]/.test(expression)) throw notArithmetic();
  try {
    return jsep(expression) as jsep.CoreExpression;
  } catch {
    throw notArithmetic();
  }
}

/** `calculator`: arithmetic over a parsed expression. Nothing is ever run as code. */
export function createCalculatorTool(): SafeTool<{ expression: string }, { result: number }> {
  return defineTool(
    'calculator',
    'Evaluates arithmetic with numbers, + - * / % and round brackets.',
    z.strictObject({ expression: z.string().max(MAX_LENGTH) }),
    // Adding zero turns -0 into 0.
    ({ expression }) => ({ result: evaluate(parse(expression)) + 0 }),
  );
}
