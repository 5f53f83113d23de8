import {
  argument,
  entriesOf,
  fieldOf,
  isSet,
  itemsOf,
  optionsIn,
  runnablesOf,
  stringOf,
  stringsOf,
} from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import {
  type Call,
  type Handle,
  type Hook,
  list,
  NOTHING,
  optionsOf,
  originsOfCall,
  type Struct,
  struct,
  type Value,
} from '../evaluate/values.ts';
import type { Agent, Equipment, Tool } from '../parts.ts';
import { decorator, defineAgent, describedBy, equipment, type Framework, nameIn, toolHandle } from './framework.ts';
import { functionTool, toolsOf } from './tools.ts';

/** A checkpointer in the process's own memory holds one conversation, which is the session itself. */
export const lastingMemory = (options: Value): Value[] =>
  ['checkpointer', 'checkpointSaver', 'store', 'memory']
    .map((key) => fieldOf(options, key))
    .filter(isSet)
    .filter(
      (value) =>
        value.kind === 'struct' ||
        (value.kind === 'opaque' && !/MemorySaver|^ConversationBuffer|^Buffer/.test(value.name)),
    );

export const stopsBeforeTools = (options: Value): boolean =>
  stringsOf(fieldOf(options, 'interruptBefore')).some((node) => /tool|action/i.test(node));

/** The tools that a middleware of the program's own brings. A library's may list tools only to act on them. */
const toolsOfMiddleware = (machine: Machine, item: Value): Tool[] =>
  item.kind === 'opaque' && item.name !== 'createMiddleware' ? [] : toolsOf(machine, fieldOf(item, 'tools'));

function equip(agent: Agent, machine: Machine): Equipment {
  const { options } = agent;
  const middleware = itemsOf(fieldOf(options, 'middleware'));
  const rules = new Map([options, ...middleware].flatMap((holder) => entriesOf(fieldOf(holder, 'interruptOn'))));
  const { name, tools } = equipment(agent, machine);
  const shells = middleware.flatMap((item): Tool[] =>
    item.kind === 'opaque' && /^shellToolMiddleware$/i.test(item.name)
      ? [{ name: 'shell', at: item.at, builtin: 'ShellTool', unlisted: true }]
      : [],
  );
  return {
    name,
    tools: [...tools, ...shells, ...middleware.flatMap((item) => toolsOfMiddleware(machine, item))],
    delegates: [],
    memory: lastingMemory(options),
    output: fieldOf(options, 'responseFormat'),
    approves: (tool) => {
      if (stopsBeforeTools(options)) return 'always';
      const rule = rules.get(tool.name);
      return isSet(rule)
        ? fieldOf(rule, 'when') || !optionsOf(rule).every(isSet)
          ? 'sometimes'
          : 'always'
        : undefined;
    },
  };
}

/** Python's factories also take the tools by position. */
function optionsWithTools(call: Call, position: number): Struct {
  const options = optionsIn(call);
  const tools = fieldOf(options, 'tools') ?? call.args[position];
  return tools && !options.fields.has('tools')
    ? { ...options, fields: new Map([...options.fields, ['tools', tools]]) }
    : options;
}

function agentWith(call: Call, options: Struct): Handle & { agent: Agent } {
  for (const model of runnablesOf(fieldOf(options, 'model', 'llm') ?? call.args[0], false)) {
    if (model.kind === 'agent' && model.bare) model.absorbed = true;
  }
  return defineAgent(call, options, equip);
}

const agent: Hook = (call) => agentWith(call, optionsWithTools(call, 1));

const deepAgent: Hook = (call) => {
  const options = optionsWithTools(call, call.args[0]?.kind === 'list' ? 0 : 1);
  const handle = agentWith(call, options);
  for (const spec of itemsOf(fieldOf(options, 'subagents'))) {
    if (spec.kind !== 'struct') continue;
    const compiled = runnablesOf(fieldOf(spec, 'runnable', 'graph'));
    const inherited = struct(spec.at, [['tools', fieldOf(options, 'tools') ?? NOTHING], ...spec.fields]);
    handle.agent.peers.push(
      ...(compiled.length > 0 ? compiled : [defineAgent({ ...call, at: spec.at }, inherited, equip).agent]),
    );
  }
  return handle;
};

const supervisor: Hook = (call) => {
  const options = optionsIn(call);
  const handle = defineAgent(call, options, equip);
  handle.agent.peers.push(...runnablesOf(fieldOf(options, 'agents') ?? call.args[0]));
  return handle;
};

