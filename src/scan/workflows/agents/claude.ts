import { Flags } from '../../../clients/flags.ts';
import type { Permissions } from '../../../clients/permissions.ts';
import { Setting } from '../../../clients/setting.ts';
import { hasThread } from '../events/payload.ts';
import { COMMENT, EDIT, PUSH } from '../runner/acts.ts';
import type { Arguments } from '../runner/arguments.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import { TEMP, WORKSPACE } from '../runner/files.ts';
import type { Step } from '../runner/state.ts';
import type { Change } from '../syntax/place.ts';
import { isSecret, secretTaint, type Taint } from '../values/taint.ts';
import { fieldOf, HOLE, literal, UNKNOWN, unknown, type Value, withoutSecrets } from '../values/value.ts';
import {
  type Agent,
  admitsAnyone,
  doesNoTask,
  restoreActorCheck,
  secretInputs,
  shapedBy,
  startAction,
  startCommand,
} from './agent.ts';
import { claudeArguments, isOlderAction } from './claude-args.ts';
import { givenAt, JobProject, PlaceAnchor } from './job-project.ts';
import { flagsOf, type Granted, grantsOf, installedVersion, startedBy, variablesOf } from './permissions.ts';
import { PROGRAMS } from './programs.ts';

const HANDLED_EVENT = /^(?:issues|issue_comment|pull_request(?:_target|_review|_review_comment)?|workflow_run)$/;
const SUBCOMMANDS = /^(?:mcp|config|update|install|doctor|plugins?|setup-token|auth|agents|migrate-installer)$/;
const PROMPTS = [
  'prompt',
  'direct_prompt',
  'override_prompt',
  'custom_instructions',
  'system_prompt',
  'append_system_prompt',
];

/** Under `workflow_run` the action has checked the actor since 1.0.185. */
const checksActor = (step: Step): boolean => step.scenario.event !== 'workflow_run' || !isOlderAction(step, 185);

/** The inputs by which an outsider gets past the action's check of the actor. */
function openings(step: Step): Change[] {
  const inputs = [...(step.isOn('github_token') ? ['allowed_non_write_users'] : []), 'allowed_bots'];
  return inputs.filter((input) => admitsAnyone(step.input(input))).map((input) => restoreActorCheck(step, input));
}

const USER_SETTINGS = '~/.claude/settings.json';

/** From 1.0.74 the main action takes `.claude` from the base branch, when the event is about a pull request. */
const restoresSettings = (step: Step): boolean =>
  /^(?:pull_request|issue_comment)/.test(step.scenario.event) && !isOlderAction(step, 74) && step.version[0] !== 0;

function grantedByAction(step: Step, prompt: Value, args: Arguments, isBase: boolean): Granted {
  const project = new JobProject(step);
  const place = step.inputPlace('settings');
  const unread: Grant[] = [];
  if (step.isOn('settings')) {
    // The action writes this input into the user's own file.
    const given = project.readGiven(givenAt(step.input('settings').text, place));
    const written = project.written(USER_SETTINGS, given?.value, place);
    if (written)
      project.overlay.set(USER_SETTINGS, Setting.stack(project.read(USER_SETTINGS) ?? Setting.NONE, written));
    else unread.push({ name: 'settings that could not be read', acts: [], isUnknown: true, place });
  }
  const input = (name: string, flag: string, text = step.input(name).text): Flags =>
    text === '' ? Flags.NONE : new Flags([flag, text], new PlaceAnchor(step.inputPlace(name)));
  const byMode = { agent: 'Edit', 'experimental-review': 'Edit,Bash(gh issue comment:*)', none: '' };
  const flags = Flags.join(
    input('allowed_tools', '--allowedTools'),
    input('disallowed_tools', '--disallowedTools'),
    input('mcp_config', '--mcp-config'),
    input('mode', '--allowedTools', byMode[(!isBase && earlyMode(step)) || 'none']),
    flagsOf(args, step.inputPlace('claude_args')),
  );
  const cloud = ['use_bedrock', 'use_vertex']
    .filter((name) => step.isOn(name))
    .map((name) => [`CLAUDE_CODE_${name.toUpperCase()}`, literal('1')] as const);
  const env = variablesOf(new Map([...step.env, ...cloud]), step);
  // The releases up to 1.0.200 install 2.1.240 or an earlier one.
  const version = isOlderAction(step, 201) || /@(?:beta|v0)/.test(String(step.node.uses)) ? '2.1.240' : undefined;
  const start = { project, flags, env, version, prompts: [givenAt(prompt.text, step.inputPlace('prompt'))] };
  const { grants, permissions } = grantsOf('claude-code', step, start, !isBase && restoresSettings(step));
  return { grants: [...grants, ...unread], permissions };
}

/** The text of the slash commands that the prompt uses. */
const instructionsOf = ({ invoked = [] }: Permissions): Value[] =>
  invoked.flatMap((skill) => (skill ? literal(skill.file.text) : []));

