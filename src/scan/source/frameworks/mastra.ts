import { entriesOf, fieldOf, isSet, isTrue, itemsOf, optionsIn, runnablesOf, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import { data, type Handle, type Hook, originsOfCall } from '../evaluate/values.ts';
import { type Agent, agentsIn, type Equipment, type Runnable, type Tool } from '../parts.ts';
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

/** Mastra makes tools of an agent's workflows, whose steps are not followed, and of its workspace. */
function impliedTools({ options, at }: Agent, machine: Machine): Tool[] {
  const workflows = entriesOf(settled(machine, fieldOf(options, 'workflows'))).map(([key]) => `workflow-${key}`);
  const workspace = isSet(fieldOf(options, 'workspace')) ? ['workspace'] : [];
  return [...workflows, ...workspace].map((name) => ({ name, at, unresolved: true, unlisted: true }));
}

function equip(agent: Agent, machine: Machine): Equipment {
  const { options } = agent;
  const { name, tools } = equipment(agent, machine);
  const { delegates, unknown } = handOffs(settled(machine, fieldOf(options, 'agents')));
  const asksAlways = isTrue(fieldOf(fieldOf(options, 'defaultOptions'), 'requireToolApproval'));
  return {
    name,
    tools: [...tools, ...unknown, ...impliedTools(agent, machine)],
    delegates,
    memory: [fieldOf(options, 'memory')].filter(isSet),
    approves: () => (asksAlways ? 'always' : undefined),
  };
}

const RUNS = ['generate', 'stream', 'network', 'generateVNext', 'streamVNext', 'generateLegacy', 'streamLegacy'];
const APPROVES = [
  'approveToolCall',
  'approveToolCallGenerate',
  'approveNetworkToolCall',
  'resumeStream',
  'resumeGenerate',
];

function running(runs: Runnable[]): Handle {
  const run: Hook = (use) => {
    const given = optionsIn(use, 1);
    for (const held of agentsIn(runs)) held.added.push(...itemsOf(fieldOf(given, 'toolsets')));
    const asks = isTrue(fieldOf(given, 'requireToolApproval'));
    // One run that does not ask is enough to leave the tools unsupervised.
    use.machine.finishing.push(() => {
      for (const held of agentsIn(runs)) held.interrupted = held.interrupted !== false && asks;
    });
    return use.machine.run(runs, originsOfCall(use), use);
  };
  const approve: Hook = ({ machine, at }) => {
    machine.resume(at);
    return data(at, new Set(runs));
  };
  const methods = Object.fromEntries([...RUNS.map((name) => [name, run]), ...APPROVES.map((name) => [name, approve])]);
  return { kind: 'handle', runs, methods };
}

const agent: Hook = (call) => {
  const options = optionsIn(call);
  const handle = defineAgent(call, options, equip, { aliases: [stringOf(fieldOf(options, 'id')) ?? ''] });
  return { ...handle, ...running([handle.agent]) };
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
  return name ? running([machine.channel([], { name, at })]) : undefined;
};

const registry: Hook = (call) => {
  const agents = fieldOf(optionsIn(call), 'agents');
  for (const [key, value] of entriesOf(agents)) {
    for (const registered of runnablesOf(value)) if (registered.kind === 'agent') registered.aliases.push(key);
  }
  const lookUp: Hook = (use, callee) => {
    const known = runnablesOf(fieldOf(agents, stringOf(use.args[0]) ?? ''));
    return known.length > 0 ? running(known) : (getAgent(use, callee) ?? running(runnablesOf(agents)));
  };
  return { kind: 'handle', methods: { getAgent: lookUp, getAgentById: lookUp } };
};

export const mastra: Framework = {
  library: /^@mastra\/.*$/,
  calls: { Agent: agent, createTool, Mastra: registry },
  methods: { getAgent, getAgentById: getAgent },
};
