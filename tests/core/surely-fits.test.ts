import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { toJSONSchema } from 'zod/mini';
import { modelProblems } from '../../src/core/model/problems.ts';
import { modelFileSchema } from '../../src/core/model/schema.ts';
import { KNOWN_KEYWORDS, surelyFits } from '../../src/core/model/surely-fits.ts';
import { ROOT } from '../support/cli.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const published = JSON.parse(read('edgecut.schema.json'));

const SOUND = {
  ...load(read('examples/code-review/vulnerable/edgecut.yaml')),
  repository: { private: true, permissions: { contents: 'read' }, environments: { live: { reviewers: true } } },
  controls: { list: { kind: 'allowlist', on: ['a'], allow: ['a.example', { to: 'b.example', readers: 'staff' }] } },
  handoffs: { verdict: { schema: { type: 'boolean' } } },
  accept: [{ finding: 'a', severity: 'high', owner: 'b', until: '2028-02-29', reason: 'c' }],
  fix: { costs: { approval: 'never' } },
};

function* subschemas(schema) {
  yield schema;
  const { anyOf = [], properties = {}, items, propertyNames, additionalProperties } = schema;
  for (const inner of [...anyOf, ...Object.values(properties), items, propertyNames, additionalProperties])
    if (inner) yield* subschemas(inner);
}

test('the quick check knows every constraint of the format', () => {
  const fresh = toJSONSchema(modelFileSchema, { target: 'draft-7', io: 'input' });
  expect(published).toMatchObject(fresh);
  for (const schema of subschemas(published)) {
    if (schema.type === 'number' || schema.type === 'integer') continue;
    expect(KNOWN_KEYWORDS).toEqual(expect.arrayContaining(Object.keys(schema)));
    if (schema.format) expect(schema.pattern).toBeDefined();
    if (schema.anyOf) expect(Object.keys(schema).filter((key) => key !== 'description')).toEqual(['anyOf']);
  }
});

function* places(value) {
  for (const key of value && typeof value === 'object' ? Object.keys(value) : []) {
    yield [value, key];
    yield* places(value[key]);
  }
}

test('the quick check passes nothing in which the full check finds a fault', () => {
  expect(surelyFits(SOUND)).toBe(true);
  const odd = [undefined, null, '', 'x', 'unknown', '2027-02-29', 1, 2, true, [], [''], ['exec'], {}, new Date(0)];
  const keys = ['', 'x', 'constructor', 'toString', 'kind', 'description', 'private'];
  const edit = fc.tuple(fc.nat(), fc.constantFrom('set', 'delete', ...keys), fc.constantFrom(...odd));
  let passed = 0;
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
      const file = structuredClone(SOUND);
      for (const [at, how, value] of edits) {
        const all = [...places(file)];
        const [holder, key] = all[at % all.length];
        if (how === 'delete') delete holder[key];
        else holder[how === 'set' ? key : how] = structuredClone(value);
      }
      if (!surelyFits(file)) return;
      passed++;
      expect(modelProblems(file)).toEqual([]);
    }),
    { numRuns: 3000 },
  );
  expect(passed).toBeGreaterThan(100);
});
