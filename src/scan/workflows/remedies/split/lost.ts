/** A shell, or a rule wide enough that only the prompt tells what it is used for. */
export const GENERAL =
  /^(?:Bash|run_shell_command|ShellTool|terminal|(?:sandboxed )?shell)(?:\((?:\*|gh(?: api| issue| pr)?[ :]*\*?|(?:bash |sh |\.\/|\.github\/|scripts\/)[^)]*)\))?$|^mcp__github$|^execute_command$/i;
/** What the input files and the later job stand in for. */
const COVERED =
  /^(?:Read|Glob|Grep|LS|Task|TodoWrite|Skill|Edit|MultiEdit|Write|view|apply_patch|read_\w+|write_file|replace|glob|grep\w*|list_directory|search_file_content|update_claude_comment|git push)(?:\(|$)|\((?:gh (?:(?:issue|pr) (?:view|list|diff|comment|edit|close|reopen|create|review)|label list|release list|search)|git (?:add|commit|push|checkout|switch|status|diff|log|grep|config|rm|branch)|echo|cat|head|tail|grep|ls|find|jq|printenv|pwd|wc)\b|(?:get|list|search|add|update)_(?:issue|label|pull_request|comment)|(?:issue|pull_request)_(?:read|write)|inline_comment|pull_request_review/i;

/** A tool as a prompt would speak of it: without its server, or as the command of its rule. */
export const spokenName = (tool: string): string => tool.replace(/^mcp__.+?__|^mcp_[a-z]+_|^\w+\(|[ :*]*\)$/g, '');

const MERGES = /gh pr merge|merge_pull_request/;
/** No plain step does these in the agent's place. */
const OTHER_DEEDS: [sign: RegExp, phrase: string][] = [
  [/gh label create|\bcreate (?:\w+ ){0,3}labels?\b/i, 'make new labels'],
  [/--add-project|--milestone|gh project|issue edit.*--type\b/, 'set projects, milestones or issue types'],
  [/--approve|--request-changes|\bAPPROVE\b|REQUEST_CHANGES/, 'approve or request changes'],
  [
    /--edit-last|(?:-X|--method) *(?:PATCH|DELETE)|minimizeComment|resolveReviewThread/,
    'edit or hide earlier comments',
  ],
  [/gh issue (?:lock|transfer|delete|pin)/, 'lock, move, pin or delete issues'],
  [/gh workflow run|gh run rerun|\/dispatches/, 'start workflows'],
  [/gh release (?:create|edit)/, 'make releases'],
  [MERGES, 'merge'],
];

const SERVICE =
  /\b(?:send|post|create|file|write|publish)\b[^.\n]{0,60}\b(Slack|Discord|Linear|Jira|Notion|Telegram)\b/i;
const MAX_NAMES = 4;

function named(verb: string, names: readonly string[]): string[] {
  const shown = names.slice(0, MAX_NAMES).map((name) => `\`${name}\``);
  const more = names.length > MAX_NAMES ? ` or ${names.length - MAX_NAMES} more` : '';
  return names.length > 0 ? [`${verb} ${shown.join(', ')}${more}`] : [];
}

/** What an agent is asked for, or has tools for, and no longer can do. Each phrase follows "can no longer". */
export function lostDeeds(asked: string, tools: readonly string[]): string[] {
  const others = tools
    .filter((name) => !COVERED.test(name) && !GENERAL.test(name) && !name.startsWith("the pull request's"))
    .filter((name) => asked.includes(spokenName(name)) || tools.length < 12);
  const service = SERVICE.exec(asked)?.[1];
  return [
    ...OTHER_DEEDS.filter(([sign]) => sign.test(asked)).map(([, phrase]) => phrase),
    ...(service ? [`reach ${service}`] : []),
    ...named('use', others),
  ];
}

/** Words for work that takes a shell, and commands that no input file and no later step stands in for. */
const NEEDS_SHELL =
  /\b(?:reproduc\w+|execute|compile|install|clone|download|fix it|implement|(?:run|use)s? (?:\w+ ){0,3}(?:tests?|build|lint\w*|scripts?|commands?|web|mcp)|web ?(?:search|fetch)|curl|wget|np[mx]|pnpm|yarn|python3?|pytest|cargo|docker|git [a-z]+)\b|\bgh (?!(?:issue|pr) (?:view|diff|comment|edit|close)|(?:issue|label) list|search issues|cli\b)[a-z]|\.(?:sh|py|m?js)\b|[^\p{Script=Latin}\P{L}]{2}/iu;

/** Whether a task shows that its shell is there only to read and answer threads. One in another script cannot. */
export const onlyTalks = (asked: string): boolean => !NEEDS_SHELL.test(asked);

/** Whether what the task is for lies out of a plain step's reach, even where a part of it is kept. */
export const isOutOfReach = (asked: string): boolean => MERGES.test(asked) || /gh release create/.test(asked);

/** Whether the task sends its result somewhere other than the thread. */
export const deliversElsewhere = (asked: string): boolean =>
  SERVICE.test(asked) || /\bcurl\b.*(?:-X *POST|--data|-d )|webhook|GITHUB_(?:ENV|OUTPUT)/i.test(asked);
