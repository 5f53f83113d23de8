import { type Access, type ClientInput, grantedBy, isBefore, type Permission, possibly } from '../permissions.ts';
import { splitRules } from '../rule-syntax.ts';
import { Setting } from '../setting.ts';
import { readFiles, readGiven } from '../sources.ts';

const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions', 'auto'];

/** Managed settings alone lie at an absolute path. */
const MANAGED = /^\//;

/** Whether `--setting-sources` leaves a file in. */
export function isLoaded({ flags }: ClientInput, path: string): boolean {
  const sources = flags.value('--setting-sources').text;
  const source = path.startsWith('~/') ? 'user' : path.endsWith('settings.local.json') ? 'local' : 'project';
  return sources === undefined || sources.includes(source) || MANAGED.test(path);
}

/** The files and the flags as one stack of settings. What cannot be read is added to `unread`. */
export function claudeSettings(input: ClientInput, unread: Permission[]): Setting {
  const { flags } = input;
  const skipsServers = flags.switch('--strict-mcp-config', '--bare').isSet;
  const files = readFiles(input, 'settings', 'hooks').filter(
    ({ place }) => !(skipsServers && place?.file?.endsWith('.mcp.json')),
  );
  const mode = Setting.stack(
    flags.value('--permission-mode'),
    flags.switch('--dangerously-skip-permissions').as('bypassPermissions'),
  );
  const managed = Setting.stack(...files).from(MANAGED);
  return Setting.stack(
    ...files.filter((file) => !file.from(MANAGED).isSet),
    readGiven(input, flags.value('--settings').layers, unread),
    readGiven(input, flags.list(['--mcp-config']).list(), unread)
      .at('mcpServers')
      .under('mcpServers'),
    flags.list(['--allowedTools', '--allowed-tools'], splitRules).under('permissions', 'allow'),
    flags.list(['--disallowedTools', '--disallowed-tools'], splitRules).under('permissions', 'deny'),
    managed,
    // A managed mode is only a default.
    mode.under('permissions', 'defaultMode'),
  );
}

/** The part of some settings that counts: the managed part alone, where an administrator has set this key. */
export const limitedBy = (key: string, settings: Setting, part: Setting): Setting =>
  settings.from(MANAGED).at(key).value === true ? part.from(MANAGED) : part;

export interface Mode {
  name: string;
  /** What the mode grants. */
  access: Access;
  /** Who may answer in place of a person, for a tool that would ask. */
  standIn?(tool: string): Access | undefined;
}

function modeOf(setting: Setting): Mode {
  const [name = 'default', file] = [setting.text, setting.place?.file];
  const advice = `Change the permission mode from \`${name}\` to \`default\`${file ? ` in ${file}` : ''}.`;
  return { name, access: grantedBy(setting, advice, 'default') };
}

/** With no mode set, `-p` started in `auto` here from 2.1.285. Sources disagree on whether 2.1.302 undid that. */
function headlessStart({ env, version }: ClientInput): Access | undefined {
  const names = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'DISABLE_TELEMETRY'];
  const cause = names.map(env).find(({ text = '' }) => !/^(0|false|)$/.test(text));
  if (!cause || isBefore(version, '2.1.285')) return undefined;
  const advice =
    'Pass `--permission-mode dontAsk`: with no mode set, this set-up may start in `auto`, where a classifier approves.';
  // A run of 2.1.358 with telemetry off started in `default`.
  if (isBefore(version, '2.1.302')) return { level: 'granted', setting: cause, advice };
  return isBefore(version, '2.1.358') ? possibly(advice, cause) : undefined;
}

export function readMode(settings: Setting, input: ClientInput): Mode {
  const { project, version, headless } = input;
  const permissions = settings.at('permissions');
  const isDisabled = (key: string): boolean =>
    [permissions.at(key), settings.at(key)].some(({ value }) => value === 'disable');
  const [noAuto, noBypass] = [isDisabled('disableAutoMode'), isDisabled('disableBypassPermissionsMode')];
  const written = permissions.at('defaultMode');
  if (written.isSet && !MODES.includes(written.text ?? ''))
    project.assume(
      `The permission mode in ${written.span?.file} is none of ${MODES.join(', ')}, so it is taken as not set.`,
    );
  // A project cannot choose `auto`, nor from 2.1.257 `bypassPermissions`.
  const chosen = written.layers.findLast(({ text = '', place }) => {
    const byProject = /(^|\/)\.claude\/settings[^/]*$/.test(place?.file ?? '') && place?.scope === 'project';
    if (text === 'auto') return !byProject && !noAuto;
    return text === 'bypassPermissions'
      ? !noBypass && (!byProject || isBefore(version, '2.1.257'))
      : MODES.includes(text);
  });
  const standIn = (tool: string): Access | undefined => {
    if (written.text === 'bypassPermissions' && !noBypass && version === undefined && !headless)
      return possibly(
        'Remove `defaultMode: "bypassPermissions"`. Claude Code ignores it in a project from 2.1.257, and obeyed it before.',
        written,
      );
    const answering = input.flags.value('--permission-prompt-tool');
    if (answering.isSet) return possibly('Drop `--permission-prompt-tool`, unless that tool asks a person.', answering);
    if (noAuto) return undefined;
    if (headless) return chosen ? undefined : headlessStart(input);
    if (!chosen)
      return possibly(
        'Pin `permissions.defaultMode` to `"default"` in .claude/settings.json: with no mode set, Claude Code may start in `auto`, where a classifier approves.',
      );
    return chosen.text === 'plan' && /^(Bash|PowerShell|Monitor)$/.test(tool)
      ? possibly(
          'Set `permissions.disableAutoMode` to `"disable"`: in `plan`, a classifier may approve commands.',
          chosen,
        )
      : undefined;
  };
  // No rule hands these over: the LLM must get past a classifier, or find an older version.
  const asDetour: Mode['standIn'] = (tool) => {
    const access = standIn(tool);
    return access && { ...access, indirect: true };
  };
  return { ...modeOf(chosen ?? Setting.NONE), standIn: asDetour };
}

/** A parent that approves by its mode keeps that mode. 2.1.358 ignores a subagent's `bypassPermissions`, unlike earlier versions. */
export function subagentMode(asked: Setting, parent: { mode: Mode; version?: string; headless: boolean }): Mode {
  const { mode, version, headless } = parent;
  if (/^(bypassPermissions|acceptEdits|auto)$/.test(mode.name) || !MODES.includes(asked.text ?? '')) return mode;
  const own = { ...mode, ...modeOf(asked) };
  if (asked.text !== 'bypassPermissions') return own;
  const mayBeObeyed = version === undefined ? !headless : isBefore(version, '2.1.358');
  return mayBeObeyed ? { ...own, access: { ...own.access, level: 'possible', indirect: true } } : mode;
}
