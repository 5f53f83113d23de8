import type { CallGraph } from '../calls/call-graph.ts';
import { type Constants, HOLE } from '../calls/constants.ts';
import { argumentOf, type Condition, madeFrom, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import { NO_OPTION, NO_PARENT, RELATIVE, SAFE, SAFE_FOR, safeAfter } from './marks.ts';
import { safeAfterMatch, safeWith, safeWithout } from './patterns.ts';
import { isSame, takenOut } from './same-text.ts';

/** The value whose safety is in question. A caller may already have made it an absolute path. */
export interface Subject {
  value: Value;
  isResolved: boolean;
  depth: number;
}

/** What text is safe for once it is known not to hold a character. */
const WITHOUT = new Map([
  ['/', SAFE_FOR.file],
  ['..', NO_PARENT],
  ["'", SAFE_FOR.sql],
  ['"', SAFE_FOR.sql],
]);
const HOST = /^(?:hostname|host|netloc|origin)$/;

export const holdsSubject = (value: Value, { value: subject }: Subject): boolean =>
  madeFrom(value, (each) => isSame(each, subject));

const isCallOf = (value: Value | undefined, name: RegExp): boolean =>
  value?.op === 'call' && name.test(nameOf(value.first));

const readsCatalogue = ({ op, text = '' }: Value): boolean =>
  op === 'constant' &&
  /\b(?:sqlite_(?:master|schema)|information_schema|pg_tables)\b.*= *(?:\?|%s|\$1|:\w)/is.test(text);

const isRelativeTo = (value: Value, subject: Subject, depth: number): boolean =>
  madeFrom(value, (each) => /^(?:relative|relpath)$/.test(each.text ?? ''), depth) && holdsSubject(value, subject);

const takesOutParents = (call: Value): boolean =>
  isCallOf(call, /^(?:replace|replaceAll|sub)$/) && /\.\\?\./.test(argumentOf(call, 0)?.text ?? '');

/** A check of a copy that has lost its `..` says nothing about the text that it was made from. */
const isCleanedCopy = (value: Value, subject: Subject): boolean =>
  madeFrom(value, (each) => takesOutParents(each) && each !== subject.value && holdsSubject(each, subject), 12);

/** What one comparison, or one call into a library, says about a value. */
export class Tests {
  readonly #graph: CallGraph;
  readonly #constants: Constants;
  readonly #resolving = new Map<Value, boolean>();

  constructor(graph: CallGraph, constants: Constants) {
    this.#graph = graph;
    this.#constants = constants;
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

  #isHostOf(value: Value, subject: Subject): boolean {
    return madeFrom(
      value,
      (each) => each.op === 'load' && HOST.test(each.text ?? '') && holdsSubject(each, subject),
      4,
    );
  }

  /** What is joined to a resolved folder can still lead out of it, so the last part that is not constant decides. */
  #isResolved(value: Value, depth = 8): boolean {
    if (this.#resolves(value)) return true;
    if (depth === 0 || value.inputs.length > 6) return false;
    const joins = value.op === 'join' || isCallOf(value, /^join(?:path)?$/);
    const last = joins ? value.inputs.findLast(({ op, text }) => op !== 'constant' && text !== 'sep') : undefined;
    return (last ? [last] : value.inputs).some((input) => this.#isResolved(input, depth - 1));
  }

  isResolvedFrom(value: Value, subject: Subject): boolean {
    return (
      holdsSubject(value, subject) && !isCleanedCopy(value, subject) && (subject.isResolved || this.#isResolved(value))
    );
  }

  #equality(value: Value, other: Value, subject: Subject): number {
    if (holdsSubject(other, subject))
      return /^(?:basename|name)$/.test(nameOf(value.op === 'call' ? value.first : value)) &&
        holdsSubject(value, subject)
        ? SAFE_FOR.file
        : 0;
    if (isSame(value, subject.value)) return SAFE;
    if (value.text === 'typeof')
      return isSame(value.first, subject.value) && /^(?:number|boolean)$/.test(other.text ?? '') ? SAFE : 0;
    if (this.#isHostOf(value, subject)) return SAFE_FOR.fetch;
    const isFolder = /^(?:commonpath|commonprefix|dirname|parent)$/.test(
      nameOf(value.op === 'call' ? value.first : value),
    );
    return (isFolder || value.op !== 'load') && this.isResolvedFrom(value, subject) ? SAFE_FOR.file : 0;
  }

  #membership(item: Value, collection: Value, holds: boolean, subject: Subject): number {
    if (!holds) {
      const isParts = collection.op === 'load' && collection.text === 'parts' && holdsSubject(collection, subject);
      const items =
        item.op === 'element' ? this.#constants.literals(item.first).flatMap(({ inputs }) => inputs) : [item];
      const marks = items.reduce(
        (all, { op, text = '' }) => all | (WITHOUT.get(op === 'constant' ? text : text === 'sep' ? '/' : '') ?? 0),
        0,
      );
      return isSame(collection, subject.value) ? marks : isParts ? marks & NO_PARENT : 0;
    }
    if (collection.op === 'load' && collection.text === 'parents')
      return this.isResolvedFrom(collection, subject) ? SAFE_FOR.file : 0;
    if (holdsSubject(collection, subject)) return 0;
    return isSame(item, subject.value) ? SAFE : this.#isHostOf(item, subject) ? SAFE_FOR.fetch : 0;
  }

  /** `holds` is whether the two sides are equal, or the one is in the other. */
  ofComparison({ text = '', inputs }: Value, holds: boolean, subject: Subject): number {
    const [left, right] = inputs as [Value, Value];
    if (/^(?:not )?in$/.test(text)) return this.#membership(left, right, holds, subject);
    if (isCallOf(left, /^indexOf$/)) return this.#position(left, text, right, holds, subject);
    if (!/^(?:[=!]=|is|is not)$/.test(text)) return 0;
    if (holds) return this.#equality(left, right, subject) | this.#equality(right, left, subject);
    const isFirstPart = left.op === 'load' && left.text === '0' && right.text === '..';
    return isFirstPart && isRelativeTo(left, subject, 6) ? SAFE_FOR.file : 0;
  }

  /** `a.indexOf(b)`, compared with 0 or -1. */
  #position(call: Value, operator: string, { payload }: Value, holds: boolean, subject: Subject): number {
    const [object, item] = [receiverOf(call), argumentOf(call, 0)];
    if (!object || !item) return 0;
    if (payload === 0 && /^[=!]=$/.test(operator)) return this.#prefix(object, item, holds, subject);
    const isFound = /^(?:[=!]=|<)$/.test(operator) ? !holds : holds;
    return /^(?:[=!]=|<|>=?)$/.test(operator) ? this.#membership(item, object, isFound, subject) : 0;
  }

  ofCall(call: Value, outcome: Condition['outcome'], subject: Subject): number {
    const [name, object, first] = [nameOf(call.first), receiverOf(call), argumentOf(call, 0)];
    if (name === 'relative_to') return object && this.isResolvedFrom(object, subject) ? SAFE_FOR.file : 0;
    if (outcome === 'returned') return isSame(first, subject.value) ? this.#byRows(call, 'parses') : 0;
    if (/^(?:includes|has|hasOwnProperty|hasOwn)$/.test(name) && object && first)
      return name === 'hasOwn'
        ? this.#membership(argumentOf(call, 1) ?? first, first, outcome, subject)
        : this.#membership(first, object, outcome, subject);
    if (/^(?:test|match|fullmatch|search|exec)$/.test(name)) return this.#afterMatch(call, name, outcome, subject);
    if (/^starts[wW]ith$/.test(name) && object) return this.#prefix(object, first, outcome, subject);
    if (outcome) return this.#ofTrue(call, subject);
    if (/^(?:isabs|isAbsolute|is_absolute)$/.test(name)) return holdsSubject(call, subject) ? RELATIVE : 0;
    // `Number.isNaN` is false for any text, so it checks nothing until the text has been converted.
    const tested = first && isCallOf(first, /^Number$/) ? argumentOf(first, 0) : object ? undefined : first;
    return name === 'isNaN' && isSame(tested, subject.value) ? SAFE : 0;
  }

  #ofTrue(call: Value, subject: Subject): number {
    const [name, object, first] = [nameOf(call.first), receiverOf(call), argumentOf(call, 0)];
    if (name === 'is_relative_to') return object && this.isResolvedFrom(object, subject) ? SAFE_FOR.file : 0;
    if (/^ends[wW]ith$/.test(name) && object) {
      // Anyone can register a name that ends in `example.com`.
      if (this.#isHostOf(object, subject))
        return this.#textsIn(first).some((end) => /^[a-z]/i.test(end)) ? 0 : SAFE_FOR.fetch;
      return isSame(object, subject.value) && this.#constants.of(first).every((end) => end.startsWith('@'))
        ? SAFE_FOR.send
        : 0;
    }
    if (/^is(?:digit|numeric|decimal|alnum|alpha|identifier)$/.test(name))
      return safeWith(takenOut(object, subject.value));
    if (/^(?:fetch(?:one|all|val|row)|get|scalar)$/.test(name) && madeFrom(call, readsCatalogue, 5))
      return holdsSubject(call, subject) ? SAFE_FOR.sql : 0;
    if (!isSame(first, subject.value)) return 0;
    if (name === 'isinstance') {
      const type = argumentOf(call, 1)?.text ?? '';
      return /^(?:int|float|bool)$/.test(type) ? SAFE : /^(?:Composable|Composed)$/.test(type) ? SAFE_FOR.sql : 0;
    }
    return this.#byRows(call, 'checks');
  }

  #byRows(call: Value, kind: 'checks' | 'parses'): number {
    const graph = this.#graph;
    return safeAfter(graph.rows(graph.knowledge.sanitisers, call).filter(({ does }) => does === kind));
  }

  /** Python's `startswith` and `endswith` take a tuple too. */
  #textsIn(value: Value | undefined): string[] {
    const items = this.#constants.literals(value).flatMap(({ op, inputs }) => (op === 'list' ? inputs : []));
    return (items.length > 0 ? items : [value]).flatMap((each) => this.#constants.of(each));
  }

  #prefix(text: Value, prefix: Value | undefined, holds: boolean, subject: Subject): number {
    const prefixes = this.#textsIn(prefix);
    const leadsOut = prefixes.every((each) => each.startsWith('..'));
    if (!holds) {
      if (prefixes.every((each) => each === '/')) return isSame(text, subject.value) ? RELATIVE : 0;
      if (prefixes.every((each) => each === '-')) return isSame(text, subject.value) ? NO_OPTION : 0;
      return leadsOut && isRelativeTo(text, subject, 3) ? SAFE_FOR.file : 0;
    }
    if (prefixes.every((each) => /^https?:\/\/[^/]+\//.test(each)))
      return isSame(text, subject.value) ? SAFE_FOR.fetch : 0;
    return !leadsOut &&
      prefixes.some((each) => each !== '/') &&
      !this.#letsInSiblings(prefix, prefixes) &&
      this.isResolvedFrom(text, subject)
      ? SAFE_FOR.file
      : 0;
  }

  /** Without a closing separator, `/srv/data` is also the start of `/srv/data-old`. */
  #letsInSiblings(prefix: Value | undefined, texts: string[]): boolean {
    if (!prefix || texts.some((text) => /[/\\]$/.test(text)) || madeFrom(prefix, ({ text }) => text === 'sep'))
      return false;
    return texts.every((text) => !text.endsWith(HOLE)) || this.#isResolved(prefix);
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
}
