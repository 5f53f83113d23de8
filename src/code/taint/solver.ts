import { remembered, withOne } from '../../core/collections.ts';
import type { Edge } from '../calls/call-graph.ts';
import type { Value } from '../flow/graph.ts';
import type { CallContext } from './call-contexts.ts';
import { DISPATCHED, DOUBT, GUESSED, SAFE, STORED } from './marks.ts';
import type { Path } from './paths.ts';
import type { Sink } from './sinks.ts';

/** Steps allowed for each call of the program. The doubtful ways come last, and get no more than the first figure. */
const STEPS_PER_CALL = { doubtful: 2, sure: 8 };
const MIN_CALLS = 25_000;
/** Where a value holds text in more places than this, a further one is known by its first field alone. */
const MAX_PATHS = 8;

/** One step of text, from one fact to the next. */
export interface Step {
  from: Fact;
  to: Fact;
  marks: number;
  doubt: number;
  /** The line that a reader would want to see. */
  site: Value | undefined;
  /** For a step over a call: the fact at which the callee gave the text back. */
  exit: Fact | undefined;
}

interface Caller {
  from: Fact;
  edge: Edge;
  marks: number;
}

const NO_STEPS: readonly Step[] = [];

/** Text is at `path` in `value`. */
export class Fact {
  readonly id: number;
  readonly value: Value;
  readonly path: Path;
  /** The value was changed to hold it, so whatever the value came from holds it too. */
  readonly isWritten: boolean;
  /** The parameter's fact that this one follows from, within one call. Without it, the fact holds for every caller. */
  entry: Fact | undefined;
  /** What has happened on every way from `entry`, and the last step of the best such way. */
  marks = -1;
  /** The least doubt with which any text gets here. */
  doubt = DOUBT.limit + 1;
  isVisited = false;
  best: Step | undefined;
  steps = NO_STEPS;
  sinks: { sink: Sink; marks: number }[] | undefined;
  /** On an entry: its function's summary, and the calls that use it. */
  exits: Fact[] | undefined;
  callers: Caller[] | undefined;
  /** On an entry: the constants that those calls pass. */
  context: CallContext | undefined;

  constructor(id: number, value: Value, path: Path, isWritten: boolean, entry: Fact | undefined) {
    this.id = id;
    this.value = value;
    this.path = path;
    this.isWritten = isWritten;
    this.entry = entry;
  }
}

/** A field's cell stands for every instance of its class, so text that is put there may come out anywhere. */
function doubtOf({ value: from, doubt }: Fact, to: Value, marks: number, site: Value | undefined): number {
  if (marks & GUESSED) return DOUBT.guess;
  if (marks & STORED) return DOUBT.stored;
  return from.fn.parent && !to.fn.parent && (site !== undefined || from.op === 'load')
    ? DOUBT.shared
    : from === from.fn.returned && doubt > 0
      ? DOUBT.hop
      : 0;
}

/** What a fact follows from: an entry, or for an entry itself the number of its context. */
type Start = Fact | number | undefined;

const keyOf = (path: Path, isWritten: boolean, start: Start): number =>
  ((typeof start === 'number' ? start * 2 + 1 : start ? start.id * 2 + 2 : 0) * 2 + Number(isWritten)) * 2 ** 26 +
  (path.id % 2 ** 26);
const keyOfFact = (fact: Fact): number =>
  keyOf(fact.path, fact.isWritten, fact.entry === fact ? (fact.context?.id ?? 0) : fact.entry);

export interface Transfer {
  /** Says through the solver what follows from a fact. */
  visit(fact: Fact, solver: Solver): void;
  /** Where text that leaves a function at `exit` arrives in the caller, which it `cameIn` from or did not. */
  back(edge: Edge, exit: Fact, cameIn: boolean): { value: Value; isWritten: boolean }[];
  contextOf(edge: Edge, from: Fact): CallContext | undefined;
  /** Of the marks that text gets inside a call, those that hold for its result. */
  heldAfter(call: Value, marks: number): number;
  /** The calls of the function that a fact leaves, or undefined if it leaves none. */
  leaves(fact: Fact): readonly Edge[] | undefined;
}

