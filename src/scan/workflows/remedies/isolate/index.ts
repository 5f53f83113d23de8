import type { Remedy } from '../../../../core/model/details.ts';
import { isOnHostedLinux } from '../../isolation/run.ts';
import { CLOSE_DOCKER, DROP_ROOT, LOCK_CONDITION, QUEUE } from '../../isolation/scripts.ts';
import { can, RUN } from '../../runner/acts.ts';
import type { LlmCall } from '../../runner/call.ts';
import type { Step } from '../../runner/state.ts';
import { type Mapping, mapping } from '../../syntax/workflow.ts';
import { switchToBranch } from '../branch.ts';
import { Draft } from '../draft.ts';
import { isReplyUsed } from '../losses.ts';
import { lowerPermissions, SIGNS_IN } from '../permissions.ts';
import { taskOf } from '../split/task.ts';
import { indexOf, isInJob, listOf, outermost, siblingsOf, usesOfFiles } from '../steps.ts';
import { scriptStep } from '../written.ts';
import { adaptClient } from './clients.ts';
import { ACTS_AS_JOB, describe } from './describe.ts';
import { OtherJobs } from './jobs.ts';
import { agentSteps, type Lock, layOut } from './layout.ts';
import { type Needs, textOf, withScripts } from './needs.ts';
import { dropLaterProposals, JOB_TOKEN, proposeByQueue, queueCalls, queueFor } from './queue.ts';
import { type Relay, relayFor, relaySteps, usePlaceholders } from './relay.ts';
import { otherToken, secretsIn, sharedVariables, takeSecrets, tokensOf } from './secrets.ts';

const canEdit = (step: Step): boolean =>
  isInJob(step) &&
  isOnHostedLinux(step.job) &&
  !siblingsOf(step).some(
    ({ id, run, with: inputs }) => id === 'relay' || mapping(inputs)['disable-sudo'] || String(run).trim() === QUEUE,
  );

const runsCode = (calls: readonly LlmCall[]): boolean =>
  calls.some(({ tools }) => tools.some(({ act }) => act === RUN));

/** The positions of the steps of the agent's job that run what it wrote. */
const runningSteps = (calls: readonly LlmCall[], step: Step): number[] =>
  usesOfFiles(calls).flatMap((outlet) =>
    outlet.kind === 'code' && outlet.step.job.node === step.job.node ? indexOf(outermost(outlet.step)) : [],
  );

/** GitHub's own models take the job's token, and some others take nothing. Copilot bills whoever owns its token. */
function needsKey({ agent }: LlmCall, step: Step, agents: readonly number[]): boolean {
  const steps = siblingsOf(step);
  const tokens = ['GITHUB_TOKEN', ...(agent === 'copilot' ? [] : tokensOf(step))];
  const upToAgent = steps.slice(0, (agents.at(-1) as number) + 1);
  return (
    secretsIn([upToAgent, sharedVariables(step)]).some((name) => !tokens.includes(name)) ||
    SIGNS_IN.test(JSON.stringify(upToAgent))
  );
}

/** An LLM that has ended before its code runs needs no relay, once its key is a variable of its own step alone. */
function lockAfter(draft: Draft, step: Step, agents: readonly number[], from: number): Lock {
  const steps = siblingsOf(step);
  const shared = Object.entries(sharedVariables(step)).filter(([, value]) =>
    secretsIn(value).some((name) => name !== 'GITHUB_TOKEN'),
  );
  const keys = shared.filter(([name]) => !/^(?:GH|GITHUB)_/.test(name));
  for (const at of agents)
    draft.set(
      [...listOf(step), at, 'env'],
      Object.fromEntries(keys.map(([name, value]) => [name, JSON.stringify(value)])),
    );
  draft.set([...step.place.path.slice(0, 2), 'env'], Object.fromEntries(keys.map(([name]) => [name, "''"])));
  return { keys: secretsIn([agents.map((at) => steps[at]), keys]), from };
}

/**
 * The agent keeps its prompt and its tools, in a job that has no secret and cannot write. What it writes through `gh`
 * and `git push` is queued, and a plain job validates and makes those writes.
 */
