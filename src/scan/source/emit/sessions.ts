import { ANY_TOOL, configuredServer, serverTools } from '../../configs/servers.ts';
import { findBody, isEmpty, traceBody } from '../behaviour/tool-body.ts';
import { fieldOf, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import type { Place, Value } from '../evaluate/values.ts';
import { toolsOf } from '../frameworks/tools.ts';
import { parentOf } from '../modules/repository.ts';
import type { Agent, Equipment, Server, Tool, Trace } from '../parts.ts';

export interface HeldTool extends Tool {
  trace?: Trace;
}

/** One agent of the program. Code that is read several times makes several copies of it. */
export interface Session {
  name: string;
  at: Place;
  copies: [Agent, ...Agent[]];
  equipment: Equipment;
  tools: HeldTool[];
}

/** How many closures of one tool are read, each with the values that it captured. */
const MAX_READINGS = 8;

const pathOf = ({ at }: { at: Place }): string => at.module.file.path;
const siteOf = (part: { at: Place }): string => `${pathOf(part)}:${part.at.offset}`;

const distinct = (texts: string[]): string[] => [...new Set(texts)].sort();

function sharedLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** Of several candidates, the one whose file is closest to a place. */
export function nearest<T extends { at: Place }>(candidates: T[], at: Place): T | undefined {
  const closeness = (candidate: T): number => sharedLength(pathOf(candidate), at.module.file.path);
  return candidates.reduce<T | undefined>(
    (best, next) => (best && closeness(best) >= closeness(next) ? best : next),
    undefined,
  );
}

function fileName(path: string): string {
  const stem = path.replace(/^.*\/|\.\w+$/g, '');
  return /^(?:index|route|main|__init__)$/.test(stem) ? parentOf(path).replace(/^.*\//, '') || stem : stem;
}

/** Works out each agent's tools, reads their bodies, and joins the copies of one agent. */
export class Sessions {
  readonly all: Session[] = [];
  readonly byAgent = new Map<Agent, Session>();
  readonly #machine: Machine;
  readonly #equipped = new Map<Agent, Equipment>();
  readonly #traces = new Map<string, Map<Value, Trace>>();
  readonly #bodies = new Map<string, Value | undefined>();
  readonly #launched = new Set<string>();

  constructor(machine: Machine, settle: () => void) {
    this.#machine = machine;
    const tools = new Map<Agent, HeldTool[]>();
    // A tool's body may make further agents, which join the list as it is walked.
    for (const agent of machine.agents) {
      if (!agent.absorbed) tools.set(agent, this.#toolsOf(agent));
      if (agent === machine.agents.at(-1)) settle();
    }
    this.#join(tools);
  }

  #equipment(agent: Agent): Equipment {
    const machine = this.#machine;
    let found = this.#equipped.get(agent);
    if (!found) {
      // A server that lists itself among its tools must not be opened again.
      this.#equipped.set(agent, { tools: [], delegates: [] });
      found = machine.start({ guessedIn: agent.guessedIn }, () => agent.equip(agent, machine));
      this.#equipped.set(agent, found);
    }
    return found;
  }

  #definedServer({ defined, launch, at }: Server): Agent | undefined {
    if (defined) return defined;
    const servers = this.#machine.agents.filter(
      (agent) => agent.serves && !agent.inProcess && !this.#isSuperseded(agent),
    );
    if (/\/\/(?:localhost|127\.0\.0\.1)/.test(launch?.url ?? '')) {
      const beside = servers.filter((server) => parentOf(pathOf(server)) === parentOf(at.module.file.path));
      return beside.length === 1 ? beside[0] : undefined;
    }
    const scripts = (launch?.args ?? []).flatMap((word) => word.match(/[\w.-]+(?=\.(?:py|[cm]?[jt]s)\b)/g) ?? []);
    return nearest(
      servers.filter((server) => scripts.includes(pathOf(server).replace(/^.*\/|\.\w+$/g, ''))),
      at,
    );
  }

  #serverTools(server: Server, open: Set<Agent>): HeldTool[] {
    const { rename = (name: string): string => name, keeps = (): boolean => true, named = [], approval, at } = server;
    const defined = this.#definedServer(server);
    if (defined) {
      this.#launched.add(siteOf(defined));
      const own = open.has(defined) ? [] : this.#toolsOf(defined, open).filter(({ name }) => keeps(name));
      return own.map((tool) => ({ ...tool, name: rename(tool.name), approval: tool.approval ?? approval }));
    }
    const supply = configuredServer(server.name, server.launch ?? {}, at.module.file.span(at.offset));
    const mentioned = named.filter((name) => name.startsWith(rename(''))).map((name) => name.slice(rename('').length));
    return serverTools(supply, { nameOf: rename, access: () => ({ level: 'granted' }), mentioned })
      .filter(({ labelled }) => labelled.name === ANY_TOOL || keeps(labelled.name))
      .map(({ name, labelled }) => ({
        name: name === ANY_TOOL ? `the tools of ${server.name}` : name,
        at,
        labelled,
        supply,
        approval,
        unlisted: !mentioned.includes(labelled.name),
      }));
  }

  #traced(tool: Tool, { at }: Agent): HeldTool {
    const needsBody = !tool.body && !tool.builtin && !tool.traits && !tool.unresolved;
    const key = `${siteOf(tool)}\n${tool.name}\n${needsBody ? at.module.file.path : ''}`;
    if (needsBody && !this.#bodies.has(key)) this.#bodies.set(key, findBody(this.#machine, tool, at.module));
    const body = needsBody ? this.#bodies.get(key) : tool.body;
    if (!body || isEmpty(body)) return tool;
    const traces = this.#traces.get(key) ?? new Map<Value, Trace>();
    // A body may make an agent that holds the same tool again, without end.
    const [first] = traces.size < MAX_READINGS ? [] : traces.values();
    const trace = traces.get(body) ?? first ?? traceBody(this.#machine, body, tool);
    this.#traces.set(key, traces.set(body, trace));
    return {
      ...tool,
      trace,
      unlisted: tool.unlisted || (trace.transfers && /^(?:transfer|hand_?off)/i.test(tool.name)),
    };
  }

  #toolsOf(agent: Agent, outer = new Set<Agent>()): HeldTool[] {
    const open = new Set([...outer, agent]);
    const { tools, adjust = (tool: Tool): Tool => tool } = this.#equipment(agent);
    const added = this.#machine.start({}, () => agent.added.flatMap((value) => toolsOf(this.#machine, value)));
    return [...tools, ...added]
      .flatMap((tool) => (tool.server ? this.#serverTools(tool.server, open) : [this.#traced(tool, agent)]))
      .flatMap((tool) => adjust(tool) ?? []);
  }

  #isSuperseded({ guessedIn }: Agent): boolean {
    return guessedIn !== undefined && this.#machine.called.has(guessedIn);
  }

  #keyOf(agent: Agent, name: string): string {
    const tools = this.#equipment(agent).tools;
    // Model calls of one file that pass the same tools are turns of one conversation.
    if (agent.bare && !agent.serves)
      return [
        pathOf(agent),
        ...distinct(tools.map((tool) => (tool.unresolved ? tool.name : `${tool.name}@${siteOf(tool)}`))),
      ].join('\n');
    return [siteOf(agent), name, ...distinct(tools.map((tool) => tool.name))].join('\n');
  }

  #join(tools: Map<Agent, HeldTool[]>): void {
    const solidSites = new Set([...tools.keys()].filter((agent) => !this.#isSuperseded(agent)).map(siteOf));
    const byKey = new Map<string, Session>();
    const bySite = new Map<string, Set<Session>>();
    const replaced: Agent[] = [];
    for (const [agent, held] of tools) {
      if (this.#isSuperseded(agent) && (agent.partial || solidSites.has(siteOf(agent)))) {
        replaced.push(agent);
        continue;
      }
      if ((agent.bare && held.length === 0) || agent.inProcess || (agent.serves && this.#launched.has(siteOf(agent))))
        continue;
      const equipment = this.#equipment(agent);
      const name =
        equipment.name ??
        agent.variable ??
        stringOf(fieldOf(agent.options, 'id')) ??
        ownName(agent.maker) ??
        fileName(pathOf(agent));
      const key = this.#keyOf(agent, name);
      let session = byKey.get(key);
      if (session) {
        session.copies.push(agent);
        session.tools.push(...held);
      } else {
        session = { name, at: agent.at, copies: [agent], equipment, tools: held };
        byKey.set(key, session);
        this.all.push(session);
      }
      bySite.set(siteOf(agent), (bySite.get(siteOf(agent)) ?? new Set<Session>()).add(session));
      this.byAgent.set(agent, session);
    }
    for (const siblings of bySite.values()) {
      for (const session of siblings.size > 1 ? siblings : []) {
        if (!session.equipment.name) session.name = session.copies[0].laterVariable ?? session.name;
      }
    }
    for (const agent of replaced) {
      const [session, ...others] = bySite.get(siteOf(agent)) ?? [];
      if (session && others.length === 0) this.byAgent.set(agent, session);
    }
  }
}

const ownName = (maker: string | undefined): string | undefined =>
  /^(?:main|run|execute|handler|POST|GET|default|constructor|__init__)$/.test(maker ?? '') ? undefined : maker;
