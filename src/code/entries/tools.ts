import { Instance } from '../calls/pointees.ts';
import {
  argumentOf,
  type Class,
  dottedName,
  Fn,
  type Module,
  nameOf,
  type Parameter,
  type Value,
} from '../flow/graph.ts';
import { IN_TOOLS_FOLDER } from '../languages.ts';
import type { Program } from '../program.ts';
import { exported } from '../syntax/ir.ts';
import { SAFE } from '../taint/marks.ts';
import type { Path } from '../taint/paths.ts';
import {
  functionFields,
  functionsBehind,
  type Registered,
  RUNS_TOOL,
  rowsOfClass,
  runMethodsOf,
} from './registered.ts';

/** A function whose arguments an LLM writes. */
export interface ToolEntry {
  fn: Fn;
  name: string;
  /** The schema that its arguments are checked against. */
  schema?: Value;
  /** The values that the LLM writes, where they are not simply its parameters. */
  given?: Value[];
  /** Nothing but its place says that it is a tool. */
  isGuess?: boolean;
}

const CONTEXT_NAME =
  /^_?(?:ctx|context|wrapper|run_context|tool_context|runtime|config|run_manager|store|state|context_variables|agent|callbacks)$/;
const CONTEXT_TYPE =
  /(?:Context|Runtime|Config|Session|State|Manager|Client|Agent|FileSystem|ChatModel|Store)(?:Wrapper)?$/;
const WHOLE_INPUT = /^(?:args|input|params|parameters)$/;
const CALL_ID = /^_?(?:toolCallId|callId)$|^_id$/;
const MIN_REGISTRY = 8;
const SCHEMA_KEYS = ['inputSchema', 'parameters', 'schema', 'input_schema', 'args_schema', 'args'];

/** Python frameworks pass their context as one of the parameters. In TypeScript the LLM's input comes first. */
export function isChosenParameter(
  { name, types, spread }: Parameter,
  position: number,
  { module, parameters }: Fn,
): boolean {
  if (module.language === 'script')
    return (position === 0 && !(parameters.length > 1 && CALL_ID.test(name))) || WHOLE_INPUT.test(name);
  // Beside a parameter for the whole input, `**kwargs` is the framework's.
  if (spread === 'fields' && parameters.some((each) => !each.spread && /^(?:params|parameters)$/.test(each.name)))
    return false;
  return types.length > 0 ? !types.some((type) => CONTEXT_TYPE.test(dottedName(type))) : !CONTEXT_NAME.test(name);
}

/** Each value that the LLM writes, and where in it the text is. */
export function argumentsOf({ graph, schemas, whole }: Program, { fn, schema, given }: ToolEntry): [Value, Path][] {
  const pathOf = (parameter: Parameter | undefined): Path | undefined => {
    if (parameter && (parameter.isClosed || schemas.ofConstraints(parameter.fallbacks) === SAFE)) return undefined;
    if (parameter?.types.length === 1 && schemas.ofAlias(parameter.types[0] as Value) === SAFE) return undefined;
    if (parameter?.fallbacks.some((extra) => /^Injected(?:ToolArg|ToolCallId|Store)/.test(dottedName(extra))))
      return undefined;
    const [type, ...others] = parameter?.types.flatMap((each) => graph.pointsTo.of(each)) ?? [];
    if (type instanceof Instance && others.length === 0 && fn.module.language === 'python')
      return schemas.pathOfClass(type.of);
    return schema && fn.module.language === 'script' ? schemas.pathOf(schema) : whole;
  };
  const values =
    given ?? fn.parameters.filter((each, position) => isChosenParameter(each, position, fn)).map(({ value }) => value);
  return values.flatMap((value): [Value, Path][] => {
    const path = pathOf(fn.parameters.find((parameter) => parameter.value === value));
    return path && (given || !graph.classes.isObject(value)) ? [[value, path]] : [];
  });
}

/** A zod schema. A JSON Schema is sent to the LLM, and nothing need check the arguments against it. */
function schemaIn({ constants }: Program, holder: Value): Value | undefined {
  const options = [holder, ...holder.inputs.filter(({ op }) => op === 'record')];
  const named = options.flatMap(({ inputs, keys }) =>
    SCHEMA_KEYS.flatMap((key) => inputs[keys?.indexOf(key) ?? -1] ?? []),
  );
  const shape =
    holder.op === 'call' ? holder.inputs.slice(2, -1).filter(({ op }) => op !== 'constant' && op !== 'join') : [];
  const schema = named[0] ?? shape.find((each) => constants.of(each)[0]?.length === 1);
  return schema && constants.fieldsOf(schema, 'properties').length === 0 ? schema : undefined;
}

