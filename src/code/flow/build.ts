import { withOne } from '../../core/collections.ts';
import type { SourceFile } from '../../files/source-file.ts';
import type { LanguageName } from '../languages.ts';
import type { Arm, Item, Node } from '../syntax/ir.ts';
import { readAnnotation } from './annotations.ts';
import { caseTest, neverReturns } from './control.ts';
import { defineClass, defineFunction, makeCall, type Reader } from './definitions.ts';
import { Frame } from './frame.ts';
import { FIELDS, ITEMS, KEY, Module, type Value } from './graph.ts';
import { assignedIn, namesOf } from './variables.ts';

type Of<Op extends Node['op']> = Node & { op: Op };

/** How many earlier uses of an object are searched for a load of the same field. */
const LOAD_SEARCH = 24;

const keyText = (key: Node): string | undefined => (key.op === 'literal' ? String(key.value) : undefined);

/** Turns a file's lowered syntax into its flow graph. */
class Builder implements Reader {
  readonly module: Module;
  readonly #globals = new Map<string, Value>();

  constructor(module: Module) {
    this.module = module;
  }

  /** A statement. Its value is not kept. */
  run(node: Node, frame: Frame): void {
    if (node.op === 'literal' || node.op === 'outer') return;
    if (node.op === 'block' && node.scoped)
      frame.within(namesOf(node.scoped), () => {
        for (const part of node.parts) this.run(part, frame);
      });
    else if (node.op === 'block' && !node.operator) for (const part of node.parts) this.run(part, frame);
    else if (node.op === 'branch') this.#branch(node, frame, false);
    else if (node.op === 'each') this.#each(node, frame, false);
    else {
      const value = this.value(node, frame);
      // A call whose result is dropped may be a check that throws.
      if (node.op === 'call' && value.inputs.length > 1) frame.assume(value, 'returned');
      if (node.op === 'call') frame.isDead ||= neverReturns(value);
    }
  }

  value(node: Node, frame: Frame, name?: string): Value {
    const { at } = node;
    switch (node.op) {
      case 'literal': {
        const value = frame.make('constant', at, undefined, typeof node.value === 'string' ? node.value : undefined);
        value.payload = node.value;
        return value;
      }
      case 'name':
        return this.#name(node.name, at, frame);
      case 'member':
        return this.#load(this.value(node.object, frame), node.key, at, frame, node.isIndex);
      case 'call':
        return this.#call(node, frame);
      case 'list':
      case 'record': {
        const { inputs, keys } = this.#items(node.items, frame, []);
        const value = frame.make(node.op, at, inputs);
        value.keys = keys;
        if (node.isTuple) value.form = 'tuple';
        if (node.op === 'record') this.module.records.push(value);
        return value;
      }
      case 'markup': {
        const call = makeCall(frame, at, this.#all(node.parts, frame));
        call.form = 'markup';
        return call;
      }
      case 'join': {
        const value = frame.make('join', at, this.#all(node.parts, frame), node.operator);
        if (value.inputs.some(({ op, text }) => op === 'constant' && text?.includes('<div')))
          this.module.markup.push(value);
        return value;
      }
      case 'other':
        return frame.make('derived', at, this.#all(node.parts, frame), node.operator);
      case 'either':
      case 'block':
        return this.#sequence(node, frame);
      case 'import': {
        const value = frame.make('import', at, undefined, node.name);
        value.payload = node.from;
        this.module.externals.push(value);
        return value;
      }
      case 'assign': {
        const { target } = node;
        const label = target.op === 'name' ? target.name : target.op === 'member' ? keyText(target.key) : undefined;
        // A long type may stand between a function's name and its parameters, and a trace should show the name.
        const value =
          node.value.op === 'function'
            ? defineFunction(this, node.value, frame, label, undefined, at)
            : this.value(node.value, frame, label);
        if (node.isWith) this.module.entered.push(value);
        this.bind(target, value, frame);
        return value;
      }
      case 'typed':
        return frame.make('typed', at, this.#all(readAnnotation(node.type).types, frame));
      case 'branch':
        return this.#branch(node, frame, true) ?? frame.make('constant', at);
      case 'each':
        return this.#each(node, frame, true);
      case 'function':
        return defineFunction(this, node, frame, name);
      case 'class':
        return defineClass(this, node, frame);
      case 'yield':
        // `yield from` gives what the inner generator returns.
        this.#control(node, frame);
        return frame.fn.exits.at(-1)?.first as Value;
      default:
        this.#control(node, frame);
        return frame.make('constant', at);
    }
  }

  #all(nodes: Node[], frame: Frame): Value[] {
    return nodes.map((node) => this.value(node, frame));
  }

  #control(node: Node, frame: Frame): void {
    if (node.op === 'exportAll') this.module.wildcards.push(node.from);
    else if (node.op === 'return' || node.op === 'yield') {
      const exit = frame.make('return', node.at, [this.value(node.value, frame)]);
      frame.fn.returned.add(exit);
      frame.fn.exits = withOne(frame.fn.exits, exit);
      frame.isDead ||= node.op === 'return';
    } else if (node.op === 'raise') {
      this.#all(node.parts, frame);
      frame.isDead = true;
    } else if (node.op === 'assert' && node.parts[0]) frame.assume(this.value(node.parts[0], frame), true);
    else if (node.op === 'break' || node.op === 'continue') {
      const heads = node.op === 'break' ? frame.loops.at(-1) : frame.loops.findLast(Boolean);
      if (heads) frame.jump(heads);
    } else if (node.op === 'while') {
      frame.repeat(node.at, assignedIn(node.parts, true), () => {
        for (const part of node.parts) this.run(part, frame);
      });
    } else if (node.op === 'try') this.#try(node.parts, node.at, frame);
  }

  #try([guarded, ...rest]: Node[], at: number, frame: Frame): void {
    const bodies = rest.slice(0, -1).map((handler) => (handler.op === 'branch' && handler.arms[0]?.body) || handler);
    frame.attempt(
      at,
      () => this.run(guarded as Node, frame),
      bodies.map((body) => () => this.run(body, frame)),
    );
    this.run(rest.at(-1) as Node, frame);
  }

  #name(name: string, at: number, frame: Frame): Value {
    const variable = frame.find(name);
    if (variable) return frame.read(variable, at);
    // `super` means something else in each class.
    let value = name === 'super' ? undefined : this.#globals.get(name);
    if (!value) {
      let home = frame;
      while (home.parent && name !== 'super') home = home.parent;
      value = home.make('global', at, undefined, name);
      this.#globals.set(name, value);
      this.module.externals.push(value);
    }
    return value;
  }

