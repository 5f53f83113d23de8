import { appendTo } from '../collections.ts';

/** At least one of `take` must be chosen, or at least one of `drop` left out. `take` is never empty. */
export interface Clause<T> {
  take: T[];
  drop: T[];
}

/** The cost of each variable, by its number. */
export type Costs = readonly number[];

const filled = (length: number, value: number): Int32Array => new Int32Array(length).fill(value);

/** For each variable, how many clauses can take it. */
export function takeCounts(clauses: Clause<number>[], costs: Costs): Int32Array {
  const counts = filled(costs.length, 0);
  for (const { take } of clauses) for (const variable of take) (counts[variable] as number)++;
  return counts;
}

/** For each variable, the positions of the clauses that can take it. */
function takersOf(clauses: Clause<number>[], costs: Costs): number[][] {
  const takers = costs.map((): number[] => []);
  for (const [at, { take }] of clauses.entries()) for (const variable of take) takers[variable]?.push(at);
  return takers;
}

export function independentGroups(clauses: Clause<number>[], costs: Costs): Clause<number>[][] {
  const parents = Int32Array.from(costs.keys());
  const rootOf = (variable: number): number => {
    let at = variable;
    for (; parents[at] !== at; at = parents[at] as number) parents[at] = parents[parents[at] as number] as number;
    return at;
  };
  for (const { take, drop } of clauses) {
    const root = rootOf(take[0] as number);
    for (const variable of take) parents[rootOf(variable)] = root;
    for (const variable of drop) parents[rootOf(variable)] = root;
  }
  const groups = new Map<number, Clause<number>[]>();
  for (const clause of clauses) appendTo(groups, rootOf(clause.take[0] as number), clause);
  return [...groups.values()];
}

/** Leaves out each variable that costs at least as much as the cheapest members of all its clauses together. */
export function withoutDominated(clauses: Clause<number>[], costs: Costs): Clause<number>[] {
  const twoSided = new Set(clauses.flatMap(({ drop }) => drop));
  const byCheapest = new Map<number, Clause<number>[]>();
  for (const clause of clauses) {
    let [best, least] = [-1, Infinity];
    for (const variable of clause.take) {
      if ((costs[variable] as number) >= least || twoSided.has(variable)) continue;
      best = variable;
      least = costs[variable] as number;
    }
    appendTo(byCheapest, best, clause);
  }
  // What it costs to do without each variable. A stand-in is charged once, however many clauses it serves.
  const replacing = new Float64Array(costs.length);
  const lastStandIn = filled(costs.length, -2);
  for (const [standIn, served] of byCheapest) {
    for (const { take } of served) {
      for (const variable of take) {
        if (lastStandIn[variable] === standIn) continue;
        lastStandIn[variable] = standIn;
        (replacing[variable] as number) += variable === standIn ? Infinity : (costs[standIn] ?? Infinity);
      }
    }
  }
  const isNeeded = (variable: number): boolean => (replacing[variable] as number) > (costs[variable] as number);
  return clauses.map(({ take, drop }) => ({ take: take.filter(isNeeded), drop }));
}

/** For each clause, shortest first, the member that satisfies the most for its cost; then drops what became needless. */
export function greedily(unsorted: Clause<number>[], costs: Costs): number[] {
  const clauses = shortestFirst(unsorted);
  const takers = takersOf(clauses, costs);
  const gain = takeCounts(clauses, costs);
  const worth = (variable: number): number => (gain[variable] as number) / (costs[variable] as number);
  const chosen = new Set<number>();
  const hits = filled(clauses.length, 0);
  const isOpen = ({ drop }: Clause<number>, at: number): boolean =>
    hits[at] === 0 && drop.every((each) => chosen.has(each));
  while (clauses.some(isOpen)) {
    for (const [at, clause] of clauses.entries()) {
      if (!isOpen(clause, at)) continue;
      const best = clause.take.reduce((one, other) => (worth(other) > worth(one) ? other : one));
      chosen.add(best);
      for (const met of takers[best] ?? []) {
        if ((hits[met] as number)++ === 0) for (const other of clauses[met]?.take ?? []) (gain[other] as number)--;
      }
    }
  }
  for (const variable of [...chosen].sort((one, other) => (costs[other] as number) - (costs[one] as number))) {
    if (takers[variable]?.some((at) => hits[at] === 1)) continue;
    chosen.delete(variable);
    for (const at of takers[variable] ?? []) (hits[at] as number)--;
  }
  return [...chosen];
}

const shortestFirst = (clauses: Clause<number>[]): Clause<number>[] =>
  clauses.toSorted((one, other) => one.take.length - other.take.length);

export function renumber<T>(clauses: readonly Clause<T>[]): { numbered: Clause<number>[]; variables: T[] } {
  const numbers = new Map<T, number>();
  const number = (variable: T): number => numbers.get(variable) ?? numbers.set(variable, numbers.size).size - 1;
  const numbered = clauses.map(({ take, drop }) => ({ take: take.map(number), drop: drop.map(number) }));
  return { numbered, variables: [...numbers.keys()] };
}

/** No choice costs less than this: each clause in turn is charged what its cheapest member has left. */
export function lowerBound(clauses: Clause<number>[], costs: Costs): number {
  const left = Float64Array.from(costs);
  let total = 0;
  for (const { take, drop } of shortestFirst(clauses)) {
    if (drop.length > 0) continue;
    const charge = take.reduce((least, each) => Math.min(least, left[each] as number), Infinity);
    if (charge <= 0) continue;
    for (const variable of take) (left[variable] as number) -= charge;
    total += charge;
  }
  return total;
}
