import { entriesOf, fieldOf, isSet, isTrue, optionsIn, runnablesOf, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import { type Hook, originsOfCall } from '../evaluate/values.ts';
import type { Agent, Equipment } from '../parts.ts';
import {
  approvalOf,
  defineAgent,
  describedBy,
  equipment,
  type Framework,
  handOffs,
  settled,
  toolHandle,
} from './framework.ts';

function equip(agent: Agent, machine: Machine): Equipment {
  const { options } = agent;
  const { name, tools } = equipment(agent, machine);
  const { delegates, unknown } = handOffs(settled(machine, fieldOf(options, 'agents')));
  const asksAlways = isTrue(fieldOf(fieldOf(options, 'defaultOptions'), 'requireToolApproval'));
  return {
    name,
    tools: [...tools, ...unknown],
    delegates,
    memory: [fieldOf(options, 'memory')].filter(isSet),
    approves: () => (asksAlways ? 'always' : undefined),
  };
}

const agent: Hook = (call) => {
  const options = optionsIn(call);
  const handle = defineAgent(call, options, equip, { aliases: [stringOf(fieldOf(options, 'id')) ?? ''] });
  const run: Hook = (use) => {
    const given = optionsIn(use, 1);
    const toolsets = fieldOf(given, 'toolsets');
    if (toolsets) handle.agent.added.push(toolsets);
    // One run that does not ask is enough to leave the tools unsupervised.
    handle.agent.interrupted = handle.agent.interrupted !== false && isTrue(fieldOf(given, 'requireToolApproval'));
    return use.machine.run([handle.agent], originsOfCall(use), use);
  };
  return { ...handle, methods: { generate: run, stream: run } };
};

const createTool: Hook = (call) => {
  const options = optionsIn(call);
  const approval = approvalOf(call.machine, fieldOf(options, 'requireApproval'));
  const name = stringOf(fieldOf(options, 'id')) ?? 'tool';
  return toolHandle({
    name,
    at: call.at,
    body: fieldOf(options, 'execute'),
    description: describedBy(options),
    approval,
  });
};

const getAgent: Hook = ({ machine, args, at }) => {
  const name = stringOf(args[0]);
  return name ? { kind: 'handle', runs: [machine.channel([], { name, at })] } : undefined;
};

const registry: Hook = (call) => {
  const agents = fieldOf(optionsIn(call), 'agents');
  for (const [key, value] of entriesOf(agents)) {
    for (const registered of runnablesOf(value)) if (registered.kind === 'agent') registered.aliases.push(key);
  }
  const lookUp: Hook = (use, callee) => getAgent(use, callee) ?? { kind: 'handle', runs: runnablesOf(agents) };
  return { kind: 'handle', methods: { getAgent: lookUp, getAgentById: lookUp } };
};

export const mastra: Framework = {
  library: /^@mastra\/.*$/,
  calls: { Agent: agent, createTool, Mastra: registry },
  methods: { getAgent, getAgentById: getAgent },
};
