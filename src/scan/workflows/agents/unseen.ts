import { PUSH, RUN } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import { WORKSPACE } from '../runner/files.ts';
import { holdsLlmKey } from '../runner/llm.ts';
import { addOutlet } from '../runner/outlets.ts';
import type { Step } from '../runner/state.ts';
import { AGENT_NAME, namesAgent } from '../syntax/hints.ts';
import { mapping } from '../syntax/workflow.ts';
import type { Taint } from '../values/taint.ts';
import { isSecret, isText } from '../values/taint.ts';
import { interpolate } from '../values/template.ts';
import { fromData, taintsOf, unknown, type Value, withoutSecrets } from '../values/value.ts';
import { admitsAnyone, approvedBy, doesNoTask, secretInputs, startAction, startCommand } from './agent.ts';

const INSTALLS = /setup|install|deploy|docker|\blogin|approval-check|secret|release/;

const BYPASS =
  /(?<![\w-])(?:--(?:dangerously-[\w-]+|yolo|allow-all(?:-tools)?|trust-all-tools|skip-permissions-unsafe|approval-mode[= ]yolo)|bypassPermissions|danger-full-access)(?![\w-])/;
const COMMITS = /^(?:auto[_-]?)?(?:commit|push)(?:[_-](?:changes|fix(?:es)?))?$/;
/** Only an action that pushes needs to be told these. */
const NAMES_ITS_PUSH =
  /^(?:(?:fix|new|work|pr)[_-]branch|branch[_-]prefix|commit[_-]message|create[_-](?:pr|pull[_-]request))$/;
