import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONG_PART, LONG_RUN, RUN_ALPHABET, Signs } from '../../src/guards/secrets/signs.ts';

const SIGNS = ['pw', 'pass', 'password', 'a0', ' -u ', '密码', '0\u00a0'];
const rules = SIGNS.map((sign) => ({ signs: [sign], findAt: () => 0 }));
const runRule = { signs: [], atLongRuns: true, findAt: () => 0 };
const signs = new Signs([...rules, runRule]);

const piece = fc.oneof(
  fc.constantFrom(
    ...SIGNS,
    'PASS',
    'A7',
    'p',
    ' ',
    'é',
    '😀',
    '\ud83d',
    'x'.repeat(LONG_RUN - 1),
    'x'.repeat(LONG_RUN),
  ),
  fc.string({ unit: 'binary', maxLength: 2 }),
);
// The filler moves the pieces onto the border between two blocks.
const filler = fc.oneof(
  fc.constant(''),
  fc.tuple(fc.constantFrom(' ', '—'), fc.integer({ min: 8150, max: 8192 })).map(([unit, count]) => unit.repeat(count)),
);
const texts = fc.tuple(filler, fc.array(piece, { maxLength: 20 })).map(([lead, pieces]) => lead + pieces.join(''));

function placesIn(text, wanted) {
  const places = [];
  signs.scan(text, (rule, at) => {
    if (rule === wanted) places.push(at);
    return at + 1;
  });
  return places;
}

test('a rule is called at each of its signs and nowhere else, as a plain search finds them', () => {
  fc.assert(
    fc.property(texts, fc.constantFrom(...rules), (text, rule) => {
      const plain = new RegExp(`(?=${rule.signs[0].replace('0', '\\d')})`, 'gi');
      expect(placesIn(text, rule)).toEqual([...text.matchAll(plain)].map(({ index }) => index));
    }),
    { numRuns: 500 },
  );
});

test('the start of every run that could hold a token is seen', () => {
  const runs = new RegExp(`${RUN_ALPHABET.source}{${LONG_RUN},}`, 'g');
  fc.assert(
    fc.property(texts, (text) => {
      const hasLongPart = ([run]) => run.split(/[.:]/).some(({ length }) => length >= LONG_PART);
      const starts = [...text.matchAll(runs)].filter(hasLongPart).map(({ index }) => index);
      expect(placesIn(text, runRule)).toEqual(expect.arrayContaining(starts));
    }),
    { numRuns: 500 },
  );
});
