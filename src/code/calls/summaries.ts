import type { SummaryRow } from '../../knowledge/libraries/rows.ts';
import { argumentOf, FIELDS, Fn, ITEMS, nameOf, Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';
import { FOREIGN, Instance, Library, type Pointee, Setter } from './pointees.ts';
import { select } from './selectors.ts';

/** The argument that names the item which `gets` takes or `stores` sets. */
export const keyOf = (call: Value, { on }: SummaryRow): Value | undefined => argumentOf(call, on ? 1 : 0);

const isOwn = (pointee: Pointee): boolean => !(pointee instanceof Library);

/** A call that the library makes, written out so that it is followed like any other. */
export function callFor(graph: CallGraph, call: Value, inputs: Value[], keys?: Value['keys']): Value {
  const made = new Value('call', call.at, call.fn, inputs, undefined, call.conditions);
  made.keys = keys;
  graph.addCall(made);
  return made;
}

function invoke(graph: CallGraph, call: Value, row: SummaryRow, callee: Value): void {
  const isScript = call.module.language === 'script';
  const skipsThis = isScript && !row.on && /^(?:call|apply)$/.test(call.first.text ?? '');
  const from = Math.max(call.inputs.indexOf(callee), 0) + (skipsThis ? 2 : 1);
  const [inputs, keys] = [[callee], [undefined] as (string | undefined)[]];
  // The function and its arguments may be fields of one record.
  const holder = call.inputs.find((input) => input.op === 'record' && input.inputs.includes(callee)) ?? call;
  for (const [index, input] of holder.inputs.entries()) {
    const key = holder.keys?.[index];
    if (key === 'args' || key === 'kwargs') {
      const spread = key === 'args' && input.op === 'list' ? input.inputs : [input];
      inputs.push(...spread);
      keys.push(...spread.map(() => (key === 'kwargs' ? FIELDS : input.op === 'list' ? undefined : ITEMS)));
    } else if (index >= from && typeof row.on?.[0] !== 'string' && !call.keys?.includes('args')) {
      inputs.push(input);
      keys.push(key);
    }
  }
  graph.pointsTo.link(callFor(graph, call, inputs, keys), call);
  if (call.first.text === 'partial') graph.pointsTo.include(callee, call);
}

function map(graph: CallGraph, call: Value, items: Value): void {
  const callback = argumentOf(call, 0);
  if (!callback || callback.op === 'constant' || callback.op === 'record') return;
  const item = new Value('element', call.at, call.fn, [items], undefined, call.conditions);
  graph.pointsTo.visit(item);
  const name = call.first.text ?? '';
  const result = callFor(
    graph,
    call,
    name === 'reduce' ? [callback, argumentOf(call, 1) ?? item, item] : [callback, item],
    name === 'starmap' ? [undefined, ITEMS] : undefined,
  );
  if (/[mM]ap(?:_unordered)?$|^then$|^reduce$/.test(name)) graph.pointsTo.link(result, call);
}

function run(graph: CallGraph, call: Value): void {
  const { pointsTo } = graph;
  const setter = new Setter(call);
  const given = call.inputs.slice(1).flatMap((input) => (input.op === 'record' ? input.inputs : [input]));
  for (const value of given) {
    if (!(value.payload instanceof Fn)) {
      if (value.op === 'call') pointsTo.link(value, call);
      // In a store's `actions`, `this` is the store.
      const isActions = value.op === 'record' && nameOf(call.first) === 'defineStore';
      if (isActions) pointsTo.include(value, call);
      for (const { payload } of isActions ? value.inputs : [])
        if (payload instanceof Fn && payload.self) graph.handles.set(payload.self, call);
      continue;
    }
    pointsTo.link(value.payload.returned, call);
    const [first, second] = value.payload.parameters;
    if (first) pointsTo.add(first.value, setter);
    if (first) graph.handles.set(first.value, call);
    // A store's `get`.
    if (second?.name === 'get') pointsTo.link(call, second.value);
  }
}

function state(graph: CallGraph, call: Value): void {
  const { pointsTo } = graph;
  const [name, first] = [nameOf(call.first), argumentOf(call, 0)];
  const reducer = /Reducer$|^use(?:Action|Form)State$/.test(name) ? first : undefined;
  const cell = new Value('merge', call.at, call.fn, call.inputs.slice(reducer ? 2 : 1));
  const set = reducer ? new Value('merge', call.at, call.fn, []) : cell;
  pointsTo.visit(cell);
  if (reducer) pointsTo.link(callFor(graph, call, [reducer, cell, set]), cell);
  for (const use of call.uses) {
    if (use.op === 'load' && use.text === '0') pointsTo.link(cell, use);
    if (use.op !== 'load' || use.text !== '1') continue;
    if (name === 'useAtom' && first) pointsTo.include(first, use);
    else pointsTo.add(use, new Setter(set));
  }
}

function get(graph: CallGraph, call: Value, row: SummaryRow, object: Value): void {
  const { pointsTo, members } = graph;
  const key = keyOf(call, row);
  const name = key?.op === 'constant' ? key.text : undefined;
  const prefix = key?.op === 'join' ? key.inputs.find(({ op, text }) => op !== 'constant' || text) : undefined;
  for (const fallback of call.inputs.slice(row.on ? 3 : 2)) pointsTo.include(fallback, call);
  pointsTo.watch(object, (pointee) => {
    if (pointee instanceof Library && pointee === graph.anyModule) graph.namedInConfig(call);
    else if (pointee instanceof Library && row.on && name === undefined) pointsTo.add(call, pointee.member('[]'));
    else if (row.on || pointee instanceof Value || pointee === call.module) {
      if (name !== undefined) members.read(pointee, name, call);
      else members.readAny(pointee, call, prefix?.op === 'constant' ? prefix.text : '');
    } else if (isOwn(pointee) && !graph.defines(pointee, call.first.text)) pointsTo.add(call, pointee);
  });
}

/** What a summary says about which functions and objects a call's result and arguments may be. */
export function applySummary(graph: CallGraph, call: Value, row: SummaryRow): void {
  const { pointsTo } = graph;
  const objects = select(call, row.on);
  const [object] = objects;
  if (row.does === 'runs') run(graph, call);
  else if (row.does === 'state') state(graph, call);
  else if (row.does === 'provides') pointsTo.add(call, new Setter(call));
  else if (row.does === 'imports') graph.importByName(call);
  else if (!object) return;
  else if (row.does === 'gets') get(graph, call, row, object);
  else if (row.does === 'maps') map(graph, call, object);
  else if (row.does === 'copies') {
    const keepsLibrary = row.library !== undefined || call.first.text === 'pipe' || call.first.text === 'bind';
    for (const each of objects)
      pointsTo.watch(each, (pointee) => {
        const isCallback = each.op === 'function' && !row.library;
        if (!isCallback && (isOwn(pointee) || (keepsLibrary && pointee !== FOREIGN))) pointsTo.add(call, pointee);
      });
  } else if (row.does === 'iterates') {
    pointsTo.watch(object, (pointee) => {
      if (pointee instanceof Instance || pointee instanceof Fn) pointsTo.add(call, pointee);
      else graph.members.readAny(pointee, call);
      if (pointee instanceof Value) pointsTo.add(call, pointee);
    });
  } else if (row.does === 'stores') {
    for (const stored of call.inputs.slice(1))
      if (stored !== object) pointsTo.watch(stored, (pointee) => isOwn(pointee) && graph.insert(call, object, pointee));
  } else if (row.does === 'invokes') {
    let isMade = false;
    pointsTo.watch(object, (pointee) => {
      if (isMade || !(pointee instanceof Fn || (row.on && pointee instanceof Library && pointee !== FOREIGN))) return;
      isMade = true;
      invoke(graph, call, row, object);
    });
  }
}
