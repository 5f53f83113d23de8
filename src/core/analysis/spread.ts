import type { FlowNode } from './graph.ts';

export const MAX_ORIGINS = 8;
const MAX_PATH = 32;
const HALF = MAX_PATH / 2;

/** A route as element ids. A long one keeps both ends and counts the rest. */
export interface Witness {
  path: string[];
  omitted: number;
}

export function extend({ path, omitted }: Witness, ...steps: string[]): Witness {
  const longer = [...path, ...steps];
  const cut = longer.splice(HALF, Math.max(longer.length - MAX_PATH, 0));
  return { path: longer, omitted: omitted + cut.length };
}

export type Successors = (node: FlowNode) => readonly FlowNode[];

/**
 * Where one kind of label gets to. A breadth-first search runs for each level, worst level first, and a node takes at
 * most eight origins, so the cost is linear and a node's first arrival is a shortest path from its worst origin.
 */
export class Spread<Level> {
  readonly #nodes: readonly FlowNode[];
  readonly #levels: readonly Level[];
  readonly #level: Uint8Array;
  readonly #originCount: Uint8Array;
  readonly #origins: Int32Array;
  readonly #parent: Int32Array;
  readonly #depth: Int32Array;
  /** The last node of the opening half of a node's path, which spares walking the middle of a long one. */
  readonly #opening: Int32Array;

  /** `levels` run from the mildest to the worst. */
  constructor(
    nodes: readonly FlowNode[],
    levels: readonly Level[],
    origins: ReadonlyMap<FlowNode, Level>,
    successors: Successors,
  ) {
    this.#nodes = nodes;
    this.#levels = levels;
    this.#level = new Uint8Array(nodes.length);
    this.#originCount = new Uint8Array(nodes.length);
    this.#origins = new Int32Array(nodes.length * MAX_ORIGINS);
    this.#parent = new Int32Array(nodes.length);
    this.#depth = new Int32Array(nodes.length);
    this.#opening = new Int32Array(nodes.length);
    for (let level = levels.length - 1; level >= 0; level--) {
      // Pairs of a node and the origin that has just reached it.
      const queue: number[] = [];
      for (const [{ index }, originLevel] of origins) {
        if (originLevel === levels[level] && this.#arrive(index, index, -1, level)) queue.push(index, index);
      }
      for (let at = 0; at < queue.length; at += 2) {
        const from = queue[at] as number;
        const origin = queue[at + 1] as number;
        for (const { index } of successors(nodes[from] as FlowNode)) {
          if (this.#arrive(index, origin, from, level)) queue.push(index, origin);
        }
      }
    }
  }

  #arrive(node: number, origin: number, from: number, level: number): boolean {
    const count = this.#originCount[node] as number;
    if (count === MAX_ORIGINS) return false;
    const first = node * MAX_ORIGINS;
    for (let at = first; at < first + count; at++) if (this.#origins[at] === origin) return false;
    this.#origins[first + count] = origin;
    this.#originCount[node] = count + 1;
    if (count === 0) {
      const depth = from < 0 ? 0 : (this.#depth[from] as number) + 1;
      this.#level[node] = level;
      this.#parent[node] = from;
      this.#depth[node] = depth;
      this.#opening[node] = depth < HALF ? node : (this.#opening[from] as number);
    }
    return true;
  }

  /** The worst level that reaches the node. */
  at({ index }: FlowNode): Level | undefined {
    return this.#originCount[index] ? this.#levels[this.#level[index] as number] : undefined;
  }

  /** The node before a reached one on its witness. */
  parent({ index }: FlowNode): FlowNode | undefined {
    return this.#nodes[this.#parent[index] as number];
  }

  /** Worst first. */
  origins({ index }: FlowNode): string[] {
    const origins: string[] = [];
    const first = index * MAX_ORIGINS;
    for (let at = first; at < first + (this.#originCount[index] as number); at++) {
      origins.push((this.#nodes[this.#origins[at] as number] as FlowNode).id);
    }
    return origins;
  }

  /** The route from the worst origin to a node that is reached. */
  witness({ index }: FlowNode): Witness {
    const length = (this.#depth[index] as number) + 1;
    if (length <= MAX_PATH) return { path: this.#lastSteps(index, length), omitted: 0 };
    const path = [...this.#lastSteps(this.#opening[index] as number, HALF), ...this.#lastSteps(index, HALF)];
    return { path, omitted: length - MAX_PATH };
  }

  #lastSteps(end: number, count: number): string[] {
    const steps: string[] = [];
    for (let node = end; steps.length < count; node = this.#parent[node] as number)
      steps.push((this.#nodes[node] as FlowNode).id);
    return steps.reverse();
  }
}
