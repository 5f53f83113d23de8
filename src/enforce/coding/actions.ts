import { isPlainObject } from '../../runtime/decision/arguments.ts';
import { own } from '../../runtime/decision/policy.ts';
import type { ToolCall } from '../../runtime/decision/types.ts';
import { type Change, changeOf, changeOfPatch } from './changes.ts';

export const CODING_CLIENTS = ['claude-code', 'codex', 'gemini-cli', 'cursor', 'opencode'] as const;
export type CodingClient = (typeof CODING_CLIENTS)[number];

/** What a call to one of a client's own tools would do. */
export type Action =
  /** `isPlain` is false when an argument asks for more than the line says, or the shell is not Bash. */
  | { kind: 'shell'; line: string; folder?: string; isPlain: boolean }
  /** With `searches`, the client looks elsewhere for a relative path that does not exist. */
  | { kind: 'edit'; paths: string[]; searches?: boolean; change?: Change }
  | { kind: 'fetch'; urls: string[] }
  | { kind: 'skill'; name: string; args: string }
  | { kind: 'read' }
  /** A harmless tool, used in a way that is not. */
  | { kind: 'risky'; what: string };

type Args = Record<string, unknown>;
/** Undefined leaves a call to its tool's labels. */
type Reader = (args: Args) => Action | undefined;

/** Arguments that change nothing of what runs. An approval ignores them, so that it survives their rewording. */
const ASIDES = [
  'description',
  'justification',
  'timeout',
  'timeout_ms',
  'delay_ms',
  'yield_time_ms',
  'max_output_tokens',
];
const BACKGROUND = ['run_in_background', 'is_background'];

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const isUnset = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);

const shell =
  (folderKeys: string[] = [], isBash = process.platform !== 'win32'): Reader =>
  (args) => {
    const line = text(args.command) ?? text(args.cmd);
    const known = ['command', 'cmd', ...folderKeys, ...ASIDES, ...BACKGROUND];
    const isPlain = isBash && Object.entries(args).every(([key, value]) => known.includes(key) || isUnset(value));
    const folder = folderKeys.map((key) => text(args[key])).find(Boolean);
    return line === undefined ? undefined : { kind: 'shell', line, folder, isPlain };
  };

const edit =
  ({ searches = false, isLiteral = false } = {}): Reader =>
  (args) => {
    const given = ['file_path', 'notebook_path', 'filePath', 'path'].flatMap((key) => args[key] ?? []);
    const paths = given.flatMap((path) => text(path) ?? []);
    if (paths.length === 0 || paths.length !== given.length) return undefined;
    return { kind: 'edit', paths, searches, change: changeOf(args, isLiteral) };
  };

/** Wider than any client's own parser, so that no header is missed. */
const PATCHED = /\*\*\*\s*(?:(?:Add|Update|Delete) File|Move to):([^\n]*)/gi;

const patch: Reader = (args) => {
  const headers = Object.values(args).flatMap((value) => [...(text(value)?.matchAll(PATCHED) ?? [])]);
  const paths = headers.map(([, path = '']) => path.trim());
  return paths.length > 0 ? { kind: 'edit', paths, change: changeOfPatch(args) } : undefined;
};

/** The `prompt` beside an address goes to the LLM alone. */
const fetchUrl: Reader = ({ url }) => (typeof url === 'string' ? { kind: 'fetch', urls: [url] } : undefined);

/** Gemini CLI fetches each word of the prompt that has a scheme. */
const fetchPrompt: Reader = ({ url, prompt }) => {
  const words = text(prompt)?.split(/\s+/) ?? [];
  return { kind: 'fetch', urls: [text(url) ?? [], words.filter((word) => word.includes('://'))].flat() };
};

const read: Reader = () => ({ kind: 'read' });

const skill: Reader = ({ skill: name, args = '' }) =>
  typeof name === 'string' && typeof args === 'string'
    ? { kind: 'skill', name: name.trim().replace(/^\//, ''), args }
    : undefined;

/** A prompt that starts with a slash command runs that command's shell lines. */
export function slashCommandIn(prompt: unknown): Extract<Action, { kind: 'skill' }> | undefined {
  const [, name, args = ''] = /^\s*\/([\w:.-]+)(?:\s+(.*))?$/s.exec(text(prompt) ?? '') ?? [];
  return name === undefined ? undefined : { kind: 'skill', name, args };
}

const prompting: Reader = ({ prompt, durable, isolation }) => {
  if (durable) return { kind: 'risky', what: 'save a prompt that later sessions run by themselves' };
  if (isolation === 'remote') return { kind: 'risky', what: 'start an agent on another machine, outside this guard' };
  return slashCommandIn(prompt);
};

const worktree: Reader = ({ path }) =>
  path ? { kind: 'risky', what: 'move the session to another work tree' } : undefined;

const each = (names: string, reader: Reader): Record<string, Reader> =>
  Object.fromEntries(names.split(' ').map((name) => [name, reader]));

/** What the tools can do at worst is in the packs. These say what one call does. */
const READERS: Record<CodingClient, Record<string, Reader>> = {
  'claude-code': {
    // On Windows too, it is Git's Bash.
    ...each('Bash Monitor', shell([], true)),
    PowerShell: shell([], false),
    ...each('Edit MultiEdit Write NotebookEdit', edit({ isLiteral: true })),
    ...each('Read Glob Grep LS NotebookRead LSP', read),
    ...each('Agent Task ScheduleWakeup CronCreate', prompting),
    WebFetch: fetchUrl,
    Skill: skill,
    EnterWorktree: worktree,
  },
  codex: { ...each('Bash exec_command', shell(['workdir'])), apply_patch: patch, view_image: read },
  'gemini-cli': {
    run_shell_command: shell(['dir_path']),
    write_file: edit(),
    replace: edit({ searches: true }),
    ...each('read_file read_many_files list_directory glob grep_search search_file_content', read),
    web_fetch: fetchPrompt,
  },
  cursor: {
    Shell: shell(['working_directory', 'cwd']),
    ...each('Write Edit StrReplace Delete', edit()),
    ...each('Read Grep Glob List', read),
    WebFetch: fetchUrl,
  },
  opencode: {
    bash: shell(['workdir']),
    ...each('write edit', edit()),
    ...each('apply_patch patch', patch),
    ...each('read glob grep list', read),
    webfetch: fetchUrl,
  },
};

/** More words than the shell would see, for a test that must err towards finding one. */
export const wordsIn = (line: string): string[] => line.replace(/["'\\]/g, '').split(/[\s;&|()`]+/);

export const builtInNames = (client: CodingClient): string[] => Object.keys(READERS[client]);

export const actionOf = (client: CodingClient, { tool, args }: ToolCall): Action | undefined =>
  isPlainObject(args) ? own(READERS[client], tool)?.(args) : undefined;

/** The call as it is decided, logged and approved: without the words that go nowhere. */
export function essenceOf(call: ToolCall, action: Action | undefined): ToolCall {
  if (!isPlainObject(call.args)) return call;
  if (action?.kind === 'shell')
    return { ...call, args: Object.fromEntries(Object.entries(call.args).filter(([key]) => !ASIDES.includes(key))) };
  if (action?.kind !== 'fetch') return call;
  const { prompt: _, ...args } = call.args;
  // A fragment is never sent.
  const urls = action.urls.map((url) => url.replace(/#[\w.()-]*$/, ''));
  return { ...call, args: { ...args, url: urls.length === 1 ? urls[0] : urls } };
}