/** In tag mode the action answers in the thread, and lets the model edit, commit and push. */
function tagModeTools(step: Step): Grant[] {
  const advice = 'Give the action a `prompt` and no `track_progress`, or a `github_token` that cannot write contents.';
  return [
    { name: 'Edit', acts: [EDIT] },
    { name: 'git push', acts: [PUSH], advice, place: step.inputPlace('track_progress') },
    {
      name: 'update_claude_comment',
      acts: [COMMENT],
      advice: 'Treat this comment as the words of whoever steered the LLM.',
    },
  ];
}

/** Before v1, `mode` chose among three ways to run. These two let the model edit, and do not set up git. */
function earlyMode(step: Step): 'agent' | 'experimental-review' | undefined {
  const { text } = step.input('mode');
  return (text === 'agent' || text === 'experimental-review') && !step.version[0] ? text : undefined;
}

/** Without `github_token` the action gets an App's token, which can write whatever `permissions` says. */
function takeToken(step: Step): readonly Taint[] {
  const { job } = step;
  const mode = earlyMode(step);
  if (mode === 'experimental-review') return fieldOf(step.scope('github'), 'token').taints;
  const advice = `Pass the job's own token as \`github_token\`. Without it the action ${mode ? 'holds' : 'writes to `.git/config`'} an App's token that can push.`;
  const token = step.isOn('github_token')
    ? step.input('github_token').taints
    : [{ ...secretTaint('app-token', "the Claude App's token", step.place.child('uses')), advice }];
  job.pushesWith ??= token.filter(isSecret).find(({ isJobToken }) => !isJobToken);
  step.outputs.set('github_token', unknown(token));
  if (mode) return token;
  // It takes the checkout's credential off the disk, and puts its own there unless outsiders may be let in.
  job.files.removeGitCredentials();
  if (!step.isOn('allowed_non_write_users') && job.files.checkouts.has(WORKSPACE))
    job.files.append(`${WORKSPACE}/.git/config`, unknown(token));
  return token;
}

function runAction(step: Step): void {
  const isBase = step.action.endsWith('base-action');
  const { job, scenario } = step;
  const changes = isBase ? [] : openings(step);
  step.fails =
    !isBase &&
    scenario.by === 'outsider' &&
    checksActor(step) &&
    (changes.length === 0 || !HANDLED_EVENT.test(scenario.event));
  if (step.fails) return;
  const promptFile = step.inputFile('prompt_file');
  const args = claudeArguments(step);
  const prompt = [
    ...PROMPTS.map((name) => step.input(name)),
    promptFile,
    unknown(withoutSecrets(step.input('claude_args').taints)),
  ];
  const { grants, permissions } = grantedByAction(
    step,
    prompt.find(({ text }) => text !== '') ?? UNKNOWN,
    args,
    isBase,
  );
  const mode = isBase ? undefined : earlyMode(step);
  const isTagMode = !isBase && !mode && hasThread(scenario) && (!step.isOn('prompt') || step.isOn('track_progress'));
  const isLogged =
    /@(?:beta|v0)/.test(String(step.node.uses)) || step.isOn('show_full_output') || step.isOn('display_report');
  const request = {
    agent: 'claude',
    prompt: [...prompt, ...instructionsOf(permissions)],
    keys: [...secretInputs(step, /api_key|oauth_token|claude_env/), ...(isBase ? [] : takeToken(step))],
    grants: [...grants, ...(isTagMode ? tagModeTools(step) : [])],
    readsThread: isTagMode || mode === 'experimental-review',
    unreadPrompt: permissions.invoked?.includes(undefined) || promptFile.text === HOLE,
    changes,
  };
  const reply = startAction(step, request, isLogged);
  const log = `${TEMP}/claude-execution-output.json`;
  job.files.write(log, reply);
  step.outputs
    .set('execution_file', literal(log))
    .set('structured_output', shapedBy(reply, args.value('--json-schema')?.text));
  step.otherOutputs = (name) => (/^(?:result|response|output)$/.test(name) ? reply : UNKNOWN);
}

function runCommand(command: Command): Value | undefined {
  const { step, args, input } = command;
  if (doesNoTask(command, SUBCOMMANDS)) return undefined;
  const texts = [...args.words.filter((_, at) => !/^--(?!print)/.test(args.words[at - 1]?.text ?? '')), input];
  const { grants, permissions } = grantsOf('claude-code', step, {
    ...startedBy(command),
    version: installedVersion(step, 'claude-code'),
    prompts: texts.filter(({ text }) => text.trimStart().startsWith('/')).map(({ text }) => givenAt(text, step.place)),
  });
  const files = args.values(['--system-prompt-file', '--append-system-prompt-file']).map(command.read);
  return startCommand(command, {
    agent: 'claude',
    prompt: [...instructionsOf(permissions), ...files],
    grants,
    unreadPrompt: permissions.invoked?.includes(undefined),
  });
}

export const claude: Agent = {
  actions: /^[\w-]+\/claude-code-(?:base-action|action(?:\/base-action)?)$/,
  runAction,
  programs: PROGRAMS.claude,
  runCommand,
};
