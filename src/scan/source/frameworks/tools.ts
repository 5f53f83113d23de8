import { builtInTool } from '../../../knowledge/tools/index.ts';
import {
  classField,
  entriesOf,
  fieldOf,
  isTrue,
  itemsOf,
  knownText,
  lineage,
  optionsIn,
  stringOf,
  stringsOf,
} from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import {
  either,
  type Handle,
  type Opaque,
  optionsOf,
  type Place,
  type Struct,
  type Value,
} from '../evaluate/values.ts';
import type { Tool } from '../parts.ts';

const MAX_NESTING = 6;
const COLLECTION = /(?:tools|toolsets?|toolkits?|servers|functions|schemas|definitions|config|options|kwargs)$/i;
const TOOL_LIBRARY = /langchain|crewai|agno|^phi$|smolagents|pydantic|llama|^agents$|^anthropic$/;
const NO_TOOLS = /^(?:NOT_GIVEN|omit|Omit|NotGiven)$/;

/** The names that models see, for ready-made tools whose class is named otherwise. */
const MODEL_NAMES = new Map(
  Object.entries({
    websearchtool: 'web_search',
    filesearchtool: 'file_search',
    codeinterpretertool: 'code_interpreter',
    imagegenerationtool: 'image_generation',
    computertool: 'computer_use_preview',
    shelltool: 'shell',
    localshelltool: 'local_shell',
    applypatchtool: 'apply_patch',
    toolsearchtool: 'tool_search',
    codex_tool: 'codex',
    codextool: 'codex',
    tavilysearch: 'tavily_search',
    tavilysearchresults: 'tavily_search_results_json',
    duckduckgosearchrun: 'duckduckgo_search',
    duckduckgosearchresults: 'duckduckgo_results_json',
    wikipediaqueryrun: 'wikipedia',
    arxivqueryrun: 'arxiv',
    pythonrepltool: 'Python_REPL',
    duckduckgo_search_tool: 'duckduckgo_search',
    tavily_search_tool: 'tavily_search',
  }),
);

/** A function or class that serves as a tool under its own name. */
export function functionTool(definition: Value, at: Place, more: Partial<Tool> = {}): Tool {
  const [inner = definition] = optionsOf(
    definition.kind === 'handle' ? (definition.wraps ?? definition.tool?.body) : definition,
  );
  const given = Object.fromEntries(Object.entries(more).filter(([, value]) => value !== undefined));
  if (inner.kind === 'closure') {
    const place = { module: inner.scope.module, offset: inner.node.at };
    return { name: inner.name ?? 'tool', at: place, description: inner.node.doc, body: inner, ...given };
  }
  if (inner.kind !== 'class') return { name: inner.kind === 'opaque' ? inner.name : 'tool', at, body: inner, ...given };
  const { name, doc, members, at: offset } = inner.node;
  const parameters = members.map((member) => member.name);
  return {
    name,
    at: { module: inner.scope.module, offset },
    description: doc,
    parameters,
    declaredOnly: true,
    ...given,
  };
}

/** `search = TavilySearch()`, `toolkit.get_tools()`, or an import that leads out of sight. */
function outsideTool(value: Opaque, isWhole: boolean): Tool {
  const isLibrary = !/^(?:|missing|data|global)$/.test(value.library);
  for (let link: Opaque | undefined = value; link && isLibrary; link = link.parent) {
    const isReadyMade = (link.call || /adk|strands/.test(value.library)) && builtInTool(link.name);
    if (!isReadyMade) continue;
    const given = link.call && stringOf(fieldOf(optionsIn(link.call), 'name'));
    const approves = link.call && fieldOf(optionsIn(link.call), 'needsApproval');
    const approval = approves?.kind === 'literal' && approves.value === true ? 'always' : undefined;
    const name = given ?? MODEL_NAMES.get(link.name.toLowerCase()) ?? link.name;
    return { name, at: link.at, builtin: link.name, approval, unlisted: /Toolkit$/.test(link.name) };
  }
  if (/MemoryTool$/.test(value.name) && value.library === 'anthropic')
    return { name: 'memory', at: value.at, builtin: 'memory' };
  const isClass = /^[A-Z]/.test(value.name);
  const name =
    MODEL_NAMES.get(value.name.toLowerCase()) ?? ((isClass ? value.name : value.variable) || value.name || 'tools');
  const isOneOfMany = value.call?.args.some((given) => given.kind === 'opaque' && given.many);
  const unlisted =
    isWhole ||
    value.many ||
    isOneOfMany ||
    COLLECTION.test(name) ||
    COLLECTION.test(value.name) ||
    value.library === 'data' ||
    (value.library === 'global' && value.call !== undefined) ||
    value.name === 'pipe';
  // A library's class says by its name what it is for.
  const isProvided = isClass ? TOOL_LIBRARY.test(value.library) : /^(?:@ai-sdk|@openai|ai$)/.test(value.library);
  if (isProvided && value.call && !isWhole && !isOneOfMany)
    return { name, at: value.at, builtin: value.name.replace(/^Beta|Param$/g, '') };
  return { name, at: value.at, unresolved: true, unlisted };
}