/** An executor runs the agent that it is given. With a chain from out of sight, it is itself the agent. */
const executor: Hook = (call) => {
  const options = optionsWithTools(call, 1);
  const [inner] = runnablesOf(fieldOf(options, 'agent') ?? call.args[0], false);
  if (inner?.kind !== 'agent') return agentWith(call, options);
  inner.memory.push(...lastingMemory(options));
  return { kind: 'handle', agent: inner, runs: [inner] };
};

function bindTools(call: Call, tools: Value | undefined): Handle | undefined {
  if (!isSet(tools)) return undefined;
  return defineAgent(call, struct(call.at, [['tools', tools]]), equip, { bare: true });
}

const tool = decorator((definition, call) => {
  const options = optionsIn(call, 1);
  const name = nameIn(fieldOf(options, 'name', 'nameOrCallable')) ?? stringOf(call.args[0]);
  return toolHandle(functionTool(definition, call.at, { name, description: describedBy(options) }));
});

const toolObject: Hook = (call) => {
  const options = optionsIn(call);
  const body =
    fieldOf(options, 'func', 'coroutine') ?? call.args.find(({ kind }) => kind !== 'literal' && kind !== 'struct');
  const name = nameIn(fieldOf(options, 'name')) ?? call.args.map(stringOf).find(Boolean);
  return body && toolHandle(functionTool(body, call.at, { name, description: describedBy(options) }));
};

const retrieverTool: Hook = (call) => {
  const name = nameIn(fieldOf(optionsIn(call, 1), 'name') ?? call.args[1]) ?? 'retriever';
  const isFromWeb = [...originsOfCall(call)].some((origin) => origin.kind === 'data' && origin.of === 'web');
  return toolHandle({ name, at: call.at, traits: isFromWeb ? 'untrusted' : 'private' });
};

const handoffTool: Hook = (call) => {
  const name = stringOf(fieldOf(optionsIn(call), 'agentName') ?? call.args[0]);
  if (!name) return undefined;
  const delegates = [call.machine.channel([], { name, at: call.at })];
  return toolHandle({ name: `transfer_to_${name}`, at: call.at, delegates, traits: 'none', unlisted: true });
};

/** Agents that come with their own tools. */
const readyMade =
  (builtin: string): Hook =>
  (call) =>
    agentWith(
      call,
      struct(call.at, [['tools', list([toolHandle({ name: builtin, at: call.at, builtin, unlisted: true })])]]),
    );

const FACTORIES = `createAgent create_agent createReactAgent create_react_agent createToolCallingAgent create_tool_calling_agent
  createOpenAIToolsAgent create_openai_tools_agent createOpenAIFunctionsAgent create_openai_functions_agent
  createStructuredChatAgent create_structured_chat_agent create_json_chat_agent create_xml_agent`;

export const langchain: Framework = {
  library: /^(?:langchain\w*|langgraph\w*|deepagents|langchain\/.*|@langchain\/.*)$/,
  calls: {
    ...Object.fromEntries(FACTORIES.split(/\s+/).map((name) => [name, agent])),
    initialize_agent: (call) => agentWith(call, optionsWithTools(call, 0)),
    initializeAgentExecutorWithOptions: (call) => agentWith(call, optionsWithTools(call, 0)),
    AgentExecutor: executor,
    from_agent_and_tools: executor,
    fromAgentAndTools: executor,
    create_deep_agent: deepAgent,
    createDeepAgent: deepAgent,
    create_supervisor: supervisor,
    createSupervisor: supervisor,
    create_sql_agent: readyMade('SQLDatabaseToolkit'),
    createSqlAgent: readyMade('SQLDatabaseToolkit'),
    create_pandas_dataframe_agent: readyMade('PythonAstREPLTool'),
    create_csv_agent: readyMade('PythonAstREPLTool'),
    tool,
    Tool: toolObject,
    StructuredTool: toolObject,
    DynamicTool: toolObject,
    DynamicStructuredTool: toolObject,
    from_function: toolObject,
    create_retriever_tool: retrieverTool,
    createRetrieverTool: retrieverTool,
    create_handoff_tool: handoffTool,
    createHandoffTool: handoffTool,
    convert_to_openai_tool: ({ args }) => args[0],
    convert_to_openai_function: ({ args }) => args[0],
    convertToOpenAITool: ({ args }) => args[0],
    bind: (call) => bindTools(call, fieldOf(optionsIn(call), 'tools', 'functions')),
  },
  methods: {
    bindTools: (call) => bindTools(call, call.args[0]),
    bind_tools: (call) => bindTools(call, argument(call, 0, 'tools')),
    bind_functions: (call) => bindTools(call, argument(call, 0, 'functions')),
  },
};
