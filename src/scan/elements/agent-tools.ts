import { basename } from 'node:path';
import { plantedCode, readingOf } from '../../clients/acts.ts';
import { isEveryPath } from '../../clients/patterns.ts';
import type { Permission, Permissions } from '../../clients/permissions.ts';
import type { Project } from '../../clients/project.ts';
import { appendTo } from '../../core/collections.ts';
import { withTraits } from '../../knowledge/tools/index.ts';
import type { Use } from '../../runtime/coding/credit.ts';
import { isManifest, isSettingsName } from '../../runtime/coding/file-kinds.ts';
import { protectedRole } from '../../runtime/coding/protected-files.ts';
import { COMMAND_KINDS, type CommandKind, type CommandUse, SHELL, shownRule, usesOf } from './command-tools.ts';

/** A tool of a threat model: one of the agent's, or the stand-in for all the rules that open one kind of use. */
export interface AgentTool extends Permission {
  /** For a stand-in: how to say which uses it is for. */
  uses?: string;
  /** The hosts that it is limited to. */
  hosts?: string[];
  /** What `edgecut hook` takes a call for. */
  use: Use;
}

/** The first few of some names, for a sentence. */
export const someOf = (names: readonly string[], most: number): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');

/** The rules that make a stand-in as bad as it is: the sure ones before the rest, and of those the direct ones. */
function worstOf<T extends Permission>(rules: readonly T[]): [T, ...T[]] {
  const weight = ({ level, indirect }: T): number => (level === 'granted' ? 2 : 0) + (indirect ? 0 : 1);
  const most = rules.reduce((found, rule) => Math.max(found, weight(rule)), 0);
  return rules.filter((rule) => weight(rule) === most) as [T, ...T[]];
}

function standIn(name: string, traits: string, rules: readonly Permission[], rest: Partial<AgentTool>): AgentTool {
  const [first] = rules as [Permission];
  const undo = rules.every((rule) => rule.undo) ? rules.flatMap(({ undo = [] }) => undo) : undefined;
  return { ...first, name, labelled: withTraits(name, traits), undo, use: 'other', ...rest };
}

function commandTool(name: string, kind: CommandKind, all: readonly CommandUse[]): AgentTool {
  const [traits, danger] = COMMAND_KINDS[kind];
  const rules = worstOf(all);
  const [first] = rules;
  const { way, list = 'the allowed commands' } = first;
  if (first.kind === 'hook') {
    const advice = `Make edits ask, or take the project's code out of ${first.rule}: it ${way ? `runs ${way}` : 'has a command that is not known'}.`;
    return standIn(`${name}-${kind}`, traits, rules, { uses: first.rule, advice, undo: undefined });
  }
  const names = [...new Set(rules.map((rule) => `\`${shownRule(rule)}\``))];
  const files = new Set(rules.map(({ setting }) => setting?.place?.file));
  const where = list + (files.size > 1 ? ` and ${files.size - 1} more ${files.size > 2 ? 'files' : 'file'}` : '');
  const advice =
    first.advice ??
    `Remove ${someOf(names, 4)} from ${where}: ${names.length > 1 ? 'each' : 'it'} ${danger}${way ? `, as in ${way}` : ''}.`;
  return standIn(`${name}-${kind}`, traits, rules, { uses: shownRule(first), advice });
}

function sandboxedTool(name: string, all: readonly Permission[]): AgentTool {
  const rules = worstOf(all);
  const { writes, hosts, canFallBack } = rules[0].sandbox ?? { writes: true, hosts: [] };
  // Codex has no other shell of this name.
  const own = name === 'shell' ? {} : { name: `${name}-sandboxed`, uses: `${name} (in the sandbox)` };
  const rest = {
    ...own,
    advice:
      rules[0].advice ?? 'The sandbox confines commands to the work tree. Review the diff before it runs elsewhere.',
  };
  if (hosts.includes('*')) return standIn(name, SHELL, rules, rest);
  if (hosts.length > 0) return standIn(name, 'untrusted private send write', rules, { ...rest, hosts, indirect: true });
  return standIn(name, writes ? 'private write' : 'private', rules, {
    ...rest,
    indirect: true,
    use: canFallBack ? 'other' : 'sandboxed-command',
  });
}

