import { appendTo } from '../analysis/controls.ts';

/** At least one of `take` must be chosen, or at least one of `drop` left out. `take` is never empty. */
export interface Clause<T> {
  take: T[];
  drop: T[];
}

export type Cost = (variable: number) => number;

export function occurrences(clauses: Clause<number>[], sides: ('take' | 'drop')[]): Map<number, Clause<number>[]> {
  const found = new Map<number, Clause<number>[]>();
  for (const clause of clauses) {
    for (const side of sides) {
      for (const variable of clause[side]) appendTo(found, variable, clause);
    }
  }
  return found;
}

export function independentGroups(clauses: Clause<number>[]): Clause<number>[][] {
  const unvisited = occurrences(clauses, ['take', 'drop']);
  const placed = new Set<Clause<number>>();
  const groups: Clause<number>[][] = [];
  for (const first of clauses) {
    if (placed.has(first)) continue;
    placed.add(first);
    const group = [first];
    for (const { take, drop } of group) {
      for (const variable of drop.length ? [...take, ...drop] : take) {
        for (const other of unvisited.get(variable) ?? [])
          if (!placed.has(other) && placed.add(other)) group.push(other);
        unvisited.delete(variable);
      }
    }
    groups.push(group);
  }
  return groups;
}

/** Leaves out each variable that costs at least as much as the cheapest members of all its clauses together. */
export function withoutDominated(clauses: Clause<number>[], cost: Cost): Clause<number>[] {
  const twoSided = new Set(clauses.flatMap(({ drop }) => drop));
  const cheapest = new Map<Clause<number>, number | undefined>();
  for (const clause of clauses) {
    let best: number | undefined;
    for (const variable of clause.take) {
      if (!twoSided.has(variable) && (best === undefined || cost(variable) < cost(best))) best = variable;
    }
    cheapest.set(clause, best);
  }
  const dominated = new Set<number>();
  for (const [variable, own] of occurrences(clauses, ['take'])) {
    const standIns = new Set(own.map((clause) => cheapest.get(clause)));
    if (standIns.has(variable) || standIns.has(undefined)) continue;
    let total = 0;
    for (const standIn of standIns) total += cost(standIn as number);
    if (total <= cost(variable)) dominated.add(variable);
  }
  return clauses.map(({ take, drop }) => ({ take: take.filter((variable) => !dominated.has(variable)), drop }));
}

/** For each clause, shortest first, the member that satisfies the most for its cost; then drops what became needless. */
export function greedily(clauses: Clause<number>[], cost: Cost): number[] {
  const takers = occurrences(clauses, ['take']);
  const gain = new Map([...takers].map(([variable, own]) => [variable, own.length]));
  const worth = (variable: number): number => (gain.get(variable) as number) / cost(variable);
  const chosen = new Set<number>();
  const hits = new Map(clauses.map((clause) => [clause, 0]));
  const isOpen = (clause: Clause<number>): boolean =>
    !hits.get(clause) && clause.drop.every((each) => chosen.has(each));
  const count = (variable: number, step: number): void => {
    for (const clause of takers.get(variable) ?? []) {
      if (hits.get(clause) === 0) for (const other of clause.take) gain.set(other, (gain.get(other) as number) - 1);
      hits.set(clause, (hits.get(clause) as number) + step);
    }
  };
  for (let open = clauses.filter(isOpen); open.length > 0; open = clauses.filter(isOpen)) {
    for (const clause of open.sort((one, other) => one.take.length - other.take.length)) {
      if (!isOpen(clause)) continue;
      const best = clause.take.reduce((one, other) => (worth(other) > worth(one) ? other : one));
      chosen.add(best);
      count(best, 1);
    }
  }
  for (const variable of [...chosen].sort((one, other) => cost(other) - cost(one))) {
    if (takers.get(variable)?.some((clause) => hits.get(clause) === 1)) continue;
    chosen.delete(variable);
    count(variable, -1);
  }
  return [...chosen];
}

export function renumber<T>(clauses: readonly Clause<T>[]): { numbered: Clause<number>[]; variables: T[] } {
  const numbers = new Map<T, number>();
  const number = (variable: T): number => numbers.get(variable) ?? numbers.set(variable, numbers.size).size - 1;
  const numbered = clauses.map(({ take, drop }) => ({ take: take.map(number), drop: drop.map(number) }));
  return { numbered, variables: [...numbers.keys()] };
}

/** No choice costs less than this: each clause in turn is charged what its cheapest member has left. */
export function lowerBound(clauses: Clause<number>[], cost: Cost): number {
  const charged = new Map<number, number>();
  let total = 0;
  for (const { take, drop } of clauses.toSorted((one, other) => one.take.length - other.take.length)) {
    if (drop.length > 0) continue;
    const charge = take.reduce((least, each) => Math.min(least, cost(each) - (charged.get(each) ?? 0)), Infinity);
    if (charge <= 0) continue;
    for (const variable of take) charged.set(variable, (charged.get(variable) ?? 0) + charge);
    total += charge;
  }
  return total;
}
