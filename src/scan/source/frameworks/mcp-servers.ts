import { argument, fieldOf, itemsOf, knownText, optionsIn, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import type { Module } from '../evaluate/scope.ts';
import { type Call, callable, type Handle, type Hook, NOTHING, struct, type Value } from '../evaluate/values.ts';
import { type Agent, ARGUMENT, type Tool } from '../parts.ts';
import { decorator, defineAgent, describedBy, equipment, type Framework, nameIn, toolHandle } from './framework.ts';
import { functionTool, toolsOf } from './tools.ts';

/** The handlers of a server written against the protocol itself. */
interface Protocol {
  lists: Value[];
  calls: Value[];
}

function listedTools(machine: Machine, { lists, calls }: Protocol): Tool[] {
  const read = (handler: Value, origins?: Set<typeof ARGUMENT>): Value =>
    handler.kind === 'closure' ? machine.guess(handler, origins) : handler;
  // Reading the handler of calls notes which branch each name selects.
  machine.start({ dispatching: true }, () => calls.map((handler) => read(handler, new Set([ARGUMENT]))));
  const tools = lists.flatMap((handler) => {
    const result = read(handler);
    return toolsOf(machine, fieldOf(result, 'tools') ?? result);
  });
  return tools.length === 1 && tools[0] && calls[0] ? [{ ...tools[0], body: calls[0] }] : tools;
}

function toolMethods(agent: Agent): Record<string, Hook> {
  const add = (definition: Value, call: Call): Value => {
    const options = optionsIn(call, call.args[0]?.kind === 'struct' ? 0 : 1);
    const given = argument(call, 0, 'name');
    const name =
      nameIn(given) ?? nameIn(fieldOf(options, 'name')) ?? (given?.kind === 'opaque' ? given.name : undefined);
    const description = describedBy(options) ?? (knownText(call.args[1]) || undefined);
    const handle = toolHandle(functionTool(definition, call.at, { name, description }));
    agent.added.push(handle);
    return handle;
  };
  const register: Hook = (call, callee) => {
    if (call.scope.module.language === 'python') return decorator(add)(call, callee);
    return add(fieldOf(call.args[0], 'execute') ?? call.args.at(-1) ?? NOTHING, call);
  };
  return { tool: register, add_tool: register, addTool: register, registerTool: register };
}

export function defineServer(call: Call): Handle {
  const options = optionsIn(call);
  const name = stringOf(call.args[0]) ?? stringOf(fieldOf(options, 'name'));
  const protocol: Protocol = { lists: [], calls: [] };
  const { agent } = defineAgent(
    call,
    options,
    (self, machine) => ({
      name,
      delegates: [],
      tools: [...equipment(self, machine).tools, ...listedTools(machine, protocol)],
    }),
    { serves: true, bare: true },
  );
  const into =
    (handlers: Value[]): Hook =>
    () =>
      callable(({ args }) => void handlers.push(...args));
  const setRequestHandler: Hook = ({ args: [schema, handler = NOTHING] }) => {
    const method = schema?.kind === 'opaque' ? schema.name : stringOf(schema);
    if (/^(?:ListTools|tools\/list)/.test(method ?? '')) protocol.lists.push(handler);
    if (/^(?:CallTool|tools\/call)/.test(method ?? '')) protocol.calls.push(handler);
    return NOTHING;
  };
  const methods = {
    ...toolMethods(agent),
    list_tools: into(protocol.lists),
    call_tool: into(protocol.calls),
    setRequestHandler,
  };
  return { kind: 'handle', agent, methods, servers: [{ name: name ?? 'mcp', at: call.at, defined: agent }] };
}

const unseenServers = new WeakMap<Module, Handle>();

/** A file that adds tools to a server which is made elsewhere. */
const onUnseenServer: Hook = (call, callee) => {
  const { module } = call.at;
  const server = unseenServers.get(module) ?? defineServer({ ...call, args: [], named: struct(call.at) });
  unseenServers.set(module, server);
  if (server.agent) server.agent.partial = true;
  return server.methods?.[callee.name]?.(call, callee);
};

export const mcpServers: Framework = {
  library: /^(?:mcp|fastmcp|mcp-handler|@vercel\/mcp-adapter|@mastra\/mcp|@modelcontextprotocol\/.*)$/,
  calls: {
    FastMCP: defineServer,
    McpServer: defineServer,
    MCPServer: defineServer,
    Server: defineServer,
    createMcpHandler: (call) => {
      const server = defineServer({ ...call, args: [] });
      for (const setUp of itemsOf(call.args[0])) call.machine.invoke(setUp, [server], call.at);
      return server;
    },
    Tool: (call) => optionsIn(call),
    tool: onUnseenServer,
    registerTool: onUnseenServer,
  },
};
