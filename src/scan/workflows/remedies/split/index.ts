import type { Remedy } from '../../../../core/model/details.ts';
import { isOnHostedLinux } from '../../isolation/run.ts';
import type { LlmCall } from '../../runner/call.ts';
import { isQuiet } from '../../runner/call.ts';
import type { Step } from '../../runner/state.ts';
import { mapping } from '../../syntax/workflow.ts';
import { switchToBranch } from '../branch.ts';
import { commandText } from '../command-text.ts';
import { Draft } from '../draft.ts';
import { awaitTrigger } from '../gate.ts';
import { ACTS_AS_JOB } from '../isolate/describe.ts';
import { COMMIT } from '../isolate/queue.ts';
import { otherToken } from '../isolate/secrets.ts';
import { lowerPermissions } from '../permissions.ts';
import { indexOf, isInJob, listOf, siblingsOf, titleOf } from '../steps.ts';
import { threadScopes } from '../thread.ts';
import { scriptStep } from '../written.ts';
import { ACTING_STEP, addActing } from './acting-job.ts';
import { CONFINERS } from './agents.ts';
import { confineCommand } from './commands.ts';
import { resultNote, resultSchema } from './deeds.ts';
import { type Duties, dutiesOf } from './duties.ts';
import { INPUT_FOLDER, inputNote, inputStep } from './input-step.ts';

const GITHUB_TOKEN = /^(?:GH|GITHUB)_\w*(?:TOKEN|PAT)$/;

const scopesToRead = ({ thread, searches, needsLabels, readsFailedRun, listsPulls, changes }: Duties): string[] => [
  ...threadScopes(thread),
  ...(searches || needsLabels ? ['issues'] : []),
  ...(listsPulls || changes ? ['pull-requests'] : []),
  ...(readsFailedRun ? ['actions'] : []),
];

/** Before the workflow's own push: the input is no change, and an agent with no shell has committed nothing. */
function tidying(step: Step): string {
  const later = JSON.stringify(siblingsOf(step).slice(indexOf(step) + 1));
  const commit = /git commit|commit(?:-action)?@|create-pull-request/.test(later) ? '' : `\n${COMMIT}`;
  return scriptStep({
    name: "Ready the agent's changes",
    when: step.node,
    env: commit ? { TITLE: 'Changes by an LLM' } : {},
    run: `rm -rf "$GITHUB_WORKSPACE/${INPUT_FOLDER}"${commit}`,
  });
}