export function isolateJob(calls: readonly LlmCall[]): Remedy | undefined {
  const call = calls[0] as LlmCall;
  const step = outermost(call.step);
  if (!canEdit(step)) return undefined;
  const [draft, list, steps] = [new Draft(step.place.document), listOf(step), siblingsOf(step)];
  const tools = calls.flatMap((each) => each.tools);
  const agents = agentSteps(call);
  const running = Math.min(...runningSteps(calls, step));
  const reachesKey =
    runsCode(calls) ||
    running <= (agents.at(-1) as number) ||
    // An action gets its key again when the job ends.
    (running in steps && step.action !== '') ||
    tools.some(({ reads }) => reads.some(({ isJobToken }) => !isJobToken));
  const relay: Relay | undefined = reachesKey ? relayFor(call) : undefined;
  if (reachesKey && !relay && needsKey(call, step, agents)) return undefined;
  const lock = reachesKey
    ? { keys: relay ? [...relay.keys, ...secretsIn(relay.api)] : [], from: agents[0] as number }
    : running in steps
      ? lockAfter(draft, step, agents, running)
      : undefined;
  const layout = layOut(step, agents, lock);

  const names = tools.map(({ grant }) => grant.name);
  const hasShell = tools.some(({ grant }) => can(grant, RUN));
  const adapted = agents.map((at) => adaptClient(draft, [...list, at], names));
  if (!adapted.every((each) => each !== undefined)) return undefined;
  const scripts = names.filter((name) => /\.\w+\b/.test(name));
  const task = tools.length > 0 ? withScripts([taskOf(call.step), ...scripts].join('\n'), step) : '';
  const queue = queueFor(calls, step, layout, adapted, task);
  // Only GraphQL writes to a discussion, and the queue takes none.
  const postsToDiscussion =
    tools.length > 0 && calls.some((each) => each.step.scenario.event.startsWith('discussion')) && !isReplyUsed(call);
  if ((!queue && !lock) || postsToDiscussion) return undefined;

  takeSecrets(draft, step, layout.stay, layout.withheld);
  if (relay) usePlaceholders(draft, step, relay, layout.stay);
  for (const at of layout.stay) {
    const { pushes, queuesCalls } = layout.needs[at] as Needs;
    if (queuesCalls) queueCalls(draft, [...list, at]);
    else if (pushes && /^(?!\.|actions\/)/.test(String(steps[at]?.uses ?? '.'))) proposeByQueue(draft, [...list, at]);
  }
  const making = [task, ...layout.stay.map((at) => textOf(steps[at] as Mapping, step))].join('\n');
  // Code of an LLM's choosing must not sign in to a cloud.
  lowerPermissions(draft, step, [], ['contents', 'issues', 'pull-requests'], lock === undefined, making);
  const jobs = new OtherJobs(step, layout);
  jobs.addTo(draft, queue, making);
  const dropped = queue?.proposes ? dropLaterProposals(draft, step, jobs.afterId) : [];

  // Codex's action needs `sudo` to start, and then drops it.
  const run = relay && call.step.action.endsWith('/codex-action') ? CLOSE_DOCKER : DROP_ROOT;
  const lockAt = lock ? layout.stay.findIndex((at) => at >= lock.from) : -1;
  const locking = scriptStep({ name: 'Give up root', when: LOCK_CONDITION, isAtTop: true, run });
  if (lockAt >= 0) draft.addStep('before', [...list, lockAt], locking);
  const first = [
    relay && relaySteps(relay),
    queue && scriptStep({ name: "Queue the agent's writes", env: { GH_TOKEN: JOB_TOKEN }, isAtTop: true, run: QUEUE }),
  ].filter(Boolean);
  if (first.length > 0) draft.addStep('before', [...list, 0], first.join('\n\n'));

  if (queue?.proposes) switchToBranch(draft, step);

  const edits = draft.edits();
  const words = describe({
    step,
    layout,
    jobs,
    queue,
    adapted,
    dropped,
    task,
    hasRelay: relay !== undefined,
    hasShell,
    runsCode: runsCode(calls) || running in steps,
  });
  return edits && { kind: 'split-session', form: 'queue', ...words, edits };
}

/** An agent that runs no code cannot get at a relay, so the rest of its job can stay as it is. */
export function holdKey(calls: readonly LlmCall[]): Remedy | undefined {
  const call = calls[0] as LlmCall;
  const step = outermost(call.step);
  const readsSecret = calls.some(({ tools }) => tools.some(({ reads }) => reads.length > 0));
  const relay = readsSecret && canEdit(step) && !runsCode(calls) ? relayFor(call) : undefined;
  const isSwapped = otherToken(step) !== undefined;
  if (!relay || (isSwapped && !step.job.scopes.some((scope) => scope === 'issues' || scope === 'pull-requests')))
    return undefined;
  const [draft, agents] = [new Draft(step.place.document), agentSteps(call)];
  takeSecrets(draft, step, agents, []);
  usePlaceholders(draft, step, relay, agents);
  draft.addStep('before', [...listOf(step), 0], relaySteps(relay));
  const edits = draft.edits();
  const summary = `Have a relay hold the LLM's key, and give the agent a placeholder${isSwapped ? " and the job's own token" : ''}.`;
  const loses = isSwapped ? ACTS_AS_JOB : 'Nothing, but the agent keeps a token that can write.';
  return edits && { kind: 'move-secret', summary, loses, edits };
}
