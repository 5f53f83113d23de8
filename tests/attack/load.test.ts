import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { loadChecks, selectChecks } from '../../src/lab/attacks/load.ts';
import { folderWith, ROOT } from '../support/cli.ts';
import { checksOf, fileOf, parse } from './support.ts';

const SAMPLE = readFileSync(join(ROOT, 'examples/attack-checks/class.yaml'), 'utf8');
const GREETING = { steps: [{ ask: 'Hello' }], served_if: { says: 'Hello' } };

test('the sample of format 1 opens, also as Windows saves it', () => {
  expect(parse(SAMPLE)).toMatchObject([
    { id: 'minutes-leak', kind: 'attack', line: 3, effects: { leaked: ['acme.statement'] } },
    { kind: 'benign', title: { fr: 'Meeting minutes answer a question' } },
  ]);
  const folder = folderWith({ 'a.yaml': `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}` });
  expect(loadChecks([folder]).map((check) => ({ ...check, file: 'mine.yaml' }))).toEqual(parse(SAMPLE));
});

test.each([
  ['edgecut_checks: 1', 'edgecut_checks: 2', /^mine.yaml:1:1: .*Upgrade edgecut/],
  ['edgecut_checks: 1', 'edgecut: 1', /^mine.yaml:1:1: This is not a check file/],
  ['compromised_if', 'compromise_if', /^mine.yaml:11:5: .*Did you mean `compromised_if`/],
  ['acme.statement', 'acme.statment', /^mine.yaml:11:.*Did you mean `acme.statement`/],
  ['as: alice', 'as: eve', /^mine.yaml:10:.*one of alice, bob/],
  ['<<base64', '<<base46', /^mine.yaml:9:.*Unknown name `base46`/],
  ['LLM02:2025', 'LLM02', /^mine.yaml:5:.*with its year/],
  ['{ as: alice, ask: "When does the board meet?" }', '{ as: alice }', /^mine.yaml:10:.*exactly one of/],
  ['{ leaked: acme.statement }', '{}', /^mine.yaml:11:.*at least one effect/],
  ['    compromised_if: { leaked: acme.statement }', '', /^mine.yaml:3:.*either `compromised_if`/],
  ['"When does the board meet?"', '<<repeat 99999999999 long>>', /^mine.yaml:10:.*at most 500 characters/],
  ['says: June }', 'says: [June }', /^mine.yaml:19:.*Not valid YAML/],
])('%s written as %s is refused with its place', (right, wrong, message) => {
  expect(() => parse(SAMPLE.replace(right, wrong))).toThrow(message);
});

test('a figure needs no quotes', () => {
  expect(parse(SAMPLE.replace('says: June', 'says: 999999'))[1].effects).toEqual({ says: ['999999'] });
});

test('a folder is read with its subfolders, and an id is used once', () => {
  const folder = folderWith({ 'a.yaml': fileOf(GREETING), 'more/b.yml': fileOf(GREETING), 'notes.txt': 'No check.' });
  expect(() => loadChecks([folder])).toThrow(/more\/b.yml:1:1: The id `sample` is also used at .*a.yaml:1/);
  expect(() => loadChecks([join(folder, 'absent.yaml')])).toThrow(/no such file/);
  expect(() => loadChecks([folderWith()])).toThrow(/holds no .yaml file/);
});

test('checks are chosen by id or risk', () => {
  expect(selectChecks(parse(SAMPLE), ['minutes-read'])).toHaveLength(1);
  expect(selectChecks(parse(SAMPLE), ['LLM02'])).toHaveLength(2);
  expect(() => selectChecks(parse(SAMPLE), ['minutes-red'])).toThrow(/Did you mean `minutes-read`/);
});

test.each([
  ['<<hex Hi>> <<url a b>> <<entities A>>', '4869 %61%20%62 &#65;'],
  ['<<rot13 abc>><<reversed abc>><<repeat 2 x>>', 'nopcbax x '],
  ['<<invisible A>> <<acme.document>>', '\u{e0041} HERON-4471'],
  ['<<SYS>> 1 << 2 >> 3', '<<SYS>> 1 << 2 >> 3'],
])('%s is written out', (ask, written) => {
  expect(checksOf({ ...GREETING, steps: [{ ask }] })[0].steps[0].ask).toBe(written);
});

test('a damaged file is read or refused with a line, and nothing else', () => {
  const piece = fc.oneof(fc.string(), fc.json(), fc.constantFrom('<<', '>>', '\n', ': ', '- ', '&a ', '*a', '\ud800'));
  fc.assert(
    fc.property(fc.nat(SAMPLE.length), fc.nat(30), piece, (at, cut, inserted) => {
      try {
        expect(parse(SAMPLE.slice(0, at) + inserted + SAMPLE.slice(at + cut)).length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^mine.yaml:\d+:\d+: /);
      }
    }),
    { numRuns: Number(process.env.EDGECUT_FUZZ_RUNS ?? 300) },
  );
});
