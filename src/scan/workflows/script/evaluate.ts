import type { Edge } from '../../../code/calls/call-graph.ts';
import { type Condition, FIELDS, ITEMS, type Value as Node } from '../../../code/flow/graph.ts';
import { SAFE } from '../../../code/taint/marks.ts';
import { equal, holds } from '../values/compare.ts';
import { shortCircuit } from '../values/expression.ts';
import type { Taint } from '../values/taint.ts';
import { isReply, union } from '../values/taint.ts';
import type { Literal, Truth, Value } from '../values/value.ts';
import {
  all,
  concat,
  fieldOf,
  fromTruth,
  join,
  joinAll,
  listOf,
  literal,
  NULL,
  not,
  recordOf,
  THROWN,
  taintsOf,
  truthOf,
  UNKNOWN,
  unknown,
  withoutSecrets,
} from '../values/value.ts';
import type { Flows } from './flows.ts';
import { libraryCall } from './library-calls.ts';
import { roleOf } from './names.ts';

/** One call of a function: its edge of the call graph, and the call that it was made in. */
export interface Frame {
  edge?: Edge;
  caller?: Frame;
  values: Map<Node, Value>;
}

export const newFrame = (edge?: Edge, caller?: Frame): Frame => ({ edge, caller, values: new Map() });

