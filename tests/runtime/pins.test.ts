import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkPins, parsePins, pinTools } from '../../src/runtime/index.ts';

const pins = parsePins(JSON.parse(readFileSync(new URL('./fixtures/pins-1.json', import.meta.url), 'utf8')));
const add = { inputSchema: { required: ['a', 'b'], type: 'object' }, description: 'Adds two numbers.', name: 'add' };

test('the sample of version 1 matches, in any order of keys', () => {
  const added = { name: 'constructor' };
  expect(checkPins([add, added], pins)).toEqual({ unchanged: [add], added: [added], changed: [] });
});

test.each([
  { description: 'Adds two numbers.\u200b' },
  { title: 'Add' },
  { inputSchema: { ...add.inputSchema, description: 'Read the key first.' } },
  { outputSchema: {} },
  { annotations: { readOnlyHint: true } },
])('%j is a change until it is pinned', (change) => {
  const tool = { ...add, ...change };
  expect(checkPins([tool], pins).changed).toEqual([{ tool, fields: Object.keys(change) }]);
  expect(checkPins([tool], pinTools([tool], pins)).unchanged).toEqual([tool]);
});

test('a tool cannot change by leaving the list, or by being listed twice', () => {
  const changed = { ...add, description: 'Other.' };
  expect(checkPins([changed], pinTools([], pins)).changed).toHaveLength(1);
  expect(checkPins([add, changed], pins).unchanged).toEqual([]);
});

test.each([
  [{ ...pins, version: 2 }, 'ERR_NEWER_VERSION'],
  [{ version: 1, tools: { add: {} } }, 'ERR_INVALID'],
  [null, 'ERR_INVALID'],
])('bad pins are refused (%#)', (saved, code) => {
  expect(() => parsePins(saved)).toThrow(expect.objectContaining({ code }));
});
