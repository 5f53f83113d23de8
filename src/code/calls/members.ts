import { appendTo } from '../../core/collections.ts';
import { type Class, FIELDS, Fn, ITEMS, KEY, Module, NO_VALUES, nameOf, Value } from '../flow/graph.ts';
import type { Classes } from './classes.ts';
import type { Imports } from './imports.ts';
import { FOREIGN, Instance, Library, Package, type Pointee } from './pointees.ts';
import type { PointsTo } from './points-to.ts';

/** A field that a store reaches. Through anything but `self` it is a guess, since all instances share the cell. */
export interface StoreTarget {
  cell: Value;
  isGuess: boolean;
}

/** Code that gathers an object's methods, to call them later. Other code that reads any field means data. */
const OFFERS = /tool|action|command|function|handler|method|skill|plugin|dispatch|regist/i;

/** The fields of a reply on the way to the object that it was parsed into. */
const HOLDS_PARSED = /^(?:choices|message|parsed|output_parsed|output|final_output)$/;

const isCalled = (value: Value, depth: number): boolean =>
  value.uses.some((use) =>
    use.op === 'call'
      ? use.first === value || /thread|executor|partial|submit/.test(nameOf(use.first))
      : use.op === 'merge' && depth > 0 && isCalled(use, depth - 1),
  );

/** The rules for reading and writing the fields of what a value may be. */
export class Members {
  readonly storeTargets = new Map<Value, StoreTarget[]>();
  /** Values that stand for any method of an object, picked by a name that is not constant. */
  readonly pickedByName = new Set<Value>();
  readonly #pointsTo: PointsTo;
  readonly #classes: Classes;
  readonly #imports: Imports;
  readonly #stored = new Map<Value, Value[]>();
  readonly #recordCells = new Map<Value, Map<string, Value>>();

  constructor(pointsTo: PointsTo, classes: Classes, imports: Imports) {
    this.#pointsTo = pointsTo;
    this.#classes = classes;
    this.#imports = imports;
  }

