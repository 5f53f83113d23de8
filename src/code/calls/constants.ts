import { argumentOf, FIELDS, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';

/** Stands for a part of a text that the code does not spell out. */
export const HOLE = '\uE000';

const MAX_DEPTH = 10;
const MAX_READINGS = 6;
const MAX_LENGTH = 600;

const KEEPS_RECEIVER = /^(?:[lr]?strip|trim|toString|resolve|absolute|expanduser|encode|format|replace|as_posix)$/;
const KEEPS_ARGUMENT = /^(?:str|String|dedent|text|compile|RegExp|Path|URL|abspath|normalize|Request|SQL)$/;

const KEEPS_LITERAL = /^(?:stringify|dumps|freeze|Set|set|frozenset)$/;

/** What is known of the text of values. */
export class Constants {
  readonly #graph: CallGraph;
  readonly #known = new Map<Value, string[]>();

  constructor(graph: CallGraph) {
    this.#graph = graph;
  }

  /** A few of the texts that a value may have, with a hole for each unknown part. There is always one. */
  of(value: Value | undefined, depth = MAX_DEPTH): string[] {
    if (!value || depth === 0) return [HOLE];
    if (value.op === 'constant') return [String(value.payload ?? '').slice(0, MAX_LENGTH)];
    let texts = this.#known.get(value);
    if (!texts) {
      this.#known.set(value, [HOLE]);
      texts = [...new Set(this.#read(value, depth - 1))].slice(0, MAX_READINGS);
      if (texts.length === 0) texts = [HOLE];
      this.#known.set(value, texts);
    }
    return texts;
  }

  #any(values: readonly Value[], depth: number): string[] {
    const set = values.filter(({ op, payload }) => op !== 'constant' || payload !== null);
    return set.slice(0, MAX_READINGS).flatMap((value) => this.of(value, depth));
  }

  joined(parts: readonly Value[], depth = MAX_DEPTH, separator = ''): string[] {
    let starts = [''];
    for (const [index, part] of parts.entries()) {
      if (starts.every(({ length }) => length >= MAX_LENGTH)) break;
      starts = starts
        .flatMap((start) =>
          this.of(part, depth).map((text) => (start + (index ? separator : '') + text).slice(0, MAX_LENGTH)),
        )
        .slice(0, MAX_READINGS);
    }
    return starts;
  }

  #read(value: Value, depth: number): string[] {
    const graph = this.#graph;
    const sources = graph.pointsTo.sourcesOf(value);
    switch (value.op) {
      case 'join':
        return value.text === '%' ? this.of(value.first, depth) : this.joined(value.inputs, depth);
      case 'merge':
      case 'return':
        return this.#any([...value.inputs, ...sources, ...graph.members.storedIn(value)], depth);
      case 'parameter':
        return this.#any(this.#given(value), depth);
      case 'call':
        return this.#called(value, depth);
      case 'load':
        return this.#any(sources.length > 0 ? sources : this.fieldsOf(value.first, value.text), depth);
      default:
        return this.#any(sources, depth);
    }
  }

  #given(parameter: Value): Value[] {
    const edges = this.#graph.callers(parameter.fn).slice(0, MAX_READINGS);
    const bound = edges.flatMap(({ bindings }) =>
      bindings.filter((each) => each.parameter === parameter && !each.takes),
    );
    const fallbacks = parameter.fn.parameters.find(({ value }) => value === parameter)?.fallbacks ?? [];
    return [...bound.map(({ argument }) => argument), ...fallbacks];
  }

  #called(call: Value, depth: number): string[] {
    const [name, object] = [nameOf(call.first), receiverOf(call)];
    const [edge, ...others] = this.#graph.callees(call);
    if (edge) return others.length === 0 ? this.of(edge.fn.returned, depth) : [];
    const isOnModule = object?.op === 'import' || /^(?:path|os|re|textwrap|shlex)$/.test(object?.text ?? '');
    if (name === 'joinpath' && object) return this.joined([object, ...call.inputs.slice(1)], depth, '/');
    if (/^(?:join|resolve|urljoin)$/.test(name) && (isOnModule || !object))
      return this.joined(call.inputs.slice(1), depth, '/');
    if (object && !isOnModule && KEEPS_RECEIVER.test(name)) return this.of(object, depth);
    if (KEEPS_ARGUMENT.test(name) || (name === 'split' && (isOnModule || !object)))
      return this.of(argumentOf(call, 0), depth);
    // A setting's default, unless it is empty, says what kind of text it is.
    return /^(?:getenv|get)$/.test(name) && call.inputs[2] ? this.of(call.inputs[2], depth).filter(Boolean) : [];
  }

  /** The list and record literals that a value may be. */
  literals(value: Value | undefined, depth = 5): Value[] {
    if (!value || depth === 0) return [];
    if (value.op === 'list' || value.op === 'record') return [value];
    const sources = this.#graph.pointsTo.sourcesOf(value);
    const inner =
      value.op === 'merge' || value.op === 'return'
        ? [...value.inputs, ...sources, ...this.#graph.members.storedIn(value)]
        : value.op === 'load' && sources.length === 0
          ? this.fieldsOf(value.first, value.text, depth - 1)
          : value.op === 'call'
            ? this.#givenBy(value)
            : sources;
    return [...new Set(inner.slice(0, MAX_READINGS).flatMap((each) => this.literals(each, depth - 1)))];
  }

  #givenBy(call: Value): readonly Value[] {
    if (KEEPS_LITERAL.test(nameOf(call.first))) return call.inputs.slice(1, 2);
    const [edge, ...others] = this.#graph.callees(call);
    return edge && others.length === 0 && !edge.constructs ? [edge.fn.returned] : this.#graph.pointsTo.sourcesOf(call);
  }

  fieldsOf(record: Value | undefined, name: string | undefined, depth = 5): Value[] {
    if (name === undefined) return [];
    const placeIn = ({ op, keys }: Value): number =>
      op === 'list' && !keys ? Number(name) : (keys?.indexOf(name) ?? -1);
    return this.literals(record, depth).flatMap((literal) => literal.inputs[placeIn(literal)] ?? []);
  }

  /** What a helper's callers, and the objects that are spread into a call's options, give for an option. */
  optionFromAfar(options: Value, name: string, depth = 3): Value[] {
    if (depth === 0) return [];
    const inner = (value: Value): Value[] => this.optionFromAfar(value, name, depth - 1);
    const parameter = options.op === 'merge' && options.inputs.length === 1 ? options.first : options;
    if (parameter.op === 'parameter')
      return this.#graph
        .callers(parameter.fn)
        .flatMap(({ bindings }) => bindings.filter((each) => each.parameter === parameter))
        .flatMap(({ argument, putsUnder }) => (putsUnder ? (putsUnder === name ? [argument] : []) : inner(argument)));
    return this.literals(options).flatMap(({ inputs, keys = [] }) =>
      keys.includes(name)
        ? (inputs[keys.indexOf(name)] as Value)
        : inputs.filter((_, index) => keys[index] === FIELDS).flatMap(inner),
    );
  }

  /** A keyword argument, or a field of an options object. */
  option(call: Value, name: string): Value | undefined {
    return argumentOf(call, name) ?? call.inputs.slice(1).flatMap((input) => this.fieldsOf(input, name))[0];
  }
}
