import { listed } from '../../../../core/fix/candidate.ts';
import type { Remedy } from '../../../../core/model/details.ts';
import type { Step } from '../../runner/state.ts';
import type { Mapping } from '../../syntax/workflow.ts';
import { askedIn, ownServer } from '../split/task.ts';
import { siblingsOf, titleOf } from '../steps.ts';
import type { Adapted } from './clients.ts';
import type { OtherJobs } from './jobs.ts';
import { type Layout, refersTo } from './layout.ts';
import { PUSHES, programOf, ROOT, unqueuedIn } from './needs.ts';
import { JOB_TOKEN, type Queue } from './queue.ts';
import { otherToken } from './secrets.ts';

export interface Isolated {
  step: Step;
  layout: Layout;
  jobs: OtherJobs;
  queue?: Queue;
  adapted: readonly Adapted[];
  /** What an agent with tools is told, with the scripts that this names. Empty for one with none. */
  task: string;
  /** The steps of later jobs that opened the pull request. */
  dropped: readonly Mapping[];
  hasRelay: boolean;
  hasShell: boolean;
  /** The LLM chooses code that runs in its job. */
  runsCode: boolean;
}

export const ACTS_AS_JOB = 'It acts as `github-actions`, whose writes start no other workflow.';

const FINDS_BRANCH =
  /ls-remote|git branch -[ar]|listBranches|--orphan|headRefName|\[\]\.head\.ref|gh pr list[^\n]*--head|pulls\.list\(/;

const ADDS_HIDDEN = /\bgit add\b[^\n;&|]*?\s["']?((?:\.\/)?(?:[\w-]+\/)*\.[\w-][\w./-]*)/;

const sentences = (parts: unknown[]): string => [...new Set(parts.filter(Boolean))].join(' ');

function losses({ step, queue, adapted, dropped, hasShell }: Isolated): string {
  const hadOwnName = otherToken(step) || (step.action.endsWith('/claude-code-action') && !step.isOn('github_token'));
  return sentences([
    queue &&
      `Its writes are made after it ends, so it cannot read them back. Only these pass: ${listed(
        queue.kinds.map(({ phrase }) => phrase),
        8,
      )}. Where an issue or pull request starts the run, it can change no other.`,
    queue?.proposes &&
      'What it pushes becomes a draft pull request from a new branch below `agent/`, without hidden files such as `.github`, and its checks start only when a person starts them. The repository must allow Actions to create pull requests.',
    ...dropped.map((node) => `${titleOf(node)} no longer runs, so the pull request lacks the text that it gave.`),
    queue?.token === JOB_TOKEN && hadOwnName && ACTS_AS_JOB,
    step.isOn('allowed_non_write_users') &&
      "Claude's own scrubbing of variables is switched off, since it needs `sudo`.",
    hasShell && 'It can no longer use `sudo` or Docker, or install into `/usr`.',
    hasShell && step.job.node.services && 'Nor can the runner, to stop the services when the job ends.',
    ...adapted.map(({ loses }) => loses),
  ]);
}

function doubts({ step, layout, adapted, task, hasShell }: Isolated): string {
  const asked = askedIn(task);
  const unqueued = unqueuedIn(asked);
  const pushes = PUSHES.test(asked) || layout.stay.some((at) => layout.needs[at]?.pushes);
  const { event } = step.scenario;
  const steps = siblingsOf(step);
  const server = ownServer(step);
  const staying = layout.stay.map((at) => programOf(steps[at] as Mapping, step));
  const hidden = pushes && ADDS_HIDDEN.exec([asked, ...staying].join('\n'))?.[1];
  return sentences([
    ...adapted.map(({ doubt }) => doubt),
    ...layout.doubts,
    unqueued && `Its task has ${unqueued}, which the queue does not take.`,
    hasShell && ROOT.test(asked) && 'Its task has `sudo` or Docker.',
    hidden && `It commits \`${hidden}\`, which is hidden and so is left out of the pull request.`,
    server && `Its MCP server \`${server}\` must do without secrets and Docker.`,
    pushes &&
      FINDS_BRANCH.test(asked + step.place.document.file.text) &&
      'It looks for its branch by name, which now starts with `agent/`.',
    layout.after.some((at) =>
      layout.stay.some((other) => layout.needs[other]?.pushes && refersTo(steps[at], steps[other] as Mapping)),
    ) && "The steps that move are given a placeholder for the pull request's number.",
    pushes &&
      event.startsWith('pull_request') &&
      "Changes to a fork's pull request can no longer be pushed or proposed.",
  ]);
}

export function describe(isolated: Isolated): Pick<Remedy, 'summary' | 'loses' | 'doubt'> {
  const { step, layout, jobs, queue, hasRelay, runsCode } = isolated;
  const steps = siblingsOf(step);
  const moved = (positions: readonly number[], job: string): string | false =>
    positions.length > 0 && `\`${job}\` takes ${listed(positions.map((at) => titleOf(steps[at] as Mapping)))}.`;
  const title = titleOf({ name: step.node.name ?? step.node.id ?? step.job.trail.at(-1) });
  const summary = sentences([
    `Split the job: ${title} keeps its prompt and tools, with a token that only reads.`,
    hasRelay && "A relay holds the LLM's key, and no other secret is left.",
    hasRelay &&
      runsCode &&
      'Its code still shares a user with the runner, which knows that key, so `check` goes on reporting a possible blocker: limit what the key may spend.',
    queue && `Its writes are queued, and a new job \`${jobs.afterId}\` validates and makes them.`,
    moved(layout.before, jobs.beforeId),
    moved(layout.after, jobs.afterId),
  ]);
  return { summary, loses: losses(isolated) || undefined, doubt: doubts(isolated) || undefined };
}