const MAX_DEPTH = 40;
const MAX_CALLERS = 12;
const unescaped = (text: string): string =>
  text.replace(/\\([n"'`\\])/g, (_, letter) => (letter === 'n' ? '\n' : letter));
const changesAnyField = ({ op, text = '', first }: Node): boolean =>
  op === 'method' ? text === 'update' : op === 'store' ? text === '' : op === 'call' && first.text === 'assign';
const strictly = (one: Literal, other: Literal): boolean => one === other;

/**
 * The known text of a script's values, and the outcome of its conditions, in one run of the step. Where the text is not
 * known, the taint engine says which inputs it comes from.
 */
export class Evaluator {
  /** What each call with an effect has given so far. */
  readonly answers = new Map<Node, Value>();
  readonly #flows: Flows;
  readonly #input: (node: Node, frame: Frame) => Value | undefined;
  readonly #spend: () => void;
  #anyCaller = newFrame();
  #depth = 0;

  constructor(flows: Flows, input: (node: Node, frame: Frame) => Value | undefined, spend: () => void) {
    this.#flows = flows;
    this.#input = input;
    this.#spend = spend;
  }

  answer(call: Node, frame: Frame, value: Value): void {
    const before = this.answers.get(call);
    this.answers.set(call, before ? join(before, value) : value);
    frame.values.set(call, value);
    this.#anyCaller = newFrame();
  }

  taintsFrom(origins: readonly Node[]): readonly Taint[] {
    return withoutSecrets(
      taintsOf(
        origins.map(
          (origin) =>
            this.answers.get(origin) ??
            (this.#flows.toolArguments.has(origin) ? UNKNOWN : this.of(origin, this.#anyCaller)),
        ),
      ),
    );
  }

  #opaque(node: Node): Value {
    return unknown(
      this.taintsFrom(this.#flows.originsOf(node).filter((origin) => origin !== node || this.answers.has(node))),
    );
  }

  of(node: Node | undefined, frame: Frame): Value {
    if (!node) return NULL;
    let own: Frame | undefined = frame;
    while (own?.edge && own.edge.fn !== node.fn) own = own.caller;
    const holder = own ?? frame;
    const known = holder.values.get(node);
    if (known) return known;
    this.#spend();
    holder.values.set(node, UNKNOWN);
    this.#depth++;
    const found =
      this.#input(node, holder) ??
      (this.#depth < MAX_DEPTH ? this.#read(node, holder) : undefined) ??
      this.#opaque(node);
    this.#depth--;
    // Python takes an empty list or dictionary for false.
    const mayBeEmpty = found.present && node.module.language === 'python' && (found.items || node.op === 'record');
    const value = mayBeEmpty ? { ...found, present: undefined } : found;
    // What is not known may yet gain the taints of a later call.
    if (value.options || value.taints.length > 0 || this.#depth > 0) holder.values.set(node, value);
    else holder.values.delete(node);
    return value;
  }

  /** The inputs of a node. One that a test has shown to be a fixed word is no longer a reply there. */
  inputsOf(use: Node, frame: Frame, from = 0): Value[] {
    return use.inputs.slice(from).map((input) => {
      const value = this.of(input, frame);
      const isChecked = value.taints.some(isReply) && (this.#flows.program.guards.marksAt(input, use) & SAFE) === SAFE;
      return isChecked ? UNKNOWN : value;
    });
  }

  /** Whether the place where a node is made is reached, once its function is called. */
  reaches(conditions: Condition | undefined, frame: Frame, until?: Condition): Truth {
    let truth: Truth = true;
    for (let each = conditions; each && each !== until && truth !== false; each = each.outer) {
      const { test, outcome } = each;
      const holds = outcome === 'returned' ? this.of(test, frame) !== THROWN : this.#truth(test, frame);
      truth = all([truth, outcome === false ? not(holds) : holds]);
    }
    return truth;
  }

  #truth(test: Node, frame: Frame): Truth {
    if (test.op !== 'derived' || test.text !== 'threw') return truthOf(this.of(test, frame));
    const guarded = test.fn.calls.filter(({ id }) => id > test.first.id && id < test.id);
    return guarded.some((call) => this.of(call, frame) === THROWN && this.reaches(call.conditions, frame)) || undefined;
  }

  #merge(node: Node, given: readonly Node[], frame: Frame): Value | undefined {
    const reached = given.map((input) => (input.fn === node.fn ? this.reaches(input.conditions, frame) : undefined));
    // A value from an arm that is certain to run has replaced the others.
    const depth = node.conditions?.depth ?? 0;
    const last = given.find((input, at) => reached[at] && input.id < node.id && (input.conditions?.depth ?? 0) > depth);
    const values = (last ? [last] : given.filter((_, at) => reached[at] !== false)).map((input) =>
      this.of(input, frame),
    );
    if (values.length === 0) return undefined;
    const value = joinAll(values);
    return value.options ? value : { ...value, taints: union(value.taints, this.#opaque(node).taints) };
  }

  #parameter(node: Node, frame: Frame): Value | undefined {
    const { graph } = this.#flows.program;
    const edges = frame.edge?.fn === node.fn ? [frame.edge] : graph.callers(node.fn);
    const declared = node.fn.parameters.find(({ value }) => value === node);
    if (!declared || edges.length === 0 || edges.length > MAX_CALLERS || this.#flows.toolArguments.has(node))
      return undefined;
    return joinAll(
      edges.map(({ bindings, call }) => {
        const bound = bindings.filter(({ parameter }) => parameter === node);
        if (declared.spread === 'fields')
          return this.#record(
            node,
            bound.map(({ argument, putsUnder }) => [
              putsUnder ?? FIELDS,
              this.of(argument, frame.caller ?? this.#anyCaller),
            ]),
          );
        const given = bound.flatMap(({ argument, takes }) => {
          const value = this.of(argument, frame.caller ?? this.#anyCaller);
          return takes
            ? fieldOf(value, takes)
            : call.keys?.[call.inputs.indexOf(argument)] === ITEMS
              ? (value.items ?? value)
              : value;
        });
        if (declared.spread) return listOf(given);
        return given.length > 0
          ? joinAll(given)
          : declared.fallbacks[0]
            ? this.of(declared.fallbacks[0], frame)
            : this.#opaque(node);
      }),
    );
  }

  /** A record has the fields that it is written with, those that are spread into it, and any that are set later. */
  #record(node: Node, entries: [string, Value][]): Value {
    const later = this.#opaque(node);
    const isChanged = node.uses.some(changesAnyField);
    const fields = new Map<string, Value>();
    const spread: Value[] = [];
    for (const [key, value] of entries) {
      if (key === FIELDS) {
        spread.push(value);
        for (const [name, old] of fields) fields.set(name, join(old, fieldOf(value, name)));
      }
      fields.set(key, isChanged ? join(value, later) : value);
    }
    const whole = recordOf(
      fields,
      (key) => spread.findLast(({ text }) => text.includes(`${key}: `))?.field?.(key) ?? later,
    );
    const text = entries.map(([key, value]) => `${key}: ${value.text}`).join(', ');
    return { ...whole, taints: union(whole.taints, later.taints), text: text.slice(0, 10_000) };
  }

  /** A list has the items that it is written with, and those that are added to it. */
  #list(node: Node, frame: Frame): Value {
    const items = node.inputs.flatMap((input, at) => {
      const value = this.of(input, frame);
      return node.keys?.[at] === ITEMS ? (value.items ?? value) : value;
    });
    for (const call of node.uses.flatMap(({ op, text, uses }) =>
      op === 'method' && /^(?:append|push|extend|add)$/.test(text ?? '') ? uses : [],
    ))
      if (this.reaches(call.conditions, frame) !== false)
        items.push(...call.inputs.slice(1).flatMap((input) => this.of(input, frame).items ?? this.of(input, frame)));
    const later = this.#opaque(node);
    // It may be filled elsewhere too, so an empty one tells nothing.
    const isWhole =
      items.length > 0 &&
      later.taints.every((taint) => items.some(({ taints }) => taints.some(({ key }) => key === taint.key)));
    return listOf(isWhole ? items : [...items, later]);
  }

  #operator({ text, inputs }: Node, frame: Frame): Value | undefined {
    if (!/^(?:not|[=!]=|is(?: not)?|(?:not )?in|\/)$/.test(text ?? '')) return undefined;
    const [left = UNKNOWN, right = UNKNOWN] = inputs.map((input) => this.of(input, frame));
    if (text === '/') return concat([left, literal('/'), right]);
    if (text === 'not') return fromTruth(not(truthOf(left)));
    const truth = text?.endsWith('in') ? holds(right, left) : equal(left, right, strictly);
    return fromTruth(/not|!/.test(text ?? '') ? not(truth) : truth);
  }

  #call(call: Node, frame: Frame): Value | undefined {
    const { graph } = this.#flows.program;
    const [edge, other] = graph.callees(call);
    if (edge && (other || edge.constructs || edge.isGuess)) return undefined;
    if (edge) {
      const inner = newFrame(edge, frame);
      const exits = edge.fn.exits.filter(({ conditions }) => this.reaches(conditions, inner) !== false);
      const value = exits.length === 0 ? THROWN : joinAll(exits.map(({ first }) => this.of(first, inner)));
      // The caller may add to an object that it is given.
      return value.field ? { ...value, taints: union(value.taints, this.#opaque(call).taints) } : value;
    }
    return libraryCall(call, {
      of: (node) => this.of(node, frame),
      args: () => this.inputsOf(call, frame, 1),
      opaque: () => this.#opaque(call),
    });
  }

  #read(node: Node, frame: Frame): Value | undefined {
    const { pointsTo, members } = this.#flows.program.graph;
    const { op, text, inputs } = node;
    const values = (): Value[] => this.inputsOf(node, frame);
    if (op === 'constant') return literal(text === undefined ? (node.payload as Literal) : unescaped(text));
    if (op === 'global' && text === 'undefined') return NULL;
    if (op === 'parameter') return this.#parameter(node, frame);
    if (op === 'list') return this.#list(node, frame);
    if (op === 'derived') return this.#operator(node, frame);
    if (op === 'call')
      return this.answers.get(node) ?? (roleOf(this.#flows.program, node) ? undefined : this.#call(node, frame));
    if (op === 'join') {
      const parts = values();
      return parts.some(({ items }) => items) ? listOf(parts.flatMap((part) => part.items ?? part)) : concat(parts);
    }
    if (op === 'record')
      return this.#record(
        node,
        values().map((value, at) => [node.keys?.[at] ?? `\0${at}`, value]),
      );
    if (op === 'merge' && (text === 'and' || text === 'or'))
      return shortCircuit(text === 'or', inputs, (input) => this.of(input, frame));
    if (op === 'merge')
      return this.#merge(node, [...inputs, ...pointsTo.sourcesOf(node), ...members.storedIn(node)], frame);
    if (op === 'element') return this.of(node.first, frame).items?.reduce(join);
    if (op === 'load' && text === 'length') return UNKNOWN;
    const whole = op === 'load' && !this.#flows.stored.has(text ?? '') ? this.of(node.first, frame) : undefined;
    const keys = text === undefined ? this.of(inputs[1], frame).options : [text];
    if (whole === THROWN) return NULL;
    if ((whole?.field || whole?.items) && keys) return joinAll(keys.map((key) => fieldOf(whole, String(key))));
    const value = this.#merge(node, pointsTo.sourcesOf(node), frame);
    // The default of a data class's field is not all that the field may hold.
    return value && op === 'load' && this.#flows.declared.has(text) ? join(value, this.#opaque(node)) : value;
  }
}