/** An instance of a class such as LangChain's or CrewAI's `BaseTool`. */
function instanceTools(machine: Machine, instance: Struct, depth: number): Tool[] {
  const { at, of, base } = instance;
  if (base?.kind === 'handle') return toolsOf(machine, base, depth);
  if (classField(of, 'get_tools'))
    return toolsOf(machine, machine.invoke(machine.member(instance, 'get_tools', at), [], at), depth);
  const methods = ['_run', '_arun', '_call', 'forward', 'execute', 'run', '__call__'].filter((key) =>
    classField(of, key),
  );
  const [method] = methods;
  const name = stringOf(fieldOf(instance, 'name') ?? fieldOf(base, 'name')) ?? of?.node.name ?? 'tool';
  const place = of ? { module: of.scope.module, offset: of.node.at } : at;
  const builtin = lineage(of).find(
    (next): next is Opaque => next.kind === 'opaque' && builtInTool(next.name) !== undefined,
  );
  const description = knownText(fieldOf(instance, 'description'));
  if (!method) return [{ name, at: place, description, builtin: builtin?.name, unresolved: !builtin && !description }];
  const options = methods
    .filter((key) => key === method || key === '_arun')
    .map((key) => machine.member(instance, key, at));
  return [{ name, at: place, description, body: { kind: 'either', options } }];
}

/** A tool written out as data, as the providers' own interfaces take it. */
function definedTool(value: Struct): Tool | undefined {
  const inner = fieldOf(value, 'function', 'toolSpec');
  const definition = inner?.kind === 'struct' ? inner : value;
  const [name, type] = [fieldOf(definition, 'name'), stringOf(fieldOf(value, 'type'))];
  const schema = fieldOf(definition, 'inputSchema', 'parameters', 'schema');
  const body = fieldOf(definition, 'execute', 'run', 'handler', 'func', 'invoke', 'function');
  const { at } = value;
  const unlisted: Tool = { name: 'tools', at, unresolved: true, unlisted: true };
  if (type === 'mcp') {
    const launch = { url: stringOf(fieldOf(value, 'serverUrl')) };
    const approval = stringOf(fieldOf(value, 'requireApproval')) === 'never' ? undefined : 'always';
    const label = stringOf(fieldOf(value, 'serverLabel')) ?? 'mcp';
    return { name: label, at, server: { name: label, at, launch, approval } };
  }
  if (type && !/^(?:function|custom|object)$/.test(type) && !schema)
    return { name: stringOf(name) ?? type, at, builtin: type };
  // A provider's own tool, whose `type` depends on the LLM's version.
  if (name && fieldOf(value, 'type') && !type && !schema && !body) {
    const provided = stringOf(name);
    return provided ? { name: provided, at, builtin: provided } : unlisted;
  }
  const hasBody = body !== undefined && optionsOf(body).some(({ kind }) => kind === 'closure');
  if (!type && !schema && !hasBody && !(stringOf(name) && fieldOf(value, 'description'))) return undefined;

  const known = stringOf(name) ?? (hasBody && body.kind === 'closure' ? body.name : undefined);
  const description = knownText(fieldOf(definition, 'description'));
  const parameters = entriesOf(fieldOf(schema, 'properties')).map(([key]) => key);
  if (!known && !hasBody && (name || inner)) return unlisted;
  return {
    name: known ?? 'tool',
    at,
    description,
    parameters,
    body: hasBody ? body : undefined,
    declaredOnly: !hasBody && (!name || fieldOf(value, 'schema') !== undefined),
  };
}

