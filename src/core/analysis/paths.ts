import { sends } from '../model/effects.ts';
import type { Model } from '../model/schema.ts';
import { routeTo } from '../rules/rule.ts';
import { type FlowNode, Graph, type SessionNode } from './graph.ts';
import { dataOrigins, taintOrigins } from './origins.ts';
import type { Outlet } from './outlets.ts';
import { Reading } from './readings.ts';
import type { Successors } from './spread.ts';

// Paths can be exponentially many, and so can dead ends.
const MAX_STEPS = 5_000_000;

export interface AttackPath {
  carries: 'untrusted text' | 'private data';
  path: string[];
  effects: Outlet['effects'];
}

export interface PathQuery {
  /** Ids of origins, or of elements further along. */
  from?: ReadonlySet<string>;
  /** Ids of outlets, or of the sessions that have them. */
  to?: ReadonlySet<string>;
  limit: number;
}

/** For each node that leads to an end, how many steps that takes. */
function distancesTo(ends: Iterable<FlowNode>, graph: Graph, successors: Successors): Map<FlowNode, number> {
  const predecessors: FlowNode[][] = graph.nodes.map(() => []);
  for (const node of graph.nodes) for (const next of successors(node)) predecessors[next.index]?.push(node);
  const distances = new Map([...ends].map((end) => [end, 0]));
  for (const [node, distance] of distances) {
    for (const before of predecessors[node.index] ?? [])
      if (!distances.has(before)) distances.set(before, distance + 1);
  }
  return distances;
}

/** Yields each step of a depth-first search over the routes that visit no node twice, nearest ends first. */
function* routes(
  origins: FlowNode[],
  successors: Successors,
  distances: Map<FlowNode, number>,
): Generator<readonly FlowNode[]> {
  const nearestLast = (nodes: readonly FlowNode[]): FlowNode[] =>
    [...new Set(nodes)]
      .filter((node) => distances.has(node))
      .sort((a, b) => (distances.get(a) ?? 0) - (distances.get(b) ?? 0))
      .reverse();
  const route: FlowNode[] = [];
  const onRoute = new Set<FlowNode>();
  const untried = [nearestLast(origins)];
  while (untried.length > 0) {
    const node = untried.at(-1)?.pop();
    if (!node) {
      untried.pop();
      onRoute.delete(route.pop() as FlowNode);
    } else if (!onRoute.has(node)) {
      route.push(node);
      onRoute.add(node);
      untried.push(nearestLast(successors(node)));
      yield route;
    }
  }
}

/** Lists paths from origins to outlets, with approvals granted and `unknown` read as the worst case. */
export function listPaths(model: Model, { from, to, limit }: PathQuery): { paths: AttackPath[]; truncated: boolean } {
  const graph = new Graph(model);
  const reading = new Reading(graph, { supervised: true, possible: true });
  const paths: AttackPath[] = [];
  let steps = 0;
  for (const cargo of ['taint', 'data'] as const) {
    const ends = new Map<FlowNode, Outlet[]>();
    for (const session of graph.sessions) {
      const outlets = usableOutlets(reading, session).filter(
        ({ id, effects }) => (cargo === 'taint' || sends(effects)) && (!to || to.has(id) || to.has(session.id)),
      );
      if (outlets.length > 0) ends.set(session, outlets);
    }
    const successors = reading.successors(cargo);
    const origins = from
      ? graph.nodes.filter((node) => from.has(node.id) && reading[cargo].at(node))
      : [...(cargo === 'taint' ? taintOrigins : dataOrigins)(graph, true).keys()];
    for (const route of routes(origins, successors, distancesTo(ends.keys(), graph, successors))) {
      const last = route.at(-1) as FlowNode;
      steps += 1 + successors(last).length;
      if (steps > MAX_STEPS + graph.nodes.length) return { paths, truncated: true };
      for (const outlet of ends.get(last) ?? []) {
        if (paths.length === limit) return { paths, truncated: true };
        const path = [...route.map(({ id }) => id), ...routeTo(outlet)];
        paths.push({
          carries: cargo === 'taint' ? 'untrusted text' : 'private data',
          path,
          effects: [...new Set(outlet.effects)],
        });
      }
    }
  }
  return { paths, truncated: false };
}

const usableOutlets = ({ taint, outlets }: Reading, session: SessionNode): readonly Outlet[] =>
  taint.at(session) ? outlets.unlocked(session) : outlets.all(session);
