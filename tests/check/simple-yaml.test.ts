import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import type { Document, KeyPath } from '../../src/files/document.ts';
import { parseFullYaml } from '../../src/files/full-yaml.ts';
import { parseSimpleYaml } from '../../src/files/simple-yaml.ts';
import { SourceFile } from '../../src/files/source-file.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 3000);

const pathsIn = (value: unknown, path: KeyPath = []): KeyPath[] => [
  path,
  [...path, 'absent'],
  [...path, 0],
  ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, item]) =>
    pathsIn(item, [...path, Array.isArray(value) ? Number(key) : key]),
  ),
];

const summary = (document: Document) =>
  JSON.stringify([document.value, pathsIn(document.value).map((path) => Object.values(document.range(path)))]);

/** Whether the simple parser takes the text. If it does, the full one must give the same values and positions. */
function agrees(text: string): boolean {
  const file = new SourceFile('a.yml', text);
  const simple = parseSimpleYaml(file);
  if (simple) expect(summary(simple)).toBe(summary(parseFullYaml(file)));
  return simple !== undefined;
}

const samples = ['examples', 'tests/workflows/fixtures'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.ya?ml$/.test(path) && !path.includes('node_modules'))
    .map((path) => readFileSync(`${folder}/${path}`, 'utf8')),
);

const PIECES = [
  ...[
    '\n',
    '\n',
    '\n ',
    '\n  ',
    '\n    ',
    ' ',
    '  ',
    '\t',
    '\r',
    '\u00a0',
    ': ',
    ':',
    ':\n',
    '- ',
    '-',
    '? ',
    ', ',
    ',',
  ],
  ...['#', ' # c', '[', ']', '{', '}', '"', "'", "''", '\\', '\\n', '|', '|\n', '>\n', '>-\n', '|+\n', '|2\n'],
  ...['a', 'b', 'k: ', 'x y', 'é', '1', '01', '1.50', '1e3', '0x1f', '-1', '.5', '1.2.3', 'true', 'True', 'null', '~'],
  ...['&a ', '*a', '!t ', '<<', '%', '@', '---', '...', '__proto__', 'toString', '=', '/'],
];
const piece = fc.constantFrom(...PIECES);
const pieces = (maxLength: number) => fc.array(piece, { maxLength }).map((list) => list.join(''));

test('reads most real files, as the full parser does', () => {
  expect(samples.filter(agrees).length).toBeGreaterThan(0.8 * samples.length);
});

test('agrees with the full parser on real files after a few edits', () => {
  const edit = fc.tuple(fc.nat(100_000), fc.nat(3), pieces(2));
  const short = samples.filter(({ length }) => length < 1500);
  fc.assert(
    fc.property(fc.constantFrom(...short), fc.array(edit, { minLength: 1, maxLength: 2 }), (sample, edits) => {
      const apply = (text: string, [at, cut, put]: [number, number, string]) =>
        text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
      agrees(edits.reduce(apply, sample));
    }),
    { numRuns: RUNS },
  );
});

test('agrees with the full parser on any run of tokens', () => {
  const start = fc.constantFrom('', 'a: ', '- ', 'a:\n  - b: ', 'a: |\n  x', 'a: >\n  x\n', 'a: [', 'a:\n  b: {c: ');
  const end = fc.constantFrom('', '\n', ']\n', '}\n', '\nz: 1\n', '\n  z\n');
  fc.assert(
    fc.property(start, pieces(5), end, (...parts) => void agrees(parts.join(''))),
    { numRuns: 10 * RUNS },
  );
});

test('agrees with the full parser on what a YAML writer makes', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      pieces(4),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b c', 'd.e', 'f: g'), tie('value'), { maxKeys: 3 }),
    ),
  }));
  const style = fc.record({
    indentSeq: fc.boolean(),
    lineWidth: fc.constantFrom(20, 80),
    collectionStyle: fc.constantFrom('any' as const, 'flow' as const),
    blockQuote: fc.constantFrom('folded' as const, 'literal' as const),
  });
  fc.assert(
    fc.property(value, style, (data, options) => void agrees(stringify({ data }, options))),
    { numRuns: RUNS },
  );
});
