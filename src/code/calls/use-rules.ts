import { appendTo } from '../../core/collections.ts';
import { argumentOf, Fn, Module, nameOf, setterOf, Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';
import { Holders } from './holders.ts';
import { isSelf } from './members.ts';
import { usePipeline } from './pipelines.ts';
import { FOREIGN, Instance, Library, Pipeline, type Pointee, Setter } from './pointees.ts';
import { callFor } from './summaries.ts';

const CREATES_ROW = /^a?(?:create|(?:get|update)_or_create)$/;
const SETS_STORE = /^(?:Provider|set|update|put|put_nowait)$/;
const ITERATES = ['__anext__', '__next__', '__aiter__', '__iter__'];
const MAKES_OBJECT = /^(?:[A-Z]|(?:create(?:_\w+)?|connect|open(?:_\w+)?|spawn|find|)$)/;

// Given a class, these give its instances: an ORM's query, or a container of services.
const GIVES_INSTANCES = /^(?:query|select|get|resolve|inject|getRepository|get_object_or_404|execute|exec|scalars?)$/;

const REPLY_SCHEMA = /^(?:response_(?:model|format)|text_format|(?:output|result)_type|with_structured_output)$/;

/** What it means for each use of a value that the value may be a certain thing. */
export class UseRules {
  /** The class hierarchy is known. Until then no field of an instance can be read. */
  isSettled = false;
  readonly #graph: CallGraph;
  readonly #holders: Holders;
  readonly #waiting: [Value, Value, Pointee][] = [];
  readonly #overloaded = new Set<Value>();

  constructor(graph: CallGraph) {
    this.#graph = graph;
    this.#holders = new Holders(graph);
  }

  applyWaiting(): void {
    for (const waiting of this.#waiting.splice(0)) this.apply(...waiting);
  }

  apply(use: Value, used: Value, pointee: Pointee): void {
    const { pointsTo } = this.#graph;
    const { op, text } = use;
    const isAccess = (op === 'load' || op === 'method' || op === 'store') && used === use.first;
    if (isAccess && pointee instanceof Library) this.#holders.access(use, pointee);
    if (isAccess && op === 'load' && pointee instanceof Library && this.#graph.knowledge.isLlmLibrary(pointee.library))
      this.#graph.injections.take(use);
    if (op === 'merge' || op === 'return' || op === 'list') pointsTo.add(use, pointee);
    else if (!this.isSettled && (op !== 'load' || pointee instanceof Instance))
      this.#waiting.push([use, used, pointee]);
    else if (op === 'load' || op === 'method') {
      if (used !== use.first) return;
      if (pointee instanceof Pipeline && op === 'method')
        for (const call of use.uses) usePipeline(this.#graph, call, pointee);
      else if (pointee instanceof Setter && SETS_STORE.test(text ?? '')) pointsTo.add(use, pointee);
      else if (text !== undefined && use.form !== 'index') this.#graph.members.read(pointee, text, use);
      else this.#index(use, pointee);
    } else if (op === 'call') {
      if (used === use.first) this.#call(use, pointee);
      else if (
        pointee instanceof Instance &&
        (pointee.isClass || pointee.reach === 'rows') &&
        (GIVES_INSTANCES.test(nameOf(use.first)) ||
          REPLY_SCHEMA.test(use.keys?.[use.inputs.indexOf(used)] ?? nameOf(use.first)))
      )
        pointsTo.add(use, this.#graph.classes.instance(pointee.of, 'rows'));
    } else if (op === 'store') {
      const special = use.form === 'index' ? '__setitem__' : setterOf(text ?? '');
      if (used === use.first && !this.overloads(use, pointee, special)) this.#graph.members.write(pointee, use);
    } else if (op === 'record') {
      if (pointee !== FOREIGN) pointsTo.add(use, use);
      if (used.payload instanceof Fn && used.payload.self && !used.payload.owner) pointsTo.add(used.payload.self, use);
    } else if (op === 'typed') {
      if (pointee instanceof Library) pointsTo.add(use, pointee.result);
      else if (pointee instanceof Instance) pointsTo.add(use, this.#graph.classes.instance(pointee.of, 'cone'));
    } else if (op === 'element') {
      for (const name of ITERATES) this.overloads(use, pointee, name);
      pointsTo.add(use, pointee);
    } else if (op === 'join' && !(pointee instanceof Library)) pointsTo.add(use, pointee);
  }

  /** A class may define what `object[key]`, a loop, `with` and an assignment to a field do. */
  overloads(access: Value, object: Pointee, name: string): boolean {
    if (!(object instanceof Instance) || this.#graph.classes.methods(object, name).length === 0) return false;
    if (this.#overloaded.has(access)) return true;
    this.#overloaded.add(access);
    const { at, fn, conditions, inputs, text, op } = access;
    const isWith = name.endsWith('enter__');
    const method = new Value('method', at, fn, [isWith ? access : access.first], name, conditions);
    const key = text === undefined ? (inputs.at(-1) as Value) : new Value('constant', at, fn, [], text);
    const given = [...(name.endsWith('item__') ? [key] : []), ...(op === 'store' ? inputs.slice(1, 2) : [])];
    this.#graph.pointsTo.visit(method);
    this.#graph.pointsTo.link(callFor(this.#graph, access, [method, ...given]), access);
    return true;
  }

  /** `object[key]` is a field of a record, and anything else is an item of the container that it stands for. */
  #index(load: Value, pointee: Pointee): void {
    const name = load.text !== undefined && !/^-?\d+$/.test(load.text) ? load.text : undefined;
    if (load.form === 'index' && this.overloads(load, pointee, '__getitem__')) return;
    if (load.inputs[1]?.text === '__name__' && load.first.text === 'modules')
      this.#graph.pointsTo.add(load, load.module);
    if (pointee instanceof Value || pointee instanceof Module || (pointee instanceof Instance && isSelf(load.first))) {
      if (name !== undefined) this.#graph.members.read(pointee, name, load);
      else if (load.text === undefined) this.#graph.members.readAny(pointee, load);
      if (!(pointee instanceof Value) || name !== undefined) return;
    }
    this.#graph.pointsTo.add(load, pointee);
  }

  #call(call: Value, callee: Pointee): void {
    const { pointsTo, classes } = this.#graph;
    if (callee instanceof Fn) {
      if (!this.#graph.members.pickedByName.has(call.first))
        this.#graph.connect({ call, fn: callee, isGuess: false, constructs: false });
    } else if (callee instanceof Library) {
      if (this.#graph.knowledge.summaries.has(callee.name)) this.#graph.summarise(call, [callee]);
      pointsTo.add(call, this.#givesData(call, callee) ? FOREIGN : callee.result);
      // A library's wrapper still runs the function that it is given.
      const wrapped = call.first.op !== 'method' && call.form !== 'decorator' ? argumentOf(call, 0) : undefined;
      if (wrapped && callee.library !== 'global')
        pointsTo.watch(wrapped, (each) => each instanceof Fn && pointsTo.add(call, each));
    } else if (callee instanceof Setter) {
      const first = argumentOf(call, 0);
      const given = first && call.form === 'markup' ? argumentOf(first, 'value') : first;
      const updater = given?.payload instanceof Fn ? given.payload : undefined;
      if (given) pointsTo.link(updater?.returned ?? given, callee.sets);
      if (updater?.parameters[0]) pointsTo.link(callee.sets, updater.parameters[0].value);
    } else if (callee instanceof Module) this.#graph.imports.export(callee, 'default', call.first);
    else if (callee instanceof Value) {
      pointsTo.add(call, callee);
      this.#select(call);
    } else if (callee instanceof Instance && callee.isClass) this.#construct(call, callee);
    else if (callee instanceof Instance && callee.reach === 'rows') {
      if (call.keys && CREATES_ROW.test(nameOf(call.first))) this.#construct(call, callee);
      pointsTo.add(call, callee);
    } else if (callee instanceof Instance) {
      // A module of PyTorch or DSPy, or a chain of LangChain, is called through its base.
      const own = classes.methods(callee, '__call__');
      const methods =
        own.length > 0 || classes.libraryBases(callee.of).length === 0
          ? own
          : ['forward', '_call'].flatMap((name) => classes.methods(callee, name));
      for (const fn of methods) this.#graph.connect({ call, fn, isGuess: false, constructs: false });
      // An annotation such as `Type[Tool]` does not tell a class from its instances.
      if (methods.length === 0 && callee.reach === 'cone' && !isSelf(call.first)) this.#construct(call, callee);
    }
  }

  /** A store's hook gives what its selector picks from the store. */
  #select(call: Value): void {
    const selector = call.inputs[1];
    if (selector?.op !== 'function' || !/^use[A-Z]/.test(nameOf(call.first)) || this.#overloaded.has(call)) return;
    this.#overloaded.add(call);
    this.#graph.pointsTo.link(callFor(this.#graph, call, [selector, call.first]), call);
  }

  /** What a request or a query returns is data, and no longer an object of that library. */
  #givesData(call: Value, callee: Library): boolean {
    const { sinks, sources } = this.#graph.knowledge;
    if (MAKES_OBJECT.test(callee.name) || !(sinks.has(callee.name) || sources.has(callee.name))) return false;
    const written = this.#graph.asWritten(call, [callee]);
    return (
      sinks.match(written).some(({ fallback, when }) => !fallback && !when) ||
      sources.match(written).some(({ kind }) => kind === 'llm')
    );
  }

  #construct(call: Value, made: Instance): void {
    const { pointsTo, classes } = this.#graph;
    if (this.#graph.constructed.get(call)?.includes(made.of)) return;
    appendTo(this.#graph.constructed, call, made.of);
    pointsTo.add(call, classes.instance(made.of, made.reach));
    const constructors = classes.methods(made, call.module.language === 'python' ? '__init__' : 'constructor');
    for (const fn of constructors) this.#graph.connect({ call, fn, isGuess: false, constructs: true });
    for (const { returned } of classes.methods(made, '__new__')) pointsTo.include(returned, call);
    for (const [index, name] of call.keys?.entries() ?? [])
      if (name && classes.declares(made.of, name))
        pointsTo.include(call.inputs[index] as Value, classes.written(made.of, name));
  }
}
