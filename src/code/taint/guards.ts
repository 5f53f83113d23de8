import { remembered } from '../../core/collections.ts';
import type { CallGraph } from '../calls/call-graph.ts';
import type { Constants } from '../calls/constants.ts';
import { argumentOf, type Condition, Fn, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import { Confirmations } from './confirmations.ts';
import { CONFIRMED, NO_PARENT, RELATIVE, SAFE, SAFE_FOR } from './marks.ts';
import { isSame } from './same-text.ts';
import { holdsSubject, type Subject, Tests } from './tests.ts';

type Outcome = Condition['outcome'];

const MAX_CONDITIONS = 100;
const MAX_TESTS = 600;
const MAX_CALL_DEPTH = 4;
const MAX_FLAG_VALUES = 12;
const isFalse = (value: Value | undefined): boolean => !value || (value.op === 'constant' && !value.payload);

/** What the tests that code has passed say about a value: the sanitisers that are conditions, and not calls. */
export class Guards {
  readonly #graph: CallGraph;
  readonly #tests: Tests;
  readonly #marks = new Map<Value, Map<Condition, number>>();
  /** The tests that may still be read for one condition. Helpers and flags can multiply them without end. */
  #allowance = 0;
  readonly #confirmations: Confirmations;
  readonly #fields = new Map<Value, number>();
  readonly #callbacks = new Set<Fn>();

  readonly #admitsText: (schema: Value) => boolean;

  constructor(graph: CallGraph, constants: Constants, admitsText: (schema: Value) => boolean) {
    this.#admitsText = admitsText;
    this.#graph = graph;
    this.#tests = new Tests(graph, constants);
    this.#confirmations = new Confirmations(graph);
  }

  /** What is known of a value where `use` takes it, beyond what was known where it was made. */
  marksAt(value: Value, use: Value): number {
    const { conditions } = use;
    if (!conditions) return 0;
    const marks = this.#known(value, conditions, MAX_CONDITIONS);
    // Node's `join` and a pasted path keep what comes before, where Python's `join` lets an absolute path replace it.
    const follows =
      use.op === 'join'
        ? use.inputs.slice(0, use.inputs.indexOf(value)).some(({ op, text }) => op !== 'constant' || text)
        : use.module.language === 'script' &&
          use.op === 'call' &&
          nameOf(use.first) === 'join' &&
          use.inputs.indexOf(value) > 1;
    return marks & NO_PARENT && (marks & RELATIVE || follows) ? marks | SAFE_FOR.file : marks;
  }

  /** What a test of a whole object, such as a type guard, has shown of a field that is read later. */
  ofField(load: Value): number {
    const { first: object, conditions, text } = load;
    if (text === undefined || !object.isTested || conditions === object.conditions) return 0;
    return remembered(this.#fields, load, () => {
      if (object.uses.some((use) => use.op === 'store' && (use.text ?? text) === text)) return 0;
      this.#allowance = MAX_TESTS;
      return this.#between(conditions, object.conditions, { value: load, isResolved: false, depth: 0 });
    });
  }

  /** What is known of the items for which a callback gives this outcome. */
  ofItems(callback: Value | undefined, outcome: Outcome): number {
    const [fn, ...others] = callback ? this.#graph.functionsIn(callback) : [];
    const value = fn?.parameters[0]?.value;
    // A test of nested data may give itself as the callback.
    if (!fn || !value || others.length > 0 || this.#callbacks.has(fn)) return 0;
    if (this.#callbacks.size === 0) this.#allowance = MAX_TESTS;
    this.#callbacks.add(fn);
    const marks = this.#whenGiving(fn, outcome, { value, isResolved: false, depth: MAX_CALL_DEPTH - 1 });
    this.#callbacks.delete(fn);
    return marks;
  }

  #known(value: Value, condition: Condition | undefined, left: number): number {
    if (!condition || condition === value.conditions || left === 0) return 0;
    const known = remembered(this.#marks, value, () => new Map<Condition, number>());
    let marks = known.get(condition);
    if (marks === undefined) {
      marks = this.#known(value, condition.outer, left - 1) | (this.#confirmations.isGiven(condition) ? CONFIRMED : 0);
      this.#allowance = MAX_TESTS;
      if (value.isTested) marks |= this.#under(condition, { value, isResolved: false, depth: 0 });
      known.set(condition, marks);
    }
    return marks;
  }

  #under({ test, outcome, ways, outer }: Condition, subject: Subject): number {
    if (!ways) return this.#after(test, outcome, subject);
    return ways.reduce((marks, way) => marks && marks & this.#between(way, outer, subject), -1);
  }

  #between(inner: Condition | undefined, outer: Condition | undefined, subject: Subject): number {
    let marks = 0;
    for (let condition = inner; condition && condition !== outer && this.#allowance > 0; condition = condition.outer)
      marks |= this.#under(condition, subject);
    return marks;
  }

  /** A variable that is set to true or false tells of the tests under which it was set so. */
  #afterFlag(flag: Value, outcome: boolean, subject: Subject): number {
    const reached = new Set([flag]);
    for (const { op, inputs } of reached)
      if (op === 'merge' && reached.size < MAX_FLAG_VALUES) for (const input of inputs) reached.add(input);
    const values = [...reached].filter(({ op }) => op !== 'merge');
    if (
      reached.size >= MAX_FLAG_VALUES ||
      subject.depth >= MAX_CALL_DEPTH ||
      values.some(({ op }) => op !== 'constant')
    )
      return 0;
    const set = values.filter(({ payload }) => Boolean(payload) === outcome);
    const inner = { ...subject, depth: subject.depth + 1 };
    return set.reduce(
      (marks, { conditions }) => marks & this.#between(conditions, subject.value.conditions, inner),
      set.length > 0 ? -1 : 0,
    );
  }

  #after(test: Value, outcome: Outcome, subject: Subject): number {
    if (--this.#allowance < 0) return 0;
    const [left, right] = test.inputs as [Value, Value | undefined];
    if (outcome === false && isSame(test, subject.value)) return SAFE;
    // An empty list of the items that fail a test says that none does.
    const filter = test.op === 'list' && outcome === false && !right ? left?.conditions : undefined;
    if (filter && filter !== test.conditions) return this.#after(filter.test, !filter.outcome, subject);
    const empty = outcome === 'returned' ? undefined : emptyAfter(test, outcome);
    const unfilled = empty ? this.#whenEmpty(empty, subject) : 0;
    if (unfilled) return unfilled;
    if (test.op === 'call') return this.#afterCall(test, outcome, subject);
    if (outcome === 'returned' || !left) return 0;
    if (test.op === 'merge' || test.op === 'list') {
      if (!right) return this.#after(left, outcome, subject);
      if (test.text !== 'and' && test.text !== 'or')
        return test.op === 'merge' ? this.#afterFlag(test, outcome, subject) : 0;
      const [one, other] = [this.#after(left, outcome, subject), this.#after(right, outcome, subject)];
      if (outcome === (test.text === 'and')) return one | other;
      return one & other;
    }
    if (test.op === 'load' && left.op === 'call' && this.#graph.isOwn(left))
      return this.#afterOwnCall(left, outcome, subject, test.text);
    if (test.op === 'load' && test.text === 'success' && outcome) return this.#afterParsing(left, 'safeParse', subject);
    if (test.op !== 'derived') return 0;
    if (test.text === 'not') return this.#after(left, !outcome, subject);
    if (!right) return 0;
    const isEquality = /^(?:[=!]=|is|is not)$/.test(test.text ?? '');
    const holds = /^(?:!=|is not|not in)$/.test(test.text ?? '') ? !outcome : outcome;
    const isFlag = right.op === 'constant' && typeof right.payload !== 'string' && left.op === 'call';
    return isEquality && isFlag && nameOf(left.first) !== 'indexOf'
      ? this.#after(left, holds === (right.payload === true), subject)
      : this.#tests.ofComparison(test, holds, subject);
  }

  /** A list of complaints, or of the items that fail a test, is empty only if nothing failed. */
  #whenEmpty(list: Value, subject: Subject): number {
    if (list.op === 'call')
      return nameOf(list.first) === 'filter' && isSame(receiverOf(list), subject.value)
        ? this.ofItems(argumentOf(list, 0), false)
        : 0;
    const additions =
      list.op === 'list'
        ? list.uses.filter(({ op, text }) => op === 'method' && (text === 'push' || text === 'append'))
        : [];
    return additions.reduce(
      (marks, { conditions: added }) =>
        added && !added.ways && added.outer === list.conditions && added.outcome !== 'returned'
          ? marks | this.#after(added.test, !added.outcome, subject)
          : marks,
      0,
    );
  }

  #afterCall(call: Value, outcome: Outcome, subject: Subject): number {
    const [name, object, first] = [nameOf(call.first), receiverOf(call), argumentOf(call, 0)];
    const graph = this.#graph;
    if (graph.isOwn(call)) return this.#afterOwnCall(call, outcome, subject);
    if (name === (outcome === 'returned' ? 'forEach' : outcome && 'every') && isSame(object, subject.value))
      return this.ofItems(first, outcome);
    if (
      first &&
      outcome === 'returned' &&
      graph.rows(graph.knowledge.sanitisers, call).some(({ does }) => does === 'asserts')
    )
      return this.#after(first, true, subject);
    if (outcome === false && name === 'any' && first?.op === 'list' && first.inputs.length === 1)
      return this.#after(first.first, false, subject);
    if (outcome === true && /^(?:any|all|bool|Boolean)$/.test(name) && first) return this.#after(first, true, subject);
    if (outcome === true && /^(?:some|find)$/.test(name) && first?.payload instanceof Fn)
      return this.#whenGiving(first.payload, true, subject);
    return (
      this.#tests.ofCall(call, outcome, subject) |
      (outcome === 'returned' ? this.#afterParsing(call, 'parse', subject) : 0)
    );
  }

  #afterParsing(call: Value, method: string, { value }: Subject): number {
    const schema = call.op === 'call' && nameOf(call.first) === method ? receiverOf(call) : undefined;
    return schema && isSame(argumentOf(call, 0), value) && !this.#admitsText(schema) ? SAFE : 0;
  }

  #afterOwnCall(call: Value, outcome: Outcome, subject: Subject, field?: string): number {
    if (subject.depth >= MAX_CALL_DEPTH) return 0;
    const edges = this.#graph.callees(call);
    const marksOf = ({ fn, bindings }: (typeof edges)[number]): number =>
      bindings.reduce((marks, { argument, parameter }) => {
        const tested = fieldLike(subject.value, argument, parameter);
        if (tested)
          return (
            marks | this.#whenGiving(fn, outcome, { value: tested, isResolved: false, depth: subject.depth + 1 }, field)
          );
        if (!holdsSubject(argument, subject)) return marks;
        const inner = {
          value: parameter,
          isResolved: this.#tests.isResolvedFrom(argument, subject),
          depth: subject.depth + 1,
        };
        // A check of a path that was made from the value confines the value, and says nothing else about it.
        return (
          marks | (this.#whenGiving(fn, outcome, inner, field) & (isSame(argument, subject.value) ? -1 : SAFE_FOR.file))
        );
      }, 0);
    return edges.reduce((marks, edge) => marks & marksOf(edge), edges.length > 0 ? -1 : 0);
  }

  /** What holds at every exit of a function that can give this outcome, as its result or in one field of that. */
  #whenGiving({ exits }: Fn, outcome: Outcome, subject: Subject, field?: string): number {
    const given = exits.map(({ first, conditions }) => ({
      value: field === undefined ? first : fieldOf(first, field),
      conditions,
    }));
    const possible = given.filter(({ value }) => {
      if (outcome === 'returned') return true;
      return outcome ? !isFalse(value) : isFalse(value) || (value?.op !== 'constant' && value?.op !== 'join');
    });
    const marksAt = ({ value, conditions }: (typeof given)[number]): number =>
      (value && outcome !== 'returned' ? this.#after(value, outcome, subject) : 0) |
      this.#between(conditions, subject.value.conditions, subject);
    return possible.reduce((marks, exit) => marks && marks & marksAt(exit), possible.length > 0 ? -1 : 0);
  }
}

/** The list that is empty when a test of it, or of its length, has this outcome. */
function emptyAfter(test: Value, outcome: boolean): Value | undefined {
  if (test.op === 'derived' && test.inputs[1]?.payload === 0 && /^(?:>|[!=]=)$/.test(test.text ?? ''))
    return emptyAfter(test.first, outcome !== (test.text === '=='));
  if (outcome) return undefined;
  if (test.op === 'load' && test.text === 'length') return test.first;
  if (test.op === 'call' && nameOf(test.first) === 'len') return argumentOf(test, 0);
  return test.module.language === 'python' && test.op === 'list' ? test : undefined;
}

/** Where a function is given the object that a field was read from: its own read of that field. */
const fieldLike = (load: Value, argument: Value, parameter: Value): Value | undefined =>
  load.op === 'load' && load.text !== undefined && isSame(argument, load.first)
    ? parameter.uses.find(({ op, text }) => op === 'load' && text === load.text)
    : undefined;

/** A field of a literal record or tuple. Of anything else, the field is as unknown as the value. */
function fieldOf(value: Value | undefined, field: string): Value | undefined {
  if (value?.op === 'record') return value.inputs[value.keys?.indexOf(field) ?? -1];
  return value?.op === 'list' ? value.inputs[Number(field)] : value;
}
