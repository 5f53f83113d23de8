import type { Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import type { Sink } from './sinks.ts';
import type { Solver } from './solver.ts';

const MAX_FACTS = 2000;

const RUNS = /^(?:code|shell|program)$/;
const ALIKE: Partial<Record<Sink['use'], RegExp>> = { sql: /^(?:sql|query)$/, code: RUNS, shell: RUNS };

const isAlike = (one: Sink, other: Sink): boolean => ALIKE[one.use]?.test(other.use) ?? one.use === other.use;

/**
 * A call such as `interpreter.execute(code)` is a sink by its name. Where its own code shows what happens to the text,
 * that code is judged instead.
 */
export function isShownInside({ graph, sinks }: Program, solver: Solver, sink: Sink): boolean {
  const acts = (use: Value): boolean =>
    use.op === 'call' && use !== sink.site && sinks.at(use).some((inner) => isAlike(sink, inner));
  const edges = graph.callees(sink.site);
  if (edges.length === 1 && edges[0]?.fn.calls.some((call) => acts(call) && !sinks.at(call)[0]?.row.wrapper))
    return true;
  const entered = solver
    .factsOf(sink.operand)
    .flatMap(({ steps }) => steps.filter(({ site, exit }) => site === sink.site && !exit));
  const reached = new Set(entered.map(({ to }) => to));
  for (const { value, steps } of reached) {
    if (value.uses.some(acts)) return true;
    if (reached.size < MAX_FACTS) for (const { to } of steps) reached.add(to);
  }
  return false;
}
