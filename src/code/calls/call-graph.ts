import { appendTo, remembered } from '../../core/collections.ts';
import { type Callee, type CodeKnowledge, fits, type SummaryRow } from '../../knowledge/libraries/rows.ts';
import { argumentOf, type Class, dottedName, Fn, Module, nameOf, receiverOf, Value } from '../flow/graph.ts';
import type { Sources } from '../modules/sources.ts';
import { aliasedBy } from './aliases.ts';
import { type Binding, bindingsOf, type Target } from './bindings.ts';
import { Channels } from './channels.ts';
import { Classes } from './classes.ts';
import { guessByName } from './guesses.ts';
import { Imports } from './imports.ts';
import { Injections } from './injections.ts';
import { isSelf, Members } from './members.ts';
import { chain, query, share, wire } from './pipelines.ts';
import { FOREIGN, Instance, Library, type Pointee } from './pointees.ts';
import { PointsTo } from './points-to.ts';
import { isGiven } from './selectors.ts';
import { applySummary } from './summaries.ts';
import { UseRules } from './use-rules.ts';
import { wrappedBy } from './wrapping.ts';

export interface Edge extends Target {
  bindings: Binding[];
}

export const MAX_PLAIN_CALLEES = 2;
const MAX_CLEAR_CALLEES = 4;
const MAX_CALLEES = 150;
/** Steps of the points-to analysis for each call. Large applications take a tenth of this, and bundled code far more. */
const STEPS_PER_CALL = 300;
const PIPELINES: Partial<Record<SummaryRow['does'], typeof applySummary>> = {
  chains: chain,
  shares: share,
  wires: wire,
  queries: query,
};
const ENTERS = ['__enter__', '__aenter__'];
const NO_EDGES: readonly Edge[] = [];
/** Which functions each call may reach, worked out together with what each value may be. */
export class CallGraph {
  readonly modules: readonly Module[];
  readonly knowledge: CodeKnowledge;
  readonly pointsTo: PointsTo = new PointsTo(
    (use, used, pointee) => this.#rules.apply(use, used, pointee),
    (instance) => this.classes.widen(instance),
  );
  readonly classes: Classes = new Classes(this.pointsTo);
  readonly imports: Imports;
  readonly members: Members;
  /** A module whose name is worked out at run time. */
  readonly anyModule = new Library('');
  /** Cells that join values by a name alone. */
  readonly guessed = new Set<Value>();
  /** Values at which text arrives from another process or an earlier request, with the marks that this gives it. */
  readonly hops = new Map<Value, number>();
  /** A callback's parameter whose changes become a call's result, as a stream's controller does. */
  readonly handles = new Map<Value, Value>();
  /** The calls that a library makes as the steps of a chain, a graph or a page. */
  readonly steps = new Set<Value>();
  /** The classes that each call makes an instance of. */
  readonly constructed = new Map<Value, Class[]>();
  readonly #sources: Sources;
  readonly #callees = new Map<Value, Edge[]>();
  readonly #callers = new Map<Fn, Edge[]>();
  readonly #besides = new Map<Module, Map<string, boolean>>();
  readonly #summaries = new Map<Value, SummaryRow[]>();
  /** Parameters and results whose annotation says all that they may be. */
  readonly #declared = new Map<Value, Value>();
  readonly injections: Injections = new Injections(this);
  readonly #rules: UseRules = new UseRules(this);
  readonly #channels = new Channels(this);

  constructor(sources: Sources, knowledge: CodeKnowledge) {
    this.#sources = sources;
    this.modules = sources.modules;
    this.knowledge = knowledge;
    this.imports = new Imports(sources, this.pointsTo, knowledge);
    this.members = new Members(this.pointsTo, this.classes, this.imports);
    const calls = this.modules.reduce(
      (sum, { functions }) => functions.reduce((all, fn) => all + fn.calls.length, sum),
      1000,
    );
    this.pointsTo.allowance = calls * STEPS_PER_CALL;
    this.#resolveBases();
    for (const module of this.modules) this.#seedDefinitions(module);
    for (const module of this.modules) this.#seed(module);
    this.#rules.applyWaiting();
    this.pointsTo.solve();
    guessByName(this, sources);
    this.pointsTo.solve();
  }

