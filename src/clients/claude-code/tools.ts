import { appendTo } from '../../core/collections.ts';
import {
  type Access,
  ASKS,
  type BuiltInKind,
  BY_DEFAULT,
  builtIn,
  DENIED,
  grantedBy,
  isBefore,
  onlyLists,
  type Permission,
  runsUnasked,
} from '../permissions.ts';
import { type ConfiguredServer, serverTools } from '../servers.ts';
import { type ClaudeRule, type ClaudeRules, commandPattern, scopedRules } from './rules.ts';
import { type ClaudeSandbox, confine } from './sandbox.ts';
import type { Mode } from './settings.ts';

export interface ClaudeSetup extends ClaudeRules {
  mode: Mode;
  servers: readonly ConfiguredServer[];
  sandbox?: ClaudeSandbox;
  /** What `--tools` leaves of the built-in tools. */
  offered?: readonly string[];
  version?: string;
  headless: boolean;
  /** It is given a folder that holds the home or the temporary folder. */
  addsFolders: boolean;
}

const BUILT_INS: Record<string, BuiltInKind> = {
  Read: 'read',
  Glob: 'read',
  Grep: 'read',
  Edit: 'edit',
  Write: 'edit',
  NotebookEdit: 'edit',
  Bash: 'shell',
  PowerShell: 'shell',
  Monitor: 'shell',
  WebFetch: 'fetch',
  WebSearch: 'search',
};
const PROTECTED = ['.claude/', '.vscode/', '.git/', '.mcp.json', '.claude.json'];
const REFUSED: Access = { ...DENIED, isRefused: true };
const ALLOW = '`permissions.allow`';

/** The prefix of a server's tools, in which Claude Code replaces what a tool's name may not hold. */
export const mcpPrefix = (key: string): string => `mcp__${key.replace(/[^\w-]/g, '_')}__`;

/** Deny, then ask, then allow, then the mode. */
export function accessTo(tool: string, setup: ClaudeSetup): Access & { rule?: string } {
  const { allow, ask, deny, mode, offered } = setup;
  if (deny.covering(tool) || (offered && !tool.startsWith('mcp__') && !offered.includes(tool))) return DENIED;
  const refused = mode.name === 'dontAsk' ? REFUSED : ASKS;
  if (ask.covering(tool)) return refused;
  const rules = allow.naming(tool).filter(({ scope }) => scope === undefined);
  const rule = rules.find(({ access }) => access?.level !== 'possible');
  if (rule)
    return { ...(rule.access ?? grantedBy(rule.setting, `Remove \`${rule.tool}\` from ${ALLOW}.`)), rule: rule.text };
  const kind = BUILT_INS[tool];
  // On Linux, where unattended runs are, it is offered only when it is asked for.
  if (tool === 'PowerShell' && setup.headless) return DENIED;
  if (kind === 'read' || tool === 'Agent') return BY_DEFAULT;
  if (mode.name === 'bypassPermissions' || mode.name === 'auto' || (mode.name === 'acceptEdits' && kind === 'edit'))
    return mode.access;
  return rules[0]?.access ?? (refused === ASKS ? mode.standIn?.(tool) : undefined) ?? refused;
}

/** The uses of a built-in tool that scoped rules let run. */
function scopedTools(whole: Permission, setup: ClaudeSetup): Permission[] {
  const { name, kind, spares } = whole;
  // `Edit` rules stand for the other editing tools, and `Bash` rules for `Monitor`.
  if (whole.level === 'granted' || !/^(Edit|Bash|PowerShell|WebFetch)$/.test(name)) return [];
  if (setup.deny.covering(name) || setup.offered?.includes(name) === false) return [];
  const patternOf = ({ scope = '' }: ClaudeRule): string => {
    // A rule for `find` does not cover its options that run or delete.
    if (kind === 'shell') return /^find[ :]\*$/.test(scope) ? 'ls *' : commandPattern(scope);
    // One slash starts at the project, and two at the root of the disk.
    return scope.replace(/^domain:/, '').replace(/^\/(\/?)/, (_, root) => root || './');
  };
  return scopedRules(name, setup).map((rule) =>
    builtIn(name, kind as BuiltInKind, rule.access ?? grantedBy(rule.setting), {
      pattern: patternOf(rule),
      rule: rule.text,
      list: rule.list ?? ALLOW,
      // Claude Code refuses the plain ways in which awk starts a command.
      indirect: /^[gmn]?awk\b/.test(rule.scope ?? ''),
      spares,
    }),
  );
}

