import { type HookEvents, readHooks } from '../hooks.ts';
import { fits } from '../patterns.ts';
import {
  type Access,
  ASKS,
  BY_DEFAULT,
  builtIn,
  type Client,
  type ClientInput,
  DENIED,
  grantedBy,
  isBefore,
  type Permission,
  runsUnasked,
  type Subagent,
  subagentName,
} from '../permissions.ts';
import { type ConfiguredServer, listIn, readServers, serverTools } from '../servers.ts';
import { type Item, Setting } from '../setting.ts';
import { readSkills } from '../skills.ts';
import { readFiles } from '../sources.ts';
import { listOf, Policy, type PolicyRule, SHELL } from './policy.ts';

const BUILT_INS = {
  read_file: 'read',
  read_many_files: 'read',
  glob: 'read',
  grep_search: 'read',
  list_directory: 'read',
  write_file: 'edit',
  replace: 'edit',
  [SHELL]: 'shell',
  web_fetch: 'fetch',
  google_web_search: 'search',
} as const;
const EVENTS: HookEvents = { before: 'BeforeTool', after: 'AfterTool' };
/** Its file tools refuse these from 0.51. */
const BLOCKED = ['.git/', '.env', 'gha-creds-*.json'];

/** What the approval mode lets a kind of tool do. */
type Mode = (kind: Permission['kind']) => Access;

function chosenMode(settings: Setting, { flags }: ClientInput): Setting {
  const inFiles = Setting.stack(settings.at('tools', 'approvalMode'), settings.at('general', 'defaultApprovalMode'));
  const given = Setting.stack(flags.value('--approval-mode'), flags.switch('--yolo', '-y').as('yolo'));
  // `yolo` is for the command line alone.
  return given.isSet || inFiles.text === 'yolo' ? given : inFiles;
}

const nameOf = ({ text = 'default' }: Setting): string => text.replace('-', '_');

/** With nobody to ask, from 0.36 the LLM can enter `plan` by itself, and leaving `plan` switches to `yolo`. */
function escapeThroughPlan(
  mode: Setting,
  settings: Setting,
  policy: Policy,
  { headless, version, project }: ClientInput,
): Access | undefined {
  const isPlan = nameOf(mode) === 'plan';
  const isOpen = (tool: string): boolean => runsUnasked(policy.deciding([tool])?.access ?? BY_DEFAULT);
  const isOffered = settings.at('general', 'plan', 'enabled').value !== false && !isBefore(version, '0.36');
  if (!isOffered || !isOpen('exit_plan_mode') || !(isPlan || isOpen('enter_plan_mode'))) return undefined;
  const advice =
    'Under `gemini -p`, the LLM can switch to `yolo` by itself through plan mode. Add `exit_plan_mode` to `tools.exclude` in .gemini/settings.json, or list what it needs under `tools.core`.';
  if (!isPlan && !headless) {
    project.assume(`Gemini CLI is not run unattended. ${advice}`);
    return undefined;
  }
  return { level: 'granted', setting: isPlan ? mode : undefined, advice, indirect: !headless };
}

function modeOf(setting: Setting, viaPlan: Access | undefined): Mode {
  const name = nameOf(setting);
  return (kind) => {
    if (kind === 'read' || kind === 'search') return BY_DEFAULT;
    if (name === 'yolo') return grantedBy(setting, undefined, 'default');
    if (name === 'auto_edit' && (kind === 'edit' || kind === 'fetch'))
      return grantedBy(
        setting,
        'Set `general.defaultApprovalMode` to `"default"`: `auto_edit` frees edits and web_fetch.',
        'default',
      );
    return viaPlan ?? ASKS;
  };
}

function builtInTools(policy: Policy, mode: Mode, version: string | undefined): Permission[] {
  const spares = isBefore(version, '0.51') ? [] : BLOCKED;
  const command = ({ command: pattern, written, list, access }: PolicyRule): Permission =>
    builtIn(SHELL, 'shell', access, { pattern, rule: written, list });
  return Object.entries(BUILT_INS).flatMap(([name, kind]) => {
    const listed = policy.core?.filter(({ tool }) => tool === name);
    if (listed?.length === 0) return builtIn(name, kind, DENIED);
    const rule = policy.deciding([name]);
    const whole = builtIn(name, kind, rule?.access ?? mode(kind), {
      spares,
      rule: rule?.access.level === 'granted' ? rule.written : undefined,
    });
    if (kind !== 'shell') return whole;
    // Older versions take `tools.core` as a filter alone.
    if (!rule && whole.level === 'granted' && listed?.every((each) => each.command)) return listed.map(command);
    return [whole, ...(whole.level === 'granted' ? [] : policy.commands().map(command))];
  });
}

