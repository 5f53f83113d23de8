import {
  argument,
  entriesOf,
  fieldOf,
  itemsOf,
  optionsIn,
  runnablesOf,
  stringOf,
  stringsOf,
} from '../evaluate/inspect.ts';
import { type Call, data, type Handle, type Hook, originsOf, type Value } from '../evaluate/values.ts';
import { type Channel, newTrace, type Runnable } from '../parts.ts';
import type { Framework } from './framework.ts';
import { langchain, lastingMemory, stopsBeforeTools } from './langchain.ts';

const nodeName = (value: Value | undefined): string | undefined =>
  stringOf(value) ?? (value?.kind === 'closure' || value?.kind === 'opaque' ? value.name : undefined);

function agentsIn(runnables: Iterable<Runnable>): Runnable[] {
  const found = new Set(runnables);
  for (const next of found) if (next.kind === 'channel') for (const inner of next.runs) found.add(inner);
  return [...found];
}

/** A graph's nodes share its state, so what one produces reaches every node that can run after it. */
function stateGraph({ machine }: Call): Handle {
  const whole = machine.channel();
  let asksPerson = false;
  const nodes = new Map<string, { inside: Channel; output: Channel }>();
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
    machine.finishing.push(() => {
      for (const [name, { output }] of nodes) {
        const targets = edges.get(name) ?? 'any';
        for (const [other, { inside }] of nodes) if (targets === 'any' || targets.has(other)) inside.inputs.add(output);
      }
      for (const agent of agentsIn([whole])) {
        if (agent.kind !== 'agent') continue;
        agent.memory.push(...lastingMemory(options));
        agent.reviewed ||= agent.bare && asksPerson;
        agent.interrupted ||= agent.bare && stopsBeforeTools(options);
      }
    });
    return graph;
  };
  const methods = {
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

/** In a tool, `Command(goto=…)` hands the conversation to another agent. */
const command: Hook = (call) => {
  const { inTool, trace } = call.machine.frame;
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
