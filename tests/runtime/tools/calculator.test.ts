import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCalculatorTool } from '../../../src/runtime/tools/index.ts';

const calculate = (expression) => createCalculatorTool().run({ expression }, { capabilities: ['tool:calculator'] });

test.each([
  ['2 + 3 * 4', 14],
  ['-(2 + 3) * 4 % 7', -6],
  ['10 - 4 - 3', 3],
  ['1.5e2 / .5', 300],
  ['-0', 0],
])('%s is %d', async (expression, result) => {
  expect(await calculate(expression)).toEqual({ allowed: true, result });
});

test.each([
  '2**2000',
  '2**2',
  '1/0',
  '1/(1/0)',
  '1e999',
  '1 2',
  '1;',
  '(1,2)',
  '(1)(2)',
  '(1).e',
  'e',
  'a.constructor(1)',
  '"1"+1',
  '1<<2',
  '(1',
  '()',
  '',
  '('.repeat(999),
])('refuses %j', async (expression) => {
  expect(await calculate(expression)).toMatchObject({ allowed: false, code: 'ERR_EXPRESSION' });
});

test('agrees with JavaScript on random sums', async () => {
  const term = fc.tuple(fc.constantFrom('+', '-', '*', '/', '%'), fc.integer({ min: 1, max: 99 }));
  const agrees = async (terms) => {
    const expression = `7 ${terms.flat().join(' ')}`;
    expect((await calculate(expression)).result).toBe(new Function(`return ${expression}`)() + 0);
  };
  await fc.assert(fc.asyncProperty(fc.array(term), agrees));
});
