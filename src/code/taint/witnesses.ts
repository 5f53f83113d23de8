import { withOne } from '../../core/collections.ts';
import type { Value } from '../flow/graph.ts';
import {
  CONFIRMED,
  DISPATCHED,
  DOUBT,
  GUESSED,
  IN_STRING,
  INTERPRETED,
  NO_OPTION,
  PASTED,
  QUOTED_SCRIPT,
  SAFE_FOR,
  SPLIT,
  SPREAD,
  UNSURE,
} from './marks.ts';
import type { Sink } from './sinks.ts';
import type { Fact, Solver, Step } from './solver.ts';
import { type Owner, type Visit, Visits } from './visits.ts';

/** One way from where an LLM writes to a sink. */
export interface Witness<Who extends Owner = Owner> {
  owner: Who;
  root: Value;
  /** With the steps inside the calls that it passes through. */
  steps: Step[];
  sink: Sink;
  marks: number;
}

const MAX_NEAR_TURNS = 4;
const MAX_STEPS = 400;
/** The doubt at which a way stops being certain, and the turns after which it does. */
const SURE = { common: { doubt: DOUBT.dispatch, turns: 6 }, other: { doubt: DOUBT.guess, turns: 12 } };
/** The uses for which each line that pastes the text is a way of its own. */
export const PARSED = new Set<Sink['use']>(['shell', 'sql', 'code', 'program']);

/** Whether what was done to the text on its whole way makes it harmless, although no one step did. */
function isDisarmed(marks: number, { use, row }: Sink): boolean {
  if (marks & NO_OPTION && (row.after || (use === 'program' && row.assumed))) return true;
  if (use === 'shell') return (marks & QUOTED_SCRIPT) !== 0 && (marks & IN_STRING) !== 0;
  return use === 'program' && (marks & (SPREAD | SPLIT | INTERPRETED)) === SPREAD;
}

function expand(step: Step, into: Step[], depth: number): void {
  const inside: Step[] = [];
  const seen = new Set<Fact>();
  for (
    let fact = depth > 0 ? step.exit : undefined;
    fact?.best && !seen.has(fact) && fact !== fact.entry;
    fact = fact.best.from
  ) {
    seen.add(fact);
    inside.push(fact.best);
  }
  into.push(step);
  for (const inner of inside.reverse()) if (into.length < MAX_STEPS) expand(inner, into, depth - 1);
}

/** Finds the shortest ways through a solved graph of facts, the surest first. */
export class Witnesses<Who extends Owner> {
  readonly #solver: Solver;
  readonly #into: Step[][];
  readonly #ownerAt: (value: Value) => Who | undefined;

  readonly #choicesAt: (call: Value) => number;

  constructor(
    solver: Solver,
    ownerAt: (value: Value) => Who | undefined,
    choicesAt: (call: Value) => number = () => 1,
  ) {
    this.#choicesAt = choicesAt;
    this.#solver = solver;
    this.#ownerAt = ownerAt;
    this.#into = new Array(solver.facts.length);
    for (const { steps } of solver.facts) {
      for (const step of steps) {
        this.#into[step.to.id] = withOne(this.#into[step.to.id] ?? [], step);
      }
    }
  }

  /** The facts from which text can still get to such a sink unsafely. */
  #leadingTo(use: Sink['use'], safe: number): Set<Fact> {
    const found = new Set(
      this.#solver.facts.filter(({ sinks }) => sinks?.some(({ sink, marks }) => sink.use === use && !(marks & safe))),
    );
    for (const { id } of found)
      for (const { from, marks } of this.#into[id] ?? []) if (!(marks & safe)) found.add(from);
    return found;
  }

