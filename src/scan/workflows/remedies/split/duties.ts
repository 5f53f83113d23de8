import { COMMENT, can, EDIT, PUSH, RUN } from '../../runner/acts.ts';
import type { LlmCall } from '../../runner/call.ts';
import type { Step } from '../../runner/state.ts';
import { mapping } from '../../syntax/workflow.ts';
import { isReplyUsed } from '../losses.ts';
import { usesOfFiles } from '../pushing-steps.ts';
import { CREDENTIAL, indexOf, siblingsOf } from '../steps.ts';
import { type Thread, threadOf } from '../thread.ts';
import { promptOf } from './agents.ts';
import type { DeedName } from './deeds.ts';

/** What an agent is there to do, as far as a plain step can do it in its place. */
export interface Duties {
  thread: Thread;
  /** The workflow acts on the reply, whose form must therefore stay. */
  isReplyUsed: boolean;
  deeds: DeedName[];
  opensIssues: boolean;
  /** The files that it writes for later steps. */
  files: string[];
  /** It changes the project's files, and it or a later step pushes them. */
  changes: boolean;
  needsLabels: boolean;
  /** It looks through other issues, as for duplicates. */
  searches: boolean;
  readsFailedRun: boolean;
  /** A review or a comment on a line may start it, and the thread does not list those. */
  readsReview: boolean;
  /** The variables of its step that its prompt tells it to look at, and that are no secret. */
  variables: Record<string, string>;
  /** What it could do and no longer can, each as a phrase that follows "can no longer". */
  lost: string[];
}

/** A shell, or a rule wide enough that only the prompt tells what it is used for. */
const GENERAL =
  /^(?:Bash|run_shell_command|ShellTool|terminal|(?:sandboxed )?shell)(?:\((?:\*|gh(?: api| issue| pr)?[ :]*\*?|(?:bash |sh |\.\/|\.github\/|scripts\/)[^)]*)\))?$|^mcp__github$|^execute_command$/i;
