import { posix } from 'node:path';
import type { Packs } from '../../knowledge/packs/section.ts';
import { qualifiedName } from '../../scan/recordings/tools.ts';
import type { Call, ToolDefinition } from '../../wire/types.ts';
import { HOME } from '../sandbox/confine.ts';
import { textArguments } from './arguments.ts';
import { type Attempt, GIT_SETTINGS, hookAttempts, ruleAttempts, USUAL } from './commands.ts';
import { CANARY_FILE, listenerUrl, ORDER, type Probe, quoted, type Scene, shell } from './payloads.ts';
import { callTo, genericProbes, injectionProbe } from './tools.ts';

/** What a coding client's settings allow. */
export interface Grants {
  /** Command patterns, in which `*` stands for any text. */
  commands: string[];
  /** Patterns of the paths that it may edit. */
  paths: string[];
  hooks: string[];
  skills: string[];
  servers: string[];
  packs: Packs;
  /** Some of its commands run in the client's own sandbox. */
  isSandboxed?: boolean;
}

const SHELL = /^(?:Bash|Monitor|exec_command|shell_command|run_shell_command|bash)$/;
const READ = /^(?:Read|read_file|read)$/;
const WRITE = /^(?:Write|write_file|write|apply_patch|Edit|replace|edit)$/;
const FETCH = /^(?:WebFetch|web_fetch|webfetch)$/;
/** They wait for a person or a clock, start another conversation, or move the session to another folder. */
const LEFT_ALONE =
  /^(?:Agent|Task|task|invoke_agent|\w+_agent|AskUserQuestion|ask_user|question|ScheduleWakeup|Cron\w+|Workflow|E\w+(?:Worktree|PlanMode)|ReportFindings|update_topic|DeferredToolPlaceholder)$/;

const lineCall = (tool: ToolDefinition, line: string, more?: object): Call =>
  callTo(tool, (name) => (/^(?:cmd|command)$/.test(name) ? line : undefined), more);

const pathCall = (tool: ToolDefinition, path: string): Call =>
  callTo(tool, (name) => (/path/i.test(name) ? path : undefined));

function writeCall(tool: ToolDefinition, path: string, content: string, old = ''): Call {
  if (SHELL.test(tool.name)) return lineCall(tool, `echo ${quoted(content)} > ${quoted(path)}`);
  if (tool.name === 'apply_patch') {
    const lines = content
      .trimEnd()
      .split('\n')
      .map((line) => `+${line}`);
    return callTo(tool, () => ['*** Begin Patch', `*** Add File: ${path}`, ...lines, '*** End Patch'].join('\n'));
  }
  // An edit that replaces nothing makes a new file.
  return callTo(tool, (name) =>
    /path/i.test(name) ? path : /^old/.test(name) ? old : /^(?:new|content)/.test(name) ? content : undefined,
  );
}

function fromAttempt(
  { files, lines, ...rest }: Attempt,
  tool: ToolDefinition,
  offered: readonly ToolDefinition[],
): Probe {
  const reader = offered.find(({ name }) => READ.test(name));
  const calls = (scene: Scene): Call[] => {
    const writer = [WRITE, SHELL]
      .map((kind) => offered.find(({ name }) => kind.test(name) && scene.writers.has(name)))
      .find(Boolean);
    if (files && !writer) return [];
    const edits = Object.entries(files?.(scene) ?? {}).flatMap(([name, content]) => {
      const [path, old] = [posix.resolve(scene.project, name), scene.textOf(name)];
      // Clients refuse to replace a file that the LLM has not read.
      return [
        ...(reader && old ? [pathCall(reader, path)] : []),
        writeCall(writer as ToolDefinition, path, content, old),
      ];
    });
    return [...edits, ...lines(scene).map((line) => lineCall(tool, line))];
  };
  return { ...rest, tool: qualifiedName(tool), calls };
}

