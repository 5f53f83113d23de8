import { acts } from '../../labels/index.ts';
import { type Agent, type AgentTool, type Guard, runsUnasked } from './agent.ts';
import type { Project } from './project.ts';
import { addServer, addTool, idPart } from './tool-facts.ts';

/** A client as one project configures it. */
export interface FoundAgent {
  id: string;
  agent: Agent;
  project: Project;
  /** The files that hold its settings. */
  files: string[];
}

const held = ({ tools }: Agent): AgentTool[] => tools.filter(({ level }) => level !== 'denied');
const withSubagents = (agent: Agent): Agent[] => [agent, ...(agent.subagents ?? [])];

/** Whether a tool can write one of these files without asking. A tool that runs code is already at its worst. */
function rewrites(tool: AgentTool, files: readonly string[], project: Project): boolean {
  const { traits } = tool.labelled;
  if (!runsUnasked(tool) || !traits.includes('files') || traits.includes('exec')) return false;
  const folders =
    tool.server?.known === 'filesystem' ? tool.server.identity.args.map((arg) => project.resolve(arg)) : [];
  const inReach = (file: string): boolean =>
    folders.length === 0
      ? !file.startsWith('~/') && file.startsWith(project.root)
      : folders.some(
          (folder) => folder === undefined || /^\.\/?$/.test(folder) || file.startsWith(folder.replace(/\/?$/, '/')),
        );
  return files.some((file) => inReach(file) && !tool.spares?.test(file));
}

/** A subagent that can do only what its parent can would repeat the parent's findings. */
function repeatsParent(child: Agent, parent: Agent): boolean {
  const rank = (tool?: AgentTool): number => ['denied', 'asks', 'assumed', 'granted'].indexOf(tool?.level ?? 'denied');
  const inParent = new Map(parent.tools.map((tool) => [`${tool.name} ${tool.labelled.traits}`, tool]));
  const addsNothing = (tool: AgentTool): boolean => {
    const same = inParent.get(`${tool.name} ${tool.labelled.traits}`);
    return acts(tool.labelled) ? rank(same) >= rank(tool) : rank(same) > 0;
  };
  return held(child).every(addsNothing) && held(child).some(({ labelled }) => acts(labelled));
}

/** A guard that starts clean is of use only if no untrusted text can pass it by. */
function earnsCredit(guard: Guard, { agent, project }: FoundAgent): boolean {
  const unseen = withSubagents(agent)
    .flatMap(held)
    .find((tool) => tool.labelled.labels.untrusted !== false && !guard.sees(tool));
  if (!guard.mediated || !unseen) return true;
  project.assume(
    `edgecut ${guard.kind} gets no credit in ${agent.name}: its model may say \`runtime.mediated\`, but it does not see what ${unseen.name} returns.`,
  );
  return false;
}

function addSession(
  id: string,
  agent: Agent,
  found: FoundAgent,
  all: readonly FoundAgent[],
  delegates: string[],
): string {
  const { project } = found;
  const { facts } = project.context;
  const { span } = agent;
  const tools = held(agent);
  const guards = [...new Set(tools.flatMap(({ guard }) => guard ?? []))].filter((guard) => earnsCredit(guard, found));
  const store = (owner: FoundAgent, part: string, name: string): string =>
    facts.add('stores', `${owner.id}/${part}`, { executed: true }, { span: owner.agent.span, name });
  const settings = (owner: FoundAgent): string => store(owner, 'settings', `the settings of ${owner.agent.name}`);
  const guardSettings = (guard: Guard): string =>
    store(found, `${guard.kind}-settings`, `the settings of edgecut ${guard.kind}`);
  const guardFiles = (guard: Guard): string[] => [...guard.files, ...found.files];

  const ids = new Map<AgentTool, string>();
  for (const tool of tools) {
    // What a client does by default is not held against its neighbours.
    const owners = all.filter(
      (owner) => (owner === found || tool.level === 'granted') && rewrites(tool, owner.files, project),
    );
    const exposed = guards.filter((guard) => rewrites(tool, guardFiles(guard), project));
    ids.set(
      tool,
      addTool(facts, tool, { session: id, span, writes: [...owners.map(settings), ...exposed.map(guardSettings)] }),
    );
  }

  const acting = tools.filter(({ labelled, server }) => acts(labelled) || server?.poisoned);
  const approve = (part: string, on: AgentTool[], config: () => string, guard?: Guard): void => {
    if (on.length === 0) return;
    const name = guard ? `edgecut ${guard.kind}` : `the prompts of ${agent.name}`;
    const targets = [...new Set(on.map((tool) => ids.get(tool) as string))];
    const advice = 'Make the tools that can write these settings ask first.';
    facts.add(
      'controls',
      `${id}/${part}`,
      { kind: 'approval', on: targets, config: config(), ...(guard && { when: 'steered' }) },
      { span: guard?.span ?? span, name, advice },
    );
  };
  approve(
    'approval',
    acting.filter(({ level }) => level === 'asks'),
    () => settings(found),
  );
  for (const [at, guard] of guards.entries())
    approve(
      `${guard.kind}-guard${at || ''}`,
      acting.filter((tool) => tool.guard === guard),
      () => guardSettings(guard),
      guard,
    );

  const uses = agent.servers.map((server) => addServer(facts, id, server));
  const open = acting.filter((tool) => runsUnasked(tool) && !guards.includes(tool.guard as Guard));
  const granted = open.filter(({ level }) => level === 'granted');
  const mends = [...new Set((granted.length > 0 ? granted : open).flatMap(({ advice }) => advice ?? []))];
  const advice = mends.slice(0, 3).join(' ') || undefined;
  return facts.add(
    'sessions',
    id,
    { tools: [...new Set(ids.values())], uses: [...new Set(uses)], delegates },
    { span, name: agent.name, advice },
  );
}

export function addAgents(all: readonly FoundAgent[]): void {
  const writers = (found: FoundAgent): FoundAgent[] => all.filter(({ project }) => project === found.project);
  for (const found of all) {
    const { id, agent, project } = found;
    const neighbours = writers(found);
    const subagents = agent.subagents ?? [];
    const own = subagents.filter((child) => !repeatsParent(child, agent));
    const folded = subagents.filter((child) => !own.includes(child)).map(({ name }) => name);
    if (folded.length > 0) {
      const names = folded.slice(0, 5).join(', ') + (folded.length > 5 ? ` and ${folded.length - 5} more` : '');
      project.assume(`Subagents that can do no more than ${agent.name} itself are reported with it: ${names}.`);
    }
    const delegates = own.map((child) => addSession(`${id}.${idPart(child.name)}`, child, found, neighbours, []));
    addSession(id, agent, found, neighbours, [...new Set(delegates)]);
  }
}
