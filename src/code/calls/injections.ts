import { remembered } from '../../core/collections.ts';
import type { SummaryRow } from '../../knowledge/libraries/rows.ts';
import { argumentOf, Fn, NO_VALUES, Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';
import { partsOf } from './selectors.ts';

/** `deps_type=` says what `deps` is, and `lifespan=` makes `lifespan_context`. */
const stemOf = (name: string): string => name.replace(/^.*\.|_(?:context|type|schema)$/g, '');

/** The objects that a program gives to a framework, and that its tools get back from their context. */
export class Injections {
  readonly #graph: CallGraph;
  readonly #cells = new Map<string, Value>();
  #stems: Set<string> | undefined;

  constructor(graph: CallGraph) {
    this.#graph = graph;
  }

  #cell(name: string, { at, module }: Value): Value {
    return remembered(this.#cells, stemOf(name), () => new Value('merge', at, module.top, NO_VALUES, name));
  }

  give(call: Value, { on = [] }: SummaryRow): void {
    const { pointsTo } = this.#graph;
    for (const selector of on.map(String)) {
      const [key, [field]] = partsOf(selector);
      const given = argumentOf(call, key);
      if (!given) continue;
      const cell = this.#cell(selector, call);
      if (/_(?:type|schema)$/.test(selector)) {
        const typed = new Value('typed', call.at, call.fn, [given]);
        pointsTo.visit(typed);
        pointsTo.include(typed, cell);
      } else
        pointsTo.watch(given, (each) => {
          if (each instanceof Fn) pointsTo.include(each.returned, cell);
          else if (!field) pointsTo.add(cell, each);
          else if (each instanceof Value) for (const inner of fieldIn(each, field)) pointsTo.include(inner, cell);
        });
    }
  }

  /** For a field that is read from a library's object. */
  take(load: Value): void {
    this.#stems ??= new Set(
      this.#graph.knowledge.summaries.all.flatMap(({ does, on = [] }) =>
        does === 'injects' ? on.map((selector) => stemOf(String(selector))) : [],
      ),
    );
    if (load.text && this.#stems.has(stemOf(load.text)))
      this.#graph.pointsTo.include(this.#cell(load.text, load), load);
  }
}

const fieldIn = ({ inputs, keys = [] }: Value, name: string): Value[] =>
  inputs.filter((_, index) => keys[index] === name);
