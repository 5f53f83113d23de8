import { Flags } from '../../../clients/flags.ts';
import { can, EDIT, PUSH } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import type { Request } from '../runner/llm.ts';
import type { Step } from '../runner/state.ts';
import type { Change } from '../syntax/place.ts';
import { secretTaint } from '../values/taint.ts';
import type { Value } from '../values/value.ts';
import { type Agent, doesNoTask, startAction, startCommand } from './agent.ts';
import { JobProject } from './job-project.ts';
import { grantsOf, type StepStart, startedBy, variablesOf } from './permissions.ts';
import { PROGRAMS } from './programs.ts';

function toolsOf(step: Step, start: StepStart): Grant[] {
  const advice = 'Set `OPENCODE_PERMISSION` to deny `bash`, `edit` and `webfetch`, which opencode allows by default.';
  const text = `'{"bash": "deny", "edit": "deny", "webfetch": "deny"}'`;
  const change: Change = {
    kind: 'remove-tool',
    summary: advice,
    place: step.place.child('env'),
    key: 'OPENCODE_PERMISSION',
    text,
  };
  return grantsOf('opencode', step, start).grants.map((grant) =>
    /^(?:bash|edit|webfetch)$/.test(grant.name) ? { ...grant, advice, change } : grant,
  );
}

/** Its GitHub mode checks the actor, reads the thread, and commits what it changed. */
function githubMode(step: Step, start: StepStart): Omit<Request, 'place'> {
  const keys = step.isOn('use_github_token') ? [] : [secretTaint('app-token', "the opencode App's token", step.place)];
  const tools = toolsOf(step, start);
  const commits: Grant[] = tools.some((grant) => can(grant, EDIT)) ? [{ name: 'its commits', acts: [PUSH] }] : [];
  return { agent: 'opencode', prompt: [step.input('prompt')], grants: [...tools, ...commits], keys, readsThread: true };
}

function runAction(step: Step): void {
  step.fails = step.scenario.by === 'outsider';
  if (step.fails) return;
  const flags = new Flags(['--agent', step.input('agent').text]);
  startAction(step, githubMode(step, { project: new JobProject(step), flags, env: variablesOf(step.env, step) }));
}

function runCommand(command: Command): Value | undefined {
  const { step, args } = command;
  const [first, second] = args.operands(['--model', '-m', '--agent', '--log-level']).map(({ text }) => text);
  if (doesNoTask(command)) return undefined;
  if (first === 'github' && second === 'run') {
    step.scenario.dependsOnActor = true;
    return step.scenario.by === 'outsider' ? undefined : startCommand(command, githubMode(step, startedBy(command)));
  }
  if (first !== 'run' && !args.flag('-p', '--prompt')) return undefined;
  const prompt = args.values(['--file', '-f']).map(command.read);
  return startCommand(command, {
    agent: 'opencode',
    prompt,
    grants: toolsOf(step, startedBy(command)),
  });
}

export const opencode: Agent = { actions: /\/opencode\/github$/, runAction, programs: PROGRAMS.opencode, runCommand };