function servedTools(server: ConfiguredServer, policy: Policy, mode: Mode, admitted: Item | undefined): Permission[] {
  const { key, entry } = server;
  const prefix = `mcp_${key}_`;
  const own: PolicyRule[] = [];
  if (entry.at('trust').value === true)
    own.push({
      tool: '*',
      priority: 4.2,
      access: grantedBy(entry.at('trust'), `Set \`trust\` to false for server ${key}.`, false),
    });
  const advice =
    '`mcp.allowed` also lets the tools of its servers run unasked. Use `mcp.excluded` for the others instead.';
  if (admitted) own.push({ tool: '*', priority: 4.1, access: { level: 'default', setting: admitted.setting, advice } });
  return serverTools(server, {
    nameOf: (tool) => prefix + tool,
    // An entry may be written as a call, as in `tool(args)`.
    only: listIn(server, 'includeTools')?.map((text) => text.replace(/\(.*/s, '')),
    except: listIn(server, 'excludeTools'),
    mentioned: policy.rules.flatMap(({ tool, access }) =>
      tool.startsWith(prefix) && access.level === 'granted' ? tool.slice(prefix.length) : [],
    ),
    access: ({ name }, full) => policy.deciding([full, `${key}__${name}`, name], ...own)?.access ?? mode('server'),
  });
}

export const geminiCli: Client = {
  name: 'Gemini CLI',
  read(input) {
    const { project, flags, version, headless } = input;
    const unread: Permission[] = [];
    const byCommas = (text: string): string[] => text.split(/,\s*/);
    const settings = Setting.stack(
      ...readFiles(input, 'settings', 'hooks'),
      flags.list(['--allowed-tools'], byCommas).under('tools', 'allowed'),
      flags.list(['--allowed-mcp-server-names'], byCommas).under('mcp', 'allowed'),
    );
    const older = ['coreTools', 'excludeTools'].find((key) => settings.at(key).isSet);
    if (older && !isBefore(version, '0.27'))
      project.assume(
        `Gemini CLI ignores a top-level \`${older}\` from 0.27, so it restricts nothing. Use \`tools.core\` or \`tools.exclude\`.`,
      );
    const chosen = chosenMode(settings, input);
    const policy = new Policy(settings, nameOf(chosen), input, unread);
    const mode = modeOf(chosen, escapeThroughPlan(chosen, settings, policy, input));
    const allowedServers = listOf(settings, version, ['mcp', 'allowed'], 'allowMCPServers').items();
    const excludedServers = listOf(settings, version, ['mcp', 'excluded'], 'excludeMCPServers').items();
    const naming = (list: Item[], { key }: ConfiguredServer): Item | undefined =>
      list.find(({ text }) => fits(text, key));
    const servers = readServers(settings.at('mcpServers'), project).filter(
      (server) => !naming(excludedServers, server) && (allowedServers.length === 0 || naming(allowedServers, server)),
    );
    const hooks = readHooks(
      settings.at('hooksConfig', 'enabled').value === false ? Setting.NONE : settings.at('hooks'),
      EVENTS,
      project,
    );
    const headlessAllow = settings.at('mcp', 'autoAllowInHeadless');
    const admits = (server: ConfiguredServer): Item | undefined =>
      headless && headlessAllow.value === true
        ? { text: server.key, setting: headlessAllow }
        : naming(allowedServers, server);
    const served = (some: ConfiguredServer[]): Permission[] =>
      hooks.apply(some.flatMap((server) => servedTools(server, policy, mode, admits(server))));
    const tools = [...hooks.apply(builtInTools(policy, mode, version)), ...served(servers)];
    const readSubagent = (file: Setting): Subagent => {
      const own = readServers(Setting.stack(file.at('mcpServers'), file.at('mcp_servers')), project);
      const only = file
        .at('tools')
        .oneOrMany()
        .flatMap(({ text = '' }) => byCommas(text));
      const holds = ({ name }: Permission): boolean => !file.at('tools').isSet || only.some((text) => fits(text, name));
      return {
        name: subagentName(file),
        setting: file.at('name').isSet ? file.at('name') : file,
        tools: [...tools.filter(holds), ...served(own)],
        servers: own,
      };
    };
    return {
      setting: settings.at('mcpServers'),
      tools: [...tools, ...hooks.tools(headless), ...unread],
      accessTo: (tool) => policy.deciding([tool])?.access ?? mode('server'),
      deniedCommands: policy.rules.flatMap(({ command, access }) => (access.level === 'denied' && command) || []),
      servers,
      hooks: hooks.all,
      skills: readSkills(input).map((skill) => ({ ...skill, isForLlm: false })),
      subagents: readFiles(input, 'subagent').map(readSubagent),
      sandboxAdvice: settings.at('tools', 'sandbox').value
        ? undefined
        : 'Turn on the sandbox with `tools.sandbox` in .gemini/settings.json, and leave its network access off.',
      obeys: { file: '.gemini/settings.json', level: 'default' },
    };
  },
};
