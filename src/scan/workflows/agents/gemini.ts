import { Flags } from '../../../clients/flags.ts';
import { can, EDIT, NETWORK, RUN } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import { locate, WORKSPACE } from '../runner/files.ts';
import type { Step } from '../runner/state.ts';
import type { Change } from '../syntax/place.ts';
import { mapping } from '../syntax/workflow.ts';
import { secretTaint } from '../values/taint.ts';
import type { Value } from '../values/value.ts';
import { type Agent, doesNoTask, secretInputs, startAction, startCommand } from './agent.ts';
import { givenAt, JobProject } from './job-project.ts';
import { grantsOf, installedVersion, startedBy, variablesOf } from './permissions.ts';
import { PROGRAMS } from './programs.ts';

const SETTINGS = '.gemini/settings.json';
/** Qwen Code is a fork of this version of Gemini CLI, with the same flags and settings. */
const QWEN_VERSION = '0.8.0-qwen';

const folderOf =
  (agent: string) =>
  (path: string): string =>
    path.replace('.gemini/', `.${agent}/`);

/** The action writes its settings over the project's, and always passes `--yolo`. */
function actionGrants(step: Step, agent: string): Grant[] {
  const input = step.inputs.has('settings_json') ? 'settings_json' : 'settings';
  const project = new JobProject(step, WORKSPACE, folderOf(agent));
  const place = step.inputPlace(input);
  const given = step.isOn(input) ? project.readGiven(givenAt(step.input(input).text, place)) : undefined;
  const written = project.written(SETTINGS, given?.value, place);
  if (written) project.overlay.set(SETTINGS, written);
  const settings = mapping(given?.value);
  const advice =
    'The action approves every tool. List those that it needs under `tools.core` in `settings`, and leave out the shell.';
  const narrowed = JSON.stringify({ ...settings, tools: { ...mapping(settings.tools), core: ['read_file'] } }, null, 2);
  const change: Change | undefined = String(mapping(step.node.with)[input]).includes('${{')
    ? undefined
    : {
        kind: 'remove-tool',
        summary: 'Set `tools.core` to reading files.',
        place: step.place.child('with'),
        key: input,
        text: `|\n${narrowed}`,
      };
  const version = agent === 'qwen' ? QWEN_VERSION : /^v?(\d[\d.]+)/.exec(step.input('gemini_cli_version').text)?.[1];
  const start = { project, flags: new Flags(['--yolo']), env: variablesOf(step.env, step), version };
  // That flag is written nowhere, so what it grants has no place.
  const isByFlag = (grant: Grant): boolean => !grant.place && !grant.advice && can(grant, RUN, EDIT, NETWORK);
  return grantsOf('gemini-cli', step, start).grants.map((grant) =>
    isByFlag(grant) ? { ...grant, advice, change } : grant,
  );
}

function runAction(step: Step): void {
  const agent = step.action.includes('qwen') ? 'qwen' : 'gemini';
  const prompt = step.input('prompt');
  const grants = actionGrants(step, agent);
  if (step.isOn('extensions'))
    grants.push({ name: 'its extensions', acts: [], isUnknown: true, place: step.inputPlace('extensions') });
  const keys = [...secretInputs(step, /key$/)];
  if (step.isOn('gcp_workload_identity_provider'))
    keys.push(
      secretTaint(
        'cloud-credentials',
        'the Google Cloud access token',
        step.inputPlace('gcp_workload_identity_provider'),
      ),
    );
  const name = /^\s*\/([\w:-]+)/.exec(prompt.text)?.[1]?.replaceAll(':', '/');
  const commands = name
    ? ['.gemini', '.github']
        .map((folder) => step.job.files.read(locate(`${folder}/commands/${name}.toml`)))
        .filter(({ options }) => options)
    : [];
  const reply = startAction(step, {
    agent,
    prompt: [prompt, ...commands],
    grants,
    keys,
    unreadPrompt: !!name && commands.length === 0,
  });
  step.otherOutputs = () => reply;
}

function runCommand(command: Command): Value | undefined {
  const { step, program } = command;
  if (doesNoTask(command, /^(?:mcp|extensions?|skills|hooks)$/)) return undefined;
  const version = program === 'qwen' ? QWEN_VERSION : installedVersion(step, 'gemini-cli');
  const { grants } = grantsOf('gemini-cli', step, { ...startedBy(command, folderOf(program)), version });
  return startCommand(command, { agent: program, grants });
}

export const gemini: Agent = {
  actions: /\/(?:run-gemini-cli|gemini-cli-action|qwen-code-action)$/,
  runAction,
  programs: PROGRAMS.gemini,
  runCommand,
};
