import { remembered } from '../../core/collections.ts';
import { argumentOf, NO_VALUES, Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';
import type { Library } from './pointees.ts';

/** A library's object in which a program keeps things by name, such as Streamlit's `session_state`. */
export class Holders {
  readonly #graph: CallGraph;
  readonly #holds = new Map<Library, boolean>();
  readonly #cells = new Map<string, Value>();

  constructor(graph: CallGraph) {
    this.#graph = graph;
  }

  #isHolder(object: Library, { module }: Value): boolean {
    const { summaries } = this.#graph.knowledge;
    return remembered(this.#holds, object, () =>
      summaries
        .match({ language: module.language, name: '', receiver: '', known: [object] })
        .some(({ does }) => does === 'holds'),
    );
  }

  /** Joins a load, a store or a method's call on such an object to what is kept under that name. */
  access(use: Value, object: Library): void {
    if (!this.#isHolder(object, use)) return;
    const call =
      use.op === 'method' && /^(?:get|set|setdefault|decorate)$/.test(use.text ?? '') ? use.uses[0] : undefined;
    const key = call ? argumentOf(call, 0) : use;
    if (key?.text === undefined || (call && key.op !== 'constant')) return;
    const cell = remembered(
      this.#cells,
      `${object.name} ${key.text}`,
      () => new Value('merge', use.at, use.module.top, NO_VALUES, key.text),
    );
    const stored = call ? argumentOf(call, 1) : use.op === 'store' ? use.inputs[1] : undefined;
    if (stored) this.#graph.pointsTo.link(stored, cell);
    if (use.op !== 'store') this.#graph.pointsTo.link(cell, call ?? use);
  }
}
