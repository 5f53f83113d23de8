// Libraries that call the program's functions one after another, and hand each what the last one gave.
import type { SummaryRow } from '../../knowledge/libraries/rows.ts';
import { argumentOf, compose, Fn, NO_VALUES, nameOf, receiverOf, Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';
import { Instance, Library, Pipeline, type Pointee } from './pointees.ts';
import { select } from './selectors.ts';
import { callFor } from './summaries.ts';

const STARTS = /^a?(?:invoke|stream|batch)(?:_?[eE]vents)?$/;
const ADDS_NODE = /^add_?(?:[nN]ode|[sS]equence)$/;
const ADDS_ROUTER = /^add_?[cC]onditional_?[eE]dges$/;
const BUILDS = /^(?:add|set|compile|with)/;

const cellAt = ({ at, fn }: Value): Value => new Value('merge', at, fn, NO_VALUES);

function made(graph: CallGraph, op: 'load' | 'method', object: Value, key: string, at: Value): Value {
  const value = new Value(op, at.at, at.fn, [object], key, at.conditions);
  graph.pointsTo.visit(value);
  return value;
}

function stepFor(graph: CallGraph, call: Value, inputs: Value[]): Value {
  const step = callFor(graph, call, inputs);
  graph.steps.add(step);
  return step;
}

/** Runs `work` when a value first turns out to be something that passes the test. */
function once(
  graph: CallGraph,
  value: Value,
  test: (pointee: Pointee) => boolean,
  work: (pointee: Pointee) => void,
): void {
  let isDone = false;
  graph.pointsTo.watch(value, (pointee) => {
    if (isDone || !test(pointee)) return;
    isDone = true;
    work(pointee);
  });
}

/** `a | b`. A prompt, an LLM or a parser needs no call of its own, since the whole chain counts as one LLM call. */
export function chain(graph: CallGraph, call: Value): void {
  const given = call.inputs
    .slice(1)
    .flatMap((input) => (input.op === 'list' || input.op === 'record' ? input.inputs : [input]));
  const receiver = nameOf(call.first) === 'from' ? undefined : receiverOf(call);
  const stages = [...(receiver ? [receiver] : []), ...given];
  const input = cellAt(call);
  const acts = (stage: Value, pointee: Pointee): boolean =>
    pointee instanceof Fn ||
    (pointee instanceof Library &&
      graph.knowledge.sinks
        .match({ language: stage.module.language, name: '', receiver: '', known: [pointee, pointee.member('invoke')] })
        .some(({ assumed }) => !assumed));
  graph.pointsTo.add(call, new Pipeline(input, false));
  for (const [index, stage] of stages.entries()) {
    if (stage.op !== 'function') graph.pointsTo.include(stage, call);
    if (index === 0) continue;
    once(
      graph,
      stage,
      (pointee) => acts(stage, pointee),
      (pointee) => {
        const before = cellAt(call);
        for (const earlier of stages.slice(0, index)) graph.pointsTo.include(earlier, before);
        const text = stepFor(graph, call, [made(graph, 'method', before, 'invoke', call), input]);
        const isObject = pointee instanceof Library && pointee.name === '';
        stepFor(graph, stage.fn === call.fn ? stage : call, [
          isObject ? made(graph, 'method', stage, 'invoke', call) : stage,
          text,
        ]);
      },
    );
  }
}

/** The nodes of a graph all read and update one state. */
export function share(graph: CallGraph, call: Value): void {
  const state = cellAt(call);
  graph.pointsTo.add(call, new Pipeline(state, true));
  // A person may be asked between two nodes, and which comes first is not followed.
  if (/interrupt/.test(call.module.file.text)) graph.guessed.add(state);
}

/** What a method of a chain or a graph does with its input or its state. */
export function usePipeline(graph: CallGraph, call: Value, pipeline: Pipeline): void {
  const { pointsTo } = graph;
  const [name, { cell, isShared }] = [nameOf(call.first), pipeline];
  if (pipeline.users.has(call)) return;
  pipeline.users.add(call);
  if (STARTS.test(name)) {
    const input = argumentOf(call, 0) ?? argumentOf(call, 'input');
    if (input) pointsTo.link(input, cell);
    if (isShared) pointsTo.link(cell, call);
  } else if (BUILDS.test(name)) pointsTo.add(call, pipeline);
  if (!isShared || !(ADDS_NODE.test(name) || ADDS_ROUTER.test(name))) return;
  for (const node of call.inputs.slice(1))
    once(
      graph,
      node,
      (pointee) => pointee instanceof Fn || pointee instanceof Instance,
      () => {
        const update = stepFor(graph, call, [node, cell]);
        // A router gives the name of a node, unless it sends that node a state.
        if (ADDS_ROUTER.test(name) && !graph.isBeside('\\bSend\\b', node)) return;
        for (const each of [update, made(graph, 'load', update, 'update', call)]) pointsTo.link(each, cell);
      },
    );
}

/** `button.click(fn, inputs, outputs)`: each component stands for the text that it holds. */
export function wire(graph: CallGraph, call: Value): void {
  const [handler] = select(call, [0, 'fn']);
  const componentsAt = (...selectors: (string | number)[]): Value[] =>
    select(call, selectors).flatMap((value) => (value.op === 'list' ? value.inputs : [value]));
  if (!handler) return;
  const result = stepFor(graph, call, [handler, ...componentsAt(1, 'inputs')]);
  const outputs = componentsAt(2, 'outputs');
  for (const [index, output] of outputs.entries())
    if (output.op !== 'constant')
      graph.pointsTo.link(outputs.length > 1 ? made(graph, 'load', result, String(index), call) : result, output);
}

/** A page's hook that runs a function, and gives its result as `data` and to `onSuccess`. */
export function query(graph: CallGraph, call: Value, { on }: SummaryRow): void {
  const options = call.inputs.slice(1).filter(({ op }) => op === 'record');
  const fields = (pattern: RegExp): Value[] =>
    options.flatMap(({ inputs, keys = [] }) => inputs.filter((_, index) => pattern.test(keys[index] ?? '')));
  for (const fetcher of [...select(call, on ?? []), ...fields(/^(?:query|mutation)Fn$/)]) {
    const data = stepFor(graph, call, [fetcher]);
    graph.pointsTo.link(compose(call, [['data', data]]), call);
    for (const listener of fields(/^onSuccess$/)) stepFor(graph, call, [listener, data]);
  }
}