/**
 * Tabulation: a function is analysed once for each parameter and path by which text enters it, and that summary
 * serves all its callers. What comes out is a graph of facts in which every way is one that calls and returns allow.
 */
export class Solver {
  readonly facts: Fact[] = [];
  /** Where a limit kept text from being followed. */
  readonly unfollowed = new Set<Value>();
  readonly #calls: number;
  #steps = 0;
  readonly #transfer: Transfer;
  readonly #whole: Path;
  readonly #byValue = new Map<Value, Fact[]>();
  /** For a value with many facts, the same by their keys. */
  readonly #byKey = new Map<Value, Map<number, Fact>>();
  readonly #pathCounts = new Map<Value, Set<Path>>();
  /** The facts to visit, by their doubt. */
  readonly #pending: Fact[][] = Array.from({ length: DOUBT.limit + 1 }, () => []);

  constructor(transfer: Transfer, whole: Path, calls: number) {
    this.#calls = Math.max(calls, MIN_CALLS);
    this.#transfer = transfer;
    this.#whole = whole;
  }

  #fact(value: Value, wanted: Path, isWritten: boolean, entry: Start): Fact {
    const known = this.factsOf(value);
    const isCrowded = known.length >= MAX_PATHS;
    const path = isCrowded ? this.#limited(value, wanted.kept) : wanted.kept;
    const key = keyOf(path, isWritten, entry);
    const byKey = isCrowded
      ? remembered(this.#byKey, value, () => new Map(known.map((fact) => [keyOfFact(fact), fact])))
      : undefined;
    const found = byKey ? byKey.get(key) : known.find((fact) => keyOfFact(fact) === key);
    if (found) return found;
    const fact = new Fact(this.facts.length, value, path, isWritten, typeof entry === 'number' ? undefined : entry);
    if (typeof entry === 'number') [fact.entry, fact.marks] = [fact, 0];
    this.#byValue.set(value, withOne(known, fact));
    byKey?.set(key, fact);
    this.facts.push(fact);
    return fact;
  }

