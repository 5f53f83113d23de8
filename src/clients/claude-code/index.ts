import { isRecord } from '../../core/collections.ts';
import { type HookEvents, hookTool, readHooks } from '../hooks.ts';
import {
  type Client,
  type ClientInput,
  type Hook,
  type Permission,
  type Permissions,
  runsUnasked,
  type Subagent,
  subagentName,
  unreadable,
} from '../permissions.ts';
import type { Project } from '../project.ts';
import { parseRule, splitRules } from '../rule-syntax.ts';
import { type ConfiguredServer, configuredServer, looksLikeServer, readServers } from '../servers.ts';
import { Setting, UNKNOWN_TEXT } from '../setting.ts';
import { readSkills } from '../skills.ts';
import { readFiles, readGiven } from '../sources.ts';
import { addedByPlugins } from './plugins.ts';
import { type ClaudeRule, RuleList, rulesIn } from './rules.ts';
import { readSandbox, TURN_ON_SANDBOX } from './sandbox.ts';
import { claudeSettings, isLoaded, limitedBy, readMode, subagentMode } from './settings.ts';
import { invocations, skillArguments, skillRules } from './skills.ts';
import { accessTo, type ClaudeSetup, claudeTools, mcpPrefix, serverKey } from './tools.ts';

const EVENTS: HookEvents = {
  before: 'PreToolUse',
  after: 'PostToolUse',
  approving: ['PreToolUse', 'PermissionRequest'],
};

/** The settings, other than hooks, whose value is a command that it runs by itself. */
const HELPERS = [
  ['statusLine', 'command'],
  ['fileSuggestion', 'command'],
  ['apiKeyHelper'],
  ['awsAuthRefresh'],
  ['otelHeadersHelper'],
];

function serversOf(settings: Setting, project: Project): ConfiguredServer[] {
  const list = settings.from(/(^|\/)\.mcp\.json$/);
  // A plugin's list has its servers at the top.
  const isBare = !list.at('mcpServers').isSet && list.entries().some(([, entry]) => looksLikeServer(entry));
  const map = Setting.stack(settings.at('mcpServers'), isBare ? list : list.at('servers'));
  const offForUser = new Set(settings.at('disabledMcpServers').strings());
  const off = new Set([...settings.at('disabledMcpjsonServers').strings(), ...offForUser]);
  const fromUser = ({ span }: ConfiguredServer): boolean => span?.file.endsWith('.claude.json') === true;
  return readServers(map, project).filter((server) => !(fromUser(server) ? offForUser : off).has(server.key));
}

/** Servers that allow rules name and no file lists. An action or a program may add them, and so may a user. */
function unlistedServers(
  allow: readonly ClaudeRule[],
  listed: ConfiguredServer[],
  input: ClientInput,
): ConfiguredServer[] {
  const known = new Set(listed.map(({ key }) => mcpPrefix(key)));
  const keys = [...new Set(allow.flatMap((rule) => serverKey(rule) ?? []))].filter((key) => !known.has(mcpPrefix(key)));
  // A project's rules are often for a server that a developer has, and that no runner has.
  const given = new Set(
    allow.filter(({ setting }) => !setting.place?.document || !setting.place.file?.endsWith('.json')).map(serverKey),
  );
  const isCounted = (key: string): boolean => input.headless && (given.has(key) || key.startsWith('github'));
  const left = keys.filter((key) => !isCounted(key));
  if (left.length > 0)
    input.project.assume(
      `Claude Code's rules allow tools of MCP servers that no scanned file lists, and these are not counted: ${left.slice(0, 5).join(', ')}.`,
    );
  return keys.filter(isCounted).map((key) => configuredServer(key, {}));
}

type ToolsOf = (setup: ClaudeSetup) => Permission[];

function readSubagent(
  name: string,
  file: Setting,
  parent: ClaudeSetup,
  toolsOf: ToolsOf,
  project: Project,
): Subagent[] {
  const forbidding = [...parent.deny.naming('Agent'), ...parent.deny.naming('Task')];
  if (forbidding.some(({ scope = name }) => scope === name) || !runsUnasked(accessTo('Agent', parent))) return [];
  const inline = file
    .at('mcpServers')
    .oneOrMany()
    .filter(({ value }) => isRecord(value));
  const servers = readServers(Setting.stack(...inline), project);
  const [asked, denied] = [file.at('permissionMode'), rulesIn(file.at('disallowedTools'))];
  const mode = subagentMode(asked, parent);
  const setup: ClaudeSetup =
    mode === parent.mode && servers.length + denied.length === 0
      ? parent
      : {
          ...parent,
          deny: new RuleList([...parent.deny.all, ...denied]),
          servers: [...parent.servers, ...servers],
          mode,
        };
  const only = rulesIn(file.at('tools'));
  const named = new RuleList(only.filter(({ tool }) => /^(mcp__|\*)/.test(tool)));
  const holds = (tool: Permission): boolean =>
    only.length === 0 ||
    servers.includes(tool.server as ConfiguredServer) ||
    named.naming(tool.name).length > 0 ||
    only.some((rule) =>
      tool.name.endsWith('*') ? rule.tool.startsWith(tool.name.slice(0, -1)) : rule.tool === tool.name,
    );
  return [
    { name, setting: file.at('name').isSet ? file.at('name') : file, tools: toolsOf(setup).filter(holds), servers },
  ];
}

