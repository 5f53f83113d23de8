import { COMMENT, can, EDIT, PUSH, RUN } from '../../runner/acts.ts';
import type { LlmCall } from '../../runner/call.ts';
import { isOnlyLogged, isReplyUsed } from '../losses.ts';
import { siblingsOf, usesOfFiles } from '../steps.ts';
import { type Thread, threadOf } from '../thread.ts';
import { ownSchema } from './agents.ts';
import type { DeedName } from './deeds.ts';
import { deliversElsewhere, GENERAL, isOutOfReach, lostDeeds, onlyTalks } from './lost.ts';
import {
  ASKS_FOR_CHANGES,
  askedIn,
  exportedForLaterSteps,
  filesForLaterSteps,
  listsTools,
  ownServer,
  taskOf,
  toldVariables,
  usesGitHubServer,
} from './task.ts';

/** What an agent is there to do, as far as a plain step can do it in its place. */
export interface Duties {
  thread: Thread;
  /** The workflow acts on the reply, whose form must therefore stay. */
  isReplyUsed: boolean;
  deeds: DeedName[];
  opensIssues: boolean;
  /** The files that it writes for later steps. */
  files: string[];
  /** The variables that it exports for later steps. */
  exported: string[];
  /** The workflow already gives the reply a schema. */
  hasSchema: boolean;
  /** It changes the project's files, and it or a later step pushes them. */
  changes: boolean;
  /** It pushed them itself. */
  pushes: boolean;
  needsLabels: boolean;
  /** It looks through other issues, as for duplicates. */
  searches: boolean;
  readsFailedRun: boolean;
  readsHistory: boolean;
  readsReleases: boolean;
  /** It goes through pull requests as well as issues. */
  listsPulls: boolean;
  /** A review or a comment on a line may start it, and the thread does not list those. */
  readsReview: boolean;
  /** The variables of its step that its prompt tells it to look at, and that are no secret. */
  variables: Record<string, string>;
  /** What it could do and no longer can, each as a phrase that follows "can no longer". */
  lost: string[];
  /** What it is there for is among that. */
  endsJob: boolean;
  /** Why it may be, as a sentence. */
  doubt?: string;
}

const ONLY_READS = /triage|label|review|summar|classif|duplicate|answer|analy[sz]|respon[ds]|report/i;
const ASKS_FOR_WORDS = /comment|respon[ds]|repl(?:y|ies)|answer|review|summar|suggest|explain|\bask\b|^\//i;
const ACTING_COMMAND =
  /gh (?:issue|pr) (?:comment|edit|close|create|review)|add_issue_comment|(?:update|create)_issue|\/reviews\W+-(?:X|-method|-input)/g;
const BY_LINE =
  /inline[_ -](?:review )?comment|review_comment|pending_review|pulls\/\S+\/(?:comments|reviews)|\/code-review\b/i;

/** An agent's task and tools. */
class Role {
  readonly task: string;
  readonly asked: string;
  /** The names of its workflow, job and step, which are often English where the prompt is not. */
  readonly title: string;
  readonly names: string[];
  readonly granted: string;
  readonly isGeneral: boolean;
  readonly mayPost: boolean;

  constructor(calls: readonly LlmCall[]) {
    const grants = calls.flatMap(({ tools }) => tools.map(({ grant }) => grant));
    const { step } = calls[0] as LlmCall;
    this.task = taskOf(step);
    this.title = [step.job.workflow.top.name, ...step.job.trail, step.node.name].join(' ');
    this.asked = askedIn(this.task);
    this.names = [...new Set(grants.map(({ name }) => name))];
    this.granted = this.names.join('\n');
    this.isGeneral = grants.some((grant) => GENERAL.test(grant.name) || can(grant, RUN));
    this.mayPost = this.isGeneral || grants.some((grant) => can(grant, COMMENT));
  }

  /** The tools tell, and the task where those are general. */
  does(byTool: RegExp, byTask: RegExp): boolean {
    return byTool.test(this.granted) || (this.isGeneral && byTask.test(this.asked));
  }
}

/** Where later steps do the agent's work (`isServed`), it has a deed of its own only if it is told the very command. */
function deedsOf(role: Role, thread: Thread, isServed: boolean): DeedName[] {
  const { task, asked, granted, isGeneral, mayPost } = role;
  const isTriage = isServed
    ? /--add-label/.test(asked)
    : /label|triage|gh issue edit/i.test(asked) ||
      /label|triage/i.test(role.title) ||
      (task.startsWith('/') && thread.kind !== 'pr');
  const edits = (flag: string): boolean => new RegExp(`gh (?:issue|pr) edit[^\\n]*--${flag}`).test(asked);
  const labels =
    /gh (?:issue|pr) edit|update_issue|issue_write|label(?! list)/.test(granted) || (isGeneral && isTriage);
  const mayEdit = isGeneral || /gh (?:issue|pr) edit|update_issue|issue_write/.test(granted);
  const wanted: Record<DeedName, boolean> = {
    labels,
    remove_labels: labels && /\b(?:remov|replac|swap|drop)/i.test(asked),
    assignees: mayEdit && /--add-assignee|\bassign (?:it|this|the (?:issue|PR|pull request))\b|assignees/i.test(asked),
    title: mayEdit && (edits('title') || /\b(?:update|rewrite|improve|edit|translate) (?:\w+ ){0,2}title/i.test(asked)),
    body: mayEdit && (edits('body') || /\b(?:update|rewrite|edit) the (?:issue|PR) (?:body|description)/i.test(asked)),
    line_comments: mayPost && (thread.kind === 'pr' || thread.kind === 'either') && BY_LINE.test(granted + asked),
    comment: role.does(/comment|review/i, isServed ? /gh (?:issue|pr) comment/ : ASKS_FOR_WORDS),
    close:
      role.does(/gh (?:issue|pr) close/, /gh (?:issue|pr) close/) ||
      (mayEdit && /\bclose (?:the|this|it|as)\b|state\W+closed/i.test(asked)),
    reopen: role.does(/gh issue reopen/, /gh issue reopen/),
  };
  return (Object.keys(wanted) as DeedName[]).filter((name) => wanted[name]);
}

