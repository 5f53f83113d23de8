// What a step needs of its job, read from its text and from the scripts that it names.
import { actions } from '../../../../knowledge/workflows/index.ts';
import { AGENTS } from '../../agents/index.ts';
import type { Step } from '../../runner/state.ts';
import { type Mapping, mapping } from '../../syntax/workflow.ts';
import { codeOf } from '../steps.ts';

const SCRIPT = /(?<![\w$}:/-])\.?\/?[\w.][\w./-]*\.(?:sh|py|[cm]?[jt]s|rb)\b/g;

/** A text, and that of each script of the repository that it names. */
export function withScripts(text: string, { job }: Step): string {
  const paths = new Set(
    text.replace(/\$\{?GITHUB_WORKSPACE\}?\/|\$\{\{ *github\.workspace *\}\}\//g, '').match(SCRIPT),
  );
  const scripts = [...paths].map((path) => job.run.repository.peek(path.replace(/^\.?\//, '')) ?? '');
  return [text, ...scripts].join('\n').replace(/^\s*(?:#|\/\/) .*/gm, '');
}

/** The code that a step runs. A local action is its definition. */
export function programOf(node: Mapping, beside: Step): string {
  const uses = String(node.uses);
  const inner = uses.startsWith('./') ? beside.job.run.repository.action(uses)?.steps : undefined;
  return withScripts(inner?.map((each) => codeOf(each.node)).join('\n') ?? codeOf(node), beside);
}

/** A step's code, inputs and variables. */
export const textOf = (node: Mapping, beside: Step): string =>
  `${programOf(node, beside)} ${Object.values({ ...mapping(node.with), ...mapping(node.env) }).join('\n')}`;

export const kindOf = (node: Mapping, { packs }: Step): string | undefined =>
  actions(packs)(String(node.uses ?? '').replace(/@.*/, ''))?.kind;

/** A write by way of `gh` or `git` that the queue takes. */
const QUEUED =
  /\bgh (?:issue|pr|label) (?:comment|edit|close|reopen|create|review)\b|["']gh["'], *["'](?:issue|pr|label)["'], *["'](?:comment|edit|close|create)|\bgh api\b(?:\\\n|.)*\s(?:-X|--method|-[fF] |--(?:raw-)?field|--input)/;
export const PUSHES = /\bgit (?:-C \S+ )?push\b|\bgh pr create\b|["']push["']|\b(?:git\.push|pulls\.create)\(/;
/** The same writes in `actions/github-script`, whose client can be made to hand them to `gh`. */
const QUEUED_CALL =
  /\.(?:issues\.(?:create|createComment|updateComment|addLabels|removeLabel|addAssignees)|pulls\.(?:create|createReview))\(/g;

/** The writes that the queue does not take, each with its name in a sentence. */
const UNQUEUED: [sign: RegExp, name: string][] = [
  [/\bgh pr (?:merge|ready)\b|merge_pull_request/, '`gh pr merge` or `ready`'],
  [/\bgh release (?:create|edit|upload)|\bgit push\b.*(?:--tags|--delete)/, 'a release or a tag'],
  [/\bgh (?:workflow run|run (?:rerun|cancel))|\/dispatches\b/, 'the start of a workflow'],
  [/\bgh project (?!list|view)|--add-project/, 'a change to a project'],
  [
    /\bgh (?:issue|pr) (?:lock|transfer|delete|pin|develop)|\bgh label (?:edit|delete)/,
    'a lock, a transfer or a deletion',
  ],
  [/\bmutation\b *\w* *[({]|\bgh discussion /, 'a GraphQL mutation'],
  [
    /\bgh api\b(?=(?:\\\n|.)*\s(?:(?:-X|--method)[ =]*["']?(?:P|DELETE)|-[fF] |--input))(?!(?:\\\n|.)*(?:graphql|GET|(?:issues|pulls)\/(?:\$\{\{.*?\}\}|[^\s/])+\/(?:comments|labels|assignees|reviews|reactions)|issues\/comments\/[^\s/]+\s))/,
    'a route of `gh api` that is not about comments, labels or reviews',
  ],
  [
    /\.(?:issues|pulls|reactions|repos|git|actions|checks)\.(?:create|update|add|remove|delete|set|merge|lock|request)\w*\(|\.(?:create_(?:issue_)?comment|create_(?:issue|pull|review)|(?:add_to|set)_labels)\(|^(?=[\s\S]*(?:api\.github\.com|GITHUB_API_URL))[\s\S]*(?:\b(?:POST|PATCH|PUT)\b|\.(?:post|patch|put)\()/,
    "a write to GitHub's API without `gh`",
  ],
];

export const unqueuedIn = (text: string): string | undefined => UNQUEUED.find(([sign]) => sign.test(text))?.[1];

export const ROOT = /(?:^|[\s;&|(`])(?:sudo |docker (?:run|build|compose|exec|pull)|playwright install.*--with-deps)/m;
const READS_THREAD =
  /gh (?:issue|pr) (?:view|list)|\/(?:comments|reviews|labels|timeline)\b|\.(?:issues|pulls)\.(?:list|get)/;
const QUIET_ACTION =
  /^(?:actions\/github-script|.*(?:setup|install|toolchain|cache|harden-runner|changed-files|paths-filter))/i;
const QUIET_KINDS = /^(?:setup|cache|checkout|upload|download|token|cloud-login|agent|gate|fetch|run)$/;
const LEAVES_FILES =
  /(?<![=2&<-])>>? *(?![\s>&=]|"?\$\{?GITHUB_(?:OUTPUT|STEP_SUMMARY)|\/dev\/)["$/\w.~]*[./$~]|GITHUB_(?:ENV|PATH)|\b(?:tee|mkdir|cp|mv|git|install)\s|npm ci|writeFile|exportVariable|write_text|open\(.*["']w/;

export interface Needs {
  /** It writes to GitHub in a way that the queue takes. */
  queues: boolean;
  /** It is a script that does, once `queueCalls` has changed it. */
  queuesCalls: boolean;
  /** It writes in another way, which this names. */
  writes?: string;
  /** It commits, or has an action do so. */
  pushes: boolean;
  readsThread: boolean;
  needsRoot: boolean;
  /** It leaves files or variables on the machine for the steps after it. */
  prepares: boolean;
}

export function needsOf(node: Mapping, beside: Step): Needs {
  const code = programOf(node, beside);
  const [uses, kind = ''] = [String(node.uses ?? ''), kindOf(node, beside)];
  const isAgent = AGENTS.some((agent) => agent.actions?.test(uses.replace(/@.*/, '').toLowerCase()));
  const isQuiet = isAgent || uses === '' || uses.startsWith('./') || QUIET_KINDS.test(kind) || QUIET_ACTION.test(uses);
  const proposes = kind === 'push' || /create-pull-request|auto-commit|add-and-commit|push-action/.test(uses);
  const isNamedWriter = /comment|label|issue|react|release|dispatch|slack|discord|notif|review|assign|deploy/i.test(
    uses,
  );
  const isWriter = !isQuiet && !proposes && (isNamedWriter || /token/i.test(JSON.stringify([node.with, node.env])));
  const rest = uses.startsWith('actions/github-script@') ? code.replace(QUEUED_CALL, '') : code;
  return {
    queues: QUEUED.test(code) || rest !== code,
    queuesCalls: rest !== code,
    writes: isWriter ? `\`${uses.replace(/@.*/, '')}\`` : unqueuedIn(rest),
    pushes: proposes || PUSHES.test(code),
    readsThread: READS_THREAD.test(code),
    needsRoot: ROOT.test(code) || uses.startsWith('docker://'),
    prepares:
      uses === '' || 'script' in mapping(node.with)
        ? LEAVES_FILES.test(code)
        : !isWriter && !/^(?:token|gate)$/.test(kind),
  };
}