function servedTools(server: ConfiguredServer, setup: ClaudeSetup, named: readonly ClaudeRule[]): Permission[] {
  const prefix = mcpPrefix(server.key);
  // A rule such as `mcp__x__get_*` lets some of an unknown server's tools run.
  const partial = named.find(({ tool }) => tool.endsWith('*') && tool !== `${prefix}*`);
  return serverTools(server, {
    nameOf: (tool) => prefix + tool,
    mentioned: named.map(({ tool }) => tool.slice(prefix.length)).filter(Boolean),
    access: (_, name) => {
      const access = accessTo(name, setup);
      return !partial || name !== `${prefix}*` || runsUnasked(access)
        ? access
        : accessTo(partial.tool.slice(0, -1), setup);
    },
  });
}

/** The server that a rule is for. */
export const serverKey = ({ tool }: ClaudeRule): string | undefined => /^mcp__(.+?)(?:__|$)/.exec(tool)?.[1];

export function claudeTools(setup: ClaudeSetup): Permission[] {
  const { mode, deny, ask, sandbox } = setup;
  const bypasses = mode.name === 'bypassPermissions' || mode.name === 'auto';
  const guarded = [...deny.naming('Edit'), ...ask.naming('Edit')].flatMap(({ scope }) => scope ?? []);
  const spares = [...guarded, ...(bypasses ? [] : PROTECTED)];
  const unread = deny.naming('Read').flatMap(({ scope }) => scope ?? []);
  const readsOutside =
    setup.addsFolders || setup.allow.naming('Read').some(({ scope = '' }) => /^(\/\/|~)/.test(scope));
  const own = Object.entries(BUILT_INS).flatMap(([name, kind]) => {
    const access = accessTo(name, setup);
    const whole = builtIn(name, kind, access, {
      spares: kind === 'read' ? unread : spares,
      // Without a rule, files outside the work tree need an approval.
      anywhere: access.rule !== undefined || readsOutside || mode.name === 'bypassPermissions',
      readsEnvironment: name === 'Read' && isBefore(setup.version, '2.1.128'),
    });
    const all = [whole, ...scopedTools(whole, setup)];
    return sandbox && kind === 'shell'
      ? confine(all, {
          ...sandbox,
          autoAllows: name === 'Bash' && !ask.covering(name) && !deny.covering(name) ? sandbox.autoAllows : undefined,
        })
      : all;
  });
  // Commands such as `grep` and `git show` never ask, so they read what a denied `Read` cannot.
  const keepsShell = !deny.covering('Bash') && setup.offered?.includes('Bash') !== false;
  if (keepsShell && !own.some((tool) => tool.kind === 'read' && !onlyLists(tool) && runsUnasked(tool)))
    own.push(builtIn('Bash-reading', 'read', BY_DEFAULT));
  // That mode also frees `cp`, `mv` and the like, which a rule against `Edit` does not stop.
  if (keepsShell && mode.name === 'acceptEdits' && deny.covering('Edit'))
    own.push(builtIn('Bash-files', 'edit', mode.access, { spares, rule: 'Bash (file commands)' }));
  const byServer = new Map<string, ClaudeRule[]>();
  for (const rule of setup.allow.all) appendTo(byServer, mcpPrefix(serverKey(rule) ?? ''), rule);
  return [
    ...own,
    ...setup.servers.flatMap((server) => servedTools(server, setup, byServer.get(mcpPrefix(server.key)) ?? [])),
  ];
}