/** Reads the duties from the tools that the agent is given, and from its task. */
export function dutiesOf(calls: readonly LlmCall[]): Duties {
  const call = calls[0] as LlmCall;
  const { step } = call;
  const role = new Role(calls);
  const { task, asked, granted, isGeneral } = role;
  const tools = calls.flatMap((each) => each.tools);
  const thread = threadOf(calls, granted + task);

  const hasShell = tools.some(({ act }) => act === RUN);
  const canEdit = tools.some(({ grant }) => can(grant, EDIT, RUN));
  const mayPush =
    step.job.files.checkouts.size > 0 &&
    (tools.some(({ act }) => act === PUSH) || (isGeneral && step.job.scopes.includes('contents')));
  const isPushedLater = canEdit && usesOfFiles(calls).some(({ kind }) => kind === 'push');
  const isAuthor = isGeneral && /git config.{0,20} user\.(?:name|email)/.test(JSON.stringify(siblingsOf(step)));
  const mustChange =
    isPushedLater || (mayPush && (isAuthor || role.does(/git[ :](?:push|\*)|\(git\)|gh pr create/, ASKS_FOR_CHANGES)));
  // An agent that does whatever a comment says may be asked for a change.
  const changes = mustChange || (mayPush && canEdit && !ONLY_READS.test(`${asked} ${role.title}`));

  const told = role.mayPost ? (asked.match(ACTING_COMMAND) ?? []) : [];
  const hasSchema = ownSchema(step) !== undefined;
  const actsToo = told.length > 0 || (hasSchema && role.does(/comment|review|issue edit/i, /\bpost\b/i));
  const isUsed = isReplyUsed(call) && !(actsToo && (hasSchema || isOnlyLogged(call)));
  const exported = isUsed ? [] : exportedForLaterSteps(step, task);
  const files = canEdit && !changes && !isUsed ? filesForLaterSteps(step, task) : [];
  const isServed = isPushedLater || files.length + exported.length > 0;
  const opensIssues = role.does(
    /gh issue create|create_issue(?!_)/,
    /gh issue create|(?<!please |to )\b(?:open|create|file) (?:an? |one )(?:new )?(?:GitHub )?issue/i,
  );
  const deeds = deedsOf(role, thread, isServed);
  const isUnsaid = deeds.length === 0 && !isServed && !opensIssues && !isUsed;
  if (isUnsaid && role.mayPost) deeds.push('comment');

  const isOnlyTalk = !isServed && !isUsed && !changes && told.length === 0;
  const lost = [
    ...(isUsed && told.length > 0 ? ['post or label anything itself'] : []),
    ...(mayPush && !changes ? ['push changes'] : []),
    ...lostDeeds(asked, role.names),
  ];
  const saysHow = told.length > 0 || isUsed || (/\blabel/i.test(asked) && !task.startsWith('/'));
  const isSpelledOut = !changes && saysHow && ONLY_READS.test(role.title) && onlyTalks(asked);
  const isGuess =
    ((isGeneral || hasShell) && !listsTools(step.node) && !isSpelledOut) || /set at run time/.test(granted);
  const server = ownServer(step);
  const doubts = [
    server && `It no longer has the MCP server \`${server}\`.`,
    usesGitHubServer(step.node) && !/mcp_/.test(granted) && "What it did through GitHub's MCP server is a guess.",
    isGuess && 'It can no longer run commands, and what it ran them for is a guess.',
    lost.some((phrase) => !/^use `web_?fetch`$/i.test(phrase)) && 'It could do more than the new steps do.',
  ];
  return {
    thread,
    isReplyUsed: isUsed,
    deeds: isUsed ? [] : deeds,
    opensIssues: opensIssues && !isUsed,
    files,
    exported,
    hasSchema,
    changes,
    pushes: changes && !isPushedLater,
    needsLabels: deeds.includes('labels') || (isGeneral && /label/i.test(task)),
    searches: role.does(/gh (?:issue list|search)|(?:list|search)_issues/, /duplicate|similar|related issue/i),
    readsFailedRun: calls.some((each) => each.step.scenario.event === 'workflow_run') && /fail|\blogs?\b/i.test(task),
    readsHistory: step.job.files.checkouts.size > 0 && role.does(/git (?:log|show)/, /git (?:log|show)|commits\b/),
    readsReleases: role.does(/gh release (?:list|view)/, /gh release (?:list|view)/),
    listsPulls: thread.kind === 'many' && role.does(/gh pr list|list_pull/, /gh pr list|pull requests|\bPRs\b/),
    readsReview: calls.some((each) => each.step.scenario.event.startsWith('pull_request_review')),
    variables: toldVariables(step, task),
    lost,
    endsJob:
      isOutOfReach(asked) ||
      (isUsed && told.some((command) => !command.endsWith('comment'))) ||
      (isOnlyTalk && deliversElsewhere(asked)),
    doubt: doubts.find((doubt) => typeof doubt === 'string'),
  };
}
