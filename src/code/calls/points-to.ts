import { withOne } from '../../core/collections.ts';
import { Fn, NO_VALUES, Value } from '../flow/graph.ts';
import { Instance, Library, type Pointee } from './pointees.ts';

const MAX_POINTEES = 400;
// Data and library objects are many and tell little, so they may not crowd out functions and instances.
const MAX_RECORDS = 64;
const MAX_LIBRARIES = 10;
/** Past this many instances, a further one stands for its whole family of classes. */
const FEW_INSTANCES = 12;
/** A registry holds things of one kind. A value that may be this many of each kind tells nothing, and gains no more. */
const MIXED = { functions: 12, instances: 4, records: 8 };
const SHORT = 16;

const NONE: readonly Pointee[] = [];

class Slot {
  pointees = NONE;
  records = 0;
  libraries = 0;
  instances = 0;
  functions = 0;
  /** The same pointees, once there are too many to search. */
  index: Set<Pointee> | undefined;
  /** Where its pointees go, beyond its uses. */
  next: Value[] = NO_VALUES;
  /** The links that text follows too, forwards and backwards. */
  flows: Value[] = NO_VALUES;
  sources: Value[] = NO_VALUES;
  watchers: ((pointee: Pointee) => void)[] | undefined;
  /** What was put into it as into a container. */
  inserted: Set<Pointee> | undefined;

  get isMixed(): boolean {
    return this.functions >= MIXED.functions && this.instances >= MIXED.instances && this.records >= MIXED.records;
  }

  has(pointee: Pointee): boolean {
    return this.index ? this.index.has(pointee) : this.pointees.includes(pointee);
  }
}

/** Inclusion-based points-to sets, solved on a worklist. `onUse` applies the rule of each use. */
export class PointsTo {
  /** Values that could be more things than are kept. */
  readonly overflowed = new Set<Value>();
  /** The steps that are left, and where they ran out. */
  allowance = Number.POSITIVE_INFINITY;
  stoppedAt: Value | undefined;
  readonly #pending: (Value | Pointee)[] = [];
  readonly #onUse: (use: Value, used: Value, pointee: Pointee) => void;

  readonly #widen: (instance: Instance) => Instance;

  constructor(onUse: (use: Value, used: Value, pointee: Pointee) => void, widen: (instance: Instance) => Instance) {
    this.#widen = widen;
    this.#onUse = onUse;
  }

  #slot(value: Value): Slot {
    value.slot ??= new Slot();
    return value.slot as Slot;
  }

  of(value: Value): readonly Pointee[] {
    return (value.slot as Slot | undefined)?.pointees ?? NONE;
  }

  isMixed(value: Value): boolean {
    return (value.slot as Slot | undefined)?.isMixed === true;
  }

  flowsFrom(value: Value): readonly Value[] {
    return (value.slot as Slot | undefined)?.flows ?? NO_VALUES;
  }

  sourcesOf(value: Value): readonly Value[] {
    return (value.slot as Slot | undefined)?.sources ?? NO_VALUES;
  }

  add(value: Value, given: Pointee): void {
    if (value.isPlain) return;
    if (--this.allowance < 0) {
      this.stoppedAt ??= value;
      return;
    }
    const slot = this.#slot(value);
    if (slot.has(given)) return;
    if (slot.isMixed && !(given instanceof Library)) {
      this.overflowed.add(value);
      return;
    }
    if (given instanceof Fn) slot.functions++;
    const pointee = given instanceof Instance && ++slot.instances > FEW_INSTANCES ? this.#widen(given) : given;
    if (pointee !== given && slot.has(pointee)) return;
    if (pointee instanceof Library) {
      if (++slot.libraries > MAX_LIBRARIES) return;
    } else if (pointee instanceof Value) {
      if (++slot.records > MAX_RECORDS) return;
    } else if (slot.pointees.length >= MAX_POINTEES) {
      this.overflowed.add(value);
      return;
    }
    slot.pointees = withOne(slot.pointees, pointee);
    slot.index?.add(pointee);
    if (slot.pointees.length === SHORT) slot.index = new Set(slot.pointees);
    this.#pending.push(value, pointee);
  }

  /** Whatever `from` may be, `to` may be. */
  include(from: Value, to: Value): void {
    if (from.op === 'constant' || from === to) return;
    const slot = this.#slot(from);
    if (slot.next.at(-1) === to) return;
    slot.next = withOne(slot.next, to);
    for (const pointee of slot.pointees) this.add(to, pointee);
  }

  /** The two are one value, for text too. */
  link(from: Value, to: Value): void {
    const [source, target] = [this.#slot(from), this.#slot(to)];
    if (from === to || target.sources.includes(from)) return;
    source.flows = withOne(source.flows, to);
    target.sources = withOne(target.sources, from);
    this.include(from, to);
    for (const pointee of target.inserted ?? NONE) this.insert(from, pointee);
  }

  /** Puts something into a container, and so into the variables and fields that the container came from. */
  insert(container: Value, pointee: Pointee): void {
    const pending = [container];
    for (let value = pending.pop(); value; value = pending.pop()) {
      const slot = this.#slot(value);
      slot.inserted ??= new Set();
      if (value.op === 'constant' || slot.inserted.has(pointee) || slot.inserted.size >= MAX_POINTEES) continue;
      slot.inserted.add(pointee);
      this.add(value, pointee);
      for (const source of slot.sources) pending.push(source);
      if (value.op === 'merge') for (const input of value.inputs) pending.push(input);
      else if (value.op === 'load' && value.form === 'index') pending.push(value.first);
    }
  }

  /** Calls `watcher` with each thing that a value may be, now and later. It must bear being told twice. */
  watch(value: Value, watcher: (pointee: Pointee) => void): void {
    if (value.op === 'constant') return;
    const slot = this.#slot(value);
    slot.watchers = withOne(slot.watchers ?? [], watcher);
    for (const pointee of [...slot.pointees]) watcher(pointee);
  }

  /** Applies the rule of a use that was made after its inputs were solved. */
  visit(use: Value): void {
    for (const input of use.inputs) for (const pointee of [...this.of(input)]) this.#onUse(use, input, pointee);
  }

  solve(): void {
    const pending = this.#pending;
    for (let at = 0; at < pending.length; at += 2) {
      const [value, pointee] = [pending[at] as Value, pending[at + 1] as Pointee];
      const { next, watchers } = this.#slot(value);
      for (const use of value.uses) this.#onUse(use, value, pointee);
      for (const to of next) this.add(to, pointee);
      if (watchers) for (const watcher of watchers) watcher(pointee);
    }
    pending.length = 0;
  }
}
