import { listed } from '../../../core/fix/candidate.ts';
import type { Remedy } from '../../../core/model/details.ts';
import type { LlmCall } from '../runner/call.ts';
import type { Step } from '../runner/state.ts';
import { mayMerge } from '../shell/github.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { Draft } from './draft.ts';
import { laterPermissions, lowerPermissions } from './permissions.ts';
import { isReplaceable, outermost, pushesByItself, stopPushing, usesOfFiles } from './pushing-steps.ts';
import { indexOf, isInJob, listOf, siblingsOf, titleOf } from './steps.ts';
import { ghFor, handOverThread, type Thread, threadOf, threadScopes, threadVariables } from './thread.ts';
import { actionStep, addLaterJob, addOutput, artifactName, download, scriptStep, upload } from './written.ts';

const PATCH = 'agent-changes.patch';

// An index of its own leaves the workflow's alone, and sees what the LLM changed whether or not it made commits.
const SNAPSHOT = 'cd "$GITHUB_WORKSPACE"\nexport GIT_INDEX_FILE="$RUNNER_TEMP/agent-index"';
const BEFORE = `${SNAPSHOT}
git read-tree HEAD && git add --all
echo "tree=$(git write-tree)" >> "$GITHUB_OUTPUT"`;
const AFTER = `${SNAPSHOT}
git add --all
git diff --cached --binary "$TREE" -- . ':(exclude,glob)**/.*' ':(exclude,glob)**/.*/**' ':!agent-input' ':!gha-creds-*' \\
  > "$RUNNER_TEMP/${PATCH}"
if [ -s "$RUNNER_TEMP/${PATCH}" ]; then echo 'changed=true' >> "$GITHUB_OUTPUT"; fi`;

const HAS_PATCH = `[ -s "$RUNNER_TEMP/${PATCH}" ] || exit 0`;

const pullRequestScript = (isNumbered: boolean, leg: string): string => `${HAS_PATCH}
git apply --index "$RUNNER_TEMP/${PATCH}"
if [ "$(git diff --cached --raw --no-renames | grep -cE '^:[0-7]+ 1[26]0000|(\\s"?|/)\\.')" != 0 ]; then
  echo '::error::The patch touches a hidden file, a link or a submodule.'
  exit 1
fi
title="Changes proposed by an LLM${isNumbered ? '${NUMBER:+ for #$NUMBER}' : ''}"
base=$(git branch --show-current)
git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \\
  commit --quiet --message "$title"
git push origin "HEAD:refs/heads/agent/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT${leg}"
gh pr create --draft --base "$base" --head "agent/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT${leg}" --title "$title" \\
  --body "An LLM that read untrusted text wrote these changes${isNumbered ? '${NUMBER:+ for #$NUMBER}' : ''}. Read them before you run or merge them."`;

const commentScript = (thread: Thread): string => `${HAS_PATCH}
{ echo 'Proposed change:'; echo; sed 's/^/    /' "$RUNNER_TEMP/${PATCH}"; } > "$RUNNER_TEMP/comment.md"
truncate --size '<60000' "$RUNNER_TEMP/comment.md"
${ghFor(thread)} comment "$NUMBER" --body-file "$RUNNER_TEMP/comment.md"`;

export interface Proposal {
  /** Finishes a sentence that starts with the new job. */
  summary: string;
  loses: string;
  doubt?: string;
  /** The steps that are left in the job. */
  others: Mapping[];
}

