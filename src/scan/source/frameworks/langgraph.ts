import {
  argument,
  entriesOf,
  fieldOf,
  isSet,
  itemsOf,
  optionsIn,
  runnablesOf,
  stringOf,
  stringsOf,
} from '../evaluate/inspect.ts';
import { type Call, data, type Handle, type Hook, originsOf, originsOfCall, type Value } from '../evaluate/values.ts';
import { agentsIn, type Channel, newTrace } from '../parts.ts';
import type { Framework } from './framework.ts';
import { langchain, lastingMemory, stopsBeforeTools } from './langchain.ts';
import { toolsOf } from './tools.ts';

const nodeName = (value: Value | undefined): string | undefined =>
  stringOf(value) ?? (value?.kind === 'closure' || value?.kind === 'opaque' ? value.name : undefined);

/** The tools of a `ToolNode`, also behind a method such as `with_fallbacks`. */
function toolsOfNode(action: Value | undefined): Value | undefined {
  if (action?.kind !== 'opaque') return undefined;
  return action.name === 'ToolNode' && action.call ? argument(action.call, 0, 'tools') : toolsOfNode(action.parent);
}

/** A graph's nodes share its state, so what one produces reaches every node that can run after it. */
function stateGraph({ machine }: Call): Handle {
  const whole = machine.channel();
  let asksPerson = false;
  const nodes = new Map<string, { inside: Channel; output: Channel }>();
  const toolNodes = new Map<string, Value>();
  const edges = new Map<string, Set<string> | 'any'>();
  const link = (from: Value | undefined, targets: string[]): void => {
    for (const source of itemsOf(from).flatMap((item) => nodeName(item) ?? [])) {
      const known = edges.get(source);
      edges.set(source, known === 'any' || targets.length === 0 ? 'any' : new Set([...(known ?? []), ...targets]));
    }
  };
  const addNode: Hook = (call) => {
    const action = argument(call, 1, 'action') ?? call.args[0];
    const inside = machine.channel(runnablesOf(action));
    const output = machine.channel();
    output.inputs.add(inside);
    whole.runs.add(inside);
    nodes.set(nodeName(call.args[0]) ?? `${nodes.size}`, { inside, output });
    const tools = toolsOfNode(action);
    if (tools) toolNodes.set(nodeName(call.args[0]) ?? '', tools);
    const trace = newTrace();
    for (const step of inside.runs.size === 0 ? itemsOf(action) : []) {
      machine.defer({ trace }, () => {
        const state = new Set([inside]);
        const result =
          step.kind === 'closure' ? machine.guess(step, state) : machine.invoke(step, [data(call.at, state)], call.at);
        for (const origin of originsOf(result)) output.inputs.add(origin);
        asksPerson ||= trace.acts.some((act) => act.asksPerson);
        for (const runnable of trace.runs) inside.runs.add(runnable);
        if (itemsOf(result).some((item) => item.kind === 'opaque' && item.name === 'Command')) link(call.args[0], []);
      });
    }
    return graph;
  };
  const addEdge: Hook = ({ args: [from, to] }) => {
    link(from, [nodeName(to) ?? ''].filter(Boolean));
    return graph;
  };
  const addConditionalEdges: Hook = (call) => {
    const map = argument(call, 2, 'pathMap');
    const targets = [...entriesOf(map).map(([, target]) => target), ...(map?.kind === 'list' ? map.items : [])];
    link(
      call.args[0],
      targets.flatMap((target) => nodeName(target) ?? []),
    );
    return graph;
  };
  const compile: Hook = (call) => {
    const options = optionsIn(call);
    const stops = stringsOf(fieldOf(options, 'interruptBefore'));
    const namesOf = (isStopped: boolean): string[] =>
      [...toolNodes].flatMap(([node, tools]) =>
        stops.includes(node) === isStopped ? toolsOf(machine, tools).map(({ name }) => name) : [],
      );
    const [stopped, free] = stops.length > 0 ? [namesOf(true), namesOf(false)] : [[], []];
    machine.finishing.push(() => {
      for (const [name, { output }] of nodes) {
        const targets = edges.get(name) ?? 'any';
        for (const [other, { inside }] of nodes) if (targets === 'any' || targets.has(other)) inside.inputs.add(output);
      }
      for (const agent of agentsIn([whole])) {
        agent.memory.push(...lastingMemory(options));
        agent.reviewed ||= agent.bare && asksPerson;
        agent.interrupted ||= agent.bare && free.length === 0 && (stopped.length > 0 || stopsBeforeTools(options));
        if (agent.bare) agent.stopsBefore ??= stopped.filter((name) => !free.includes(name));
      }
    });
    return graph;
  };
  // Running a graph with no input resumes it.
  const run: Hook = (call) => {
    if (call.args[0]?.kind === 'literal' && call.args[0].value === null) machine.resume(call.at);
    return machine.run([whole], originsOfCall(call), call);
  };
  const methods = {
    invoke: run,
    ainvoke: run,
    stream: run,
    astream: run,
    addNode,
    add_node: addNode,
    addEdge,
    add_edge: addEdge,
    addConditionalEdges,
    add_conditional_edges: addConditionalEdges,
    compile,
  };
  const graph: Handle = { kind: 'handle', runs: [whole], methods };
  return graph;
}

/** In a tool, `Command(goto=…)` hands the conversation to another agent. `resume` answers a pause. */
const command: Hook = (call) => {
  const { inTool, trace } = call.machine.frame;
  if (isSet(fieldOf(optionsIn(call), 'resume'))) call.machine.resume(call.at);
  for (const name of inTool ? stringsOf(fieldOf(optionsIn(call), 'goto')) : []) {
    trace?.runs.add(call.machine.channel([], { name, at: call.at }));
    if (trace) trace.transfers = true;
  }
  return undefined;
};

export const langgraph: Framework = {
  library: langchain.library,
  calls: { StateGraph: stateGraph, MessageGraph: stateGraph, Command: command },
};