function nameIn({ constants }: Program, holder: Value | undefined, fn: Fn): string {
  const own =
    fn.owner && /^_*a?(?:run|call|execute|invoke|forward|apply|handle)/.test(fn.name ?? '') ? fn.owner : undefined;
  // One handler of a low-level MCP server runs all its tools.
  if (holder?.op === 'call' && nameOf(holder.first) === 'setRequestHandler') return 'call_tool';
  const given =
    holder?.op === 'call'
      ? (constants.option(holder, 'name') ?? argumentOf(holder, 0))
      : constants.fieldsOf(holder, 'name')[0];
  const [text = ''] = constants.of(own?.fields.get('name')?.value ?? given);
  if (/^[\w -]{1,64}$/.test(text)) return text;
  const key = holder?.uses.find(({ op }) => op === 'record');
  const names = [own?.name, holder?.text, holder && key?.keys?.[key.inputs.indexOf(holder)], fn.name, fn.parent?.name];
  return (
    names.find((name) => name && name !== 'setup' && name !== exported('default') && !RUNS_TOOL.test(name)) ??
    fn.module.file.path.replace(/^.*\/|\.\w+$/g, '')
  );
}

/** `{ name, description, parameters, handler }`, the shape that most home-made frameworks give a tool. */
function isToolRecord({ keys = [] }: Value): boolean {
  const has = (...names: string[]): boolean => names.some((name) => keys.includes(name));
  return has(...SCHEMA_KEYS.slice(0, -1)) && has('description', 'name') && !has('url', 'method', 'path', 'command');
}

/** `@tool_api`, `@agent_tool(…)` and the like, whoever defines them. */
const marksTool = ({ first }: Value): boolean =>
  /^(?:(?:agent|ai|llm|as|expose|regist|mcp)_?[tT]ool|tool_(?:api|def\w*|fn|func\w*|method|action|handler))$/.test(
    nameOf(first.op === 'call' ? first.first : first),
  );

/** `ToolSpec(name=…, execute=…)`, the same shape in Python. */
const makesTool = (call: Value): boolean =>
  call.keys?.includes('name') === true && (isToolRecord(call) || /^\w*Tool(?:Spec|Def\w*)?$/.test(nameOf(call.first)));

/** Python's SDKs make tools of the plain functions in `tools=[…]`. */
const listedAsTools = ({ graph, constants }: Program, call: Value): Fn[] =>
  call.module.language === 'python' && call.keys
    ? [
        ...constants
          .literals(argumentOf(call, 'tools') ?? constants.fieldsOf(argumentOf(call, 'config'), 'tools')[0])
          .filter(({ op }) => op === 'list'),
        ...constants.literals(argumentOf(call, 'function_map')),
      ]
        .flatMap(({ inputs }) => inputs.filter((item) => item.op !== 'call'))
        .flatMap((item) => graph.clearFunctionsIn(item))
    : [];

/** Some frameworks offer each public method of an object in `tools=[…]`. */
function methodsListedAsTools({ graph, constants }: Program, call: Value): Fn[] {
  const lists = call.module.language === 'python' && call.keys ? constants.literals(argumentOf(call, 'tools')) : [];
  return lists
    .flatMap(({ op, inputs }) => (op === 'list' ? inputs : []))
    .flatMap((item) => graph.pointsTo.of(item).slice(0, 1))
    .flatMap((each) =>
      each instanceof Instance && each.of.bases.length === 0 && runMethodsOf(each.of).length === 0
        ? [...each.of.fields]
        : [],
    )
    .flatMap(([name, { value }]) =>
      !name.startsWith('_') && value?.payload instanceof Fn && !value.payload.style ? [value.payload] : [],
    );
}

/** The method of a class that describes itself to an LLM, as the tools of most home-made frameworks do. */
function toolMethodsOf({ graph }: Program, of: Class): Fn[] {
  const describes = (pattern: RegExp): boolean => [...of.fields.keys()].some((name) => pattern.test(name));
  if (
    !describes(/^(?:get_?)?description$/i) ||
    !describes(/^(?:get_?)?(?:parameters|params|inputs|(?:input_?|args_?)?schema|argsShape)$/i)
  )
    return [];
  const isServed = graph.classes.baseNames(of).some((name) => /Command$|Node$|Component$|INodeType/.test(name));
  return isServed ? [] : runMethodsOf(of);
}

/** A plug-in whose file holds one tool's description, and a function that a loader calls by a fixed name. */
function pluginOf({ graph }: Program, { records, functions, top }: Module): [Fn, Value][] {
  const [record, ...others] = records.filter((each) => each.fn === top && isToolRecord(each));
  if (!record || others.length > 0 || functionFields(record).length > 0) return [];
  return functions.flatMap((fn): [Fn, Value][] =>
    fn.parent === top && !fn.owner && RUNS_TOOL.test(fn.name ?? '') && graph.callers(fn).length === 0
      ? [[fn, record]]
      : [],
  );
}

/** `@command(description=…)` and `register({ description, parameters }, handler)`, whatever they are called. */
function describedBy(program: Program, call: Value): Fn[] {
  const applied = call.uses.find(({ form }) => form === 'decorator')?.inputs[1];
  const last = applied ?? call.inputs.at(-1);
  if (call.form || !last || call.inputs.length < 2 || (last.op !== 'function' && last.op !== 'merge')) return [];
  const isDescribed =
    applied && /^(?:command|ability|action|skill|capability)$/.test(nameOf(call.first))
      ? call.inputs.some(({ op }, index) => (op === 'record' || op === 'list') && call.keys?.[index] !== 'aliases') &&
        program.graph.isOwn(call)
      : [call, ...call.inputs.filter(({ op }) => op === 'record')].some(
          (each) => isToolRecord(each) && each.keys?.includes('description'),
        );
  return isDescribed ? program.graph.functionsIn(last) : [];
}