const TOLD_TO_PUSH = /(?<!(?:not|never|n't) (?:run |use )?`?)\b(?:git push|gh pr create)\b/i;
/** An argument that reads as a prompt. */
const TASK = /^(?:you are|please|review|analy[sz]e|triage|fix|implement|summari[sz]e|read)\b(?:\W+\w+){5}/i;
const BYPASS_INPUT = /yolo|dangerously|skip[_-]permissions|allow[_-]all[_-]tools|auto[_-]approve[_-](?:all|tools)/;

/** The input by which a wrapper is told to approve every tool or a whole shell, and the words that say so. */
function bypassIn(inputs: Step['inputs']): { input: string; words?: string } | undefined {
  for (const [input, { text }] of inputs) {
    if (BYPASS_INPUT.test(input) && text === 'true') return { input };
    if (/prompt|instruction|body|message|disallow|den[iy]/.test(input)) continue;
    const words =
      BYPASS.exec(text)?.[0] ?? (/allow.*tools/i.test(input + text) ? /\bBash(?![\w(])/.exec(text)?.[0] : undefined);
    if (words) return { input, words };
  }
  return undefined;
}

/** The input which shows that a wrapper pushes its agent's edits. */
const pushingInput = (step: Step): string | undefined =>
  [...step.inputs].find(
    ([input, { text }]) =>
      (COMMITS.test(input) && text === 'true') ||
      (NAMES_ITS_PUSH.test(input) && step.isOn(input)) ||
      (/prompt|instruction/.test(input) && TOLD_TO_PUSH.test(text)),
  )?.[0];

/** What a wrapper visibly gives its agent. The rest is unknown. */
function visibleTools(step: Step, name: string): Grant[] {
  const rest: Grant = { name, acts: [], isUnknown: true };
  const bypass = bypassIn(step.inputs);
  // These inputs are those of Claude's own action, so its check of the actor may be inside.
  const mayCheckActor = [...step.inputs.keys()].some((input) =>
    /^(?:claude.(?:args|code.oauth.token)|allowed_tools)$/.test(input),
  );
  const isOpen = [...step.inputs].some(([input, value]) => /allow.*users/.test(input) && admitsAnyone(value));
  if (mayCheckActor) step.scenario.dependsOnActor = true;
  if (mayCheckActor && !isOpen && step.scenario.by === 'outsider') return [rest];
  const commits = pushingInput(step);
  const advice = COMMITS.test(commits ?? '')
    ? `Remove \`${commits}\`.`
    : 'Give this step a token that cannot write contents.';
  if (!bypass)
    return commits ? [{ name: 'its commits', acts: [PUSH], place: step.inputPlace(commits), advice }, rest] : [rest];
  const place = step.inputPlace(bypass.input);
  const undo = bypass.words ? approvedBy(bypass.words, place) : { place, advice: `Remove \`${bypass.input}\`.` };
  return [{ name: 'shell', acts: [RUN], ...undo }];
}

/** A model's key, a prompt and a telling name are each a sign of an agent. */
function isEvidentlyAgent({ action, inputs, env, ownVariables: own, node, job }: Step): boolean {
  const isNamed = namesAgent(action.replace(/^.*\/\.github\/workflows/, ''));
  const hasPrompt = [...inputs.keys()].some((input) => /prompt|instruction|(?:^|[_-])model$/.test(input));
  if (bypassIn(inputs) && (isNamed || holdsLlmKey(inputs) || holdsLlmKey(env))) return true;
  if (hasPrompt)
    return (
      isNamed ||
      ['prompt', 'prompt-file', 'prompt_file'].some((input) => inputs.has(input)) ||
      holdsLlmKey(inputs) ||
      holdsLlmKey(env)
    );
  if (INSTALLS.test(action)) return false;
  if (isNamed || action.includes('review')) {
    const canInfer =
      node.secrets === 'inherit' ||
      taintsOf(inputs.values()).some(isSecret) ||
      'models' in mapping(job.node.permissions ?? job.workflow.top.permissions);
    if (holdsLlmKey(env) || holdsLlmKey(inputs) || (isNamed && canInfer)) return true;
  }

  const answersThreads =
    holdsLlmKey(own) &&
    (own.has('GITHUB_TOKEN') || own.has('GH_TOKEN')) &&
    /^(?:issue|pull|disc)/.test(job.run.scenario.event);
  return (holdsLlmKey(inputs) || answersThreads) && !action.startsWith('./');
}

/** An action or a workflow that calls a model, and whose inside cannot be seen. Gives whether the step was one. */
export function runUnseenAgent(step: Step): boolean {
  if (!isEvidentlyAgent(step)) return false;
  const name = step.action.replace('/.github/workflows', '');
  const reply = startAction(step, {
    agent: name.replace(/.*\/|\.ya?ml$/g, ''),
    prompt: [unknown(withoutSecrets(taintsOf([...step.inputs.values(), ...step.env.values()])))],
    grants: visibleTools(step, name),
    keys: secretInputs(step, /./),
    readsThread: true,
    isUnseen: true,
  });
  step.passOn(reply.taints);
  return true;
}

/** A command that no pack describes, judged by what it is given beside an LLM's key. Gives its reply if it is an agent. */
export function runUnseenCommand(command: Command): Value | undefined {
  const { step, args, input, program } = command;
  if (doesNoTask(command) || !holdsLlmKey(command.env())) return undefined;
  const flag = args.words.find(({ text }) => text.startsWith('-') && BYPASS.test(text))?.text;
  const isGivenKey = holdsLlmKey(step.ownVariables) && command.run.checks === 0;
  const hasTask = command.run.checks === 0 && args.words.some(({ text }) => TASK.test(text));
  if (!flag && !hasTask && !(isGivenKey && taintsOf([...args.words, input]).some(isText))) return undefined;
  const grant: Grant = flag
    ? { name: 'shell', acts: [RUN], ...approvedBy(flag, step.place) }
    : { name: `the tools of ${program}`, acts: [], isUnknown: true };
  return startCommand(command, { agent: program, grants: [grant], isUnseen: true, readsThread: hasTask });
}

/** A reusable workflow that is not in the scanned folder. */
export function unseenWorkflow(step: Step): void {
  if (runUnseenAgent(step)) return;
  const advice =
    'That workflow is not here. Check with `--actions`, or make sure that it never pastes this input into a script and state its `effects` in the threat model.';
  handOn(step, taintsOf(step.inputs.values()), step.action.replace(/.*\//, ''), advice);
  step.job.run.repository.facts.assume(
    'Reusable workflows that are not here run no LLM, unless a name, a prompt or a key shows one.',
  );
}

function handOn(step: Step, given: readonly Taint[], name: string, advice: string): void {
  addOutlet(given, { kind: 'unknown', step, place: step.place.child('uses'), name, advice });
  step.passOn(withoutSecrets(given));
}

/** A step of a form that GitHub may have added. It may do anything with what it is given, and with the workspace. */
export function runUnknownStep(step: Step): void {
  const { node, place, scope, job, env } = step;
  const advice = 'This step has neither `uses` nor `run`, so what it does is unknown. Check its indentation.';
  job.run.repository.facts.warn(place.span(), advice);
  const written = fromData(node, (leaf) => interpolate(leaf, scope, place));
  const given = withoutSecrets(taintsOf([written, ...env.values(), job.files.code(WORKSPACE)]));
  handOn(step, given, 'a step of an unknown kind', advice);
  if (!AGENT_NAME.test(JSON.stringify(node)) && !('prompt' in node) && !('agent' in node)) return;
  const grants: Grant[] = [{ name: 'its tools', acts: [], isUnknown: true, advice }];
  step.passOn(startAction(step, { agent: 'agent', prompt: [unknown(given)], grants, readsThread: true }).taints);
}
