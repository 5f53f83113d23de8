import { appendTo } from '../../core/collections.ts';
import { runsWorkflow } from './apps.ts';
import {
  connect,
  type Edge,
  entryOf,
  type Node,
  reachable,
  record,
  successors,
  textOf,
  type Workflow,
} from './workflow.ts';

function disconnect(edge: Edge): void {
  edge.from.outputs = edge.from.outputs.filter((other) => other !== edge);
  edge.to.inputs = edge.to.inputs.filter((other) => other !== edge);
}

/** What returns to a loop node leaves by its `done` output. It never enters the next round. */
function unrollLoops({ nodes }: Workflow): void {
  const all = [...nodes.values()];
  for (const loop of all.filter(({ app, disabled }) => app === 'splitInBatches' && !disabled)) {
    const before = reachable(
      all.filter(({ inputs }) => inputs.length === 0),
      (node) => (node === loop ? [] : successors(node)),
    );
    if (!before.has(loop)) continue;
    const done = loop.outputs.filter(({ output }) => output === (loop.version >= 3 ? 0 : 1));
    for (const edge of loop.inputs.filter(({ from }) => !before.has(from))) {
      disconnect(edge);
      for (const { to } of done) connect(edge.from, to, edge.output);
    }
  }
}

function indexBy(workflows: readonly Workflow[], key: 'id' | 'name'): Map<string, Workflow[]> {
  const index = new Map<string, Workflow[]>();
  for (const workflow of workflows) if (workflow[key]) appendTo(index, workflow[key], workflow);
  return index;
}

/** Joins the workflows into one graph, and returns the entries whose callers are known. */
export function linkWorkflows(workflows: readonly Workflow[]): Set<Node> {
  const [byId, byName] = [indexBy(workflows, 'id'), indexBy(workflows, 'name')];
  const calledBy = ({ parameters, workflow }: Node): Workflow | undefined => {
    const id = textOf(parameters.workflowId);
    const name = textOf(record(parameters.workflowId).cachedResultName);
    if (/^=\s*\{\{\s*\$workflow\.id\s*\}\}\s*$/.test(id)) return workflow;
    if (id.includes('{{')) return undefined;
    // Templates are shared without their ids, so the name that the editor cached is the next best thing.
    const found = byId.get(id) ?? byName.get(name) ?? [];
    return found.includes(workflow) ? workflow : found.length === 1 ? found[0] : undefined;
  };
  for (const workflow of workflows) unrollLoops(workflow);

  const entries = new Set<Node>();
  const edges: [Node, Node][] = [];
  const nodes = workflows.flatMap((workflow) => [...workflow.nodes.values()]);
  for (const node of nodes.filter((each) => runsWorkflow(each) && !each.disabled)) {
    const called =
      node.parameters.source === undefined || node.parameters.source === 'database' ? calledBy(node) : undefined;
    node.entry ??= called && entryOf(called);
    if (!node.entry) continue;
    entries.add(node.entry);
    if (node.app !== 'executeWorkflow' || node.inputs.length === 0) continue;
    edges.push([node, node.entry]);
    const ends = [...reachable([node.entry], successors)].filter(({ outputs }) => outputs.length === 0);
    for (const end of ends) for (const next of successors(node)) edges.push([end, next]);
  }
  for (const [from, to] of edges) connect(from, to);
  return entries;
}
