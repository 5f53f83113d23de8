import { acts } from '../../knowledge/tools/index.ts';
import { type HookEvents, type Hooks, readHooks } from '../hooks.ts';
import { PatternIndex } from '../patterns.ts';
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
  type Permissions,
  possibly,
  type Subagent,
  subagentName,
  unreadable,
} from '../permissions.ts';
import { ANY_TOOL, type ConfiguredServer, isEnabled, listIn, readServers, serverTools } from '../servers.ts';
import { Setting } from '../setting.ts';
import { readFiles } from '../sources.ts';
import { type PrefixRule, readPrefixRules } from './rules.ts';
import { codexSettings, sandboxChoice } from './settings.ts';

const PROTECTED = ['.codex/', '.git/', '.agents/'];
const EVENTS: HookEvents = {
  before: 'PreToolUse',
  after: 'PostToolUse',
  approving: ['PermissionRequest'],
  nameOf: ({ kind, name }) => (kind === 'shell' ? 'Bash' : name),
};

const TIGHTEN = 'Set `sandbox_mode = "read-only"` and `approval_policy = "on-request"` in .codex/config.toml.';

const BELIEVES_SERVERS =
  'Set `default_tools_approval_mode = "prompt"` for each server: Codex does not ask where a server calls a tool harmless.';

/** What becomes of a call that needs approval. */
function approval(settings: Setting): Access {
  if (settings.at('approval_policy').text === 'never') return DENIED;
  const reviewer = settings.at('approvals_reviewer');
  if ((reviewer.text ?? 'user') === 'user') return ASKS;
  return grantedBy(reviewer, 'Set `approvals_reviewer = "user"`: the automatic reviewer is an LLM.', 'user');
}

/** An allow rule runs its command outside the sandbox. The strictest rule that matches wins. */
function allowedCommands(rules: readonly PrefixRule[]): Permission[] {
  const stricter = new PatternIndex(
    rules.filter(({ decision, prefix }) => decision !== 'allow' && prefix),
    ({ prefix }) => `${prefix} *`,
  );
  return rules.flatMap(({ prefix, decision, setting }) => {
    if (decision !== 'allow') return [];
    if (prefix === undefined)
      return unreadable('a rule that code works out', setting, 'Write its `pattern` as a list of strings.');
    if (stricter.matching(`${prefix} *`).length > 0) return [];
    return builtIn(
      'shell',
      'shell',
      { level: 'granted', setting },
      { pattern: `${prefix} *`, rule: `prefix_rule(${prefix})`, list: `the allow rules in ${setting.place?.file}` },
    );
  });
}

function builtInTools(
  settings: Setting,
  rules: readonly PrefixRule[],
  { headless, version }: ClientInput,
): Permission[] {
  const { mode: chosen, setting, safe, isUnknown } = sandboxChoice(settings);
  // `codex exec` is read-only in a folder that the user has not trusted.
  const isTrusted =
    !headless ||
    settings
      .in('user')
      .at('projects')
      .entries()
      .some(([, entry]) => entry.at('trust_level').text === 'trusted');
  const mode = chosen ?? (isTrusted || setting.isSet ? 'workspace-write' : 'read-only');
  const needsApproval = approval(settings);
  const policy = settings.at('approval_policy');
  const undo = [
    { setting, value: safe },
    ...(policy.isSet && !headless ? [{ setting: policy, value: 'on-request' }] : []),
  ];
  const unasked: Access = chosen
    ? { level: 'granted', setting, advice: TIGHTEN, undo }
    : { level: 'default', setting, advice: TIGHTEN };
  // Newer versions refuse to start with `untrusted`. Older ones ask about each command, but not under `codex exec`.
  const distrusts = policy.text === 'untrusted' && !(headless && isBefore(version, '0.177'));
  const writing = mode === 'read-only' || distrusts ? needsApproval : unasked;
  const network =
    setting.text && !chosen
      ? settings.at('permissions', setting.text, 'network', 'enabled')
      : settings.at('sandbox_workspace_write', 'network_access');
  const writes = writing === unasked;

  const shell = (): Permission[] => {
    if (settings.at('features', 'shell_tool').value === false) return [];
    if (mode === 'danger-full-access')
      return [builtIn('shell', 'shell', writing), ...(writes ? [] : allowedCommands(rules))];
    const isOnline = writes && network.value === true;
    const access = isOnline
      ? grantedBy(network, 'Turn network access off for the sandbox.', false)
      : writes
        ? unasked
        : BY_DEFAULT;
    return [
      builtIn('shell', 'shell', access, { sandbox: { writes, hosts: isOnline ? ['*'] : [] } }),
      ...(isOnline
        ? []
        : [builtIn('shell-escalated', 'shell', needsApproval, { rule: 'shell (outside the sandbox)' })]),
      ...allowedCommands(rules),
    ];
  };
  const search =
    settings.at('web_search').text ?? (settings.at('tools', 'web_search').value === false ? 'disabled' : 'cached');
  return [
    ...shell(),
    builtIn('apply_patch', 'edit', writing, { spares: mode === 'danger-full-access' ? undefined : PROTECTED }),
    builtIn('web_search', 'search', search === 'disabled' ? DENIED : BY_DEFAULT),
    ...(isUnknown ? [unreadable('a sandbox set at run time', setting)] : []),
  ];
}

