import { Flags } from '../../../clients/flags.ts';
import { can, EDIT, PUSH } from '../runner/acts.ts';
import { Arguments } from '../runner/arguments.ts';
import type { Grant } from '../runner/call.ts';
import { type Command, storeCredential } from '../runner/command.ts';
import { locate } from '../runner/files.ts';
import type { Step } from '../runner/state.ts';
import type { Change } from '../syntax/place.ts';
import { isSecret, type Taint } from '../values/taint.ts';
import { HOLE, literal, parseData, type Value } from '../values/value.ts';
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
import { JobProject, PlaceAnchor } from './job-project.ts';
import { flagsOf, grantsOf, installedVersion, startedBy } from './permissions.ts';
import { PROGRAMS } from './programs.ts';

const homeAt =
  (home: Value | undefined) =>
  (path: string): string =>
    home?.text ? path.replace(/^~\/\.codex/, () => home.text) : path;

/** The action chooses the sandbox with a flag of its own. */
function actionGrants(step: Step, args: Arguments): Grant[] {
  const isReadOnly = step.input('safety-strategy').text === 'read-only';
  const [key, flag, prefix, text] =
    step.isOn('permission-profile') && !isReadOnly
      ? ['permission-profile', '-c', 'default_permissions=', "':read-only'"]
      : ['sandbox', '--sandbox', '', 'read-only'];
  const chosen = isReadOnly ? 'read-only' : step.input(key).text || 'workspace-write';
  const own = new Flags([flag, prefix + chosen], new PlaceAnchor(step.inputPlace(key)));
  const project = new JobProject(step, locate(step.input('working-directory').text), homeAt(step.input('codex-home')));
  const flags = Flags.join(own, flagsOf(args, step.inputPlace('codex-args')));
  const change: Change = {
    kind: 'sandbox',
    summary: `Set \`${key}: ${text}\`.`,
    place: step.place.child('with'),
    key,
    text,
  };
  // A sandbox that is not written in the step has no words to replace.
  const isInput = (grant: Grant): boolean => can(grant, EDIT) && !args.flag('--sandbox', '-s', '--full-auto');
  return grantsOf('codex', step, {
    project,
    flags,
    version: /^\d[\d.]+/.exec(step.input('codex-version').text)?.[0],
  }).grants.map((grant) => (isInput(grant) ? { ...grant, change, advice: change.summary } : grant));
}

/** A proxy holds the key, and only `sudo` gets at it. */
function reachableKey(step: Step): Taint[] {
  if (!/read-only|unsafe/.test(step.input('safety-strategy').text)) return [];
  const summary = "Set `safety-strategy: drop-sudo`. With `sudo`, Codex can read the key from the proxy's memory.";
  const change: Change = {
    kind: 'move-secret',
    summary,
    place: step.place.child('with'),
    key: 'safety-strategy',
    text: 'drop-sudo',
  };
  return step
    .input('openai-api-key')
    .taints.filter(isSecret)
    .map((taint) => ({ ...taint, change }));
}

/** The action's first version took its task from a file for each label, and opened a pull request with its edits. */
function runFirstAction(step: Step): void {
  step.fails = step.scenario.by === 'outsider';
  if (step.fails) return;
  const grants: Grant[] = [...actionGrants(step, new Arguments([])), { name: 'git push', acts: [PUSH] }];
  startAction(step, { agent: 'codex', prompt: [], grants, keys: secretInputs(step, /key$|token$/), readsThread: true });
}

function runAction(step: Step): void {
  const isOpen = admitsAnyone(step.input('allow-users'));
  step.fails = step.scenario.by === 'outsider' && !isOpen;
  const dropsSudo = step.isOn('openai-api-key') && /^(?:drop-sudo)?$/.test(step.input('safety-strategy').text);
  if (dropsSudo && !step.fails && step.job.isolation.droppedSudo !== true) step.job.isolation.droppedSudo = step;
  // Without a prompt the action only installs Codex and starts the proxy.
  if (step.fails || !(step.isOn('prompt') || step.isOn('prompt-file'))) return;
  const extra = step.input('codex-args');
  const list = parseData(extra.text);
  const args = Array.isArray(list) ? new Arguments(list.map((word) => literal(String(word)))) : Arguments.parse(extra);
  const promptFile = step.inputFile('prompt-file');
  const reply = startAction(step, {
    agent: 'codex',
    prompt: [step.input('prompt'), promptFile],
    grants: actionGrants(step, args),
    keys: reachableKey(step),
    unreadPrompt: promptFile.text === HOLE,
    changes: isOpen ? [restoreActorCheck(step, 'allow-users')] : [],
  });
  const shaped = shapedBy(reply, step.input('output-schema').text || step.inputFile('output-schema-file').text);
  step.outputs.set('final-message', shaped);
  if (step.isOn('output-file')) step.job.files.write(locate(step.input('output-file').text), shaped);
}

function runCommand(command: Command): Value | undefined {
  const { step, args } = command;
  if (args.words[0]?.text === 'login') storeCredential(command, '~/.codex/auth.json');
  if (doesNoTask(command, /^(?:login|logout|mcp|mcp-server|completion|apply|features|app-server|sandbox|debug)$/))
    return undefined;
  const start = {
    ...startedBy(command, homeAt(command.env().get('CODEX_HOME'))),
    version: installedVersion(step, '/codex'),
  };
  const reply = startCommand(command, { agent: 'codex', grants: grantsOf('codex', step, start).grants });
  const file = args.value('--output-last-message', '-o');
  if (file) command.write(file, reply);
  // Whatever becomes of its last message, it logs each command and result as it goes.
  if (!/2>|&>/.test(command.source)) command.write('/dev/stderr', reply);
  return reply;
}

export const codex: Agent = {
  actions: /\/codex-action$|^openai\/codex\/\.github\/actions\/codex$/,
  runAction: (step) => (step.inputs.has('openai_api_key') ? runFirstAction(step) : runAction(step)),
  programs: PROGRAMS.codex,
  runCommand,
};
