import { fits, type SourceRow } from '../../knowledge/libraries/rows.ts';
import { Instance } from '../calls/pointees.ts';
import { argumentOf, type Class, Fn, nameOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';

const HOLDS_FUNCTION =
  /^(?:execute|func|fn|coroutine|handler|run|invoke|function|callback|cb|call|on_invoke_tool|on_call_tool|on_read_resource|load|createTask|view_func|endpoint|fetch)$/;

/** A function that something outside the program calls, and what hands it over. */
export interface Registered {
  fn: Fn;
  row: SourceRow;
  by?: Value;
}

/** The functions that a value is, or that a wrapper around them is given. */
export function functionsBehind(program: Program, value: Value, depth = 3): Fn[] {
  const { graph } = program;
  if (value.op !== 'call' || depth === 0) return graph.clearFunctionsIn(value);
  const inner = value.inputs.slice(1).filter(({ op }) => op === 'function' || op === 'call');
  const found = inner.flatMap((input) => functionsBehind(program, input, depth - 1));
  return found.length > 0 ? found.slice(-1) : graph.clearFunctionsIn(value);
}

export const functionFields = (record: Value): Value[] =>
  record.inputs.filter((_, index) => HOLDS_FUNCTION.test(record.keys?.[index] ?? ''));

export const RUNS_TOOL = /^_?a?(?:execute|run|call|invoke|handle|handler|exec|func)$/;

const RUNS_SOMETHING = /^_?a?(?:execute|run|invoke|call)_?(?:[aA]ction|[tT]ool|[iI]mpl|[iI]nternal|[aA]sync)$/;

export const runMethodsOf = ({ fields }: Class): Fn[] =>
  [...fields].flatMap(([name, { value }]) =>
    RUNS_TOOL.test(name) && value?.payload instanceof Fn ? [value.payload] : [],
  );

function functionsGiven(program: Program, call: Value, isTool: boolean): Fn[] {
  // `@tool`, `@tool("name")` and `server.tool("name")(fn)`
  const applied = call.form === 'decorator' ? call : call.uses.find((use) => use.op === 'call' && use.first === call);
  if (applied?.inputs[1]) return program.graph.functionsIn(applied.inputs[1]);
  const named = [call, ...call.inputs.filter(({ op }) => op === 'record')].flatMap(functionFields);
  // Bun takes its routes as `{ routes: { '/chat': { POST: handler } } }`.
  const routes = program.constants.fieldsOf(call.inputs[1], 'routes').flatMap(({ inputs }) => inputs);
  named.push(...routes.flatMap((route) => (route.op === 'record' ? route.inputs : [route])));
  const positional = call.inputs.slice(1).filter((_, index) => call.keys?.[index + 1] === undefined);
  const last = positional.map((input) => functionsBehind(program, input)).findLast((found) => found.length > 0) ?? [];
  const found = [...named.flatMap((value) => functionsBehind(program, value)), ...last];
  if (found.length > 0 || !isTool) return found;
  const objects = positional
    .flatMap((input) => program.graph.pointsTo.of(input))
    .filter((each) => each instanceof Instance);
  return objects.flatMap(({ of }) => runMethodsOf(of));
}

/** The functions that a call registers, by the rows of the packs. */
export function registeredBy(program: Program, call: Value): Registered[] {
  const { graph, constants } = program;
  const first = argumentOf(call, 0);
  const holds = ({ when, kind, gives, library }: SourceRow): boolean => {
    if (gives !== 'handler' || (kind !== 'tool' && !library && graph.isOwn(call))) return false;
    return (
      !when ||
      [...constants.of(first), nameOf(first ?? call)].slice(0, kind === 'tool' ? 9 : 1).some((text) => fits(when, text))
    );
  };
  const row = graph.rows(graph.knowledge.sources, call, true).find(holds);
  return row ? functionsGiven(program, call, row.kind === 'tool').map((fn) => ({ fn, row, by: call })) : [];
}

export function rowsOfClass({ graph }: Program, of: Class): SourceRow[] {
  const bases = graph.classes.baseNames(of);
  return graph.knowledge.sources.all.filter(
    (row) => row.extends && bases.some((base) => fits(row.extends as string, base)),
  );
}

/** The methods that a class offers through what it extends. */
export function registeredIn(program: Program, of: Class): Registered[] {
  // The program's own base may give the method that runs a tool a name of its own.
  const bases = program.graph.classes.lineage(of).slice(1);
  const overrides = [...of.fields.keys()].filter(
    (name) => RUNS_SOMETHING.test(name) && bases.some(({ fields }) => fields.has(name)),
  );
  return rowsOfClass(program, of).flatMap((row) =>
    (row.methods?.includes('*')
      ? [...of.fields.keys()].filter((name) => /^(?!constructor|get_tools)[a-z]/.test(name))
      : [...(row.methods ?? []), ...(row.kind === 'tool' && row.methods ? overrides : [])]
    ).flatMap((name) => {
      const fn = of.fields.get(name)?.value?.payload;
      return fn instanceof Fn ? [{ fn, row }] : [];
    }),
  );
}