  #limited(value: Value, path: Path): Path {
    const paths = this.#pathCounts.get(value) ?? new Set(this.factsOf(value).map((fact) => fact.path));
    this.#pathCounts.set(value, paths);
    if (paths.size < MAX_PATHS) paths.add(path);
    return paths.has(path) || path.isWhole ? path : this.#whole.under(path.key as string);
  }

  root(value: Value, path: Path): Fact {
    return this.#reach(this.#fact(value, path, false, undefined), 0);
  }

  /** A tool's result goes to the LLM, and not to the code that may also call it. */
  argument(value: Value, path: Path): Fact {
    return this.#reach(this.#fact(value, path, false, 0), 0);
  }

  #reach(fact: Fact, doubt: number): Fact {
    if (doubt < fact.doubt && !fact.isVisited) this.#pending[doubt]?.push(fact);
    fact.doubt = Math.min(fact.doubt, doubt);
    return fact;
  }

  /** Whether some text was followed to a value with less doubt than this. */
  hasReached(value: Value, limit: number): boolean {
    return this.factsOf(value).some(({ isVisited, doubt }) => isVisited && doubt < limit);
  }

  factsOf(value: Value): readonly Fact[] {
    return this.#byValue.get(value) ?? [];
  }

  flow(from: Fact, value: Value, path: Path, marks = 0, site?: Value, isWritten = false, exit?: Fact): void {
    // Nothing checks a Python annotation, so what a function surely returns counts for more than its `-> str`.
    const isSurelyReturned = value === value.fn.returned && from.doubt === 0;
    if ((marks & SAFE) === SAFE || (value.isPlain && path.isInField && !isSurelyReturned)) return;
    // What an inner function sees of the function around it belongs to the same call.
    const entry = from.entry && value.fn.isWithin(from.entry.value.fn) ? from.entry : undefined;
    let doubt = exit ? this.#doubtOver(exit, marks) : doubtOf(from, value, marks, site);
    if (from.doubt + doubt > DOUBT.limit) return;
    const to = this.#fact(value, path, isWritten, entry);
    if (to.path !== path) doubt += DOUBT.widened;
    this.#reach(to, from.doubt + doubt);
    if (to === from) return;
    const step = { from, to, marks, doubt, site, exit };
    from.steps = withOne(from.steps, step);
    this.#steps++;
    if (entry) this.#lower(step);
  }

  #doubtOver({ doubt, entry }: Fact, marks: number): number {
    return Math.max(doubt - (entry?.doubt ?? 0), marks & GUESSED ? DOUBT.guess : 0);
  }

  /** Keeps each fact's marks as those that all ways to it share. */
  #lower(first: Step): void {
    const pending = [first];
    for (let step = pending.pop(); step; step = pending.pop()) {
      const { from, to } = step;
      const marks = to.marks & (from.marks | step.marks);
      if (marks === to.marks) continue;
      const wasKnown = to.best !== undefined;
      to.marks = marks;
      to.best = step;
      for (const next of to.steps) if (next.to.entry === to.entry && next.to.entry !== next.to) pending.push(next);
      if (wasKnown && to.entry?.exits?.includes(to))
        for (const caller of to.entry.callers ?? []) this.#return(caller, to);
    }
  }

  enter(from: Fact, edge: Edge, parameter: Value, path: Path, marks: number, isOneOfMany: boolean): void {
    let doubt = marks & GUESSED ? DOUBT.guess : isOneOfMany ? DOUBT.dispatch : from.doubt > 0 ? DOUBT.hop : 0;
    if ((marks & SAFE) === SAFE || (parameter.isPlain && path.isInField) || from.doubt + doubt > DOUBT.limit) return;
    const context = this.#transfer.contextOf(edge, from);
    const to = this.#fact(parameter, path, false, context?.id ?? 0);
    if (to.path !== path) doubt += DOUBT.widened;
    this.#reach(to, from.doubt + doubt);
    to.context = context;
    from.steps = withOne(from.steps, {
      from,
      to,
      marks: marks | (isOneOfMany ? DISPATCHED : 0),
      doubt,
      site: edge.call,
      exit: undefined,
    });
    const caller = { from, edge, marks };
    to.callers = withOne(to.callers ?? [], caller);
    for (const exit of [...(to.exits ?? [])]) this.#return(caller, exit);
  }

  #return({ from, edge, marks }: Caller, exit: Fact): void {
    for (const { value, isWritten } of this.#transfer.back(edge, exit, true))
      this.flow(
        from,
        value,
        exit.path,
        marks | this.#transfer.heldAfter(edge.call, exit.marks),
        edge.call,
        isWritten,
        exit,
      );
  }

  hit(from: Fact, sink: Sink, marks: number): void {
    from.sinks ??= [];
    from.sinks.push({ sink, marks });
  }

  #leave(fact: Fact, edges: readonly Edge[]): void {
    const { entry } = fact;
    if (entry?.value.fn === fact.value.fn) {
      entry.exits = withOne(entry.exits ?? [], fact);
      for (const caller of [...(entry.callers ?? [])]) this.#return(caller, fact);
      return;
    }
    for (const edge of edges)
      for (const { value, isWritten } of this.#transfer.back(edge, fact, false))
        this.flow(fact, value, fact.path, edge.isGuess ? GUESSED : 0, edge.call, isWritten);
  }

  /** May be called again with further roots, which get an allowance of their own. */
  solve(stepsPerCall: { doubtful: number; sure: number } = STEPS_PER_CALL): void {
    this.#steps = 0;
    for (let pending = this.#pending.find(hasAny); pending; pending = this.#pending.find(hasAny)) {
      for (const fact of pending.splice(0)) {
        if (fact.isVisited) continue;
        const isSure = fact.doubt <= DOUBT.shared;
        if (this.#steps > this.#calls * stepsPerCall[isSure ? 'sure' : 'doubtful']) {
          if (isSure) this.unfollowed.add(fact.value);
          for (const left of this.#pending) left.length = 0;
          return;
        }
        fact.isVisited = true;
        this.#transfer.visit(fact, this);
        const edges = this.#transfer.leaves(fact);
        if (edges) this.#leave(fact, edges);
      }
    }
  }
}

const hasAny = (facts: Fact[]): boolean => facts.length > 0;