/** The routes that a library turns into tools. */
function routesOffered({ calls, constants, handlers }: Program): Fn[] {
  const servers = calls.filter((call) => /^(?:FastApiMCP|add_mcp_server|from_fastapi)$/.test(nameOf(call.first)));
  const offers = (server: Value, { decorators }: Fn): boolean => {
    const [listed] = constants.literals(argumentOf(server, 'include_operations'));
    const ids = decorators.flatMap(({ first }) => constants.of(argumentOf(first, 'operation_id')));
    return (
      !listed || server.keys?.includes('include_tags') || listed.inputs.some(({ text = '' }) => ids.includes(text))
    );
  };
  const launchesServer = calls.some((call) => call.keys && argumentOf(call, 'mcp_server')?.payload === true);
  // Bedrock calls a Lambda function with the arguments that its agent chose.
  const isActionGroup = ({ module }: Fn): boolean => /["'.]actionGroup\b/.test(module.file.text);
  return handlers.flatMap(({ fn, kind }) =>
    (kind === 'request' ? isActionGroup(fn) || servers.some((server) => offers(server, fn)) : launchesServer)
      ? [fn]
      : [],
  );
}

export function findTools(program: Program, registered: readonly Registered[]): ToolEntry[] {
  const { graph } = program;
  const found = new Map<Fn, ToolEntry>();
  const add = (fn: Fn, holder?: Value, given?: Value[]): void => {
    const schema = holder ? schemaIn(program, holder) : fn.owner?.fields.get('schema')?.value;
    if (!found.has(fn)) found.set(fn, { fn, schema, given, name: nameIn(program, holder, fn) });
  };
  for (const { fn, row, by } of registered) {
    // A resource's handler gets the address, and then the parts of it.
    const isResource =
      by && /^(?:resource|registerResource)$/.test(nameOf(by.first)) && fn.module.language === 'script';
    if (row.kind === 'tool') add(fn, by, isResource ? fn.parameters.slice(0, 2).map(({ value }) => value) : undefined);
  }
  const written = new Set(
    graph.modules
      .flatMap(({ classes }) => classes)
      .filter((each) => rowsOfClass(program, each).some(({ instances }) => instances)),
  );
  const routes = new Set(program.handlers.map(({ fn }) => fn));
  for (const fn of routesOffered(program)) add(fn);
  for (const call of program.calls) for (const fn of describedBy(program, call)) if (!routes.has(fn)) add(fn, call);
  for (const call of program.calls) for (const fn of listedAsTools(program, call)) add(fn);
  for (const call of program.calls.filter(makesTool))
    for (const fn of functionFields(call).flatMap((value) => functionsBehind(program, value))) add(fn, call);
  for (const module of graph.modules) {
    for (const fn of module.functions) if (fn.decorators.some(marksTool)) add(fn);
    for (const fn of module.classes.flatMap((each) => toolMethodsOf(program, each))) add(fn);
    for (const record of module.records.filter(isToolRecord))
      for (const fn of functionFields(record).flatMap((value) => functionsBehind(program, value))) add(fn, record);
    for (const [fn, record] of pluginOf(program, module)) add(fn, record);
    for (const fn of written.size > 0 ? module.functions : []) {
      const typed = fn.parameters.filter(({ types }) =>
        types.some((type) => graph.pointsTo.of(type).some((each) => each instanceof Instance && written.has(each.of))),
      );
      const isHandler = fn.owner && written.has(fn.owner) && /^(?:handle|response)/.test(fn.name ?? '');
      if (isHandler && fn.self) add(fn, undefined, [fn.self]);
      else if (typed.length > 0)
        add(
          fn,
          undefined,
          typed.map(({ value }) => value),
        );
    }
  }
  for (const fn of program.calls.flatMap((call) => methodsListedAsTools(program, call)))
    if (!found.has(fn)) found.set(fn, { fn, name: fn.name as string, isGuess: true });
  for (const { functions, top, file } of graph.modules) {
    const isInFolder = IN_TOOLS_FOLDER.test(file.path);
    for (const fn of functions) {
      // A call at the top level of its own file is a demonstration, and one that picks among many is a registry's.
      const isOffered =
        (isInFolder
          ? fn.owner
            ? /Tools$/.test(fn.owner.name ?? '')
            : fn.parent === top
          : fn.owner?.name === 'Tools') &&
        /^(?!main|register|constructor)[a-z]/.test(fn.name ?? '') &&
        (graph.callers(fn).every(({ call }) => call.fn === top) ||
          graph.callers(fn).some(({ call }) => graph.callees(call).length > MIN_REGISTRY));
      if (isOffered && !found.has(fn)) found.set(fn, { fn, name: fn.name as string, isGuess: true });
    }
  }
  return [...found.values()];
}
