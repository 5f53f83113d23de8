import { remembered } from '../../core/collections.ts';
import type { CallGraph } from '../calls/call-graph.ts';
import type { Constants } from '../calls/constants.ts';
import { argumentOf, type Condition, Fn, madeFrom, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import { Confirmations } from './confirmations.ts';
import { CONFIRMED, NO_OPTION, NO_PARENT, RELATIVE, SAFE, SAFE_FOR } from './marks.ts';
import { safeAfterMatch, safeWith, safeWithout } from './patterns.ts';
import { isSame, takenOut } from './same-text.ts';

type Outcome = Condition['outcome'];

/** The value whose safety is in question. A caller may already have made it an absolute path. */
interface Subject {
  value: Value;
  isResolved: boolean;
  depth: number;
}

const MAX_CONDITIONS = 100;
const MAX_CALL_DEPTH = 4;
const MAX_FLAG_VALUES = 12;
/** What text is safe for once it is known not to hold a character. */
const WITHOUT = new Map([
  ['/', SAFE_FOR.file],
  ['..', NO_PARENT],
  ["'", SAFE_FOR.sql],
  ['"', SAFE_FOR.sql],
]);
const HOST = /^(?:hostname|host|netloc|origin)$/;

const isFalse = (value: Value | undefined): boolean => !value || (value.op === 'constant' && !value.payload);

/** What the tests that code has passed say about a value: the sanitisers that are conditions, and not calls. */
export class Guards {
  readonly #graph: CallGraph;
  readonly #constants: Constants;
  readonly #marks = new Map<Condition, Map<Value, number>>();
  readonly #resolving = new Map<Value, boolean>();
  readonly #confirmations: Confirmations;

  constructor(graph: CallGraph, constants: Constants) {
    this.#graph = graph;
    this.#constants = constants;
    this.#confirmations = new Confirmations(graph);
  }

  /** What is known of a value where `use` takes it, beyond what was known where it was made. */
  marksAt(value: Value, use: Value): number {
    const { conditions } = use;
    if (!conditions) return 0;
    const known = remembered(this.#marks, conditions, () => new Map<Value, number>());
    const marks = remembered(known, value, () => this.#known({ value, isResolved: false, depth: 0 }, conditions));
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

  /** What is known of the items for which a callback gives this outcome. */
  ofItems(callback: Value | undefined, outcome: Outcome): number {
    const [fn, ...others] = callback ? this.#graph.functionsIn(callback) : [];
    const value = fn?.parameters[0]?.value;
    return fn && value && others.length === 0
      ? this.#whenGiving(fn, outcome, { value, isResolved: false, depth: MAX_CALL_DEPTH - 1 })
      : 0;
  }

  #known(subject: Subject, conditions: Condition | undefined): number {
    const { value } = subject;
    let marks = 0;
    let condition = conditions;
    for (let count = 0; condition && condition !== value.conditions && count < MAX_CONDITIONS; count++) {
      if (value.isTested) marks |= this.#under(condition, subject);
      if (this.#confirmations.isGiven(condition)) marks |= CONFIRMED;
      condition = condition.outer;
    }
    return marks;
  }

  #under({ test, outcome, ways, outer }: Condition, subject: Subject): number {
    if (!ways) return this.#after(test, outcome, subject);
    return ways.reduce((marks, way) => marks && marks & this.#between(way, outer, subject), -1);
  }

  #between(inner: Condition | undefined, outer: Condition | undefined, subject: Subject): number {
    let marks = 0;
    for (let condition = inner; condition && condition !== outer; condition = condition.outer)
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

  /** Whether a call makes a path absolute, or gives back what such a call gave. */
  #resolves = (call: Value): boolean => {
    if (call.op !== 'call') return false;
    const graph = this.#graph;
    if (!this.#resolving.has(call)) {
      this.#resolving.set(call, false);
      const [edge, ...others] = graph.callees(call);
      const passesOn = edge && others.length < 2 && !edge.isGuess && madeFrom(edge.fn.returned, this.#resolves, 6);
      this.#resolving.set(
        call,
        passesOn || graph.rows(graph.knowledge.sanitisers, call).some(({ does }) => does === 'resolves-path'),
      );
    }
    return this.#resolving.get(call) === true;
  };

  #after(test: Value, outcome: Outcome, subject: Subject): number {
    const [left, right] = test.inputs as [Value, Value | undefined];
    if (outcome === false && isSame(test, subject.value)) return SAFE;
    // An empty list of the items that fail a test says that none does.
    const filter = test.op === 'list' && outcome === false && !right ? left?.conditions : undefined;
    if (filter && filter !== test.conditions) return this.#after(filter.test, !filter.outcome, subject);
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
    if (test.op !== 'derived') return 0;
    if (test.text === 'not') return this.#after(left, !outcome, subject);
    if (!right) return 0;
    const holds = /^(?:!=|is not|not in)$/.test(test.text ?? '') ? !outcome : outcome;
    if (/^(?:not )?in$/.test(test.text ?? '')) return this.#membership(left, right, holds, subject);
    if (!/^(?:[=!]=|is|is not)$/.test(test.text ?? '')) return 0;
    if (right.op === 'constant' && typeof right.payload !== 'string' && left.op === 'call')
      return this.#after(left, holds === (right.payload === true), subject);
    return holds ? this.#equality(left, right, subject) | this.#equality(right, left, subject) : 0;
  }

  #holds = (value: Value, { value: subject }: Subject): boolean => madeFrom(value, (each) => isSame(each, subject));

  #isHostOf(value: Value, subject: Subject): boolean {
    return madeFrom(value, (each) => each.op === 'load' && HOST.test(each.text ?? '') && this.#holds(each, subject), 4);
  }

  #isResolvedFrom(value: Value, subject: Subject): boolean {
    return this.#holds(value, subject) && (subject.isResolved || madeFrom(value, this.#resolves));
  }

  #equality(value: Value, other: Value, subject: Subject): number {
    if (this.#holds(other, subject))
      return /^(?:basename|name)$/.test(nameOf(value.op === 'call' ? value.first : value)) &&
        this.#holds(value, subject)
        ? SAFE_FOR.file
        : 0;
    if (isSame(value, subject.value)) return SAFE;
    if (value.text === 'typeof')
      return isSame(value.first, subject.value) && /^(?:number|boolean)$/.test(other.text ?? '') ? SAFE : 0;
    if (this.#isHostOf(value, subject)) return SAFE_FOR.fetch;
    const isFolder = /^(?:commonpath|commonprefix|dirname|parent)$/.test(
      nameOf(value.op === 'call' ? value.first : value),
    );
    return (isFolder || value.op === 'call') && this.#isResolvedFrom(value, subject) ? SAFE_FOR.file : 0;
  }

  #membership(item: Value, collection: Value, holds: boolean, subject: Subject): number {
    if (!holds) {
      const isParts = collection.op === 'load' && collection.text === 'parts' && this.#holds(collection, subject);
      const items =
        item.op === 'element' ? this.#constants.literals(item.first).flatMap(({ inputs }) => inputs) : [item];
      const marks = items.reduce(
        (all, { op, text = '' }) => all | (WITHOUT.get(op === 'constant' ? text : text === 'sep' ? '/' : '') ?? 0),
        0,
      );
      return isSame(collection, subject.value) ? marks : isParts ? marks & NO_PARENT : 0;
    }
    if (collection.op === 'load' && collection.text === 'parents')
      return this.#isResolvedFrom(collection, subject) ? SAFE_FOR.file : 0;
    if (this.#holds(collection, subject)) return 0;
    return isSame(item, subject.value) ? SAFE : this.#isHostOf(item, subject) ? SAFE_FOR.fetch : 0;
  }

  #afterCall(call: Value, outcome: Outcome, subject: Subject): number {
    const [name, object, first] = [nameOf(call.first), receiverOf(call), argumentOf(call, 0)];
    if (this.#graph.isOwn(call)) return this.#afterOwnCall(call, outcome, subject);
    if (name === 'relative_to') return object && this.#isResolvedFrom(object, subject) ? SAFE_FOR.file : 0;
    if (name === (outcome === 'returned' ? 'forEach' : outcome && 'every') && isSame(object, subject.value))
      return this.ofItems(first, outcome);
    if (outcome === 'returned') return 0;
    if (/^(?:includes|has|hasOwnProperty)$/.test(name) && object && first)
      return this.#membership(first, object, outcome, subject);
    if (/^(?:test|match|fullmatch|search|exec)$/.test(name)) return this.#afterMatch(call, name, outcome, subject);
    if (/^starts[wW]ith$/.test(name) && object) return this.#prefix(object, first, outcome, subject);
    if (!outcome && /^(?:isabs|isAbsolute|is_absolute)$/.test(name)) return this.#holds(call, subject) ? RELATIVE : 0;
    if (!outcome)
      return name === 'any' && first?.op === 'list' && first.inputs.length === 1
        ? this.#after(first.first, false, subject)
        : 0;
    if (/^(?:any|all|bool|Boolean)$/.test(name) && first) return this.#after(first, true, subject);
    if (/^(?:some|find)$/.test(name) && first?.payload instanceof Fn)
      return this.#whenGiving(first.payload, true, subject);
    if (name === 'is_relative_to') return object && this.#isResolvedFrom(object, subject) ? SAFE_FOR.file : 0;
    if (/^ends[wW]ith$/.test(name) && object) {
      if (this.#isHostOf(object, subject)) return SAFE_FOR.fetch;
      return isSame(object, subject.value) && this.#constants.of(first).every((end) => end.startsWith('@'))
        ? SAFE_FOR.send
        : 0;
    }
    if (/^is(?:digit|numeric|decimal|alnum|alpha|identifier)$/.test(name))
      return safeWith(takenOut(object, subject.value));
    if (name === 'isinstance' && /^(?:Composable|Composed)$/.test(argumentOf(call, 1)?.text ?? ''))
      return isSame(first, subject.value) ? SAFE_FOR.sql : 0;
    const isNumber =
      name === 'isinstance'
        ? /^(?:int|float|bool)$/.test(argumentOf(call, 1)?.text ?? '')
        : /^is(?:Integer|SafeInteger|Finite)$/.test(name);
    return isNumber && isSame(first, subject.value) ? SAFE : 0;
  }

  #prefix(text: Value, prefix: Value | undefined, holds: boolean, subject: Subject): number {
    const prefixes = this.#constants.of(prefix);
    const leadsOut = prefixes.every((each) => each.startsWith('..'));
    if (!holds) {
      if (prefixes.every((each) => each === '/')) return isSame(text, subject.value) ? RELATIVE : 0;
      if (prefixes.every((each) => each === '-')) return isSame(text, subject.value) ? NO_OPTION : 0;
      const isRelative = madeFrom(text, (each) => /^(?:relative|relpath)$/.test(each.text ?? ''), 3);
      return leadsOut && isRelative && this.#holds(text, subject) ? SAFE_FOR.file : 0;
    }
    if (prefixes.every((each) => /^https?:\/\/[^/]+\//.test(each)))
      return isSame(text, subject.value) ? SAFE_FOR.fetch : 0;
    return !leadsOut && prefixes.some((each) => each !== '/') && this.#isResolvedFrom(text, subject)
      ? SAFE_FOR.file
      : 0;
  }

  #afterMatch(call: Value, name: string, matched: boolean, subject: Subject): number {
    const given = [receiverOf(call), ...call.inputs.slice(1, 3)];
    const out = given.map((value) => takenOut(value, subject.value)).find((each) => each !== undefined);
    if (out === undefined) return 0;
    const pattern = given.findLast(
      (value, index) => value && takenOut(value, subject.value) === undefined && (index < 2 || given.length === 2),
    );
    const isPython = call.module.language === 'python';
    const anchors = name === 'fullmatch' ? 'both' : isPython && name === 'match' ? 'start' : 'none';
    const marksOf = (text: string): number =>
      matched ? safeAfterMatch(text, anchors) : anchors === 'none' && !out ? safeWithout(text) : 0;
    return this.#constants.of(pattern).reduce((marks, text) => marks & marksOf(text), out ? safeWith(out) : SAFE);
  }

  #afterOwnCall(call: Value, outcome: Outcome, subject: Subject, field?: string): number {
    if (subject.depth >= MAX_CALL_DEPTH) return 0;
    const edges = this.#graph.callees(call);
    const marksOf = ({ fn, bindings }: (typeof edges)[number]): number =>
      bindings.reduce((marks, { argument, parameter }) => {
        if (!this.#holds(argument, subject)) return marks;
        const inner = {
          value: parameter,
          isResolved: this.#isResolvedFrom(argument, subject),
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

/** A field of a literal record or tuple. Of anything else, the field is as unknown as the value. */
function fieldOf(value: Value | undefined, field: string): Value | undefined {
  if (value?.op === 'record') return value.inputs[value.keys?.indexOf(field) ?? -1];
  return value?.op === 'list' ? value.inputs[Number(field)] : value;
}