/** Whether outsiders can read these hosts is for the analysis to say. */
function hostTool(name: string, rules: readonly Permission[]): AgentTool {
  const hosts = [
    ...new Set(
      rules.map(({ pattern = '' }) => pattern.replace(/^\w+:\/\/|^[^/]*@|[/?].*$/g, '').replace(/^[^/]*@/, '')),
    ),
  ];
  const [first] = rules as [Permission];
  return standIn(`${name}-hosts`, 'untrusted send', rules, {
    level: hosts.includes('*') ? first.level : 'possible',
    advice: `Remove from ${first.list} the hosts on which anyone can have an account.`,
    undo: undefined,
    uses: `${name} (allowed hosts)`,
    hosts,
  });
}

/** Whether the hook asks about every file that a rule's pattern fits. */
function isAlwaysAsked(pattern: string): boolean {
  const [fixed = ''] = pattern.replace(/^\.?\//, '').split(/[*?[{]/, 1);
  if (fixed.startsWith('.claude/') || fixed.includes('..')) return false;
  const isOneFile = /\w\.\w+$/.test(fixed) && pattern.endsWith(fixed);
  return (
    protectedRole(isOneFile ? fixed : fixed.replace(/[^/]*$/, '')) !== undefined ||
    (isOneFile && isSettingsName(basename(fixed)) && !isManifest(fixed))
  );
}

function pathTool(name: string, all: readonly Permission[]): AgentTool {
  const rules = worstOf(all);
  const [{ kind, labelled, advice, list }] = rules;
  const traits = labelled.traits.filter(
    (trait) => trait !== 'files' || rules.some(({ pattern = '' }) => isEveryPath(pattern)),
  );
  return standIn(`${name}-paths`, traits.join(' '), rules, {
    advice: advice ?? `Remove the rules for \`${name}\` from ${list}.`,
    uses: `${name} (allowed paths)`,
    ...(kind === 'edit' && {
      indirect: true,
      use: rules.every(({ pattern = '' }) => isAlwaysAsked(pattern)) ? 'other' : 'project-edit',
    }),
  });
}

/** The tools that an agent holds. An allow list becomes one stand-in for each kind of use, however long it is. */
export function agentTools({ tools }: Pick<Permissions, 'tools'>, project: Project): AgentTool[] {
  const planted = plantedCode(tools, project);
  const whole: AgentTool[] = [];
  const groups = new Map<string, CommandUse[]>();
  const { packs } = project.context;
  for (const tool of tools) {
    const { name, kind, pattern, sandbox } = tool;
    if (tool.level === 'denied') continue;
    if (sandbox) {
      const acts = pattern === undefined || readingOf(tool, packs).acts.some(({ trait }) => trait !== 'private');
      if (acts) appendTo(groups, `sandboxed ${name}`, tool);
    } else if (pattern === undefined) {
      const isEdit = kind === 'edit';
      const uses = tool.rule?.includes(' ') ? tool.rule : kind === 'unknown' ? name : undefined;
      whole.push({ ...tool, uses, indirect: tool.indirect || isEdit, use: isEdit ? 'project-edit' : 'other' });
    } else if (kind === 'shell' || kind === 'hook') {
      for (const [sorted, rule] of usesOf(tool, planted, project)) appendTo(groups, `${sorted} ${name}`, rule);
    } else appendTo(groups, `${kind === 'fetch' ? 'hosts' : 'paths'} ${name}`, tool);
  }
  const order = ['sandboxed', 'paths', ...Object.keys(COMMAND_KINDS), 'hosts'];
  const standIns = order.flatMap((group) =>
    [...groups].flatMap(([key, rules]) => {
      if (!key.startsWith(`${group} `)) return [];
      const name = key.slice(group.length + 1);
      if (group === 'sandboxed') return sandboxedTool(name, rules);
      if (group === 'paths') return pathTool(name, rules);
      return group === 'hosts' ? hostTool(name, rules) : commandTool(name, group as CommandKind, rules);
    }),
  );
  const isServed = ({ server }: AgentTool): boolean => server !== undefined;
  return [...whole.filter((tool) => !isServed(tool)), ...standIns, ...whole.filter(isServed)];
}