/** `more` is the entry that `~/.claude.json` keeps for the project. */
function read(given: ClientInput, more?: (settings: Setting) => Setting): Permissions {
  const { project, flags, headless, version } = given;
  const isBare = flags.switch('--bare').isSet;
  const input: ClientInput = {
    ...given,
    files: (role) => given.files(role).filter((path) => isLoaded(given, path) && (role === 'settings' || !isBare)),
  };
  const unread: Permission[] = [];
  const written = claudeSettings(input, unread);
  const settings = more?.(written) ?? Setting.stack(written, ...ownEntries(written, project));
  const permissions = settings.at('permissions');
  // This refuses a value that is no map.
  permissions.entries();
  const listed = (key: string): ClaudeRule[] =>
    limitedBy('allowManagedPermissionRulesOnly', settings, permissions.at(key))
      .items()
      .map(({ text, setting }) => ({ ...parseRule(text), setting }));
  const added = addedByPlugins(input, settings, unread);
  const skills = readSkills({ ...input, files: (role) => [...input.files(role), ...added.skills] });
  const { invoked, rules } = invocations(input, skills, unread);
  const allowed = [...listed('allow'), ...rules].filter(({ tool, setting }) => {
    if (tool.includes(UNKNOWN_TEXT)) unread.push(unreadable('tools set at run time', setting));
    // Claude Code skips the two wildcards in an allow list.
    return !tool.includes(UNKNOWN_TEXT) && tool !== '*' && tool !== 'mcp__*';
  });
  const lists = { allow: new RuleList(allowed), ask: new RuleList(listed('ask')), deny: new RuleList(listed('deny')) };
  const allow = [...allowed, ...skillRules(skills, lists, headless).filter(({ tool }) => !/^(mcp__)?\*$/.test(tool))];
  const servers = [...serversOf(settings, project), ...added.servers];
  const offered = flags.list(['--tools'], splitRules);
  const setup: ClaudeSetup = {
    ...lists,
    allow: allow.length > allowed.length ? new RuleList(allow) : lists.allow,
    mode: readMode(settings, input),
    servers: [...servers, ...unlistedServers(allow, servers, input)],
    sandbox: readSandbox(settings),
    offered: offered.isSet && !offered.strings().includes('default') ? offered.strings() : undefined,
    version,
    headless,
    addsFolders: Setting.stack(permissions.at('additionalDirectories'), flags.list(['--add-dir']))
      .strings()
      .some((folder) => /^(\/|~|\/home(\/runner)?|\/runner(\/temp)?)\/?$/.test(folder)),
  };

  const subagents = readFiles(input, 'subagent').filter((file) => file.at('name').isSet);
  const hasHooks = !isBare && settings.at('disableAllHooks').value !== true;
  const owners = [
    settings,
    ...added.hooks,
    ...(headless ? invoked : skills).flatMap((skill) => skill?.settings ?? []),
    ...subagents,
  ];
  const hooks = readHooks(
    hasHooks ? limitedBy('allowManagedHooksOnly', settings, Setting.stack(...owners).at('hooks')) : Setting.NONE,
    EVENTS,
    project,
  );
  const mustAsk = ({ name }: Permission): boolean => lists.ask.covering(name) !== undefined;
  const tools = hooks.apply(claudeTools(setup), mustAsk);
  const toolsOf: ToolsOf = (used) => (used === setup ? tools : hooks.apply(claudeTools(used), mustAsk));
  const defined = [
    ...subagents.map((file) => [subagentName(file), file] as const),
    ...readGiven(input, flags.value('--agents').layers, unread).entries(),
  ];
  const helpers = HELPERS.flatMap((keys): Hook[] => {
    const setting = settings.at(...keys);
    return setting.text ? [{ event: keys[0] as string, command: setting.text, setting }] : [];
  });
  const file = '.claude/settings.json';
  return {
    setting: permissions.isSet ? permissions : settings.at('mcpServers'),
    tools: [
      ...tools,
      ...hooks.apply(headless ? [] : skillArguments(skills, tools, !written.at('permissions').isSet)),
      ...hooks.tools(headless),
      ...(headless ? [] : helpers.map(hookTool)),
      ...unread,
    ],
    sandboxAdvice: setup.sandbox ? undefined : TURN_ON_SANDBOX,
    accessTo: (tool) => accessTo(tool, setup),
    servers,
    hooks: [...hooks.all, ...helpers],
    skills,
    invoked,
    subagents: defined.flatMap(([name, each]) => readSubagent(name, each, setup, toolsOf, project)),
    obeys: !isBare && isLoaded(input, file) ? { file, level: 'default' } : undefined,
  };
}

export const claudeCode: Client = { name: 'Claude Code', read };

const tidy = (path: string): string => path.replaceAll('\\', '/').replace(/\/+$/, '');

function isOwn(path: string, { context, root }: Project): boolean {
  return context.root !== undefined && tidy(path) === tidy(`${context.root}/${root}`);
}

/** `~/.claude.json` keeps servers for single projects. The entry of this one joins its settings. */
const ownEntries = (settings: Setting, project: Project): Setting[] =>
  settings
    .at('projects')
    .entries()
    .flatMap(([path, entry]) => (isOwn(path, project) ? entry : []));

/** Each other project that has servers there is an agent of its own. */
export function otherClaudeProjects(input: ClientInput, settings: Setting): [path: string, Permissions][] {
  return settings
    .at('projects')
    .entries()
    .filter(
      ([path, entry]) =>
        input.project.root === '' && !isOwn(path, input.project) && entry.at('mcpServers').entries().length > 0,
    )
    .map(([path, entry]) => [path, read(input, (all) => Setting.stack(all.from(/^~\/|\.claude\.json$/), entry))]);
}
