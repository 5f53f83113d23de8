import { parentOf } from '../../../code/modules/repository.ts';
import { fieldOf, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import type { Place } from '../evaluate/values.ts';
import type { Agent, Equipment } from '../parts.ts';
import { type Equipped, type HeldTool, isSuperseded } from './equip.ts';
import { pathOf, siteOf } from './places.ts';

/** One agent of the program. Code that is read several times makes several copies of it. */
export interface Session {
  name: string;
  at: Place;
  copies: [Agent, ...Agent[]];
  equipment: Equipment;
  tools: HeldTool[];
}

export interface Sessions {
  all: Session[];
  byAgent: Map<Agent, Session>;
}

export const SAYS_NOTHING = /^(?:main|run|execute|handler|POST|GET|default|constructor|__init__)$/;

export function fileName(path: string): string {
  const stem = path.replace(/^.*\/|\.\w+$/g, '');
  return /^(?:index|route|main|__init__)$/.test(stem) ? parentOf(path).replace(/^.*\//, '') || stem : stem;
}

/** Its literal name, else its variable, else the function or the file that it is made in. */
function nameOf({ agent, equipment }: Equipped, isOneOfSeveral: boolean): string {
  const variable = (isOneOfSeveral && (agent.laterVariable ?? agent.caller)) || agent.variable;
  const maker = SAYS_NOTHING.test(agent.maker ?? '') ? undefined : agent.maker;
  return (equipment.name || variable) ?? stringOf(fieldOf(agent.options, 'id')) ?? maker ?? fileName(pathOf(agent));
}

const toolKey = ({ tools }: Equipment): string =>
  [...new Set(tools.map((tool) => (tool.unresolved ? tool.name : `${tool.name}@${siteOf(tool)}`)))].sort().join('\n');

function groupBySite(all: Equipped[]): Equipped[][] {
  const sites = new Map<string, Equipped[]>();
  for (const equipped of all) {
    const site = siteOf(equipped.agent);
    if (!sites.has(site)) sites.set(site, []);
    sites.get(site)?.push(equipped);
  }
  return [...sites.values()];
}

/** A caller's reading may have run out of steps before it got to the agent. Then the one with no caller still counts. */
function readingsThatCount(machine: Machine, siblings: Equipped[]): Equipped[] {
  const kept = siblings.filter(({ agent }) => !isSuperseded(machine, agent));
  const sitesIn = ({ tools }: Equipped): string[] => tools.filter(({ unresolved }) => !unresolved).map(siteOf);
  const held = new Set(kept.flatMap(sitesIn));
  for (const copy of machine.hasSkippedCalls && kept.length > 0 ? siblings : []) {
    if (sitesIn(copy).every((site) => held.has(site))) continue;
    kept.push(copy);
    for (const site of sitesIn(copy)) held.add(site);
  }
  return kept;
}

/** Joins the copies of each agent: those made at one place under one name. */
export function joinCopies(machine: Machine, equipped: Equipped[]): Sessions {
  const byKey = new Map<string, Session>();
  const byAgent = new Map<Agent, Session>();
  for (const siblings of groupBySite(equipped)) {
    const called = readingsThatCount(machine, siblings);
    const kept = called.length > 0 ? called : siblings.filter(({ agent }) => !agent.partial);
    const differ = new Set(kept.map(({ equipment }) => toolKey(equipment))).size > 1;
    const sessions = new Set<Session>();
    for (const copy of kept) {
      const { agent, equipment, tools } = copy;
      const name = nameOf(copy, differ);
      // Model calls of one file that pass the same tools are turns of one conversation.
      const key =
        agent.bare && !agent.serves && !differ
          ? `${pathOf(agent)}\n${toolKey(equipment)}`
          : `${siteOf(agent)}\n${name}`;
      const session = byKey.get(key) ?? { name, at: agent.at, copies: [agent], equipment, tools: [] };
      if (byKey.has(key)) session.copies.push(agent);
      if (session.equipment !== equipment) session.equipment = joined(session.equipment, equipment);
      session.tools.push(...tools);
      byKey.set(key, session);
      byAgent.set(agent, session);
      sessions.add(session);
    }
    const [only] = sessions.size === 1 ? sessions : [];
    for (const { agent } of siblings) if (only && !byAgent.has(agent)) byAgent.set(agent, only);
  }
  return { all: [...byKey.values()], byAgent };
}

function joined(one: Equipment, other: Equipment): Equipment {
  return {
    ...one,
    delegates: [...new Set([...one.delegates, ...other.delegates])],
    memory: [...new Set([...(one.memory ?? []), ...(other.memory ?? [])])],
  };
}
