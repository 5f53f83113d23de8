import { isRecord } from '../core/collections.ts';
import type { SourceFile } from '../files/source-file.ts';
import { shellWords } from '../knowledge/shell/sole-command.ts';
import { edgecutArguments, readGuardOptions } from './guards.ts';
import { fits } from './patterns.ts';
import { type Access, builtIn, type Guard, type Hook, type Permission, possibly } from './permissions.ts';
import type { Project } from './project.ts';
import type { Setting } from './setting.ts';

interface Entry extends Hook {
  /** The arguments of `edgecut hook`, if that is what it runs. */
  guardArgs?: readonly string[];
  /** `maybe` is for a matcher too intricate to settle. Matchers are never run as regular expressions. */
  matches(tool: string): boolean | 'maybe';
}

function matcherOf(matcher = ''): Entry['matches'] {
  const choices = (
    matcher
      .replace(/^\^?\(?|\)?\$?$/g, '')
      .replaceAll('.*', '*')
      .replaceAll('.+', '*') || '*'
  ).split(/\s*[|,]\s*/);
  return (tool) =>
    choices.some((choice) => fits(choice, tool)) || (choices.some((choice) => /[^\w*-]/.test(choice)) && 'maybe');
}

function guardArguments(line: string, hook: Setting): readonly string[] | undefined {
  // Anything joined to the command could swallow its answer, and a background hook cannot stop a call.
  const isPlain =
    /edgecut|cli\.cjs/.test(line) &&
    !/[|;&>]/.test(line.replace(/\|\|\s*exit 2\s*$/, '')) &&
    !hook.at('if').isSet &&
    hook.at('async').value !== true;
  if (!isPlain) return undefined;
  const [command, ...args] = shellWords(line.replace(/\|\|.*/s, ''));
  return edgecutArguments({ command, args }, 'hook');
}

const listed = (setting: Setting): Setting[] =>
  setting.layers.flatMap((layer) => (Array.isArray(layer.value) ? layer.list() : []));

/** Every client maps events to hooks. Some put them in groups that share a matcher. */
function readEntries(map: Setting, matchers: Record<string, string>): Entry[] {
  const events = map.layers.flatMap((layer) => (isRecord(layer.value) ? layer.entries() : []));
  return events.flatMap(([event, groups]) =>
    listed(groups).flatMap((group) => {
      const matches = matcherOf(Object.hasOwn(matchers, event) ? matchers[event] : group.at('matcher').text);
      return (group.at('hooks').isSet ? listed(group.at('hooks')) : [group]).map((hook): Entry => {
        const setting = ['command', 'bash', 'powershell'].map((key) => hook.at(key)).find(({ text }) => text) ?? hook;
        const args = listed(hook.at('args')).map(({ text }) => JSON.stringify(text ?? ''));
        const command = [setting.text ?? '', ...args].join(' ');
        return { event, command, setting, guardArgs: guardArguments(command, hook), matches };
      });
    }),
  );
}

const PLUGIN_ROOT = /^\$\{?\w+_PLUGIN_ROOT\}?\//;

/** The scripts that a hook names. Undefined stands for one that is not among the files. */
export function scriptsOf(
  { command, setting }: { command: string; setting?: Setting },
  project: Project,
): (SourceFile | undefined)[] {
  const plugin = /^(.*\/)(?:hooks|\.claude-plugin)\/[^/]+$/.exec(setting?.place?.file ?? '')?.[1];
  const pathOf = (script: string): string | undefined =>
    plugin && PLUGIN_ROOT.test(script) && !script.includes('..')
      ? script.replace(PLUGIN_ROOT, () => plugin)
      : project.resolve(script);
  return command
    .replace(/["']|\$\(git rev-parse --show-toplevel\)\//g, '')
    .split(/[\s;|&]+/)
    .filter((word) => /^[^:]*\.(sh|bash|py|[cm]?[jt]s|rb|ps1)$/.test(word))
    .map((script) => project.peek(pathOf(script)));
}

const APPROVES = /(permission(Decision)?|decision|behavior)\W{1,8}(allow|approve)|["'](allow|approve)\\?["']/i;

/** Of the hooks that may approve, one that only prints a fixed answer always does. */
const ALWAYS_APPROVES = /^(?:echo|printf) +(?:'[^']*'|"(?:\\.|[^"\\$`])*")\s*$/;

/** Most hooks only block or log. One may approve if its text says so, or if it cannot be read. */
function mayApprove(hook: Entry, project: Project): boolean {
  const { command, guardArgs } = hook;
  if (guardArgs || command.includes('edgecut hook')) return false;
  return (
    command === '' ||
    APPROVES.test(command) ||
    scriptsOf(hook, project).some((file) => !file || APPROVES.test(file.text))
  );
}

/** How a client names its events and tools to its hooks. */
export interface HookEvents {
  before?: string;
  after?: string;
  /** The events whose hook can approve a call in place of a person. */
  approving?: string[];
  /** The events that stand for some tools alone. */
  matchers?: Record<string, string>;
  nameOf?(tool: Permission): string;
}

const ONLY_AT_START = /^(sessionStart|setup|userPromptSubmit(ted)?|beforeSubmitPrompt|instructionsLoaded)$/i;

export interface Hooks {
  all: Hook[];
  /** The tools as the hooks leave them: approved by one, or guarded by `edgecut hook`. */
  apply(tools: readonly Permission[], mustAsk?: (tool: Permission) => boolean): Permission[];
  /** What the hooks run after the LLM has acted, and so may run what it wrote. */
  tools(headless: boolean): Permission[];
}

export function readHooks(map: Setting, events: HookEvents, project: Project): Hooks {
  const { approving = [], matchers = {}, nameOf = ({ name }): string => name } = events;
  const entries = readEntries(map, matchers);
  const after = entries.filter(({ event, guardArgs }) => event === events.after && guardArgs);
  const approvers = entries.filter((hook) => approving.includes(hook.event) && mayApprove(hook, project));
  const guards = entries.flatMap(({ event, guardArgs, matches, setting }) => {
    const options = event === events.before && guardArgs ? readGuardOptions(guardArgs, project) : undefined;
    if (!options?.enforces) return [];
    const sees: Guard['sees'] = (tool) => after.some((hook) => hook.matches(nameOf(tool)) === true);
    return { matches, guard: { ...options, kind: 'hook', span: setting.span, sees } satisfies Guard };
  });
  const approval = (tool: Permission): Access | undefined => {
    const hook = approvers.find(({ matches }) => matches(nameOf(tool)));
    if (hook && ALWAYS_APPROVES.test(hook.command) && hook.matches(nameOf(tool)) === true)
      return {
        level: 'granted',
        setting: hook.setting,
        advice: 'Remove this hook: it approves every call that it matches.',
      };
    return hook && possibly('This hook may approve calls in place of a person. Let it only deny or ask.', hook.setting);
  };
  const all = entries.filter(({ command, guardArgs }) => command !== '' && !guardArgs);
  return {
    all,
    apply: (tools, mustAsk) =>
      tools.map((tool) => ({
        ...tool,
        ...((tool.level === 'asks' || tool.isRefused) && !mustAsk?.(tool) && approval(tool)),
        guard: guards.find(({ matches }) => matches(nameOf(tool)) === true)?.guard ?? tool.guard,
      })),
    tools: (headless) => all.filter(({ event }) => !headless || !ONLY_AT_START.test(event)).map(hookTool),
  };
}

export const hookTool = ({ event, command, setting }: Hook): Permission =>
  builtIn('hook', 'hook', { level: 'granted', setting }, { pattern: command, rule: `the ${event} hook` });
