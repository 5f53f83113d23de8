import type { SanitiserRow, SummaryRow } from '../../knowledge/libraries/rows.ts';
import type { Binding } from '../calls/bindings.ts';
import { MAX_PLAIN_CALLEES } from '../calls/call-graph.ts';
import { HOLE } from '../calls/constants.ts';
import { Library } from '../calls/pointees.ts';
import { select } from '../calls/selectors.ts';
import { keyOf } from '../calls/summaries.ts';
import { argumentOf, FIELDS, Fn, ITEMS, KEY, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { GUESSED, PASTED, SAFE, UNSURE } from './marks.ts';
import { marksAfter, textsBefore, wordsJoinedBy } from './pasting.ts';
import { ANY, CONTENT, ENCODED, type Path, PLACE, SERIALISED } from './paths.ts';
import { marksOfCall, marksOfLastPart, sanitisersOf } from './sanitisers.ts';
import type { Fact, Solver } from './solver.ts';
import type { Policy } from './transfer.ts';

/** What is logged, or bound to a logger, does not come back to the program. */
const LOGGER = /^_?(?:\w*[lL]ogger|LOGGER|logging|console)$/;

/** What the packs say about one call into a library. */
interface Behaviour {
  marks: number;
  /** Its result is what a file, a database or a server had, and not what it was given. */
  isOpaque: boolean;
  /** The rows that say more than what its result is safe for. */
  rows: SanitiserRow[];
}

function copied(name: string, path: Path): Path {
  if (name === 'dict' && path.key === '1') return (path.rest as Path).under(ANY);
  if (/^(?:dumps|stringify|model_dump_json)$/.test(name)) return path.isInField ? path.under(SERIALISED) : path;
  if (!/^(?:loads|parse|json)$/.test(name)) return path;
  return path.key === SERIALISED ? (path.rest as Path) : path.opened;
}

/** What an object such as a stream or a parser is made with, or else the value itself. */
const callbacksIn = (made: Value): Value[] =>
  made.op === 'call' ? made.inputs.slice(1).flatMap((input) => (input.op === 'record' ? input.inputs : input)) : [made];

/** Where text that is at `path` in an argument is in the parameter. */
function pathsIn({ parameter, takes, putsUnder, joinsAt, leavesAt, item }: Binding, path: Path): Path[] {
  if (takes) return path.read(takes);
  if (item !== undefined && /^\d$/.test(path.key ?? '')) return path.read(String(item));
  if (joinsAt !== undefined) return [path.under(PLACE + joinsAt)];
  if (leavesAt === undefined || !path.key?.startsWith(PLACE))
    return [putsUnder ? path.under(putsUnder) : path.unplaced];
  const place = Number(path.key.slice(PLACE.length));
  const isRest = parameter.fn.parameters.some(({ value, spread }) => value === parameter && spread);
  return place === leavesAt || (isRest && place > leavesAt) ? [path.rest as Path] : [];
}

/** A loop over a Python dictionary, or a `join` of it, gets its keys alone. */
export function isUnderKeyOf({ constants }: Program, value: Value, { key }: Path): boolean {
  if (value.module.language !== 'python' || key === undefined || key === KEY || key === SERIALISED) return false;
  const made = value.op === 'merge' || value.op === 'record' ? constants.literals(value) : [];
  return (
    made.length > 0 &&
    made.every(({ op }) => op === 'record') &&
    (value.op === 'record' || value.inputs.every(({ op }) => op === 'record'))
  );
}

/** How text moves through a call. */
export class CallTransfer {
  readonly #program: Program;
  readonly #policy: Policy;
  readonly #behaviours = new Map<Value, Behaviour>();

  constructor(program: Program, policy: Policy) {
    this.#program = program;
    this.#policy = policy;
  }

  #behaviour(call: Value): Behaviour {
    let behaviour = this.#behaviours.get(call);
    if (!behaviour) {
      const { graph, sinks } = this.#program;
      const rows = sanitisersOf(this.#program, call);
      const marks = marksOfCall(this.#program, call, rows);
      const reads = graph
        .rows(graph.knowledge.sources, call)
        .some(({ kind, gives }) => kind !== 'llm' && kind !== 'agent' && !gives);
      // What `eval` gives is the LLM's choice as well.
      const isSink =
        nameOf(call.first) !== 'eval' &&
        sinks.at(call).some(({ use, row }) => use !== 'html' && use !== 'image' && use !== 'reply' && !row.fallback);
      const summaries = graph.summariesOf(call);
      const passesOn = summaries.some(({ does, library }) => does === 'copies' && library);
      const isOpaque =
        call.form === 'markup' ||
        (call.form === 'tagged' && /sql|^\$/i.test(nameOf(call.first))) ||
        ((reads || isSink) && !passesOn) ||
        (this.#policy.judges && !passesOn && summaries.some(({ does }) => does === 'looks-up')) ||
        this.#program.stores.isQuery(call);
      behaviour = {
        marks: this.#policy.judges || marks === SAFE ? marks : 0,
        isOpaque,
        rows: rows.filter(({ does }) => does),
      };
      this.#behaviours.set(call, behaviour);
    }
    return behaviour;
  }

  /** Follows text into the program's own functions. True when the call is known to reach nothing else. */
  #enter(fact: Fact, call: Value, marks: number, solver: Solver, isReceiver: boolean): boolean {
    const { graph } = this.#program;
    const { value, path } = fact;
    if (this.#policy.judges && path.isWhole && graph.isOutOfSight(call)) solver.unfollowed.add(call);
    const edges = this.#program.contexts.callees(call, fact.entry?.context);
    for (const edge of edges) {
      if (edge.isGuess && isReceiver && path.isWhole) continue;
      const guessed = marks | (edge.isGuess ? GUESSED : 0);
      // A callback that is written in place is part of the function around it.
      const isInPlace = call.first.payload === edge.fn && edge.fn.parent === call.fn && call.first.uses.length <= 2;
      for (const binding of edge.bindings) {
        const { argument, parameter } = binding;
        if (argument !== value || (parameter === edge.fn.self) !== isReceiver) continue;
        const isWord =
          this.#policy.judges && edge.fn.parameters.some((each) => each.value === parameter && each.spread === 'items');
        const passed = guessed | (isWord ? this.#program.argv.inCall(call, call.inputs.indexOf(value, 1)) : 0);
        for (const inner of pathsIn(binding, path)) {
          if (inner.isWhole && graph.classes.isObject(parameter)) continue;
          if (isInPlace) solver.flow(fact, parameter, inner, passed);
          else solver.enter(fact, edge, parameter, inner, passed, edges.length > MAX_PLAIN_CALLEES);
        }
      }
    }
    return graph.isOwn(call);
  }

  receiver(fact: Fact, call: Value, marks: number, solver: Solver): void {
    if (call.op !== 'call' || this.#policy.stopsAt(call) || this.#enter(fact, call, marks, solver, true)) return;
    const { graph, whole } = this.#program;
    const { path } = fact;
    const behaviour = this.#behaviour(call);
    if (path.key === CONTENT && /^(?:read_?\w*|open)$/.test(nameOf(call.first)))
      solver.flow(fact, call, whole, marks, call);
    else if (
      behaviour.isOpaque ||
      this.#recoded(fact, call, marks, solver) ||
      this.#summarised(fact, call, marks, solver)
    )
      return;
    else if (path.isDirect && wordsJoinedBy(this.#program.constants, call).length > 0)
      solver.flow(fact, call, whole, marks | PASTED, call);
    else if (path.isDirect || path.key === CONTENT || graph.callees(call).length === 0)
      solver.flow(fact, call, path, marks | behaviour.marks);
    if (path.isWhole) this.#callBack(fact, call, marks, solver);
  }

  /** A library that is given text and a function may call the one with the other. */
  #callBack(fact: Fact, call: Value, marks: number, solver: Solver): void {
    const { graph, whole } = this.#program;
    const given = call.inputs
      .slice(1)
      .flatMap((input) => (/^pipe/.test(nameOf(call.first)) ? callbacksIn(input) : input));
    for (const input of graph.callees(call).length > 0 && marks & GUESSED ? [] : given) {
      const isInPlace = input.payload instanceof Fn;
      const named = isInPlace || input.op === 'merge' || input.op === 'load' ? graph.functionsIn(input) : [];
      for (const { parameters } of named.length === 1 && input !== fact.value ? named : [])
        for (const { value } of parameters) solver.flow(fact, value, whole, marks | (isInPlace ? 0 : GUESSED), call);
    }
  }

  /** A streaming parser hands the parts of its text to the callbacks that it was made with. */
  #feed(fact: Fact, call: Value, marks: number, solver: Solver): void {
    const { graph, whole } = this.#program;
    const object = receiverOf(call);
    const made = object?.op === 'merge' && object.inputs.length === 1 ? object.first : object;
    if (made?.op !== 'call' || graph.isOwn(made) || !/[pP]arser/.test(nameOf(made.first))) return;
    for (const { parameters } of callbacksIn(made).flatMap((callback) => graph.functionsIn(callback)))
      for (const { value } of parameters) solver.flow(fact, value, whole, marks, call);
  }

  /** A Markdown view hands the parts of its text to the `components` that replace its own. */
  #toComponents(fact: Fact, view: Value, marks: number, solver: Solver): void {
    const { graph, constants, whole } = this.#program;
    const components = constants.literals(constants.option(view, 'components')).flatMap(({ inputs }) => inputs);
    for (const { parameters } of components.flatMap((component) => graph.functionsIn(component)))
      if (parameters[0]) solver.flow(fact, parameters[0].value, whole.under('children'), marks, view);
  }

  /** What the callback of `replace` or `sub` returns becomes part of the text. */
  returned(fact: Fact, solver: Solver): void {
    for (const call of fact.value.fn.value?.uses ?? [])
      if (call.op === 'call' && /^(?:replace|replaceAll|sub)$/.test(nameOf(call.first)) && fact.path.isDirect)
        solver.flow(fact, call, this.#program.whole, this.#behaviour(call).marks, call);
  }

  argument(fact: Fact, call: Value, marks: number, solver: Solver): void {
    const { graph, whole, sinks } = this.#program;
    const { value } = fact;
    const path = fact.path.unplaced;
    if (call.form === 'decorator' || this.#policy.stopsAt(call) || LOGGER.test(receiverOf(call)?.text ?? '')) return;
    if (nameOf(call.first) === 'join' && isUnderKeyOf(this.#program, value, path)) return;
    const isCallee = value === call.first;
    const isOwn = this.#enter(fact, call, marks, solver, isCallee);
    if (isCallee) {
      // A store's hook gives the store.
      const isHook = /^use[A-Z]/.test(nameOf(call.first));
      if (!path.isWhole && (isHook ? call.inputs[1]?.op !== 'function' : !isOwn)) solver.flow(fact, call, path, marks);
      return;
    }
    const index = call.inputs.indexOf(value, 1);
    const key = call.keys?.[index];
    if (this.#fills(fact, call, index, marks, solver) || isOwn) return;
    if (call.form === 'markup' && path.key === 'children') this.#toComponents(fact, call, marks, solver);
    const behaviour = this.#behaviour(call);
    for (const { row, operand, use } of sinks.at(call)) {
      if (use !== 'file' || row.fallback) continue;
      if (row.content && select(call, row.content).includes(value))
        solver.flow(fact, operand, whole.under(CONTENT), marks, call, true);
      else if (operand === value && path.key === CONTENT && !row.content) solver.flow(fact, call, whole, marks, call);
    }
    if (path.isDirect && /^(?:feed|write)$/.test(nameOf(call.first))) this.#feed(fact, call, marks, solver);
    if (
      behaviour.isOpaque ||
      this.#recoded(fact, call, marks, solver) ||
      this.#summarised(fact, call, marks | behaviour.marks, solver)
    )
      return;
    if (path.isDirect && !call.form) this.#callBack(fact, call, marks | behaviour.marks | GUESSED, solver);
    const name = nameOf(call.first);
    const isNamed = key !== undefined && key !== ITEMS && key !== FIELDS;
    const isConstructor =
      /^[A-Z]\w*[a-z]/.test(name) && graph.pointsTo.of(call.first).some((each) => each instanceof Library);
    const inner =
      isConstructor && isNamed
        ? path.under(key)
        : path.key === CONTENT || path.key === ENCODED || (isConstructor && !path.isDirect)
          ? path
          : this.#parsed(call, path);
    const pasted = this.#policy.judges ? this.#pasted(call, name, index) : undefined;
    if (inner)
      solver.flow(fact, call, inner, marks | behaviour.marks | (pasted ?? 0), pasted === undefined ? undefined : call);
  }

  /** True when the call encodes the text, or decodes it again. */
  #recoded(fact: Fact, call: Value, marks: number, solver: Solver): boolean {
    const { whole } = this.#program;
    const isEncoded = fact.path.key === ENCODED;
    const isDone = this.#behaviour(call).rows.some(({ does }) => does === (isEncoded ? 'decodes' : 'encodes'));
    // An LLM reads encoded text as well as any other.
    if (isDone) solver.flow(fact, call, isEncoded || !this.#policy.judges ? whole : whole.under(ENCODED), marks, call);
    return isDone;
  }

  /** A schema's `parse` gives back what it was given, less the fields that admit no text. */
  #parsed(call: Value, path: Path): Path | undefined {
    const { whole, schemas } = this.#program;
    const row = this.#behaviour(call).rows.find(({ does }) => does === 'validates');
    const [schema] = row ? select(call, row.schema) : [];
    if (!schema) return whole;
    if (path.isWhole || (path.key === ANY && path.isDirect)) return schemas.pathOf(schema);
    if (schemas.pathOf(schema)?.marksOf(path.key) === SAFE) return undefined;
    return row?.under ? path.under(row.under) : path;
  }

  #pasted(call: Value, name: string, index: number): number | undefined {
    const { constants } = this.#program;
    if (/^format(?:_map)?$/.test(name) && receiverOf(call)) {
      // A template from elsewhere need not name this value.
      const isUnseen = constants.of(receiverOf(call)).every((text) => text === HOLE);
      return marksAfter(textsBefore(constants, call)) | (isUnseen ? UNSURE : 0);
    }
    if (wordsJoinedBy(constants, call).length > 0) return PASTED;
    // The path may replace the base, but a base never stands in for the host.
    if ((name === 'urljoin' && index === 2) || (name === 'URL' && index === 1)) return 0;
    return undefined;
  }

  /** A data class takes its fields as arguments, and so does a library's base class through `super`. */
  #fills(fact: Fact, call: Value, index: number, marks: number, solver: Solver): boolean {
    const { graph, schemas } = this.#program;
    const { path } = fact;
    const key = call.keys?.[index];
    if (graph.callees(call).length > 0) return false;
    const isSuper = call.first.text === '__init__' || call.first.text === 'super';
    if (isSuper && call.fn.self) {
      if (key !== undefined && key !== ITEMS)
        solver.flow(fact, call.fn.self, key === FIELDS ? path : path.under(key), marks, call, true);
      return true;
    }
    for (const made of graph.constructed.get(call) ?? []) {
      const fields = graph.classes
        .lineage(made)
        .toReversed()
        .flatMap(({ fields }) => [...fields].filter(([, { value }]) => value?.op !== 'function'));
      const name = key ?? fields[index - 1]?.[0];
      if (name === FIELDS || name === ITEMS || name === undefined) {
        const inner = path.isWhole ? schemas.pathOfClass(made) : path;
        if (inner) solver.flow(fact, call, inner, marks, call);
      } else if (!fields.some(([each, { isClosed }]) => each === name && isClosed)) {
        const isService = graph.classes.isService(made);
        if (!isService) solver.flow(fact, call, path.under(name), marks, call);
        if (graph.classes.declares(made, name))
          solver.flow(fact, graph.classes.written(made, name), path, marks | (isService ? 0 : GUESSED), call);
      }
    }
    return false;
  }

  /** True when a summary says all there is to say. */
  #summarised(fact: Fact, call: Value, marks: number, solver: Solver): boolean {
    let isSettled = false;
    for (const row of this.#program.graph.summariesOf(call))
      isSettled = this.#apply(row, fact, call, marks, solver) || isSettled;
    return isSettled;
  }

  #apply(row: SummaryRow, fact: Fact, call: Value, marks: number, solver: Solver): boolean {
    const { value, path } = fact;
    const objects = select(call, row.on);
    const isObject = objects.includes(value);
    const key = keyOf(call, row);
    const name = key?.op === 'constant' ? String(key.payload) : undefined;
    const give = (paths: Path[], more = 0): void => {
      for (const each of paths) solver.flow(fact, call, each, marks | more);
    };
    switch (row.does) {
      case 'copies':
        if (
          this.#policy.judges &&
          /^fi(?:lter|nd)$/.test(nameOf(call.first)) &&
          (this.#program.guards.ofItems(argumentOf(call, 0), true) & SAFE) === SAFE
        )
          return true;
        if (
          nameOf(call.first) === 'zip' &&
          !call.keys?.includes(ITEMS) &&
          call.uses.every(({ op }) => op === 'element')
        )
          give(call.inputs.flatMap((input, index) => (input === value ? path.under(String(index - 1)) : [])));
        else if (isObject) give([copied(nameOf(call.first), path)]);
        return true;
      case 'gets':
        if (isObject)
          give(key ? path.read(name) : path.iterate(), path.marksOf(name) | (key ? 0 : marksOfLastPart(value)));
        else if (value !== key || (call.inputs.at(-1) === value && call.inputs.length > (row.on ? 3 : 2))) give([path]);
        return true;
      case 'iterates':
        if (isObject) give(this.#iterated(nameOf(call.first), path));
        return true;
      case 'stores':
        if (!isObject && objects[0] && !this.#isService(objects[0]))
          this.#store(fact, call, objects[0], key, marks, solver);
        return true;
      case 'invokes':
        return this.#program.graph.pointsTo.sourcesOf(call).length > 0;
      default:
        return !/^(?:listens|looks-up|renders|injects|provides)$/.test(row.does);
    }
  }

  /** A database's session or a browser's page has an `add` too, and is no container. */
  #isService(object: Value): boolean {
    const pointees = this.#program.graph.pointsTo.of(object);
    return (
      pointees.length > 0 &&
      pointees.every((each) => each instanceof Library && /sql|redis|chroma|pinecone|qdrant|mongo/.test(each.library))
    );
  }

  #iterated(name: string, path: Path): Path[] {
    if (name === 'enumerate') return [path.under('1')];
    if (path.isWhole) return [path];
    const isKey = path.key === KEY;
    const rest = path.rest as Path;
    if (name === 'keys' || name === 'values') return isKey === (name === 'keys') ? [rest] : [];
    return [rest.under(isKey ? '0' : '1')];
  }

  #store(fact: Fact, call: Value, object: Value, key: Value | undefined, marks: number, solver: Solver): void {
    const { value, path } = fact;
    const index = call.inputs.indexOf(value, 1);
    const isKeyed = /^set/.test(nameOf(call.first)) && call.inputs.length > 2;
    const named = call.keys?.[index];
    if (isKeyed && value === key && (!path.isWhole || nameOf(call.first) === 'setattr')) return;
    const field = isKeyed ? (value === key ? KEY : (key?.op === 'constant' && key.text) || ANY) : named;
    const inner = field === undefined || field === ITEMS || field === FIELDS ? path : path.under(field);
    const isWord = this.#policy.judges && inner.isDirect && /^(?:append|push|extend)$/.test(nameOf(call.first));
    const isAnyField = field === ANY && nameOf(call.first) === 'setattr';
    solver.flow(
      fact,
      object,
      inner,
      marks | (isAnyField ? GUESSED : 0) | (isWord ? this.#program.argv.appended(call, object, index) : 0),
      call,
      true,
    );
  }
}