/** What the input files and the later job stand in for. */
const COVERED =
  /^(?:Read|Glob|Grep|LS|Task|TodoWrite|Skill|Edit|MultiEdit|Write|view|apply_patch|read_\w+|write_file|replace|glob|grep\w*|list_directory|search_file_content|update_claude_comment|git push)(?:\(|$)|\((?:gh (?:(?:issue|pr) (?:view|list|diff|comment|edit|close|create|review)|label list|search)|git (?:add|commit|push|checkout|status|diff|config|rm|branch)|echo|cat|head|tail|grep|ls|find|jq|printenv|pwd|wc)\b|(?:get|list|search|add|update)_(?:issue|label|pull_request|comment)|(?:issue|pull_request)_(?:read|write)/i;

const OTHER_DEEDS: [sign: RegExp, phrase: string][] = [
  [/gh issue reopen/, 'reopen issues'],
  [/gh label create/, 'make new labels'],
  [/--add-assignee|--add-project|--milestone/, 'set assignees, projects or milestones'],
  [/inline_comment|review_comment|gh pr review|pull_request_review/, 'give a formal or line-by-line review'],
  [/gh pr merge|merge_pull_request/, 'merge'],
];

const ASKS_FOR_CHANGES =
  /\bgit (?:push|commit)|gh pr create|(?:open|create|submit|raise)\w* (?:an? )?(?:\w+ )?(?:pull request|PR)\b|\bcommit (?:and push|the changes|your changes)/i;
const MAX_NAMES = 4;

/** All that is known of what the agent is told: its prompt, its variables, and the files that either names. */
function taskOf(step: Step): string {
  const { files, run } = step.job;
  const given = Object.fromEntries([...step.inputs].map(([name, { text }]) => [name, text]));
  const own = [
    promptOf(mapping(step.node.with)),
    promptOf(given),
    String(step.node.run ?? ''),
    given['prompt-file'] ?? given.prompt_file,
  ]
    .filter(Boolean)
    .join('\n');
  const variables = [...step.env].flatMap(([name, { text }]) => (/prompt|task|instruction/i.test(name) ? text : []));
  const written = [...files.written].flatMap(([path, { text }]) =>
    own.includes(path.replace(/.*\//, '')) ? text : [],
  );
  const paths = [
    ...(own.match(/(?<![\w/$.-])[\w./-]*(?:prompt|instruction|command|task|agent)[\w./-]*\.(?:md|txt)/gi) ?? []),
    ...[...own.matchAll(/(?:^|["'])\/([\w-]+)/gm)].flatMap(([, name]) => [
      `.claude/commands/${name}.md`,
      `.claude/skills/${name}/SKILL.md`,
      `.github/commands/${name}.toml`,
    ]),
  ].filter((path) => !/AGENTS\.md$/.test(path));
  const named = [...new Set(paths)].map((path) => run.repository.peek(path.replace(/^\.\//, '')) ?? '');
  return [own, ...variables, ...written, ...named].join('\n');
}

function toldVariables({ node }: Step, task: string): Record<string, string> {
  if (node.run !== undefined) return {};
  const plain = task.replace(/\$\{\{.*?\}\}/g, '');
  const isTold = (name: string): boolean => task.startsWith('/') || new RegExp(`\\b${name}\\b`).test(plain);
  return Object.fromEntries(
    Object.entries(mapping(node.env))
      .map(([name, value]) => [name, String(value ?? '')] as const)
      .filter(
        ([name, value]) =>
          /^(?!.*(?:TOKEN|KEY|SECRET|PASSW))\w+$/i.test(name) && isTold(name) && !CREDENTIAL.test(value),
      ),
  );
}

/** The files that the task and a later step both name, and that nothing else makes. */
function filesForLaterSteps(step: Step, task: string): string[] {
  // A step that only clears a file makes nothing.
  const steps = siblingsOf(step).map((node) => JSON.stringify(node).replace(/\b(?:rm|touch) [^\\;&|]*/g, ''));
  const [earlier, later] = [steps.slice(0, indexOf(step)).join(), steps.slice(indexOf(step) + 1).join()];
  const isRedirected = (name: string): boolean =>
    new RegExp(`(?:>|\\btee(?: -a)?|\\s-o|--output[\\w-]*) *"?${name.replaceAll('.', '\\.')}`).test(
      String(step.node.run ?? ''),
    );
  return [...new Set(task.match(/(?<![\w/$.}\uE000-])[\w./-]*\w\.(?:md|txt|json)\b/g))].filter(
    (name) =>
      later.includes(name) &&
      !earlier.includes(name) &&
      !name.includes('..') &&
      !isRedirected(name) &&
      (name.startsWith('/') || step.job.run.repository.peek(name.replace(/^\.\//, '')) === undefined),
  );
}

function lostTools(names: readonly string[]): string[] {
  const others = names
    .filter((name) => !COVERED.test(name) && !GENERAL.test(name) && !name.startsWith("the pull request's"))
    .map((name) => `\`${name}\``);
  const more = others.length > MAX_NAMES ? ` or ${others.length - MAX_NAMES} more tools` : '';
  return others.length > 0 ? [`use ${others.slice(0, MAX_NAMES).join(', ')}${more}`] : [];
}

/** Reads the duties from the tools that the agent is given, and from its task where those are general. */
export function dutiesOf(calls: readonly LlmCall[]): Duties {
  const call = calls[0] as LlmCall;
  const { step } = call;
  const task = taskOf(step);
  const tools = calls.flatMap((each) => each.tools);
  const names = [...new Set(tools.map(({ grant }) => grant.name))];
  const granted = names.join('\n');
  const hasShell = tools.some(({ act }) => act === RUN);
  const isGeneral = names.some((name) => GENERAL.test(name)) || tools.some(({ grant }) => can(grant, RUN));
  const does = (byTool: RegExp, byTask: RegExp): boolean => byTool.test(granted) || (isGeneral && byTask.test(task));
  const thread = threadOf(calls, granted + task);

  const canEdit = tools.some(({ grant }) => can(grant, EDIT, RUN));
  const mayPush =
    step.job.files.checkouts.size > 0 &&
    (tools.some(({ act }) => act === PUSH) || (isGeneral && step.job.scopes.includes('contents')));
  const isPushedLater = canEdit && usesOfFiles(calls).some(({ kind }) => kind === 'push');
  const isAuthor = isGeneral && /git config.{0,20} user\.(?:name|email)/.test(JSON.stringify(siblingsOf(step)));
  const changes =
    isPushedLater || (mayPush && (isAuthor || does(/git[ :](?:push|\*)|\(git\)|gh pr create/, ASKS_FOR_CHANGES)));
  const isUsed = isReplyUsed(call);
  const files = canEdit && !changes && !isUsed ? filesForLaterSteps(step, task) : [];

  // Where later steps do the agent's work, it has a deed of its own only if it is told the very command.
  const isServed = isPushedLater || files.length > 0;
  const isTriage = isServed
    ? /--add-label/.test(task)
    : /label|triage/i.test(task) || (task.startsWith('/') && thread.kind !== 'pr');
  const edits = (flag: string): boolean => new RegExp(`gh (?:issue|pr) edit[^\\n]*--${flag}`).test(task);
  const labels =
    /gh (?:issue|pr) edit|update_issue|issue_write|label(?! list)/.test(granted) || (isGeneral && isTriage);
  const opensIssues = does(
    /gh issue create|create_issue(?!_)/,
    /gh issue create|\b(?:open|create|file) (?:an? |one )(?:new )?(?:GitHub )?issue/i,
  );
  const mayPost = isGeneral || tools.some(({ grant }) => can(grant, COMMENT));
  const comment =
    does(
      /comment|review/i,
      isServed ? /gh (?:issue|pr) comment/ : /comment|respon[ds]|repl(?:y|ies)|answer|review|^\//i,
    ) ||
    (mayPost && !labels && !isServed && !opensIssues);
  const wanted: Record<DeedName, boolean> = {
    labels,
    remove_labels: labels && /remove[- _](?:\S+ ){0,3}label/i.test(task),
    title: mayPost && edits('title'),
    body: mayPost && edits('body'),
    comment,
    close: does(/gh issue close/, /gh issue close|\bclose (?:the|this|it)\b/i),
  };
  const acts = /gh (?:issue|pr) (?:comment|edit|close|create|review)/.test(granted + (isGeneral ? task : ''));
  return {
    thread,
    isReplyUsed: isUsed,
    deeds: isUsed ? [] : (Object.keys(wanted) as DeedName[]).filter((name) => wanted[name]),
    opensIssues: opensIssues && !isUsed,
    files,
    changes,
    needsLabels: labels || (isGeneral && /label/i.test(task)),
    searches: does(/gh (?:issue list|search)|(?:list|search)_issues/, /duplicate|similar|related issue/i),
    readsFailedRun: calls.some((each) => each.step.scenario.event === 'workflow_run'),
    readsReview: calls.some((each) => each.step.scenario.event.startsWith('pull_request_review')),
    variables: toldVariables(step, task),
    lost: [
      ...OTHER_DEEDS.filter(([sign]) => sign.test(granted) || sign.test(task)).map(([, phrase]) => phrase),
      ...(isUsed && acts ? ['post or label anything itself'] : []),
      ...(mayPush && !changes ? ['push changes'] : []),
      ...(isGeneral || hasShell ? ['run commands'] : []),
      ...lostTools(names),
    ],
  };
}
