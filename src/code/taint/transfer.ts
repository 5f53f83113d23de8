import { remembered } from '../../core/collections.ts';
import type { Edge } from '../calls/call-graph.ts';
import { isSelf } from '../calls/members.ts';
import { Library } from '../calls/pointees.ts';
import { FIELDS, ITEMS, KEY, madeFrom, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { PROPS } from '../syntax/embedded.ts';
import type { CallContext } from './call-contexts.ts';
import { CallTransfer, isUnderKeyOf } from './calls.ts';
import { GUESSED, NO_TAG, SAFE, SAFE_FOR } from './marks.ts';
import { heldAfter, staysEncoded } from './misuse.ts';
import { marksAfter, textsBefore } from './pasting.ts';
import { ANY, CONTENT, ENCODED, type Path } from './paths.ts';
import { marksOfGroup, marksOfLastPart } from './sanitisers.ts';
import { reaches } from './sinks.ts';
import type { Fact, Solver, Transfer } from './solver.ts';

export interface Policy {
  /** Calls that take the text and give none of it back. */
  stopsAt(call: Value): boolean;
  /** Calls whose result is an LLM's or a tool's own, whatever went in. */
  answersAnew?(edge: Edge, cameIn: boolean): boolean;
  /** Whether it matters what the text is safe for. It does not for text on its way to a prompt. */
  judges: boolean;
}

/** The length of a text or a list, or the size of a set or a file. Elsewhere these are fields like any other. */
const isMeasure = ({ text, form, first, module }: Value): boolean =>
  form !== 'index' &&
  (text === 'length'
    ? module.language === 'script'
    : text === 'size' &&
      madeFrom(first, (each) => /^(?:Set|Map|Blob|l?stat(?:Sync)?|DataFrame)$/.test(each.text ?? ''), 3));

const isExtension = ({ text, first }: Value): boolean =>
  (text === '1' || text === '-1') && first.op === 'call' && nameOf(first.first) === 'splitext';

/** What was written to a temporary file is in the file, and not in its name. */
const namesTemporaryFile = (load: Value): boolean =>
  load.text === 'name' &&
  madeFrom(load.first, ({ op, first }) => op === 'call' && nameOf(first).endsWith('TemporaryFile'), 4);

/** How text moves through each operation of the flow graph. */
export class FlowRules implements Transfer {
  readonly #program: Program;
  readonly #policy: Policy;
  readonly #calls: CallTransfer;
  readonly #returns = new Map<Value, Edge[]>();
  readonly #held = new Map<Value, Map<number, number>>();
  readonly #pasted = new Map<Value, Map<Value, number>>();

  constructor(program: Program, policy: Policy) {
    this.#program = program;
    this.#policy = policy;
    this.#calls = new CallTransfer(program, policy);
  }

  leaves({ value, isWritten }: Fact): readonly Edge[] | undefined {
    const isExit = isWritten ? value.op === 'parameter' : value === value.fn.returned;
    if (!isExit) return undefined;
    const edges = this.#program.graph.callers(value.fn);
    return isWritten ? edges : remembered(this.#returns, value, () => edges.map((edge) => this.#pastHelper(edge)));
  }

  contextOf(edge: Edge, { entry }: Fact): CallContext | undefined {
    return this.#program.contexts.of(edge, entry?.context);
  }

  heldAfter(call: Value, marks: number): number {
    if (!this.#policy.judges || !(marks & SAFE)) return marks;
    const known = remembered(this.#held, call, () => new Map<number, number>());
    return remembered(known, marks, () => heldAfter(this.#program, call, marks));
  }

  /** What a callback gives to a helper such as `retry` comes back to the call that passed it, and to no other. */
  #pastHelper(edge: Edge): Edge {
    const { graph } = this.#program;
    const passing = edge.fn.value?.uses.find((use) => use.op === 'call' && use.first !== edge.fn.value);
    const helper = passing && graph.callees(passing).find(({ fn }) => edge.call.fn.isWithin(fn))?.fn;
    return passing && helper && madeFrom(helper.returned, (each) => each === edge.call)
      ? { ...edge, call: passing }
      : edge;
  }

  back(edge: Edge, { value, isWritten }: Fact, cameIn: boolean): { value: Value; isWritten: boolean }[] {
    const { call, fn, bindings, constructs } = edge;
    if (!isWritten) return constructs || this.#policy.answersAnew?.(edge, cameIn) ? [] : [{ value: call, isWritten }];
    if (constructs && value === fn.self) return [{ value: call, isWritten: false }];
    return bindings
      .filter(({ parameter, takes, putsUnder }) => parameter === value && !takes && !putsUnder)
      .map(({ argument }) => ({ value: argument, isWritten }));
  }

  visit(fact: Fact, solver: Solver): void {
    const { value, path } = fact;
    const { graph, guards, sinks } = this.#program;
    if (fact.isWritten) {
      this.#written(fact, solver);
      return;
    }
    if (value === value.fn.returned) this.#calls.returned(fact, solver);
    const linked = graph.guessed.has(value) ? GUESSED : 0;
    for (const next of graph.pointsTo.flowsFrom(value)) {
      const hop = graph.hops.get(next);
      solver.flow(fact, next, path, linked | (hop ?? 0), hop === undefined ? undefined : next);
    }
    // A ready-made chain runs the LLM's reply itself, and a component shows what it is given.
    for (const sink of this.#policy.judges && value.op === 'call' ? sinks.at(value) : [])
      if (sink.operand === value && reaches(sink, path)) solver.hit(fact, sink, sink.marks);
    const context = fact.entry?.context;
    for (const use of value.uses) {
      // A load or a merge may be shared with code under other conditions.
      if (context && use.op !== 'load' && use.op !== 'merge' && context.rulesOut(use.conditions)) continue;
      const isJudged = this.#policy.judges && use.conditions !== value.conditions;
      const marks = linked | (isJudged ? guards.marksAt(value, use) : 0);
      const site = use.op === 'method' ? use.uses[0] : use;
      if (this.#policy.judges && site && site.op !== 'merge' && site.op !== 'load')
        for (const sink of sinks.at(site))
          if (sink.operand === value && reaches(sink, path.unplaced)) solver.hit(fact, sink, marks | sink.marks);
      if (use.op === 'call') this.#calls.argument(fact, use, marks, solver);
      else if (use.op === 'method') for (const call of use.uses) this.#calls.receiver(fact, call, marks, solver);
      else this.#through(fact, use, marks, solver);
    }
  }

  #through(fact: Fact, use: Value, marks: number, solver: Solver): void {
    const { value, path } = fact;
    switch (use.op) {
      case 'merge':
        if (use.text !== 'and' || use.inputs[1] === value) solver.flow(fact, use, path, marks);
        return;
      case 'return':
        solver.flow(fact, use, path, marks);
        return;
      case 'derived':
        if (use.text === undefined) solver.flow(fact, use, path, marks);
        return;
      case 'element': {
        // In `for index, item in …` each item is a pair, and the text stays in its own half.
        const isPair =
          use.uses.length > 1 && use.uses.every(({ form, text = '' }) => form === 'index' && /^\d$/.test(text));
        const isPlaced = /^\d$/.test(path.key ?? '');
        const paths =
          isPlaced && value.form === 'tuple' ? [path.rest as Path] : isPair && isPlaced ? [path] : path.iterate();
        if (!isUnderKeyOf(this.#program, value, path)) for (const inner of paths) solver.flow(fact, use, inner, marks);
        return;
      }
      case 'load':
        if (use.first !== value || (path.isWhole && isMeasure(use))) return;
        for (const inner of path.read(use.text))
          if (namesTemporaryFile(use)) solver.flow(fact, use, this.#program.whole.under(CONTENT), marks);
          else
            solver.flow(
              fact,
              use,
              inner,
              marks |
                path.marksOf(use.text) |
                this.#part(use) |
                (this.#policy.judges ? this.#program.guards.ofField(use) : 0),
            );
        return;
      case 'join':
        this.#join(fact, use, marks, solver);
        return;
      case 'store':
        this.#store(fact, use, marks, solver);
        return;
      case 'list':
      case 'record':
        for (let index = use.inputs.indexOf(value); index >= 0; index = use.inputs.indexOf(value, index + 1))
          this.#item(fact, use, index, marks, solver);
        return;
      default:
    }
  }

  /** The name of a `Path` is no path of the LLM's, and a match's group has what its pattern admits. */
  #part(load: Value): number {
    if (load.form === 'index')
      return (
        marksOfGroup(this.#program, load.first, load.text) |
        (load.text === '-1' ? marksOfLastPart(load.first) : 0) |
        (isExtension(load) ? SAFE_FOR.file : 0)
      );
    if (load.text !== 'name' && load.text !== 'stem' && load.text !== 'suffix') return 0;
    const isPath = this.#program.graph.pointsTo
      .of(load)
      .some((each) => each instanceof Library && each.library === 'pathlib');
    return isPath ? SAFE_FOR.file : 0;
  }

  #item(fact: Fact, literal: Value, index: number, marks: number, solver: Solver): void {
    const { path } = fact;
    const key = literal.keys?.[index];
    if (literal.op === 'list') {
      const isWord = this.#policy.judges && (path.isDirect || path.key === CONTENT) && literal.inputs.length < 64;
      const inner =
        literal.form === 'tuple' && !literal.keys && path.key !== CONTENT ? path.under(String(index)) : path;
      solver.flow(
        fact,
        literal,
        inner,
        marks | (isWord ? this.#program.argv.inList(literal, index, path.key === CONTENT) : 0),
      );
    } else if (key === FIELDS || key === ITEMS) {
      // `{ ...given, path: safe }` replaces that field.
      const isReplaced = path.key !== undefined && (literal.keys?.indexOf(path.key, index) ?? -1) >= 0;
      if (!isReplaced) solver.flow(fact, literal, path, marks);
    } else if (key !== KEY || path.isWhole) solver.flow(fact, literal, path.under(key ?? ANY), marks);
  }

  #join(fact: Fact, join: Value, marks: number, solver: Solver): void {
    const { value, path } = fact;
    const { whole, constants, argv } = this.#program;
    if (path.key === ENCODED && staysEncoded(constants, join, value)) {
      solver.flow(fact, join, path, marks, join);
      return;
    }
    const isText = join.text === '%' || join.inputs.some(({ op }) => op === 'constant' || op === 'join');
    const inner = path.key === CONTENT || !(isText || path.isDirect) ? path : whole;
    if (!this.#policy.judges || (inner !== whole && inner.key !== CONTENT)) {
      solver.flow(fact, join, inner, marks);
      return;
    }
    const known = this.#pasted.get(join) ?? new Map<Value, number>();
    if (!known.has(value)) {
      const isList = join.first !== value && constants.literals(join.first).length > 0;
      const own = isList ? argv.concatenated(join.first, value) : marksAfter(textsBefore(constants, join, value));
      this.#pasted.set(join, known.set(value, own));
    }
    const own = known.get(value) as number;
    if (path.key !== CONTENT) solver.flow(fact, join, inner, marks | own, join);
    else if (this.#program.argv.runsFile(textsBefore(constants, join, value)))
      solver.flow(fact, join, inner, marks, join);
  }

  #store(fact: Fact, store: Value, marks: number, solver: Solver): void {
    const [object, stored, key] = store.inputs as [Value, Value, Value | undefined];
    const { value, path } = fact;
    if (value === key && path.isWhole) solver.flow(fact, object, path.under(KEY), marks, store, true);
    if (value !== stored) return;
    const targets = this.#program.graph.members.storeTargets.get(store) ?? [];
    for (const { cell, isGuess } of targets) solver.flow(fact, cell, path, marks | (isGuess ? GUESSED : 0), store);
    if (targets.length > 0 && targets.every(({ isGuess }) => !isGuess)) return;
    // Pages escape text by setting it on a spare element, and reading its markup back. That leaves quotes as they are.
    if (
      /^(?:textContent|innerText)$/.test(store.text ?? '') &&
      object.op === 'call' &&
      nameOf(object.first) === 'createElement'
    )
      solver.flow(fact, object, path.under('innerHTML'), marks | SAFE_FOR.html | NO_TAG, store);
    // A Vue ref and a React ref stand for what they hold.
    const isRef =
      store.text === 'value' &&
      (/\.(?:vue|svelte)$/.test(store.module.file.path) || this.#program.graph.isBeside('\\bdefineStore\\(', store));
    if (isRef) solver.flow(fact, object, path, marks, store, true);
    solver.flow(fact, object, path.under(store.text ?? ANY), marks, store, true);
  }

  /** A change to a value is a change to the variable, field or argument that it came from. */
  #written(fact: Fact, solver: Solver): void {
    const { value, path } = fact;
    const { graph } = this.#program;
    const write = (to: Value, inner: Path = path, marks = 0): void => {
      if (to.op !== 'constant' || inner.key === CONTENT) solver.flow(fact, to, inner, marks, undefined, true);
    };
    const file = path.key === CONTENT ? this.#program.stores.files.get(value) : undefined;
    solver.flow(fact, file ?? value, path, 0, file && value);
    if (file) return;
    const sources = graph.pointsTo
      .sourcesOf(value)
      .filter((source) => !graph.guessed.has(source) || source.text === PROPS);
    if (value.op === 'load') {
      const isOwnField =
        sources.length > 0 &&
        (isSelf(value.first) || value.first.op === 'import' || (value.first.op === 'call' && value.form === 'index'));
      for (const source of sources) write(source, path, isOwnField ? 0 : GUESSED);
      if (!isOwnField)
        write(value.first, value.text === undefined && path.key !== undefined ? path : path.under(value.text ?? ANY));
    } else if (value.op === 'merge') {
      // A field's cell gathers the fields of a whole family of classes, and what it was first set to.
      for (const input of [...value.inputs, ...sources]) if (input.op !== 'return') write(input);
    } else if (value.op === 'import' || value.op === 'global') for (const source of sources) write(source);
    else if (value.op === 'element') write(value.first);
    else if (value.op === 'parameter') {
      const handle = graph.handles.get(value);
      if (handle) solver.flow(fact, handle, path);
      for (const source of sources) write(source);
    } else if (value.op === 'call') this.#writtenResult(value, path, write);
  }

  #writtenResult(call: Value, path: Path, write: (to: Value, path?: Path) => void): void {
    const { graph, sinks, whole } = this.#program;
    const opened = sinks.at(call).find(({ use, row }) => use === 'file' && !row.fallback);
    const [object, first] = [receiverOf(call), call.inputs[1]];
    if (opened) write(opened.operand, whole.under(CONTENT));
    else if (path.key === CONTENT && first && call.inputs.length === 2 && !object) write(first);
    else if (object && graph.summariesOf(call).some(({ does }) => does === 'gets'))
      write(object, first?.op === 'constant' && first.text ? path.under(first.text) : path.under(ANY));
    else if (object && /^(?:find|getWriter)$/.test(nameOf(call.first))) write(object);
  }
}
