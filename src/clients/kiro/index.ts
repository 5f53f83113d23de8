import { hookTool } from '../hooks.ts';
import { fits, patternsOfRegex } from '../patterns.ts';
import {
  type Access,
  ASKS,
  type BuiltInKind,
  BY_DEFAULT,
  builtIn,
  type Client,
  DENIED,
  grantedBy,
  type Hook,
  type Permission,
  possibly,
  type Subagent,
  subagentName,
} from '../permissions.ts';
import type { Project } from '../project.ts';
import { listedPermissions } from '../server-lists.ts';
import { type ConfiguredServer, readServers, serverTools } from '../servers.ts';
import { type Item, Setting } from '../setting.ts';
import { readFiles } from '../sources.ts';

/** Each built-in tool, with the name that it had in Amazon Q. */
const TOOLS: [kind: BuiltInKind, ...names: string[]][] = [
  ['read', 'read', 'fs_read'],
  ['edit', 'write', 'fs_write'],
  ['shell', 'shell', 'execute_bash'],
  ['fetch', 'web_fetch'],
  ['search', 'web_search'],
];

/** A file holds one hook with `when` and `then`, or from `v1` a list with `trigger` and `action`. */
function hooksIn(file: Setting): Hook[] {
  return (file.at('hooks').isSet ? file.at('hooks').list() : [file]).flatMap((hook) => {
    const setting = Setting.stack(hook.at('then'), hook.at('action')).at('command');
    const event = hook.at('trigger').text ?? hook.at('when', 'type').text ?? 'hook';
    return setting.text && hook.at('enabled').value !== false ? { event, command: setting.text, setting } : [];
  });
}

/** A custom agent of the CLI, which a person chooses by name. */
function readAgent(file: Setting, shared: readonly ConfiguredServer[], project: Project): Subagent {
  const [offered, allowed] = [file.at('tools').items(), file.at('allowedTools').items()];
  const rules = file
    .at('permissions', 'rules')
    .list()
    .filter((rule) => rule.at('effect').text === 'allow');
  const naming = (list: Item[], names: string[]): Item | undefined =>
    list.find(({ text }) => names.some((name) => fits(text, name)));
  const accessTo = (names: string[], usual: Access): Access => {
    if (!naming(offered, names)) return DENIED;
    // A bare `*` approves nothing.
    const rule = naming(
      allowed.filter(({ text }) => text !== '*'),
      names,
    );
    return rule ? grantedBy(rule.setting, `Remove \`${rule.text}\` from \`allowedTools\`.`) : usual;
  };
  const own = TOOLS.flatMap(([kind, name = '', ...older]): Permission[] => {
    const names = [name, ...older];
    const whole = builtIn(name, kind, accessTo([...names, '@builtin'], kind === 'read' ? BY_DEFAULT : ASKS));
    if (whole.level !== 'asks') return [whole];
    const use = ({ text, setting }: Item, pattern = text): Permission => ({
      ...whole,
      ...grantedBy(setting),
      pattern,
      rule: text,
    });
    const listed = (key: string): Item[] => names.flatMap((each) => file.at('toolsSettings', each, key).items());
    return [
      whole,
      ...listed('allowedPaths').map((item) => use(item)),
      ...listed('allowedCommands').flatMap((item) => patternsOfRegex(`^${item.text}$`).map((each) => use(item, each))),
      ...rules
        .filter((rule) => [...names, 'all'].includes(rule.at('capability').text ?? ''))
        .flatMap((rule) =>
          rule.at('match').isSet
            ? rule
                .at('match')
                .items()
                .map((item) => use(item))
            : { ...whole, ...grantedBy(rule) },
        ),
    ];
  });
  const servers = readServers(file.at('mcpServers'), project);
  const takesShared = ['includeMcpJson', 'useLegacyMcpJson'].some((key) => file.at(key).value === true);
  const served = [...servers, ...(takesShared ? shared : [])].flatMap((server) =>
    serverTools(server, {
      nameOf: (tool) => `@${server.key}/${tool}`,
      access: (_, name) => accessTo([name, `@${server.key}`], ASKS),
    }),
  );
  const hooks = file
    .at('hooks')
    .entries()
    .flatMap(([event, list]) =>
      list.list().map((hook): Hook => ({ event, command: hook.at('command').text ?? '', setting: hook.at('command') })),
    );
  return {
    name: subagentName(file),
    setting: file,
    tools: [...own, ...served, ...hooks.map(hookTool)],
    servers,
    hooks,
  };
}

export const kiro: Client = {
  name: 'Kiro',
  read(input) {
    const { project } = input;
    const listed = listedPermissions(Setting.stack(...readFiles(input, 'settings')), project, {
      builtIns: [
        builtIn('read', 'read', BY_DEFAULT),
        builtIn('write', 'edit', possibly('Turn Autopilot off, so that Kiro shows each edit for approval.')),
        builtIn('shell', 'shell', ASKS),
      ],
      usual: ASKS,
      approvalKeys: ['autoApprove'],
      assumption:
        "Kiro's trusted commands and its Autopilot switch are kept in the app, and no command is taken to be trusted.",
    });
    const { tools = [], servers = [], setting } = listed ?? {};
    const hooks = readFiles(input, 'hooks').flatMap(hooksIn);
    const subagents = readFiles(input, 'subagent').map((file) => readAgent(file, servers, project));
    const all = [...hooks, ...subagents.flatMap((agent) => agent.hooks ?? [])];
    return {
      setting: setting ?? hooks[0]?.setting,
      tools: [...tools, ...hooks.map(hookTool)],
      servers,
      hooks: all,
      subagents,
    };
  },
};
