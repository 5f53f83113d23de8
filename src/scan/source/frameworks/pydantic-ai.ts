import { fieldOf, itemsOf, optionsIn, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import { type Call, type Handle, type Hook, list, originsOf, originsOfCall, type Value } from '../evaluate/values.ts';
import type { Agent, Equipment, Tool } from '../parts.ts';
import { approvalOf, decorator, defineAgent, describedBy, equipment, type Framework, toolHandle } from './framework.ts';
import { functionTool, toolsOf } from './tools.ts';

function toolFrom(definition: Value, { machine, at, named }: Call): Handle {
  const approval = approvalOf(machine, fieldOf(named, 'requiresApproval'));
  return toolHandle(
    functionTool(definition, at, { name: stringOf(fieldOf(named, 'name')), description: describedBy(named), approval }),
  );
}

const addingTo = (tools: Value[]): Hook =>
  decorator((definition, call) => {
    const handle = toolFrom(definition, call);
    tools.push(handle);
    return handle;
  });

function equip(agent: Agent, machine: Machine): Equipment {
  const output = fieldOf(agent.options, 'outputType', 'resultType');
  // An output function is called with what the model chose, as a tool is.
  const outputFunctions = itemsOf(output).flatMap((item) => (item.kind === 'closure' ? toolsOf(machine, item) : []));
  const own = equipment(agent, machine, 'toolsets', 'builtinTools', 'mcpServers');
  const capabilities = toolsOf(machine, fieldOf(agent.options, 'capabilities')).filter(
    ({ builtin, server }) => builtin ?? server,
  );
  return {
    ...own,
    output,
    tools: [...own.tools, ...[...outputFunctions, ...capabilities].map((tool) => ({ ...tool, unlisted: true }))],
  };
}

const agent: Hook = (call) => {
  const handle = defineAgent(call, call.named, equip);
  const { added, inputs } = handle.agent;
  const prompt = decorator((definition, { machine }) => {
    machine.defer({}, () => {
      for (const origin of definition.kind === 'closure' ? originsOf(machine.guess(definition)) : [])
        inputs.add(origin);
    });
    return definition;
  });
  const run: Hook = (use) => {
    added.push(...itemsOf(fieldOf(use.named, 'toolsets')));
    if (fieldOf(use.named, 'deferredToolResults')) use.machine.resume(use.at);
    return use.machine.run([handle.agent], originsOfCall(use), use);
  };
  const tool = addingTo(added);
  return {
    ...handle,
    methods: {
      tool,
      tool_plain: tool,
      system_prompt: prompt,
      instructions: prompt,
      run,
      run_sync: run,
      run_stream: run,
    },
  };
};

function toolset(holds: () => Tool[], methods: Record<string, Hook> = {}): Handle {
  const changed = (change: (tool: Tool) => Partial<Tool>): Handle =>
    toolset(() => holds().map((tool) => ({ ...tool, ...change(tool) })));
  return {
    kind: 'handle',
    holds,
    methods: {
      ...methods,
      approval_required: ({ args }) => changed(() => ({ approval: args.length > 0 ? 'sometimes' : 'always' })),
      prefixed: ({ args }) => changed(({ name }) => ({ name: `${stringOf(args[0])}_${name}` })),
    },
  };
}

const functionToolset: Hook = (call) => {
  const tools = [fieldOf(call.named, 'tools') ?? list(call.args.slice(0, 1))];
  const add = addingTo(tools);
  return toolset(() => toolsOf(call.machine, list(tools)), { tool: add, tool_plain: add, add_function: add });
};

export const pydanticAi: Framework = {
  library: /^pydantic_ai$/,
  calls: {
    Agent: agent,
    Tool: decorator(toolFrom),
    FunctionToolset: functionToolset,
    CombinedToolset: (call) => toolset(() => toolsOf(call.machine, call.args[0])),
    ToolDefinition: (call) => optionsIn(call),
  },
};