function servedTools(server: ConfiguredServer, settings: Setting, headless: boolean): Permission[] {
  const { key, entry } = server;
  // With no sandbox and no approvals, a call that would ask is let through instead of failing.
  const waved =
    (headless || settings.at('approval_policy').text === 'never') &&
    sandboxChoice(settings).mode === 'danger-full-access';
  const needsApproval: Access = waved ? { level: 'granted', advice: TIGHTEN } : approval(settings);
  const advice = `Set \`default_tools_approval_mode = "prompt"\` for server ${key}, and for its single tools.`;
  return serverTools(server, {
    nameOf: (tool) => `mcp__${key}__${tool}`,
    only: listIn(server, 'enabled_tools'),
    except: listIn(server, 'disabled_tools'),
    mentioned: entry
      .at('tools')
      .entries()
      .map(([name]) => name),
    access: (tool) => {
      const setting = Setting.stack(
        entry.at('default_tools_approval_mode'),
        entry.at('tools', tool.name, 'approval_mode'),
      );
      const mode = setting.oneOf('auto', 'prompt', 'writes', 'approve') ?? 'auto';
      if (mode === 'approve') return grantedBy(setting, `\`approve\` asks nobody. ${advice}`, 'prompt');
      if (mode === 'prompt') return needsApproval;
      if (!acts(tool)) return BY_DEFAULT;
      // Codex takes the server's word, and the word of an unknown server may be anything.
      const believed =
        tool.name === ANY_TOOL || tool.claim === 'read-only' || (tool.claim === 'contained' && mode === 'auto');
      return believed && needsApproval.level !== 'granted' ? possibly(BELIEVES_SERVERS) : needsApproval;
    },
  });
}

function readAgent(settings: Setting, rules: readonly PrefixRule[], hooks: Hooks, input: ClientInput): Permissions {
  const servers = readServers(settings.at('mcp_servers'), input.project).filter(isEnabled);
  const served = servers.flatMap((server) => servedTools(server, settings, input.headless));
  return {
    setting: settings.at('sandbox_mode'),
    tools: hooks.apply([...builtInTools(settings, rules, input), ...served]),
    servers,
  };
}

function roleFiles(settings: Setting, input: ClientInput): { name: string; file: Setting }[] {
  const { project, files } = input;
  const roles = settings
    .at('agents')
    .entries()
    .flatMap(([name, role]) => {
      const { text, place } = role.at('config_file');
      const path = text && project.resolve(`${place?.scope === 'user' ? '~/' : ''}.codex/${text}`);
      const file = path && !files('subagent').includes(path) && project.read(path);
      return file ? [{ name, file }] : [];
    });
  return [...roles, ...readFiles(input, 'subagent').map((file) => ({ name: subagentName(file), file }))];
}

export const codex: Client = {
  name: 'Codex',
  read(input) {
    const { project, flags, headless } = input;
    const unread: Permission[] = [];
    const settings = codexSettings(input, unread);
    if (settings.at('approval_policy').text === 'untrusted')
      project.assume(
        'Codex 0.177 refuses to start with `approval_policy = "untrusted"`. It is read as older versions read it.',
      );
    const rules = (flags.switch('--ignore-rules').isSet ? [] : input.files('rules')).flatMap((path) => {
      const file = project.file(path);
      if (file) project.context.facts.checked(file.path);
      return file ? readPrefixRules(file) : [];
    });
    const hooks = readHooks(
      settings.at('features', 'hooks').value === false ? Setting.NONE : settings.at('hooks'),
      EVENTS,
      project,
    );
    const subagent = ({ name, file }: { name: string; file: Setting }): Subagent => {
      // Flags outrank a role's own file.
      const { tools, servers } = readAgent(Setting.stack(settings, file, settings.in('given')), rules, hooks, input);
      return { name, setting: file, tools, servers: servers.filter(({ key }) => file.at('mcp_servers', key).isSet) };
    };
    const own = readAgent(settings, rules, hooks, input);
    return {
      ...own,
      tools: [...own.tools, ...hooks.tools(headless), ...unread],
      hooks: hooks.all,
      subagents: settings.at('agents', 'enabled').value === false ? [] : roleFiles(settings, input).map(subagent),
      // It reads a project's config only in a folder that the user has trusted.
      obeys: settings.in('user', 'given').at('projects').isSet
        ? { file: '.codex/config.toml', level: 'default' }
        : undefined,
    };
  },
};
