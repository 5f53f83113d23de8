import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { RULES } from '../../src/core/rules/index.ts';
import { analyze, parseModel } from '../../src/index.ts';
import { ruleExample } from '../docs/support.ts';

const fitsSchema = addFormats(new Ajv()).compile(JSON.parse(readFileSync('edgecut.schema.json', 'utf8')));

// The examples of drift need source code, and are run with the tests of discovery.
test.each(RULES.map(({ id }) => id).filter((id) => id !== 'drift'))('the manual shows %s before and after', (rule) => {
  const examples = ruleExample(rule).map((text) => load(`edgecut: 1\n${text}`));
  expect(examples.map((model) => analyze(parseModel(model)).findings.some((finding) => finding.rule === rule))).toEqual(
    [true, false],
  );
  expect(examples.map((model) => fitsSchema(model))).toEqual([true, true]);
});

test('the published schema refuses a typo', () => {
  expect(fitsSchema({ edgecut: 1, tools: { a: { efects: [] } } })).toBe(false);
});
