import { listed } from '../../../core/fix/candidate.ts';
import type { Remedy } from '../../../core/model/details.ts';
import { escapeRegExp } from '../../../guards/escape.ts';
import { can, EDIT, RUN } from '../runner/acts.ts';
import type { LlmCall, Outlet } from '../runner/call.ts';
import type { Step } from '../runner/state.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { block, Draft } from './draft.ts';
import { lowerPermissions } from './permissions.ts';
import { codeOf, indexOf, isInJob, listOf, siblingsOf, titleOf } from './steps.ts';
import { ghFor, type Thread, threadOf, threadScopes, threadVariables } from './thread.ts';
import { actionStep, addLaterJob, addOutput, artifactName, download, scriptStep, upload } from './written.ts';

const PATCH = 'agent-changes.patch';
const PUSHES = /\bgit push\b|\bgh pr (?:create|merge)\b|\bpulls\.(?:create|merge)\(/;
const CHANGES_FILES =
  /\bgit apply\b|^ *(?:patch|cp|mv|sed -i|python3?|node) |(?<![2&=-])>>? *(?!\s|"?\$\{?GITHUB_|\/dev\/|&)/gm;
const BUILDS =
  /\b(?:npm|npx|pnpm|yarn|bun|pytest|tox|pip|uv|make|cargo|go|mvnw?|gradlew?|dotnet|bundle|rake|composer|flutter)\b/;
const STARTS_COMMIT = /\bgit (?:add|commit|push)\b|\bgh pr create\b/;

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
  --body "An LLM that read untrusted text wrote these changes. Read them before you run or merge them."`;

const commentScript = (thread: Thread): string => `${HAS_PATCH}
{ echo 'Proposed change:'; echo; sed 's/^/    /' "$RUNNER_TEMP/${PATCH}"; } > "$RUNNER_TEMP/comment.md"
truncate --size '<60000' "$RUNNER_TEMP/comment.md"
${ghFor(thread)} comment "$NUMBER" --body-file "$RUNNER_TEMP/comment.md"`;

/** A script without the part that commits and pushes, which starts after `from` and runs to its end. */
function withoutPush(script: string, from: number): string | undefined {
  const found = script.slice(from).search(STARTS_COMMIT);
  if (found < 0) return undefined;
  // The cut is at a command that is in no block: not indented, and neither the middle nor the end of one.
  const starts = [...script.matchAll(/^(?<!\\\n)(?!(?:else|elif|fi|then|do|done|esac)\b|[A-Z_]+$)[a-zA-Z[]/gm)];
  const cut = starts.findLast(({ index }) => index > from && index <= from + found)?.index;
  return cut === undefined ? undefined : script.slice(0, cut).replace(/(?:^#.*\n|\s)*(?![\s\S])/m, '');
}

/** Where a script last starts an LLM or changes files, before it commits them. Negative if it only commits. */
function lastWork(script: string, sites: readonly string[]): number {
  const commit = script.search(STARTS_COMMIT);
  const changes = [...script.slice(0, Math.max(commit, 0)).matchAll(CHANGES_FILES)].at(-1)?.index ?? -1;
  const starts = sites.map((site) => script.indexOf(site.split(/\s/)[0] || script));
  return Math.max(changes, script.lastIndexOf('AGENT_BRIEF'), ...starts);
}

const canEdit = (calls: readonly LlmCall[]): boolean =>
  calls.some(({ tools }) => tools.some(({ grant }) => can(grant, EDIT, RUN)));

/** These steps, and the later ones that use their outputs or variables. */
function withDependants(steps: readonly Mapping[], first: ReadonlySet<number>, spared: ReadonlySet<number>): number[] {
  const marks: string[] = [];
  return [...steps.keys()].filter((at) => {
    const node = steps[at] as Mapping;
    const depends = marks.length > 0 && new RegExp(marks.join('|')).test(JSON.stringify(node));
    if (spared.has(at) || !(first.has(at) || depends)) return false;
    if (node.id !== undefined) marks.push(`steps\\.${escapeRegExp(String(node.id))}\\.`);
    for (const [, name] of codeOf(node).matchAll(/(\w+)(?:=|<<).*GITHUB_ENV/g))
      marks.push(`(?:\\$\\{?|env\\.)${name}\\b`);
    return true;
  });
}

/** The step of a job's own list in which a step runs: itself, or the one that calls its composite action. */
const outermost = (step: Step): Step => step.callers[0] ?? step;

/** The outlets by which later steps push or run the files that an LLM changed. */
export const usesOfFiles = (calls: readonly LlmCall[]): Outlet[] =>
  calls
    .flatMap(({ outlets }) => outlets)
    .filter(({ kind, pasted, name }) => kind === 'push' || (kind === 'code' && !pasted && !name.includes('$GITHUB_')));

export interface Proposal {
  /** Finishes a sentence that starts with the new job. */
  summary: string;
  loses: string;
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
  const opens = (isOnOwnBranch && mayOpen) || !hasNumber;
  const jobId = String(place.path[1]);
  const hasLegs = mapping(job.node.strategy).matrix !== undefined;
  const env = {
    ...threadVariables({ ...thread, hasDiscussions: false }),
    ...(hasLegs && { LEG: '${{ strategy.job-index }}' }),
  };
  const run = opens ? pullRequestScript(hasNumber, hasLegs ? '-$LEG' : '') : commentScript(thread);
  const id = addLaterJob(draft, jobId, {
    suffix: 'propose',
    when: hasLegs ? undefined : `${addOutput(draft, jobId, 'agent-changed', changed)} == 'true'`,
    permissions: Object.fromEntries(
      (opens ? ['contents', 'pull-requests'] : threadScopes(thread)).map((scope) => [scope, 'write']),
    ),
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
    ({ uses, with: inputs }) => /^actions\/checkout@/.test(String(uses)) && !mapping(inputs).path,
  );
  const start = llmSteps.size > 0 ? Math.min(...llmSteps) : checkoutAt + 1;
  if (!isInJob(step) || checkoutAt < 0 || checkoutAt >= start) return undefined;
  if (original.some(({ id }) => id === 'agent-changes')) return { summary: '', loses: '', others: original };

  const uses = usesOfFiles(calls).filter((outlet) => outlet.step.job.node === step.job.node);
  const positions = (kind: Outlet['kind']): number[] =>
    uses.flatMap((outlet) => (outlet.kind === kind ? indexOf(outermost(outlet.step)) : []));
  const pushing = new Set(positions('push'));
  for (const [at, node] of original.entries())
    if (at >= start && !llmSteps.has(at) && PUSHES.test(codeOf(node))) pushing.add(at);
  // A step that also does the work is cut short. Where the LLM edits the files itself, no other step does.
  const spared = new Set(llmSteps);
  for (const at of [...pushing].filter((each) => llmSteps.has(each) || !canEdit(calls))) {
    const script = String(draft.steps(list)[at]?.run ?? '');
    const sites = llmCalls.flatMap((call) => (call.step.node === original[at] ? call.site : []));
    const from = lastWork(script, sites);
    if (from < 0 && !llmSteps.has(at) && (script === '' || STARTS_COMMIT.test(script))) continue;
    const kept = withoutPush(script, Math.max(from, 0));
    if (kept === undefined) return undefined;
    draft.set([...list, at], { run: block(kept) });
    spared.add(at);
  }
  const running = positions('code').filter((at) => canEdit(calls) || BUILDS.test(codeOf(original[at] as Mapping)));
  const removed = withDependants(original, new Set([...pushing, ...running]), spared);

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
  const lastSpared = Math.max(start - 1, ...spared);
  const last = [...pushing].sort((one, other) => one - other).find((at) => at >= lastSpared) ?? lastSpared;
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
  const titles = removed.map((at) => titleOf(original[at] as Mapping));
  return {
    summary,
    loses: titles.length > 0 ? `${loses} These steps are taken out: ${listed(titles)}.` : loses,
    others,
  };
}

/** No patch stands in for a release, a deployment, or a reply that goes straight to GitHub's API. */
export const isReplaceable = (calls: readonly LlmCall[]): boolean =>
  usesOfFiles(calls).every(
    ({ kind, name, step }) =>
      kind !== 'push' ||
      name.includes('git push') ||
      step.known?.kind === 'push' ||
      (name.includes('API') && canEdit(calls)),
  );

/** For an LLM whose answer becomes files, through a script or a tool that edits, and then a push. */
export function proposeChanges(calls: readonly LlmCall[]): Remedy | undefined {
  const push = usesOfFiles(calls).find(({ kind }) => kind === 'push');
  if (!push || !isReplaceable(calls)) return undefined;
  const step = outermost(push.step);
  const draft = new Draft(step.place.document);
  const proposal = addProposal(draft, step, calls, threadOf(calls, ''));
  if (!proposal?.summary) return undefined;
  lowerPermissions(draft, step, proposal.others, []);
  const edits = draft.edits();
  const summary = `Split the job: it pushes nothing, and ${proposal.summary}.`;
  return edits && { kind: 'split-session', summary, loses: proposal.loses, edits };
}