  find(roots: readonly [Fact, Who][], use: Sink['use']): Witness<Who>[] {
    const safe = use === 'query' || use === 'reply' ? 0 : SAFE_FOR[use];
    const useful = this.#leadingTo(use, safe);
    if (useful.size === 0) return [];
    const visits = new Visits(this.#solver.facts.length, useful.size);
    // The surest ways are taken first, and last those on which a person is asked, or which may yet be disarmed.
    const queues: Visit<Who>[][] = Array.from({ length: DOUBT.limit + 2 }, () => []);

    const late = CONFIRMED | (use === 'shell' ? IN_STRING : 0);
    const add = (visit: Visit<Who>): unknown =>
      visit.doubt <= DOUBT.limit &&
      useful.has(visit.fact) &&
      visits.wants(visit) &&
      queues[visit.marks & late ? DOUBT.limit + 1 : visit.doubt]?.push(visit);
    for (const [fact, owner] of roots)
      add({
        fact,
        owner,
        branch: undefined,
        length: 0,
        turns: 0,
        marks: 0,
        doubt: 0,
        step: undefined,
        before: undefined,
      });
    const found: Witness<Who>[] = [];
    for (const queue of queues) {
      for (const visit of queue) {
        if (!visits.wants(visit)) continue;
        visits.add(visit);
        for (const hit of visit.fact.sinks ?? [])
          if (
            hit.sink.use === use &&
            !(hit.marks & safe) &&
            !(hit.sink.row.near && (visit.doubt > 0 || visit.turns > MAX_NEAR_TURNS)) &&
            !isDisarmed(visit.marks | hit.marks, hit.sink)
          )
            found.push(witnessOf(visit, hit));
        for (const step of visit.fact.steps)
          if (!(step.marks & safe) && useful.has(step.to)) add(this.#next(visit, step, use, useful));
      }
    }
    return found;
  }

  /** Whether most of the functions that a call picks among would do nothing of the kind with the text. */
  #isRare({ from, site }: Step, useful: Set<Fact>): boolean {
    const leading = from.steps.filter((step) => step.site === site && step.marks & DISPATCHED && useful.has(step.to));
    return leading.length * 2 < this.#choicesAt(site as Value);
  }

  #next(before: Visit<Who>, step: Step, use: Sink['use'], useful: Set<Fact>): Visit<Who> {
    const { to, marks, site } = step;
    const owner = (before.owner.isWrapper && this.#ownerAt(to.value)) || before.owner;
    const isFirstPaste = marks & ~before.marks & PASTED && PARSED.has(use);
    const entered = owner.isTool && to.entry === to ? site : undefined;
    const branch = isFirstPaste ? (step.exit?.value ?? site) : (before.branch ?? entered);
    return {
      fact: to,
      owner,
      branch,
      length: before.length + 1,
      turns: owner === before.owner ? before.turns + Number(site !== undefined) : 0,
      marks: before.marks | marks | (marks & DISPATCHED && this.#isRare(step, useful) ? UNSURE : 0),
      doubt: before.doubt + (step.doubt === DOUBT.hop && before.doubt === 0 ? 0 : step.doubt),
      step,
      before,
    };
  }
}

function witnessOf<Who extends Owner>(last: Visit<Who>, { sink, marks }: { sink: Sink; marks: number }): Witness<Who> {
  const outer: Step[] = [];
  let visit = last;
  for (; visit.before && visit.step; visit = visit.before) outer.push(visit.step);
  const steps: Step[] = [];
  for (const step of outer.reverse()) expand(step, steps, 6);
  // Paths and addresses are used all over a program, so a reply that strays into a shared object soon meets one.
  // So does a tool's argument meet a page.
  const isCommon = last.owner.isTool ? sink.use === 'html' : sink.use === 'file' || sink.use === 'fetch';
  const sure = isCommon ? SURE.common : SURE.other;
  const isUnsure = last.doubt >= sure.doubt || last.turns > sure.turns;
  return {
    owner: last.owner,
    root: visit.fact.value,
    steps,
    sink,
    marks: last.marks | marks | (last.doubt >= DOUBT.possible ? GUESSED : 0) | (isUnsure ? UNSURE : 0),
  };
}