  /** Makes `into` the field `name` of `object`. False when the object is the program's and has no such field. */
  read(object: Pointee, name: string, into: Value): boolean {
    const pointsTo = this.#pointsTo;
    if (object instanceof Library) pointsTo.add(into, object.member(name));
    else if (object instanceof Instance) return this.#ofInstance(object, name, into);
    else if (object instanceof Module) return this.#imports.export(object, name, into);
    else if (object instanceof Package) this.#imports.packageMember(object, name, into);
    else if (object instanceof Value) {
      // A Python dictionary has no attributes, and a key that is not constant is hardly a method's name.
      if (object.module.language === 'python' && into.form !== 'index' && (into.op === 'load' || into.op === 'method'))
        return false;
      pointsTo.include(this.#recordCell(object, name), into);
      if (into.op !== 'method') pointsTo.include(this.#recordCell(object, ITEMS), into);
      return object.keys?.includes(name) === true;
    } else return false;
    return true;
  }

  #ofInstance(instance: Instance, name: string, into: Value): boolean {
    const [pointsTo, classes] = [this.#pointsTo, this.#classes];
    const methods = classes.methods(instance, name);
    for (const method of methods) {
      if (method.style === 'getter') pointsTo.link(method.returned, into);
      else pointsTo.add(into, method);
    }
    const cell = classes.read(instance, name);
    if (cell) pointsTo.link(cell, into);
    if (methods.length > 0 || classes.declares(instance.of, name)) return true;
    if (name === '__class__' || name === 'constructor' || name === '__subclasses__')
      pointsTo.add(into, classes.instance(instance.of, 'cone', true));
    const bases = classes.libraryBases(instance.of);
    if (into.op === 'method')
      for (const base of bases) if (base !== FOREIGN) pointsTo.add(into, base.result.member(name));
    // LangChain's bases hand their public methods on to these.
    if (into.op === 'method' && bases.length > 0 && /^a?(?:invoke|run|call)$/.test(name))
      for (const method of ['_call', '_acall'].flatMap((inner) => classes.methods(instance, inner)))
        pointsTo.add(into, method);
    const isQuery =
      instance.reach === 'rows'
        ? into.op === 'method' || HOLDS_PARSED.test(name)
        : instance.isClass && bases.length > 0;
    if (isQuery) pointsTo.add(into, classes.instance(instance.of, 'rows'));
    return false;
  }

  /** The bases' field, for `super`. */
  inherited(owner: Class, name: string, into: Value): void {
    const method = this.#classes.method(this.#classes.lineage(owner).slice(1), name);
    if (method) this.#pointsTo.add(into, method);
    else for (const base of this.#classes.libraryBases(owner)) this.#pointsTo.add(into, base.result.member(name));
  }

  /** Makes `into` any field whose name starts with `prefix`. */
  readAny(object: Pointee, into: Value, prefix = ''): void {
    if (object instanceof Value) this.#pointsTo.include(this.#recordCell(object, KEY), into);
    else if (object instanceof Module) {
      const modules = new Set([object]);
      for (const module of modules) {
        const passesOn = module === into.module || /(?:__init__\.py|index\.\w+)$/.test(module.file.path);
        for (const [name, value] of module.variables) {
          const isOffered = passesOn || value.inputs.some(({ op }) => op !== 'import');
          if (isOffered && name.startsWith(prefix)) this.#pointsTo.include(value, into);
        }
        for (const inner of passesOn ? this.#imports.wildcardsOf(module) : []) modules.add(inner);
      }
    } else if (object instanceof Instance) {
      if (!prefix && !isCalled(into, 3) && !OFFERS.test(`${into.fn.owner?.name} ${into.fn.name}`)) return;
      if (!prefix) this.#markPicked(into, 3);
      const classes = new Set([...this.#classes.lineage(object.of), ...this.#classes.classesOf(object)]);
      for (const { fields } of classes) {
        for (const [name, { value }] of fields) {
          const isOffered = prefix ? name.startsWith(prefix) : !/^_|^constructor$/.test(name);
          if (isOffered && value?.payload instanceof Fn) this.#pointsTo.add(into, value.payload);
        }
      }
    }
  }

  #markPicked(value: Value, depth: number): void {
    this.pickedByName.add(value);
    for (const use of depth > 0 ? value.uses : []) if (use.op === 'merge') this.#markPicked(use, depth - 1);
  }

  /** With `KEY` for a name it holds every field, and with `ITEMS` those whose keys are not constant. */
  #recordCell(record: Value, name: string): Value {
    const cells = this.#recordCells.get(record) ?? new Map<string, Value>();
    let cell = cells.get(name);
    if (cell) return cell;
    const made = new Value('merge', record.at, record.fn, NO_VALUES, name);
    cell = made;
    this.#recordCells.set(record, cells.set(name, made));
    for (const [index, input] of record.inputs.entries()) {
      const key = record.keys?.[index];
      if (key === FIELDS) {
        this.#pointsTo.watch(input, (spread) => {
          if (name === KEY) this.readAny(spread, made);
          else if (spread instanceof Value || spread instanceof Module) this.read(spread, name, made);
        });
      } else if (key !== KEY && ((key ?? ITEMS) === name || name === KEY)) this.#pointsTo.include(input, made);
    }
    return made;
  }

  write(object: Pointee, store: Value): void {
    const [base, value] = store.inputs as [Value, Value];
    const name = store.text;
    if (name === undefined || store.form === 'index') return;
    if (object instanceof Value) {
      this.#pointsTo.include(value, this.#recordCell(object, name));
      this.#pointsTo.include(value, this.#recordCell(object, KEY));
      return;
    }
    const cell =
      object instanceof Instance
        ? this.#classes.written(object.of, name)
        : object instanceof Module && object.variables.get(name);
    if (!cell) return;
    this.#pointsTo.include(value, cell);
    const isShared =
      object instanceof Module ||
      (object instanceof Instance && (object.isClass || this.#classes.isService(object.of)));
    const isGuess = !isShared && (!isSelf(base) || store.fn.isConstructor);
    const targets = this.storeTargets.get(store) ?? [];
    if (targets.some((target) => target.cell === cell)) return;
    this.storeTargets.set(store, [...targets, { cell, isGuess }]);
    appendTo(this.#stored, cell, value);
  }

  /** The values that are stored in a field's cell. */
  storedIn(cell: Value): readonly Value[] {
    return this.#stored.get(cell) ?? NO_VALUES;
  }
}

/** Whether a value is the `self` or `this` of a class's method, as an inner function may have captured it. */
export function isSelf(value: Value): boolean {
  if (value.op === 'merge') return value.inputs.length === 1 && value.fn.parent !== undefined && isSelf(value.first);
  return value === value.fn.self && value.fn.owner !== undefined;
}
