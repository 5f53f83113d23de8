import { importsOf } from '../../../code/modules/import-index.ts';
import { parentOf } from '../../../code/modules/repository.ts';
import type { Node, Parameter } from '../../../code/syntax/ir.ts';
import { isEnvironment, isSecret } from '../evaluate/environment.ts';
import { guessArguments, ownParameters, parameterName } from '../evaluate/functions.ts';
import { itemsOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import { type Module, read } from '../evaluate/scope.ts';
import { type Closure, data, optionsOf, originsOf, siteAt, struct, type Value } from '../evaluate/values.ts';
import { type Act, ARGUMENT, newTrace, type Tool, type Trace } from '../parts.ts';

const CONTEXT_NAME =
  /^_?(?:ctx|context|wrapper|run_context|tool_context|runtime|config|run_manager|store|state|context_variables)$/;
const CHOSEN = new Set([ARGUMENT]);

/** Python frameworks pass their context as one of the parameters. In TypeScript the model's input comes first. */
function isFromModel(closure: Closure, parameter: Parameter, position: number): boolean {
  if (closure.scope.module.language === 'script')
    return position === 0 || !/^_?(?:ctx|context|options|config|extra|runtime|)$/.test(parameterName(parameter));
  const type = parameter.type?.op === 'member' ? parameter.type.object : parameter.type;
  if (type?.op === 'name') return !/Context|Runtime|RunnableConfig/.test(type.name);
  return !CONTEXT_NAME.test(parameterName(parameter));
}

export const modelParameters = (body: Value | undefined): string[] =>
  optionsOf(body).flatMap((option) =>
    option.kind === 'closure'
      ? ownParameters(option)
          .filter((parameter, position) => isFromModel(option, parameter, position))
          .flatMap(({ target }) => (target.op === 'record' ? target.items.map(({ value }) => value) : [target]))
          .flatMap((target) => (target.op === 'name' ? [target.name] : []))
      : [],
  );

const isFiller = (node: Node): boolean =>
  node.op === 'literal' ||
  (node.op === 'raise' &&
    node.parts.some(
      (part) => part.op === 'call' && part.callee.op === 'name' && /^NotImplemented/.test(part.callee.name),
    ));

/** A function with nothing in it declares a tool that other code carries out. */
export const isEmpty = (body: Value): boolean =>
  body.kind === 'literal' || (body.kind === 'closure' && body.node.body.every(isFiller));

/** Follows a tool's body with arguments that a model chose. */
export function traceBody(machine: Machine, body: Value, tool: Tool): Trace {
  const trace: Trace = { ...newTrace(), body };
  const { at } = tool;
  machine.start({ trace, inTool: true }, () => {
    for (const option of optionsOf(body)) {
      if (option.kind !== 'closure') {
        machine.invoke(option, [data(at, CHOSEN)], at);
        continue;
      }
      const parameters = ownParameters(option);
      const args = guessArguments(machine, option).map((guessed, position) =>
        parameters[position] && isFromModel(option, parameters[position], position) ? data(at, CHOSEN) : guessed,
      );
      const named = { ...struct(at), rest: [data(at, CHOSEN)] };
      const result = machine.apply(option, { machine, at, scope: option.scope, args, named });
      for (const item of itemsOf(result)) {
        // Swarm-style tools hand over by returning an agent.
        if (item.kind === 'handle' && item.agent) trace.runs.add(item.agent);
      }
      if (returnsEnvironment(result)) trace.acts.push({ at, reads: ['environment'] });
    }
  });
  // A helper that is called often does the same each time.
  const keyOf = ({ at, given, effects, open }: Act): string =>
    `${siteAt(at)} ${given?.has(ARGUMENT)} ${effects} ${open}`;
  const seen = new Set<string>();
  trace.acts = trace.acts.filter((act) => !seen.has(keyOf(act)) && seen.add(keyOf(act)));
  return trace;
}

function returnsEnvironment(result: Value): boolean {
  const values = itemsOf(result).flatMap((item) =>
    item.kind === 'struct' ? [...item.fields.values(), ...item.rest] : [item],
  );
  return values.some(isEnvironment) || [...originsOf(result)].some(isSecret);
}

const plain = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

const mentions = ({ file }: Module, path: string): boolean =>
  importsOf(file).some((name) => name.split(/[./]/).includes(path.replace(/^.*\/|\.\w+$/g, '')));

function definedIn(module: Module, name: string): Value | undefined {
  const wanted = [plain(name), `handle${plain(name)}`, `${plain(name)}tool`, `execute${plain(name)}`];
  for (const key of [...module.variables.keys()].filter((variable) => wanted.includes(plain(variable)))) {
    const value = read(module.variables, key);
    if (value?.kind === 'closure') return value;
  }
  for (const definition of module.definitions.values()) {
    const method = definition.kind === 'class' ? definition.fields.get(name) : undefined;
    if (method?.kind === 'closure' && definition.kind === 'class') return { ...method, self: definition.lastInstance };
  }
  return undefined;
}

/** The code behind a tool that is written as data: the branch that its name selects, or the function of its name. */
export function findBody(machine: Machine, tool: Tool, user: Module): Value | undefined {
  const near = [...new Set([user, tool.at.module])];
  const folders = near.map(({ file }) => parentOf(file.path));
  const beside = (): Module[] =>
    [...machine.modules.loaded.values()].filter(
      ({ file, dispatch }) =>
        (dispatch.has(tool.name) || file.text.includes(` ${tool.name}(`)) &&
        (folders.includes(parentOf(file.path)) ||
          (dispatch.has(tool.name) &&
            (mentions(user, file.path) || /CallToolRequest|call_tool\(\)/.test(file.text)))) &&
        !file.text.includes('.create('),
    );
  return bodyIn(near, tool) ?? (tool.declaredOnly ? undefined : bodyIn(beside(), tool));
}

function bodyIn(modules: Module[], tool: Tool): Value | undefined {
  const options = modules.flatMap((module) =>
    [module.dispatch.get(tool.name), definedIn(module, tool.name)].flatMap((found) => found ?? []),
  );
  return options.length > 1 ? { kind: 'either', options } : options[0];
}
