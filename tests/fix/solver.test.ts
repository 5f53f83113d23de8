import fc from 'fast-check';
import loadHighs from 'highs';
import { expect, test } from 'vitest';
import { Solver } from '../../src/core/fix/solver.ts';

const highs = await loadHighs();

function problems(size, maxClauses) {
  const variables = (maxLength, minLength) => fc.uniqueArray(fc.nat(size - 1), { minLength, maxLength });
  const clause = fc
    .record({
      take: variables(4, 1),
      drop: fc.oneof({ weight: 6, arbitrary: fc.constant([]) }, variables(2, 1)),
      hub: fc.nat(5),
    })
    .map(({ take, drop, hub }) => {
      const all = [...new Set(hub < 2 ? [...take, hub] : take)];
      return { take: all, drop: drop.filter((each) => !all.includes(each)) };
    });
  return fc.record({
    clauses: fc.array(clause, { minLength: 1, maxLength: maxClauses, size: 'max' }),
    costs: fc.array(fc.integer({ min: 1, max: 20 }), { minLength: size, maxLength: size }),
  });
}

function leastCost({ clauses, costs }) {
  const rows = clauses.map(
    ({ take, drop }) =>
      `${take.map((v) => `+ x${v}`).join(' ')} ${drop.map((v) => `- x${v}`).join(' ')} >= ${1 - drop.length}`,
  );
  const objective = costs.map((cost, v) => `${cost} x${v}`).join(' + ');
  const names = costs.map((_, v) => `x${v}`).join(' ');
  return Math.round(
    highs.solve(`Minimize\n${objective}\nSubject To\n${rows.join('\n')}\nBinary\n${names}\nEnd`).ObjectiveValue,
  );
}

const satisfies = (chosen, clauses) =>
  clauses.every(({ take, drop }) => take.some((v) => chosen.has(v)) || drop.some((v) => !chosen.has(v)));

test.each([
  [10, 14, 100],
  [90, 70, 25],
])('with %i variables, a proved choice costs what another solver finds', (size, maxClauses, numRuns) => {
  let proofs = 0;
  fc.assert(
    fc.property(problems(size, maxClauses), (problem) => {
      const { chosen, proved } = new Solver().choose(problem.clauses, (v) => problem.costs[v]);
      expect(satisfies(new Set(chosen), problem.clauses)).toBe(true);
      if (!proved) return;
      proofs++;
      expect(chosen.reduce((sum, v) => sum + problem.costs[v], 0)).toBe(leastCost(problem));
    }),
    { numRuns },
  );
  expect(proofs).toBeGreaterThan(numRuns * 0.9);
});

test('past its size, it gives a valid choice and claims no proof', () => {
  // A ring of triangles needs two of every three, and the lower bound sees one of every two.
  const clauses = Array.from({ length: 900 }, (_, at) =>
    [1, 2].map((step) => ({ take: [at, (at + step) % 900], drop: at % 50 ? [] : [(at + 7) % 900] })),
  ).flat();
  const { chosen, proved } = new Solver().choose(clauses, () => 1);
  expect(satisfies(new Set(chosen), clauses)).toBe(true);
  expect(proved).toBe(false);
  expect(chosen.length).toBeLessThan(700);
});
