import type { Span } from '../core/errors.ts';
import type { SourceFile } from '../files/source-file.ts';
import { type LabelledTool, NOTHING_KNOWN, withTraits } from '../knowledge/tools/index.ts';
import type { Flags } from './flags.ts';
import type { Role } from './locations.ts';
import type { Project } from './project.ts';
import type { ConfiguredServer } from './servers.ts';
import type { Setting } from './setting.ts';

/**
 * - `denied`: the tool is gone.
 * - `asks`: a person decides each call. With nobody there, the call is refused.
 * - `possible`: it may run unasked, and nothing that can be read settles it.
 * - `default`: it runs unasked by the client's default, which a user's own settings may change.
 * - `granted`: a setting lets it run unasked.
 */
export const LEVELS = ['denied', 'asks', 'possible', 'default', 'granted'] as const;
export type Level = (typeof LEVELS)[number];

/** A change that takes a grant back: a new value for a setting, or else its removal. */
export interface Undo {
  setting: Setting;
  value?: string | boolean;
}

export interface Access {
  level: Level;
  /** The setting that decides it. */
  setting?: Setting;
  /** The change of settings that makes it ask. */
  advice?: string;
  /** The same change, for `edgecut fix` to make. */
  undo?: Undo[];
  /** It is denied only for want of an approval, which a hook can give. */
  isRefused?: boolean;
  /** The grant takes a detour, such as a change of mode. */
  indirect?: boolean;
}

/** `edgecut gateway` or `edgecut hook`, standing before a tool. */
export interface Guard {
  kind: 'gateway' | 'hook';
  span?: Span;
  /** Its threat model says that it sees every untrusted input, so it starts clean. */
  mediated: boolean;
  /** It asks about every use of a tool with an effect. */
  strict: boolean;
  sees(tool: Permission): boolean;
  /** Where its own settings are kept. */
  files: string[];
}

const TRAITS = {
  read: 'private',
  edit: 'write files',
  shell: 'untrusted private exec',
  fetch: 'untrusted send',
  search: 'untrusted',
  /** A command that the client runs by itself. */
  hook: 'none',
  /** Tools or settings that cannot be read. */
  unknown: NOTHING_KNOWN,
};

export type BuiltInKind = keyof typeof TRAITS;

/** What a sandbox leaves to the commands in it. They can always read the disk and the environment. */
export interface Sandbox {
  writes: boolean;
  /** `*` for any. */
  hosts: string[];
  /** A command may end up outside it. */
  canFallBack?: boolean;
}

/** One tool, or the uses of it that one rule covers. */
export interface Permission extends Access {
  /** The tool, as the LLM sees it. */
  name: string;
  kind: BuiltInKind | 'server';
  labelled: LabelledTool;
  /** The command lines, hosts or paths that it is limited to. `*` stands for any text. */
  pattern?: string;
  /** The rule as it is written, and the list that holds it, for sentences. */
  rule?: string;
  list?: string;
  /** The client lets a command under this rule redirect its output to a file. */
  redirects?: boolean;
  sandbox?: Sandbox;
  /** It reaches files outside the work tree. */
  anywhere?: boolean;
  /** It reaches the environment of the client's process. */
  readsEnvironment?: boolean;
  /** Patterns of the files that it cannot touch unasked. */
  spares?: readonly string[];
  server?: ConfiguredServer;
  guard?: Guard;
}

/** A shell line that a client runs by itself: on an event, or when a skill or slash command is used. */
export interface Hook {
  event: string;
  command: string;
  setting: Setting;
}

/** A skill or a slash command. */
export interface Skill {
  name: string;
  file: SourceFile;
  /** Its front matter. */
  settings: Setting;
  /** The shell lines that run when it is used, with `*` where its arguments go. */
  commands: Hook[];
  /** The LLM can use it, and then chooses the arguments. */
  isForLlm: boolean;
}

/** What a client lets its LLM do. */
export interface Permissions {
  /** Where its settings start. */
  setting?: Setting;
  /** The access to any tool by its full name, also one that no list of a server's tools has. */
  accessTo?(tool: string): Access;
  /** The patterns of the command lines that a rule denies. */
  deniedCommands?: string[];
  tools: Permission[];
  servers: ConfiguredServer[];
  hooks?: Hook[];
  skills?: Skill[];
  subagents?: Subagent[];
  /** The project's file from which it takes commands to run, whoever wrote that file. */
  obeys?: Access & { file: string };
  /** How to turn on its sandbox, if it has one that is off. */
  sandboxAdvice?: string;
  /** The skills that its prompt uses. Undefined stands for one whose file is missing. */
  invoked?: (Skill | undefined)[];
}

export interface Subagent extends Permissions {
  name: string;
}

/** How a client is started. A workflow's step, a committed config and an SDK call each fill this in. */
export interface ClientInput {
  project: Project;
  /** The paths of its files with this role, the user's first. */
  files(role: Role): string[];
  flags: Flags;
  env(name: string): Setting;
  /** Undefined stands for the newest. */
  version?: string;
  /** Nobody is there to approve a call. */
  headless: boolean;
  /** Its task, which may start with a slash command. */
  prompts: readonly Setting[];
}

export interface Client {
  name: string;
  /** Undefined when the files configure no agent. Throws `InputError`. */
  read(input: ClientInput): Permissions | undefined;
}

export const ASKS: Access = { level: 'asks' };
export const DENIED: Access = { level: 'denied' };
export const BY_DEFAULT: Access = { level: 'default' };

/** What a setting lets run unasked. A new `value` takes that back, or else removing the setting. */
export const grantedBy = (setting: Setting, advice?: string, value?: Undo['value']): Access => ({
  level: 'granted',
  setting,
  advice,
  undo: [{ setting, value }],
});

export const possibly = (advice: string, setting?: Setting): Access => ({ level: 'possible', setting, advice });

export const runsUnasked = ({ level }: Access): boolean => level !== 'denied' && level !== 'asks';

/** A built-in tool that shows the names of files, and nothing of what is in them. */
export const onlyLists = ({ kind, name }: Permission): boolean =>
  kind === 'read' && /^(glob|list_directory)$/i.test(name);

const labels = new Map<BuiltInKind, LabelledTool>();

export function builtIn(name: string, kind: BuiltInKind, access: Access, rest?: Partial<Permission>): Permission {
  const labelled = labels.get(kind) ?? withTraits(kind, TRAITS[kind]);
  labels.set(kind, labelled);
  return { name, kind, labelled, ...access, ...rest };
}

/** Stands for whatever a setting that cannot be read may allow. */
export const unreadable = (name: string, setting: Setting, advice?: string): Permission =>
  builtIn(name, 'unknown', { level: 'granted', setting, advice });

/** Whether a version is known, and earlier than another. */
export function isBefore(version: string | undefined, other: string): boolean {
  // `localeCompare` would do, but takes 10 ms to start.
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
  return version !== undefined && padded(version) < padded(other);
}

/** A subagent's name: its own, else its file's. */
export const subagentName = (file: Setting): string =>
  file.at('name').text ?? file.place?.file?.replace(/^.*\/|\.\w+$/g, '') ?? 'subagent';
