import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../src/core/analysis/analyze.ts';
import { planFix } from '../../src/core/fix/plan.ts';
import { Search } from '../../src/core/fix/search.ts';
import { parseModel } from '../../src/core/model/parse.ts';
import { CHANGE_KINDS } from '../../src/core/model/vocabulary.ts';
import { randomModel } from './random-model.ts';

const today = '2030-01-01';
const numRuns = Number(process.env.FUZZ_RUNS ?? 120);
const MAX_SUBSETS = 1500;

/** Every subset of the candidates that costs less than `limit`. Undefined when there are too many to try. */
function subsetsBelow(candidates, limit) {
  let subsets = [{ cost: 0, members: [] }];
  for (const candidate of candidates) {
    const grown = subsets.filter(({ cost }) => cost + candidate.cost < limit - 1e-6);
    subsets = subsets.concat(
      grown.map(({ cost, members }) => ({ cost: cost + candidate.cost, members: [...members, candidate] })),
    );
    if (subsets.length > MAX_SUBSETS) return undefined;
  }
  return subsets;
}

const cost = fc.oneof({ weight: 2, arbitrary: fc.integer({ min: 3, max: 12 }) }, fc.constant('never'));
const costs = fc.record(Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, cost])), { noNullPrototype: true });

test('no subset of the candidate changes is cheaper than the plan, and every plan passes', () => {
  let compared = 0;
  fc.assert(
    fc.property(randomModel, costs, fc.constantFrom('high', 'high', 'blocker', 'medium'), (data, costs, failOn) => {
      const model = parseModel({ ...data, fix: { costs } });
      const options = { today, failOn, details: new Map() };
      const plan = planFix(model, options);
      for (const each of [plan, ...plan.alternatives]) {
        const { verdict } = analyze(parseModel(JSON.parse(JSON.stringify(each.model))), options);
        expect(verdict === 'fail').toBe(each.remaining.length > 0);
        expect(each.cost).toBeGreaterThanOrEqual(plan.cost);
      }
      expect(plan.optimal).toBe(plan.remaining.length === 0);
      const { catalogue } = new Search(model, options);
      const subsets = subsetsBelow(catalogue.all, plan.optimal ? plan.cost : Number.POSITIVE_INFINITY);
      if (plan.changes.length === 0 && plan.optimal) return;
      if (subsets) compared++;
      for (const { members } of subsets ?? []) expect(analyze(catalogue.apply(members), options).verdict).toBe('fail');
    }),
    { numRuns },
  );
  expect(compared).toBeGreaterThan(numRuns / 4);
}, 600_000);

test('with the default costs, every model gets a plan at every threshold, and is itself left alone', () => {
  fc.assert(
    fc.property(randomModel, fc.constantFrom('high', 'blocker', 'low', 'note'), (data, failOn) => {
      const model = parseModel(data);
      const before = JSON.stringify(model);
      const plan = planFix(model, { today, failOn });
      expect(JSON.stringify(model)).toBe(before);
      if (failOn !== 'high' && failOn !== 'blocker') return;
      expect(plan).toMatchObject({ optimal: true, remaining: [] });
      const failing = analyze(model, { today, failOn }).findings.filter(
        ({ status, severity }) => status === 'open' && (severity === failOn || severity === 'blocker'),
      );
      expect(plan.changes.flatMap(({ closes }) => closes)).toEqual(expect.arrayContaining(failing.map(({ id }) => id)));
      for (const { closes } of plan.changes) expect(closes).not.toEqual([]);
    }),
    { numRuns },
  );
}, 600_000);
