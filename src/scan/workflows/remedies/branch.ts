import type { Step } from '../runner/state.ts';
import { mapping } from '../syntax/workflow.ts';
import type { Draft } from './draft.ts';
import { codeOf, listOf } from './steps.ts';
import { scriptStep } from './written.ts';

/** A fork's branch is left alone, since it would bring an outsider's code and settings. */
const SWITCH = `branch=$(gh pr view "$NUMBER" --json headRefName,isCrossRepository,state |
  jq -r 'select(.state == "OPEN" and (.isCrossRepository | not)).headRefName')
[ -n "$branch" ] || exit 0
git -c 'credential.helper=!gh auth git-credential' fetch origin "+refs/heads/$branch:refs/remotes/origin/$branch"
git switch --force-create "$branch" "origin/$branch"`;

/** Claude's action checks a pull request out by itself only while it keeps a comment of its own. */
const switchedByItself = (step: Step): boolean =>
  step.action.endsWith('/claude-code-action') && (!step.isOn('prompt') || step.isOn('track_progress'));

/**
 * Puts a job on its pull request's branch, from which its changes can be proposed. Otherwise it would stand on the
 * default branch, or on a merge that is no branch. A job that picks its own is left as it is.
 */
export function switchToBranch(draft: Draft, step: Step): void {
  const steps = draft.steps(listOf(step));
  const events = [...step.job.run.workflow.triggers.keys()];
  const checkouts = steps.filter(({ uses }) => String(uses).startsWith('actions/checkout@'));
  const picksBranch = checkouts.some(({ with: inputs }) => mapping(inputs).ref ?? mapping(inputs).repository);
  const switches = steps.some((node) =>
    /\bgh pr checkout\b|\bgit (?:switch|checkout) (?!-[bBc] |-- )/.test(codeOf(node)),
  );
  const isOnPull = switchedByItself(step)
    ? events.some((event) => /^(?:issue_comment|pull_request)/.test(event))
    : events.some((event) => /^pull_request(?!_target)/.test(event)) && !picksBranch;
  const checkout = checkouts.findLast(({ with: inputs }) => mapping(inputs).path === undefined);
  if (!isOnPull || switches || !checkout) return;
  const onPull = switchedByItself(step)
    ? 'github.event.issue.pull_request || github.event.pull_request'
    : "endsWith(github.ref, '/merge')";
  const text = scriptStep({
    name: "Switch to the pull request's branch",
    when: checkout.if === undefined ? onPull : { if: `(${onPull}) && hashFiles('.git/HEAD') != ''` },
    isAtTop: true,
    env: {
      GH_TOKEN: '${{ github.token }}',
      NUMBER: '${{ github.event.issue.number || github.event.pull_request.number }}',
    },
    run: SWITCH,
  });
  draft.addStep('after', [...listOf(step), steps.indexOf(checkout)], text);
}