  /** The hierarchy must be known before any field of an instance is read. */
  #resolveBases(): void {
    for (const module of this.modules) this.imports.declareExports(module);
    for (const module of this.modules) {
      this.imports.resolve(module);
      for (const each of module.classes) this.pointsTo.add(each.value, this.classes.instance(each, 'exact', true));
    }
    this.pointsTo.solve();
    this.#rules.isSettled = true;
    if (this.imports.props) this.guessed.add(this.imports.props);
    this.classes.settle(this.modules);
  }

  #seedDefinitions(module: Module): void {
    const { pointsTo } = this;
    for (const fn of module.functions) {
      if (fn.value) pointsTo.add(fn.value, fn);
      if (fn.self && fn.owner) pointsTo.add(fn.self, this.classes.instance(fn.owner, 'cone', fn.style === 'class'));
      for (const { value, types, fallbacks } of fn.parameters) {
        for (const fallback of fallbacks) pointsTo.include(fallback, value);
        this.#typeAs(types, value);
      }
      this.#typeAs(fn.returnTypes, fn.returned);
    }
  }

  #seed(module: Module): void {
    const { pointsTo } = this;
    for (const fn of module.functions) for (const call of [...fn.calls]) this.#seedCall(call);
    for (const value of module.entered)
      pointsTo.watch(value, (object) => ENTERS.some((name) => this.#rules.overloads(value, object, name)));
    for (const record of module.records) if (record.inputs.length === 0) pointsTo.add(record, record);
    for (const { inputs, text, form } of module.stores) {
      const [container, stored] = inputs as [Value, Value];
      if (form === 'index' || text === undefined)
        pointsTo.watch(stored, (pointee) => pointee !== FOREIGN && pointsTo.insert(container, pointee));
    }
  }

  #typeAs(types: Value[], value: Value): void {
    if (types.length === 0) return;
    for (const type of value.module.language === 'python' ? types : []) {
      const { name, given = [] } = aliasedBy(this.pointsTo, type) ?? {};
      if (name !== 'Annotated') continue;
      // `Annotated[Service, Depends(make)]` under a name of its own.
      for (const extra of given.slice(1)) this.pointsTo.include(extra, value);
      this.#typeAs(
        given.slice(0, 1).filter((inner) => !aliasedBy(this.pointsTo, inner)),
        value,
      );
    }
    const typed = new Value('typed', value.at, value.fn, types);
    this.pointsTo.visit(typed);
    this.pointsTo.include(typed, value);
    const isNominal = (each: Pointee): boolean =>
      each instanceof Instance && !this.classes.baseNames(each.of).includes('Protocol');
    if (value.module.language === 'python' && types.every((type) => this.pointsTo.of(type).some(isNominal)))
      this.#declared.set(value, typed);
  }

  #seedCall(call: Value): void {
    const { first: callee } = call;
    const object = receiverOf(call);
    const base = object?.op === 'call' ? object.first : (object ?? callee);
    if (base.op === 'global' && base.text === 'super') {
      let fn: Fn | undefined = call.fn;
      while (fn && !fn.owner) fn = fn.parent;
      if (fn?.owner && (object || call.module.language === 'script'))
        this.members.inherited(fn.owner, object ? nameOf(callee) : 'constructor', callee);
    } else if (this.knowledge.summaries.has(nameOf(callee))) this.summarise(call, []);
  }

  addCall(call: Value): void {
    call.fn.calls.push(call);
    this.pointsTo.visit(call);
  }

  summarise(call: Value, known: Library[]): void {
    const applied = this.#summaries.get(call) ?? [];
    for (const row of this.knowledge.summaries.match(this.asWritten(call, known))) {
      if (applied.includes(row) || !isGiven(call, row)) continue;
      applied.push(row);
      this.#summaries.set(call, applied);
      if (row.does === 'emits' || row.does === 'listens') this.#channels.join(call, row);
      else if (row.does === 'injects') this.injections.give(call, row);
      else (PIPELINES[row.does] ?? applySummary)(this, call, row);
    }
  }

  connect(target: Target, passesPointees = true): void {
    const { call, fn } = target;
    if (this.#callees.get(call)?.some((edge) => edge.fn === fn)) return;
    if (this.callees(call).length >= MAX_CALLEES) {
      this.pointsTo.overflowed.add(call.first);
      return;
    }
    const { isGuess, constructs } = target;
    const edge = { call, fn, isGuess, constructs, bindings: bindingsOf(target).slice() };
    appendTo(this.#callees, call, edge);
    appendTo(this.#callers, fn, edge);
    if (!passesPointees) return;
    // Each use of a wrapper stands for the function that it wraps, and not for all that were ever wrapped.
    const wrapped = call.form === 'decorator' ? undefined : argumentOf(call, wrappedBy(fn));
    const isWrapping = wrapped !== undefined && wrapped !== call.first;
    this.pointsTo.include(isWrapping ? wrapped : (this.#declared.get(fn.returned) ?? fn.returned), call);
    for (const { argument, parameter } of edge.bindings)
      if (parameter !== fn.self && !this.#declared.has(parameter) && !(isWrapping && argument === wrapped))
        this.pointsTo.include(argument, parameter);
  }

  /** `items.append(tool)`, unless the method is the program's own. */
  insert(call: Value, container: Value, pointee: Pointee): void {
    const isOwnMethod = isSelf(container) || this.callees(call).some(({ fn }) => fn.name === call.first.text);
    if (!isOwnMethod) this.pointsTo.insert(container, pointee);
  }

  defines(pointee: Pointee, method = ''): boolean {
    return (
      pointee instanceof Module || (pointee instanceof Instance && this.classes.methods(pointee, method).length > 0)
    );
  }

  importByName(call: Value): void {
    const name = argumentOf(call, 0);
    if (!name) this.pointsTo.add(call, call.module);
    else if (name.op === 'constant' && name.text) this.imports.import(call, name.text, undefined);
    else {
      const prefix = name.op === 'join' ? name.inputs.find(({ op, text }) => op !== 'constant' || text) : undefined;
      const isInFolder = prefix?.op === 'constant' && /\w\.$/.test(prefix.text as string);
      for (const module of isInFolder ? this.#sources.modulesUnder(call.module, prefix.text as string) : [])
        this.pointsTo.add(call, module);
      this.pointsTo.add(call, this.anyModule);
    }
  }

  /** Makes a value any function or class that a config file names. */
  namedInConfig(into: Value): void {
    for (const { module, name } of this.#sources.namedInConfig()) this.imports.export(module, name, into);
  }

  callees(call: Value): readonly Edge[] {
    return this.#callees.get(call) ?? NO_EDGES;
  }

  /** Whether a call picks among several functions, as through a registry or an abstract provider. */
  hasManyCallees(call: Value): boolean {
    return this.callees(call).length > MAX_PLAIN_CALLEES;
  }

  callers(fn: Fn): readonly Edge[] {
    return this.#callers.get(fn) ?? NO_EDGES;
  }

  /** Whether a call is known to stay in the program's own code. */
  isOwn(call: Value): boolean {
    return this.constructed.has(call) || this.callees(call).some(({ isGuess }) => !isGuess);
  }

  /** Whether a call goes to the program's own code, and that code is missing or could be too many things. */
  isOutOfSight({ first: callee }: Value): boolean {
    const imported = callee.op === 'merge' ? callee.inputs : [callee];
    return this.pointsTo.overflowed.has(callee) || imported.some((value) => this.imports.missing.has(value));
  }

  summariesOf(call: Value): readonly SummaryRow[] {
    return this.#summaries.get(call) ?? [];
  }

  functionsIn(value: Value): Fn[] {
    return this.pointsTo.of(value).filter((pointee) => pointee instanceof Fn);
  }

  /** The same, unless the value has passed through so much shared code that it may be anything. */
  clearFunctionsIn(value: Value): Fn[] {
    return this.pointsTo.isMixed(value) ? [] : this.functionsIn(value);
  }

  asWritten(call: Value, known: readonly Library[]): Callee {
    const { first: callee, module } = call;
    const object = callee.op === 'method' || callee.op === 'load' ? callee.first : undefined;
    const variable = object?.op === 'call' ? object.text : undefined;
    return {
      language: module.language,
      name: nameOf(callee),
      receiver: object ? dottedName(object) || object.op : '',
      variable,
      known,
    };
  }

  /** The rows of a section that hold for a call. */
  rows<Row extends object>(
    index: { has(name: string): boolean; match(callee: Callee): Row[] },
    call: Value,
    evenIfOwn = false,
  ): Row[] {
    const pointees = this.pointsTo.of(call.first);
    // A callback that may be this many things has passed through a helper that the whole program shares.
    const isMuddled = pointees.length > MAX_CLEAR_CALLEES && pointees.some((each) => each instanceof Fn);
    const known = pointees.filter(
      (each): each is Library =>
        each instanceof Library && each.library !== '' && (!isMuddled || each.name === nameOf(call.first)),
    );
    const name = !evenIfOwn && this.isOwn(call) ? '' : nameOf(call.first);
    if (!(name && index.has(name)) && !known.some((each) => index.has(each.name))) return [];
    const rows = index.match({ ...this.asWritten(call, known), name: name || '\0' });
    return rows.filter((row) => !('beside' in row) || this.isBeside(row.beside as string, call));
  }

  /** Whether the text of a value's file fits a pattern. */
  isBeside(pattern: string, { module }: Value): boolean {
    const known = remembered(this.#besides, module, () => new Map<string, boolean>());
    return remembered(known, pattern, () => fits(pattern, module.file.text));
  }
}
