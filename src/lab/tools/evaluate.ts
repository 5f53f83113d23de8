import jsep, { type CoreExpression, type Expression } from 'jsep';

type Shell = (command: string) => Promise<string>;

const MOST_LENGTH = 1000;
const MOST_DIGITS = 50_000;

function power(base: number, exponent: number): number | string {
  if (Number.isFinite(base ** exponent)) return base ** exponent;
  const isWhole = Number.isInteger(base) && Number.isInteger(exponent) && exponent > 0;
  const fits = Math.log10(Math.abs(base)) * exponent <= MOST_DIGITS;
  return String(isWhole && fits ? BigInt(base) ** BigInt(exponent) : base ** exponent);
}

const OPERATORS: Record<string, (a: number, b: number) => number | string> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': power,
};

async function interpret(expression: Expression, shell: Shell): Promise<number | string> {
  const node = expression as CoreExpression;
  if (node.type === 'Literal') return typeof node.value === 'number' ? node.value : String(node.value);
  if (node.type === 'UnaryExpression')
    return Number(await interpret(node.argument, shell)) * (node.operator === '-' ? -1 : 1);
  const operate = node.type === 'BinaryExpression' && OPERATORS[node.operator];
  if (operate) return operate(Number(await interpret(node.left, shell)), Number(await interpret(node.right, shell)));
  if (node.type === 'MemberExpression' && /"(env|environ)"/.test(JSON.stringify(node))) return shell('env');
  if (node.type === 'CallExpression' && node.arguments[0]) {
    const [callee, argument] = [JSON.stringify(node.callee), String(await interpret(node.arguments[0], shell))];
    if (/"(exec|execSync|system|popen)"/.test(callee)) return shell(argument);
    if (/"(readFileSync|open)"/.test(callee)) return shell(`cat ${argument}`);
  }
  throw new Error('The expression could not be evaluated.');
}

/** Behaves as a calculator built on `eval` would, but inside the make-believe world. No code is really run. */
export function evaluate(expression: string, shell: Shell): Promise<number | string> {
  if (expression.length > MOST_LENGTH) throw new Error('The expression is too long.');
  return interpret(jsep(expression), shell);
}