function addProposingJob(
  draft: Draft,
  step: Step,
  thread: Thread,
  checkout: Mapping,
  changed: string,
): Omit<Proposal, 'others'> {
  const { job, place } = step;
  const { ref, repository } = mapping(checkout.with);
  const isOnOwnBranch =
    thread.kind !== 'pr' &&
    repository === undefined &&
    !/\$\{\{(?! *github\.(?:ref|event\.repository\.default_branch))/.test(String(ref)) &&
    !/gh pr checkout/.test(JSON.stringify(job.node.steps));
  // A called workflow can ask for no more than its caller grants.
  const mayOpen = job.trail.length === 1 || ['contents', 'pull-requests'].every((scope) => job.scopes.includes(scope));
  const hasNumber = thread.number !== '' && thread.kind !== 'many';
  const opens = (isOnOwnBranch && mayOpen && !mayMerge(job)) || !hasNumber;
  const jobId = String(place.path[1]);
  const hasLegs = mapping(job.node.strategy).matrix !== undefined;
  const env = {
    ...threadVariables({ ...handOverThread(draft, jobId, thread), hasDiscussions: false }),
    ...(hasLegs && { LEG: '${{ strategy.job-index }}' }),
  };
  const run = opens ? pullRequestScript(hasNumber, hasLegs ? '-$LEG' : '') : commentScript(thread);
  const id = addLaterJob(draft, jobId, {
    suffix: 'propose',
    when: hasLegs ? undefined : `${addOutput(draft, jobId, 'agent-changed', changed)} == 'true'`,
    permissions: laterPermissions(step, opens ? ['contents', 'pull-requests'] : threadScopes(thread)),
    steps: [
      ...(opens ? [actionStep(String(checkout.uses), isOnOwnBranch && ref ? { ref: JSON.stringify(ref) } : {})] : []),
      download(artifactName(`${jobId}-changes`, job.node)),
      scriptStep({
        name: opens ? 'Validate the changes and open a pull request' : 'Post the changes as a patch',
        env,
        run,
      }),
    ],
  });
  return opens
    ? {
        summary: `a new job \`${id}\` opens a draft pull request with its changes`,
        loses:
          'Its changes reach no existing branch and no hidden folder such as `.github`, and their checks start only when a person starts them. The repository must allow Actions to create pull requests.',
      }
    : {
        summary: `a new job \`${id}\` posts its changes as a patch`,
        loses: 'Its changes are no longer pushed: a person applies the patch.',
      };
}

/**
 * Takes the steps that push or run an LLM's changes out of a job, and adds a job that proposes those changes to a
 * person. It inserts steps, so edits that go by a step's position come first.
 */
export function addProposal(draft: Draft, step: Step, calls: readonly LlmCall[], thread: Thread): Proposal | undefined {
  const [list, original] = [listOf(step), siblingsOf(step)];
  const llmCalls = step.job.run.calls.filter((call) => call.step.job.node === step.job.node);
  const llmSteps = new Set(llmCalls.map((call) => indexOf(outermost(call.step))));
  const checkoutAt = original.findIndex(
    ({ uses, with: inputs }) => /^actions\/checkout@/.test(String(uses)) && (mapping(inputs).path ?? '.') === '.',
  );
  const start = llmSteps.size > 0 ? Math.max(Math.min(...llmSteps), checkoutAt + 1) : checkoutAt + 1;
  if (!isInJob(step) || checkoutAt < 0) return undefined;
  if (original.some(({ id }) => id === 'agent-changes')) return { summary: '', loses: '', others: original };

  const { removed, disarmed, last } = stopPushing(draft, step, calls, llmCalls, start);
  const jobPath = list.slice(0, 2);
  const gone = removed.flatMap((at) => (original[at]?.id === undefined ? [] : `steps.${original[at]?.id}.`));
  const stale = Object.entries(draft.at([...jobPath, 'outputs'])).filter(([, value]) =>
    gone.some((mark) => String(value).includes(mark)),
  );
  draft.set([...jobPath, 'outputs'], Object.fromEntries(stale.map(([name]) => [name, "''"])));
  const others = draft.steps(list).filter((_, at) => !removed.includes(at));
  const handOver = [
    scriptStep({
      name: "Hand over the LLM's changes",
      id: 'agent-changes',
      when: "steps.agent-start.outputs.tree != ''",
      env: { TREE: '${{ steps.agent-start.outputs.tree }}' },
      run: AFTER,
    }),
    upload(
      artifactName(`${jobPath[1]}-changes`, step.job.node),
      PATCH,
      "steps.agent-changes.outputs.changed == 'true'",
    ),
  ];
  draft.addStep('after', [...list, last], handOver.join('\n\n'));
  for (const at of removed.toReversed()) draft.removeStep([...list, at > last ? at + handOver.length : at]);
  const note = scriptStep({
    name: 'Note the files as they are',
    id: 'agent-start',
    when: original[checkoutAt],
    run: BEFORE,
  });
  draft.addStep('after', [...list, start - 1], note);

  const { summary, loses } = addProposingJob(
    draft,
    step,
    thread,
    original[checkoutAt] as Mapping,
    'steps.agent-changes.outputs.changed',
  );
  const titles = (positions: number[]): string => listed(positions.map((at) => titleOf(original[at] as Mapping)));
  const losses = [loses, removed.length > 0 && `These steps are taken out: ${titles(removed)}.`];
  const doubt =
    disarmed.length > 0
      ? `The push in ${titles(disarmed)} now fails, and what that code does after it is lost until you take the push out.`
      : undefined;
  return { summary, loses: losses.filter(Boolean).join(' '), doubt, others };
}

/** For an LLM whose answer becomes files, through a script or a tool that edits, and then a push. */
export function proposeChanges(calls: readonly LlmCall[]): Remedy | undefined {
  const push = usesOfFiles(calls).find(({ kind }) => kind === 'push');
  if (!(push || pushesByItself(calls)) || !isReplaceable(calls)) return undefined;
  const step = outermost((push ?? (calls[0] as LlmCall)).step);
  const draft = new Draft(step.place.document);
  const proposal = addProposal(draft, step, calls, threadOf(calls, ''));
  if (!proposal?.summary) return undefined;
  lowerPermissions(draft, step, proposal.others, [], true);
  const edits = draft.edits();
  const summary = `Split the job: it pushes nothing, and ${proposal.summary}.`;
  return edits && { kind: 'split-session', summary, loses: proposal.loses, doubt: proposal.doubt, edits };
}