function split(calls: readonly LlmCall[], duties: Duties): Remedy | undefined {
  const call = calls[0] as LlmCall;
  const { step, agent } = call;
  const { node, place, job } = step;
  // A second command in one script shares the steps that the first one got.
  const isSecond = 'AGENT_BRIEF' in mapping(node.env);
  const schema = resultSchema(duties);
  const instructions = [inputNote(duties), ...(schema ? [resultNote(duties)] : [])].join('\n\n');
  const readsFork = call.tools.some(({ grant }) => grant.name.startsWith("the pull request's"));
  const brief = { instructions, schema, edits: duties.changes, readsFork };
  const confined = step.action === '' ? confineCommand(call, brief) : CONFINERS[agent]?.(step, brief);
  if (!confined) return undefined;

  // What a script does besides starting the agent goes on as before, with its token.
  const restOfScript = confined.run === undefined ? '' : String(node.run).replace(commandText(call)?.text ?? '', '');
  const needsToken = /\bgh |git (?:push|fetch|pull)|curl /.test(
    restOfScript.replace(/<<-? *["']?(\w+)[\s\S]*?\n\1\b/g, ''),
  );
  const variables = { ...(job.workflow.top.env as object), ...(job.node.env as object), ...mapping(node.env) };
  const tokens = Object.entries(variables).filter(
    ([name, value]) => GITHUB_TOKEN.test(name) && value && !needsToken && agent !== 'copilot',
  );
  const draft = new Draft(place.document);
  if (isInJob(step) && call.tools.some(({ grant }) => grant.name === 'update_claude_comment'))
    awaitTrigger(draft, place.path.slice(0, 2), mapping(node.with));
  draft.set([...place.path, 'with'], confined.inputs);
  if (confined.run !== undefined) draft.set(place.path, { run: confined.run });
  draft.set([...place.path, 'env'], { ...Object.fromEntries(tokens.map(([name]) => [name, "''"])), ...confined.env });
  const acting = schema && !isSecond ? addActing(draft, step, confined.reply, duties) : undefined;

  // Another remedy turns the push into a pull request.
  const pushing = duties.pushes
    ? [
        scriptStep({
          name: 'Push the changes',
          env: { TITLE: 'Changes by an LLM' },
          run: `rm -rf ${INPUT_FOLDER}\n${COMMIT}\ngit push origin "HEAD:refs/heads/agent/$GITHUB_RUN_ID"`,
        }),
      ]
    : [];
  const after = [...(acting?.after ?? []), ...pushing, ...(duties.changes && !duties.pushes ? [tidying(step)] : [])];
  if (after.length > 0) draft.addStep('after', place.path, after.join('\n\n'));
  if (!isSecond)
    draft.addStep('before', place.path, [inputStep(duties, node), ...(confined.before ?? [])].join('\n\n'));

  if (duties.changes) switchToBranch(draft, step);

  const others = [
    ...siblingsOf(step).filter((each) => each !== node),
    ...pushing.map((run) => ({ name: 'Push the changes', run })),
  ];
  if (needsToken) others.push({ ...node, run: restOfScript });
  if (acting?.isInPlace) others.push(...draft.steps(listOf(step)).filter(({ name }) => name === ACTING_STEP));
  const writer = isInJob(step) ? lowerPermissions(draft, step, others, scopesToRead(duties)) : step.callers[0]?.node;

  const outcomes = [
    ...(duties.isReplyUsed ? ['the workflow acts on the reply as before'] : []),
    ...(acting?.summaries ?? []),
    ...(duties.changes ? ['a later step pushes its changes'] : []),
  ];
  const isIdle = outcomes.length === 0 && !isSecond;
  const confinement = `the agent in ${titleOf({ name: node.name ?? node.id ?? job.trail.at(-1) })} only reads ${duties.changes ? 'and edits ' : ''}files`;
  const summary = [
    `Split the job: ${['an earlier step fetches the input', confinement, ...outcomes].join('; ')}.`,
    writer && `The job keeps write permissions for ${titleOf(writer)}, out of the agent's reach.`,
  ];
  const loses = [
    duties.lost.length > 0 && `The agent can no longer ${duties.lost.join(', nor ')}.`,
    `${duties.lost.length > 0 ? 'It' : 'The agent'} can no longer look up more than it is given${duties.searches ? ', which is the newest 1,000 issues' : ''}.`,
    isIdle && 'Nothing acts on its reply.',
    confined.loses,
    acting && otherToken(step) && ACTS_AS_JOB,
  ];
  const edits = draft.edits();
  return (
    edits && {
      kind: 'split-session',
      summary: summary.filter(Boolean).join(' '),
      loses: loses.filter(Boolean).join(' '),
      endsJob: isIdle || duties.endsJob || undefined,
      doubt: duties.doubt,
      edits,
    }
  );
}

/**
 * The agent runs with no tool that acts and gives a closed result, and a plain job validates that and acts.
 * `isExact` says that this job does all that the agent's tools did, and that the input is all that they fetched.
 */
export function splitJob(calls: readonly LlmCall[]): { remedy: Remedy; isExact: boolean } | undefined {
  const { step } = calls[0] as LlmCall;
  const hasPower = calls.some(({ tools }) => tools.some((tool) => !isQuiet(tool) || tool.reads.length > 0));
  const isSplit =
    JSON.stringify(step.node.with ?? '').includes('read these files instead') ||
    commandText(calls[0] as LlmCall)?.text.includes('AGENT_BRIEF');
  if (!hasPower || isSplit || step.place.path.at(-2) !== 'steps') return undefined;
  const duties = dutiesOf(calls);
  // The push that this adds is only for a queue to take.
  if (duties.pushes && !isOnHostedLinux(step.job)) return undefined;
  const remedy = split(calls, duties);
  const { doubt, changes, thread } = duties;
  const isExact = !(doubt || changes || thread.kind === 'many' || otherToken(step));
  return remedy && { remedy, isExact };
}
