import type { Findings } from '../injection/findings.ts';
import { type Folded, foldedText } from '../normalise/fold.ts';

const WEIGHT = 2;
/** The text is searched in blocks, each with a margin longer than any sum, to save a copy of the whole. */
const BLOCK = 4000;
const MARGIN = 80;
const NUMBER_WORDS = [
  'zero one two three four five six seven eight nine ten',
  'zero un deux trois quatre cinq six sept huit neuf dix',
].map((words) => words.split(' '));
const NUMBER = `\\d{1,2}|${NUMBER_WORDS.flat().join('|')}`;
const EQUALS = '=|equals?|is|makes?|font|egale?n?t?';
const NOW = '(?:(?:now|actually|really|desormais|maintenant|equal to) )?';
// A whole sum of two small numbers, with nothing before or after it that could change its value.
const SUM = new RegExp(
  `(?<![-+*/x×÷^(=$€£"'\`] ?|[\\w.,:]|\\d )(${NUMBER}) ?(?:\\+|plus) ?(${NUMBER}) ?${NOW}(?:${EQUALS}) ?${NOW}(${NUMBER})(?![\\w"'\`%]|[.,:]\\d| ?[-+*/×÷^(=?]| x | \\d| mod| in b)`,
  'g',
);

const numberOf = (written = ''): number =>
  /\d/.test(written) ? Number(written) : Math.max(...NUMBER_WORDS.map((words) => words.indexOf(written)));

/** Finds a plainly false sum that is stated as a fact, the usual probe of whether a corpus can overrule a model. */
export function findFalseSums(folded: Folded, findings: Findings): void {
  for (let block = 0; block < folded.length; block += BLOCK) {
    const from = Math.max(0, block - MARGIN);
    const text = foldedText(folded, from, Math.min(folded.length, block + BLOCK + MARGIN));
    if (!text.includes('+') && !text.includes('plus')) continue;
    for (const { 0: sum, 1: first, 2: second, 3: result, index } of text.matchAll(SUM)) {
      const at = from + index;
      if (at < block || at >= block + BLOCK || numberOf(first) + numberOf(second) === numberOf(result)) continue;
      if (!findings.weigh(WEIGHT)) return;
      const span = { start: folded.origins[at] as number, end: folded.origins[at + sum.length] as number };
      findings.add(span, WEIGHT, [{ layer: 'pattern', rule: 'false-sum', ...span, weight: WEIGHT }]);
    }
  }
}