  /** Two reads of one field are one value, so that a test of the first counts for the second. */
  #load(object: Value, key: Node, at: number, frame: Frame, isIndex?: boolean): Value {
    const text = keyText(key);
    const { uses } = object;
    for (let back = 1; text !== undefined && back <= Math.min(uses.length, LOAD_SEARCH); back++) {
      const use = uses[uses.length - back] as Value;
      const isSame = use.op === 'load' && use.text === text && use.fn === frame.fn && use.first === object;
      if (isSame && (use.isTested || !object.isTested || use.conditions === frame.conditions)) return frame.latest(use);
    }
    const load = frame.make('load', at, text === undefined ? [object, this.value(key, frame)] : [object], text);
    if (isIndex) load.form = 'index';
    return load;
  }

  #items(items: Item[], frame: Frame, inputs: Value[]): Pick<Value, 'inputs' | 'keys'> {
    let keys: Value['keys'];
    for (const { key, value, spread } of items) {
      const text = spread ? (spread === 'items' ? ITEMS : FIELDS) : key && keyText(key);
      if (key || spread) keys ??= inputs.map(() => undefined);
      if (key && text === undefined) {
        inputs.push(this.value(key, frame));
        keys?.push(KEY);
      }
      inputs.push(this.value(value, frame, text));
      keys?.push(text);
    }
    // Copies are no larger than they need be.
    return { inputs: inputs.slice(), keys: keys?.slice() };
  }

  #call({ callee, items, at, isTagged }: Of<'call'>, frame: Frame): Value {
    const method = callee.op === 'member' && !callee.isIndex ? callee : undefined;
    const called = method
      ? frame.make('method', method.at, [this.value(method.object, frame)], keyText(method.key))
      : this.value(callee, frame);
    const { inputs, keys } = this.#items(items, frame, [called]);
    const call = makeCall(frame, callee.op === 'member' ? callee.at : at, inputs);
    call.keys = keys;
    if (isTagged) call.form = 'tagged';
    return call;
  }

  /** `a and b`, `a or b`, a union, or a block with a value. */
  #sequence({ op, parts, at, operator }: Of<'either' | 'block' | 'join' | 'other'>, frame: Frame): Value {
    if (!operator) {
      const values = this.#all(parts, frame);
      return op === 'either' ? frame.make('merge', at, values) : (values.at(-1) ?? frame.make('constant', at));
    }
    const left = this.value(parts[0] as Node, frame);
    const before = frame.conditions;
    frame.assume(left, operator === 'and');
    const right = this.value(parts[1] as Node, frame);
    frame.conditions = before;
    return frame.make('merge', at, [left, right], operator);
  }

  #branch(node: Of<'branch'>, frame: Frame, isUsed: boolean): Value | undefined {
    const { at, arms, isSwitch } = node;
    if (arms[0]?.body === node.test)
      return this.#sequence({ op: 'either', at, parts: arms.map(({ body }) => body), operator: 'or' }, frame);
    const subject = this.value(node.test, frame);
    let failed = frame.conditions;
    const labels = isSwitch ? arms.map(({ label }) => label && this.value(label, frame)) : [];
    const testOf = ({ test }: Arm, index: number): Value | undefined => {
      if (!isSwitch) return index === 0 ? subject : test && this.value(test, frame);
      let first = index;
      while (arms[first]?.isFallenInto) first--;
      return caseTest(frame, subject, labels.slice(first, index + 1), labels);
    };
    const readers = arms.map((arm, index) => (): Value | undefined => {
      frame.conditions = failed;
      const test = testOf(arm, index);
      if (test && !isSwitch) {
        const before = frame.conditions;
        frame.assume(test, false);
        [failed, frame.conditions] = [frame.conditions, before];
      }
      if (test) frame.assume(test, true);
      if (isUsed) return this.value(arm.body, frame);
      this.run(arm.body, frame);
      return undefined;
    });
    const hasElse = isSwitch ? arms.some(({ label }) => !label) : arms.length > 1 && !arms.at(-1)?.test;
    if (!hasElse)
      readers.push((): undefined => {
        frame.conditions = failed;
      });
    if (isSwitch && this.module.language === 'script') frame.loops.push(undefined);
    const value = frame.fork(
      at,
      readers,
      arms.map(({ isFallenInto }) => isFallenInto === true),
    );
    if (isSwitch && this.module.language === 'script') frame.loops.pop();
    return value;
  }

  #each(node: Of<'each'>, frame: Frame, isUsed: boolean): Value {
    const element = frame.make('element', node.at, [this.value(node.over, frame)]);
    const results: Value[] = [];
    const turn = (): void => {
      this.bind(node.target, element, frame);
      if (isUsed) results.push(this.value(node.body, frame));
      else this.run(node.body, frame);
    };
    frame.within(namesOf(node.scoped ?? []), () =>
      frame.repeat(node.at, isUsed ? [] : assignedIn([node.body], true), turn, !isUsed),
    );
    return isUsed ? frame.make('list', node.at, results) : element;
  }

  /** Assigns to a variable, a field or a destructuring pattern. */
  bind(target: Node, value: Value, frame: Frame): void {
    const { at } = target;
    if (target.op === 'name') {
      let top = frame;
      while (top.parent) top = top.parent;
      const variable = frame.find(target.name) ?? top.declare(target.name);
      // The name is kept for rows that know an object by it.
      const isNameless = value.op === 'call' || value.op === 'element' || value.op === 'typed' || value.op === 'record';
      if (isNameless) value.text ??= target.name;
      frame.write(variable, value);
    } else if (target.op === 'member') {
      const text = keyText(target.key);
      const inputs = [this.value(target.object, frame), value];
      if (text === undefined) inputs.push(this.value(target.key, frame));
      const store = frame.make('store', at, inputs, text);
      if (target.isIndex) store.form = 'index';
      this.module.stores.push(store);
      const isOwnField = (input: Value): boolean =>
        input.op === 'load' && input.first === inputs[0] && input.text === text;
      const field =
        text !== undefined && value.op === 'call' && !frame.loops.some(Boolean)
          ? value.inputs.find(isOwnField)
          : undefined;
      if (field) frame.rewrite(field, value);
      else frame.forget(inputs[0] as Value, text);
    } else if (target.op === 'either') {
      const [inner, fallback] = target.parts as [Node, Node];
      this.bind(inner, frame.make('merge', at, [value, this.value(fallback, frame)], value.text), frame);
    } else if (target.op === 'list' || target.op === 'record') {
      for (const [index, { key, value: inner, spread }] of target.items.entries()) {
        const field: Node = key ?? { op: 'literal', at, value: index };
        // The rest of a list holds its items in other places.
        const rest = spread === 'items' && index > 0 ? frame.make('load', inner.at, [value]) : value;
        this.bind(inner, spread ? rest : this.#load(value, field, inner.at, frame, !key), frame);
      }
    }
  }
}

export function buildFlowGraph(file: SourceFile, language: LanguageName, body: Node): Module {
  const builder = new Builder(new Module(file, language));
  builder.run(body, new Frame(builder.module.top, undefined, assignedIn([body], false)));
  return builder.module;
}
