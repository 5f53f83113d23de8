import { PatternIndex, patternsOfRegex } from '../patterns.ts';
import {
  type Access,
  ASKS,
  type ClientInput,
  DENIED,
  grantedBy,
  isBefore,
  type Permission,
  unreadable,
} from '../permissions.ts';
import { parseRule } from '../rule-syntax.ts';
import { type Item, Setting } from '../setting.ts';

export const SHELL = 'run_shell_command';

/** The other names that settings may use for a built-in tool. */
const ALIASES: Record<string, RegExp> = {
  read_file: /^ReadFile(Tool)?$/,
  read_many_files: /^ReadManyFiles(Tool)?$/,
  glob: /^GlobTool$/,
  grep_search: /^(GrepTool|search_file_content)$/,
  list_directory: /^LSTool$/,
  write_file: /^WriteFile(Tool)?$/,
  replace: /^(edit|Edit(Tool)?)$/,
  [SHELL]: /^Shell(Tool)?$/,
  web_fetch: /^WebFetch(Tool)?$/,
  google_web_search: /^WebSearchTool$/,
};

/** One rule of the policy engine. Every list in the settings becomes such rules, and the highest priority wins. */
export interface PolicyRule {
  tool: string;
  /** For the shell: the commands that it covers. */
  command?: string;
  written?: string;
  list?: string;
  priority: number;
  access: Access;
}

/** The lists of the settings. Their top-level names were dropped in 0.27, and Qwen Code still reads them. */
export function listOf(settings: Setting, version: string | undefined, keys: [string, string], older: string): Setting {
  return Setting.stack(isBefore(version, '0.27') ? settings.at(older) : Setting.NONE, settings.at(...keys));
}

function fromList(
  items: readonly Item[],
  priority: number,
  list: string,
  accessOf: (item: Item) => Access,
): PolicyRule[] {
  return items.map((item) => {
    const { tool: named, scope } = parseRule(item.text);
    const tool = Object.keys(ALIASES).find((name) => ALIASES[name]?.test(named)) ?? named;
    const command = tool === SHELL && scope ? `${scope.replace(/:?\*$/, '').trim()} *` : undefined;
    return { tool, command, written: item.text, list, priority, access: accessOf(item) };
  });
}

function fromPolicy(rule: Setting, mode: string): PolicyRule[] {
  const texts = (key: string): string[] =>
    rule
      .at(key)
      .oneOrMany()
      .flatMap(({ text }) => text ?? []);
  const decision = rule.at('decision').oneOf('allow', 'deny', 'ask_user');
  const isNarrowed = rule.at('argsPattern').isSet || rule.at('toolAnnotations').isSet;
  const isInMode = !rule.at('modes').isSet || texts('modes').includes(mode === 'auto_edit' ? 'autoEdit' : mode);
  if (!decision || !isInMode || (isNarrowed && decision !== 'allow')) return [];
  const advice = 'Change the `decision` of this policy to `ask_user`.';
  const access: Access =
    decision === 'allow' ? { level: 'granted', setting: rule, advice } : decision === 'deny' ? DENIED : ASKS;
  const priority = 4 + Number(rule.at('priority').value ?? 0) / 1000;
  const commands = [
    ...texts('commandPrefix').map((prefix) => `${prefix} *`),
    ...(decision === 'allow' ? texts('commandRegex') : []).flatMap((regex) => patternsOfRegex(`^${regex}`)),
  ];
  if (rule.at('commandPrefix').isSet || rule.at('commandRegex').isSet)
    return commands.map((command) => ({
      tool: SHELL,
      command,
      written: `${SHELL}(${command})`,
      list: `the policy in ${rule.place?.file}`,
      priority,
      access: { ...access, advice: undefined },
    }));
  const server = rule.at('mcpName').text;
  const tools = rule.at('toolName').isSet ? texts('toolName') : ['*'];
  return tools.map((tool) => ({ tool: server === undefined ? tool : `mcp_${server}_${tool}`, priority, access }));
}