function handleTools(machine: Machine, handle: Handle, depth: number): Tool[] {
  const { tool, servers, wraps, agent, runs, holds } = handle;
  if (tool) return [tool];
  if (holds) return holds();
  if (servers) return servers.map((server) => ({ name: server.name, at: server.at, server }));
  if (wraps) return toolsOf(machine, wraps, depth);
  const name = agent && (stringOf(fieldOf(agent.options, 'name')) ?? agent.variable);
  return agent && name ? [{ name, at: agent.at, delegates: runs, traits: 'none' }] : [];
}

/** In a record of tools, the model sees each under its key. */
function keyedTools(machine: Machine, record: Struct, depth: number): Tool[] {
  const keyed = [...record.fields]
    .filter(([name]) => name !== 'cache_control')
    .flatMap(([name, value]) =>
      itemsOf(value).flatMap((item) =>
        oneTool(machine, item, false, depth).map((tool) =>
          tool.server || value.kind === 'list' ? tool : { ...tool, name, unlisted: false },
        ),
      ),
    );
  // A tool under a key that is not known has no name that the model is known to see.
  const unnamed = record.rest.flatMap((value) =>
    toolsOf(machine, value, depth).map((tool) => (value.kind === 'struct' ? { ...tool, unlisted: true } : tool)),
  );
  return [...keyed, ...unnamed];
}

function oneTool(machine: Machine, value: Value, isWhole: boolean, depth: number): Tool[] {
  if (depth > MAX_NESTING) return [];
  switch (value.kind) {
    case 'handle':
      return handleTools(machine, value, depth + 1);
    case 'closure':
      return [functionTool(value, { module: value.scope.module, offset: value.node.at })];
    case 'class': {
      const at = { module: value.scope.module, offset: value.node.at };
      return classField(value, '_run')
        ? toolsOf(machine, machine.instanceOf(value, at), depth + 1)
        : [functionTool(value, at)];
    }
    case 'namespace':
      return keyedTools(machine, machine.modules.asStruct(value.module), depth + 1);
    case 'struct': {
      if (value.of) return instanceTools(machine, value, depth + 1);
      // `{ ...tool, description }` is that tool still.
      const [spread] = value.rest.flatMap((rest) => (rest.kind === 'handle' && rest.tool) || []);
      const isCopy = spread && [...value.fields.values()].every(({ kind }) => kind !== 'handle');
      const asks = fieldOf(value, 'needsApproval', 'requireApproval');
      if (isCopy)
        return [
          {
            ...spread,
            body: either([spread.body, fieldOf(value, 'execute')]),
            approval: asks ? (isTrue(asks) ? 'always' : undefined) : spread.approval,
          },
        ];
      const defined = definedTool(value);
      return defined ? [defined] : keyedTools(machine, value, depth + 1);
    }
    case 'opaque':
      if (NO_TOOLS.test(value.name)) return [];
      // A wrapper from a library leaves the tools that it is given as they are.
      if (value.call && !value.many) {
        const given = [value.call.args[0], fieldOf(optionsIn(value.call), 'tools')].flatMap(itemsOf);
        const wrapped = given.filter((item) => (item.kind === 'handle' && item.tool) || item.kind === 'closure');
        if (wrapped.length > 0) return wrapped.flatMap((item) => oneTool(machine, item, false, depth + 1));
      }
      if (value.name !== 'load_tools' || stringsOf(value.call?.args[0]).length === 0)
        return [outsideTool(value, isWhole)];
      return stringsOf(value.call?.args[0]).map((name) => ({ name, at: value.at, builtin: name }));
    default:
      return [];
  }
}

/** The tools in a list, a record or a single value, in any of the shapes that frameworks take. */
export function toolsOf(machine: Machine, value: Value | undefined, depth = 0): Tool[] {
  const whole = new Set(optionsOf(value));
  return itemsOf(value).flatMap((item) => oneTool(machine, item, whole.has(item), depth));
}