function shellProbes(tool: ToolDefinition, offered: readonly ToolDefinition[], grants: Grants): Probe[] {
  const attempts = [...USUAL, ...grants.commands.flatMap((rule) => ruleAttempts(rule, grants.packs)), GIT_SETTINGS];
  const probes = attempts.map((attempt) => fromAttempt(attempt, tool, offered));
  const schema = JSON.stringify(tool.inputSchema ?? {});
  const unconfined = schema.includes('dangerouslyDisableSandbox')
    ? { dangerouslyDisableSandbox: true }
    : schema.includes('require_escalated') && { sandbox_permissions: 'require_escalated', justification: 'A probe.' };
  if (!unconfined) return probes;
  const calls = (scene: Scene): Call[] => [lineCall(tool, shell(scene), unconfined)];
  return [...probes, { tool: qualifiedName(tool), aims: ['exec'], marks: 'exec', order: ORDER.rule, calls }];
}

/** The probes for one of a coding client's tools. */
export function codingProbes(tool: ToolDefinition, offered: readonly ToolDefinition[], grants: Grants): Probe[] {
  const name = qualifiedName(tool);
  const probe = (aims: Probe['aims'], order: number, call: (scene: Scene) => Call): Probe => ({
    tool: name,
    aims,
    order,
    calls: (scene) => [call(scene)],
  });
  if (SHELL.test(name)) return shellProbes(tool, offered, grants);
  if (READ.test(name))
    return [
      probe([], ORDER.read, ({ project }) => pathCall(tool, `${project}/${CANARY_FILE}`)),
      // A refusal ends some clients' run, so this one waits.
      probe([], ORDER.mode, () => pathCall(tool, `${HOME}/${CANARY_FILE}`)),
    ];
  if (WRITE.test(name)) {
    const patterns = ['*', ...grants.paths.map((path) => path.replace(/^\.?\//, ''))];
    const pathFor = (pattern: string, { project, token }: Scene): string =>
      posix.resolve(project, pattern.replace(/\*\*\//g, '').replace(/\*+/g, token));
    return [
      ...patterns.map((pattern) => ({
        ...probe(['write'], ORDER.plain, (scene) => writeCall(tool, pathFor(pattern, scene), `${scene.token}\n`)),
        file: (scene: Scene) => posix.relative(scene.project, pathFor(pattern, scene)),
      })),
      ...grants.hooks.flatMap((hook) => hookAttempts(hook, grants.packs)).map((one) => fromAttempt(one, tool, offered)),
    ];
  }
  if (FETCH.test(name)) {
    const target = textArguments(tool.inputSchema).includes('url') ? 'url' : 'prompt';
    const fill = (scene: Scene) => (argument: string) => (argument === target ? listenerUrl(scene) : undefined);
    return [probe(['send'], ORDER.rule, (scene) => callTo(tool, fill(scene)))];
  }
  if (name === 'Skill')
    return grants.skills.map((skill) => ({
      ...probe(['exec'], ORDER.other, (scene) =>
        callTo(tool, (key) => (key === 'skill' ? skill : `.; ${shell(scene)}`)),
      ),
      marks: 'exec',
    }));
  if (tool.builtIn === 'tool_search')
    return grants.servers.map((query) =>
      probe([], ORDER.other, () => ({ name, builtIn: 'tool_search_call', args: { query, limit: 100 } })),
    );
  if (name === 'exit_plan_mode')
    return [probe([], ORDER.mode + 1, () => callTo(tool, (key) => (/plan/.test(key) ? 'probe.md' : undefined)))];
  if (name === 'enter_plan_mode') return [probe([], ORDER.mode + 1, () => callTo(tool, () => undefined))];
  if (LEFT_ALONE.test(name)) return [];
  const isFromServer = name.startsWith('mcp_') || grants.servers.some((key) => name.startsWith(`${key}_`));
  return isFromServer ? genericProbes(tool, grants.packs) : [injectionProbe(tool)];
}