/** The user's policy files, and those that a flag or a setting names. A project's own folder of policies has no effect. */
function policyFiles(settings: Setting, { files, flags, project }: ClientInput, unread: Permission[]): Setting[] {
  const named = [
    ...flags.list(['--policy', '--admin-policy'], (text) => text.split(',')).list(),
    ...settings.at('policyPaths').list(),
    ...settings.at('adminPolicyPaths').list(),
  ];
  const given = named.flatMap((setting) => {
    const path = project.resolve(setting.text ?? '')?.replace(/\/$/, '');
    const found = path === undefined ? [] : project.find(path.endsWith('.toml') ? path : `${path}/*.toml`);
    if (found.length === 0) unread.push(unreadable('a policy that could not be read', setting));
    return found;
  });
  const idle = files('rules').filter((path) => !path.startsWith('~/') && !given.includes(path));
  for (const path of idle) {
    project.context.facts.checked(path);
    project.context.facts.skip(path, "Gemini CLI ignores a project's policies, unless `--policy` names them");
  }
  return [...files('rules').filter((path) => path.startsWith('~/')), ...given].flatMap(
    (path) => project.read(path) ?? [],
  );
}

export class Policy {
  readonly rules: PolicyRule[];
  /** The built-in tools that `tools.core` leaves. */
  readonly core: PolicyRule[] | undefined;
  readonly #index: PatternIndex<PolicyRule>;

  constructor(settings: Setting, mode: string, input: ClientInput, unread: Permission[]) {
    const { version } = input;
    const allowedBy =
      (list: string) =>
      ({ text, setting }: Item): Access =>
        grantedBy(setting, parseRule(text).scope ? undefined : `Remove \`${text}\` from ${list}.`);
    const core = listOf(settings, version, ['tools', 'core'], 'coreTools');
    // Qwen Code takes an empty list for no list, and so keeps every tool.
    const isIgnored = version?.endsWith('qwen') && core.top.items().length === 0;
    this.core =
      core.isSet && !isIgnored
        ? fromList(core.top.items(), 4.25, '`tools.core`', allowedBy('`tools.core`, which also allows what it lists'))
        : undefined;
    const allowed = fromList(
      listOf(settings, version, ['tools', 'allowed'], 'allowedTools').items(),
      4.3,
      '`tools.allowed`',
      allowedBy('`tools.allowed`'),
    );
    // From 0.41 `tools.core` allows what it lists and denies the rest, and a narrowed shell denies other commands.
    const narrowing: PolicyRule[] = [
      ...(this.core ? [...this.core, { tool: '*', priority: 4.24, access: DENIED }] : []),
      ...(allowed.some(({ command }) => command) && input.headless
        ? [{ tool: SHELL, priority: 4.29, access: DENIED }]
        : []),
    ];
    this.rules = [
      ...fromList(listOf(settings, version, ['tools', 'exclude'], 'excludeTools').items(), 4.4, '', () => DENIED),
      ...fromList(settings.at('tools', 'confirmationRequired').items(), 4.35, '', () => ASKS),
      ...allowed,
      ...(isBefore(version, '0.41') ? [] : narrowing),
      ...policyFiles(settings, input, unread).flatMap((file) =>
        file
          .at('rule')
          .list()
          .flatMap((rule) => fromPolicy(rule, mode)),
      ),
    ];
    this.#index = new PatternIndex(
      this.rules.filter(({ command }) => !command),
      ({ tool }) => tool,
    );
  }

  /** The rule that decides every use of a tool, which may go by several names. */
  deciding(names: readonly string[], ...more: PolicyRule[]): PolicyRule | undefined {
    return [...names.flatMap((name) => this.#index.matching(name)), ...more].sort(
      (one, other) => other.priority - one.priority,
    )[0];
  }

  /** The allow rules for single commands that nothing outranks. */
  commands(): PolicyRule[] {
    const floor = this.deciding([SHELL])?.priority ?? 0;
    const own = this.rules.filter(({ command, priority }) => command && priority >= floor);
    const stopping = new PatternIndex(
      own.filter(({ access }) => access.level !== 'granted'),
      ({ command = '' }) => command,
    );
    return own.filter(
      ({ access, command = '', priority }) =>
        access.level === 'granted' && !stopping.matching(command).some((other) => other.priority > priority),
    );
  }
}
