// What steps that have moved to another job still need of those that have not.
import { escapeRegExp } from '../../../../guards/escape.ts';
import { OUTBOX } from '../../isolation/scripts.ts';
import type { Step } from '../../runner/state.ts';
import type { Mapping } from '../../syntax/workflow.ts';
import { codeOf } from '../steps.ts';
import { scriptStep } from '../written.ts';
import { textOf } from './needs.ts';

const REFERENCE = /\bsteps\.([\w-]+)\.(?:outputs(?:\.([\w-]+)|\[ *'([\w-]+)' *\])|(outcome|conclusion))/g;

/** The outputs that a job gains, so that later jobs can read those of its steps. */
export class Outputs {
  readonly added: Record<string, string> = {};
  readonly #holder: string;
  readonly #ids: readonly unknown[];

  /** `holder` is the context below which a later job finds them. */
  constructor(holder: string, steps: readonly Mapping[]) {
    this.#holder = holder;
    this.#ids = steps.map(({ id }) => id);
  }

  /** Gives the expression by which a later job reads one of this job's. */
  add(name: string, expression: string): string {
    this.added[name] = `\${{ ${expression} }}`;
    return `${this.#holder}.${name}`;
  }

  /** Makes a text read this job's steps from outside. */
  readIn(text: string): string {
    return text.replace(REFERENCE, (whole, id, dotted, quoted, result) =>
      this.#ids.includes(id) ? this.add(`${id}-${dotted ?? quoted ?? result}`, whole) : whole,
    );
  }
}

/** The legs of a matrix overwrite each other's outputs, so each leg puts its own into its artifact. */
export const LEG_OUTPUTS = "fromJSON(steps.agent-outputs.outputs.json || '{}')";

export const saveOutputs = (outputs: Record<string, string>, when: string): string =>
  scriptStep({
    name: "Hand over this leg's outputs",
    when,
    env: Object.fromEntries(Object.values(outputs).map((value, at) => [`OUTPUT_${at}`, value])),
    run: `mkdir -p ${OUTBOX}\njq -nc '{${Object.keys(outputs)
      .map((name, at) => `"${name}": env.OUTPUT_${at}`)
      .join(', ')}}' > ${OUTBOX}/outputs`,
  });

export const RESTORE_OUTPUTS = scriptStep({
  name: "Read this leg's outputs",
  id: 'agent-outputs',
  isAtTop: true,
  run: `echo "json=$(jq -sc '.[0]' "$RUNNER_TEMP/agent-output/outputs")" >> "$GITHUB_OUTPUT"`,
});

/** Nothing that a shell, a loader or a package manager obeys. */
const ORDINARY_VARIABLE = /^(?!PATH$|ENV$|BASH_|LD_|NODE_|PYTHON|GIT_|GH_|GITHUB_|NPM_|\w*PROXY$)/i;

/** The variables that some steps export, or tell an agent to, and that a text names. */
export function exportedTo(text: string, exporting: string, wanted = ORDINARY_VARIABLE): string[] {
  if (!/GITHUB_ENV|exportVariable/.test(exporting)) return [];
  const names = exporting.matchAll(/["'`]([A-Za-z_]\w+)(?:=|<<)|exportVariable\(["'](\w+)|echo ([A-Z_]+)=/g);
  return [...new Set([...names].map(([, one, two, three]) => (one ?? two ?? three) as string))].filter(
    (name) => wanted.test(name) && new RegExp(`(?:\\$\\{?|env\\.|env\\w*[(.[]+["']?)${name}\\b`).test(text),
  );
}

const DATA_FILE =
  /(?<![\w/$.}:-])(?:\$\{\{ *[\w.-]+ *\}\}|\$\{?\w+\}?|[\w./-])*[\w}]\.(?:md|txt|jsonl?|log|diff|patch|csv|html|out)\b(?![.(])/g;
const FOLDER = /^(?:\$\{?(?:RUNNER_TEMP|GITHUB_WORKSPACE)\}?|\$\{\{ *(?:runner\.temp|github\.workspace) *\}\})\//;
/** A program that finds one of these beside it obeys it. */
const SETTINGS = /(?:^|\/)(?:package(?:-lock)?|[jt]sconfig|composer|requirements[\w-]*|\.[\w-]+)\.(?:json|txt)$|\.\./;

const READS_FILE =
  /(?:\bcat|\[ -[efsd]|-file[ =]|\breadFile\w*\(|\bexistsSync\(|\s<) *["'`]?((?:\$\{?\w+\}?)?[\w./-]*[./][\w./-]*\w)/g;

export const filesReadIn = (text: string): string[] => [...text.matchAll(READS_FILE)].map(([, name = '']) => name);

/** In a temporary folder, a file with no ending is data too. */
export const dataFilesIn = (text: string): string[] => [
  ...new Set([
    ...(text.match(DATA_FILE) ?? []),
    ...filesReadIn(text).filter((name) => /^(?:\/tmp|\$\{?RUNNER_TEMP\}?)\/[\w/-]+$/.test(name)),
  ]),
];

/**
 * The data files that later steps name, and that the agent's job, whose text is `making`, names too. Each is a word of
 * Bash, without its quotes, whose path is known before the job runs.
 */
export function filesFor(later: readonly Mapping[], making: string, beside: Step): string[] {
  return dataFilesIn(later.map((node) => textOf(node, beside)).join('\n')).filter((name) => {
    const base = name.replace(/.*[/}]/, '');
    const isTracked = beside.job.run.repository.peek(name.replace(/^\.\//, '')) !== undefined;
    const isPlaced = !name
      .replace(FOLDER, '')
      .replace(/\$\{\{ *(?:matrix\.[\w.]+|github\.[\w.]*(?:number|run_id)) *\}\}/g, '')
      .includes('$');
    const isMade = new RegExp(`(?<![\\w-])${escapeRegExp(base)}`).test(making);
    return isMade && isPlaced && !SETTINGS.test(name) && !isTracked;
  });
}

export const saveFiles = (files: readonly string[]): string =>
  [`mkdir -p ${OUTBOX}`, ...files.map((file, at) => `cp "${file}" ${OUTBOX}/file-${at} || true`)].join('\n');

/** The names are fixed here, so the agent chooses only what the files hold. */
export const restoreFiles = (files: readonly string[]): string =>
  files
    .map((file, at) => {
      const saved = `"$RUNNER_TEMP/agent-output/file-${at}"`;
      return `if [ -f ${saved} ]; then mkdir -p "$(dirname "${file}")" && cp ${saved} "${file}"; fi`;
    })
    .join('\n');

const USES_PROJECT =
  /\.(?:sh|py|[cm]?[jt]s|rb)\b|\brequire\(['"`]\.|\b(?:git|npm|npx|pnpm|yarn|bun|uv|make) |\.github\/|readFileSync\(['"`](?!\/|\$)/;

export const usesProject = (node: Mapping): boolean =>
  String(node.uses).startsWith('./') || USES_PROJECT.test(codeOf(node));

/** A step that only gets the project and its tools. */
export const setsUp = (node: Mapping): boolean =>
  /checkout|setup|toolchain/.test(String(node.uses)) ||
  /^(?:(?:npm|pnpm|yarn|bun|uv|(?:python3? -m )?pip3?) (?:ci|install|sync|pip)\b.*\n?)+$/.test(String(node.run));
