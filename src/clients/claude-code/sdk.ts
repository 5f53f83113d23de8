import { Flags } from '../flags.ts';
import { permissionsOf } from '../index.ts';
import type { Permissions } from '../permissions.ts';
import type { Project } from '../project.ts';
import type { Anchor } from '../setting.ts';

/** The options of a call to the Claude Agent SDK, as far as they are known. */
export interface SdkOptions {
  allowedTools?: string[];
  disallowedTools?: string[];
  /** Narrows the built-in tools. */
  tools?: string[];
  permissionMode?: string;
  /** Settings, as an object, as JSON or as a file's path. */
  settings?: unknown;
  sandbox?: unknown;
  settingSources?: string[];
}

/**
 * The SDK starts Claude Code with a flag for each option. Where a program runs is not known, so the project's own
 * settings count only when `settingSources` asks for them.
 */
export function sdkFlags(options: SdkOptions, anchor: Anchor): Flags {
  const {
    allowedTools = [],
    disallowedTools = [],
    tools,
    permissionMode,
    settings,
    sandbox,
    settingSources = [],
  } = options;
  const json = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const words = [
    ...['--allowedTools', ...allowedTools, '--disallowedTools', ...disallowedTools],
    ...(tools ? ['--tools', ...tools] : []),
    ...(permissionMode ? ['--permission-mode', permissionMode] : []),
    ...(settings ? ['--settings', json(settings)] : []),
    ...(sandbox ? ['--settings', json({ sandbox })] : []),
    `--setting-sources=${settingSources.join()}`,
  ];
  return new Flags(words, anchor);
}

export function sdkPermissions(options: SdkOptions, project: Project, anchor: Anchor): Permissions {
  const files = options.settingSources?.length ? undefined : [];
  return permissionsOf('claude-code', {
    project,
    flags: sdkFlags(options, anchor),
    headless: true,
    files,
  }) as Permissions;
}
