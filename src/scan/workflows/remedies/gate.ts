import type { Remedy } from '../../../core/model/details.ts';
import type { KeyPath } from '../../../files/document.ts';
import type { LlmCall } from '../runner/call.ts';
import type { Job } from '../runner/state.ts';
import { type Mapping, strings } from '../syntax/workflow.ts';
import { Draft } from './draft.ts';
import { setKeys } from './edits.ts';
import { staffOnly, startedByOthers } from './losses.ts';

const STAFF = `fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]')`;
const writtenByStaff = (object: string): string => `contains(${STAFF}, github.event.${object}.author_association)`;

const TESTS: Record<string, string> = {
  issues: writtenByStaff('issue'),
  issue_comment: writtenByStaff('comment'),
  discussion: writtenByStaff('discussion'),
  discussion_comment: writtenByStaff('comment'),
  pull_request_review: writtenByStaff('review'),
  pull_request_review_comment: writtenByStaff('comment'),
  pull_request_target: 'github.event.pull_request.head.repo.full_name == github.repository',
  workflow_run:
    "github.event.workflow_run.event == 'push' && github.event.workflow_run.head_repository.full_name == github.repository",
};

const LABEL = 'run-agent';

/** A job's condition with further tests, as YAML. */
function conditionWith({ node }: Pick<Job, 'node'>, tests: readonly string[]): string {
  const old = String(node.if ?? '').trim();
  const bare = /^\$\{\{((?:(?!\$\{\{).)*)\}\}$/s.exec(old)?.[1]?.trim() ?? old.replace(/\$\{\{|\}\}/g, '');
  return `>-\n${[...(bare ? [bare.includes('||') ? `(${bare})` : bare] : []), ...tests].join(' &&\n')}`;
}

const phraseOf = (inputs: Mapping): string => String(inputs.trigger_phrase ?? '@claude').replaceAll("'", "''");

/** Whether a condition asks for the phrase that Claude's action waits for. */
export const testsPhrase = (condition: string, inputs: Mapping): boolean =>
  condition.replace(/!\s*contains\([^)]*\)/g, '').includes(phraseOf(inputs).trim());

/** Claude's action waits for its trigger phrase only while it has no prompt, so its job must then do so. */
export function awaitTrigger(draft: Draft, job: KeyPath, inputs: Mapping): void {
  const node = draft.at(job);
  if (inputs.prompt || testsPhrase(String(node.if), inputs)) return;
  const text =
    'github.event.comment.body || github.event.review.body || github.event.issue.body || github.event.pull_request.body';
  const ways = [
    `contains(${text}, '${phraseOf(inputs)}')`,
    `github.event_name == 'issues' && contains(github.event.issue.title, '${phraseOf(inputs)}')`,
    `github.event.label.name == '${inputs.label_trigger ?? 'claude'}'`,
    inputs.assignee_trigger && `github.event.assignee.login == '${String(inputs.assignee_trigger).replace('@', '')}'`,
  ];
  draft.set(job, { if: conditionWith({ node }, [`(${ways.filter(Boolean).join(' ||\n')})`]) });
}

/** A job that runs for each new thread goes on doing so for staff's, and for an outsider's once staff have labelled it. */
export function waitForLabel(calls: readonly LlmCall[]): Remedy | undefined {
  const open = startedByOthers(calls);
  const [event, ...others] = new Set(open.map(({ step }) => step.scenario.event));
  if ((event !== 'issues' && event !== 'pull_request_target') || others.length > 0) return undefined;
  const { entry, run } = (open[0] as LlmCall).step.job;
  const { triggers, jobs } = run.workflow;
  const types = strings(triggers.get(event)?.types);
  const wasOnLabels = types.includes('labeled');
  const own = String(entry.place.path[1]);
  const ownLabel = wasOnLabels ? /event\.label\.name *== *'([^']+)'/.exec(String(entry.node.if))?.[1] : undefined;
  const isAlone = [...jobs.values()].every(({ id, needs }) => id === own || needs.includes(own));
  // A further type would start other jobs too, and a condition on the type or the label could shut ours out.
  if (!ownLabel && (!isAlone || types.length === 0 || /event\.(?:action|label\.)/.test(String(entry.node.if))))
    return undefined;
  const label = ownLabel ?? LABEL;
  const ways = [
    ...(triggers.size > 1 ? [`github.event_name != '${event}'`] : []),
    `github.event.label.name == '${label}'`,
    wasOnLabels ? TESTS[event] : `github.event.action != 'labeled' && ${TESTS[event]}`,
  ];
  const draft = new Draft(entry.place.document);
  const more = `[${[...types, 'labeled'].join(', ')}]`;
  // The event's settings may be in braces, where only the whole can be replaced.
  const hasOnlyTypes = Object.keys(draft.at(['on', event])).length === 1;
  if (!wasOnLabels && hasOnlyTypes) draft.set(['on'], { [event]: `\ntypes: ${more}` });
  else if (!wasOnLabels) draft.set(['on', event], { types: more });
  draft.set(entry.place.path, { if: conditionWith(entry, [`(${ways.join(' ||\n')})`]) });
  const edits = draft.edits();
  const thread = event === 'issues' ? 'issue' : 'pull request';
  const summary = `Start the job for an outsider's ${thread} once staff have read it and added the label \`${label}\`.`;
  return edits && { kind: 'approval', summary, loses: `An outsider's ${thread} waits for that label.`, edits };
}

/** Adds a condition to the job, so that no outsider starts it and no clock hands it what outsiders wrote. */
export function keepToStaff(calls: readonly LlmCall[]): Remedy | undefined {
  const open = startedByOthers(calls);
  const job = open[0]?.step.job;
  if (!job) return undefined;
  const { entry, run } = job;
  const events = [...new Set(open.map(({ step }) => step.scenario.event))];
  const tests = events.map((event) => {
    const other = `github.event_name != '${event}'`;
    if (!TESTS[event]) return other;
    return run.workflow.triggers.size === 1 ? TESTS[event] : `(${other} || ${TESTS[event]})`;
  });
  const edits = setKeys(entry.place, [['if', conditionWith(entry, tests)]]);
  const summary = events.some((event) => !TESTS[event])
    ? `Do not run the job on \`${events.find((event) => !TESTS[event])}\`: let staff start it, once they have seen what it will read.`
    : 'Add a condition to the job, so that only staff can start it.';
  return edits && { kind: 'narrow-writers', summary, ...staffOnly(calls), edits };
}

/** Puts the job in an environment whose reviewers, as the threat model says, must approve each run. */
export function holdForReviewers([call]: readonly LlmCall[]): Remedy | undefined {
  const { node, place, run } = (call as LlmCall).step.job;
  const [name] =
    Object.entries(run.repository.settings.environments ?? {}).find(([, { reviewers }]) => reviewers) ?? [];
  if (name === undefined || 'environment' in node || 'uses' in node) return undefined;
  const edits = setKeys(place, [['environment', JSON.stringify(name)]]);
  const summary = `Run the job in the environment \`${name}\`, whose reviewers approve each run.`;
  return (
    edits && { kind: 'approval', summary, loses: 'Each run waits until a reviewer has read what started it.', edits }
  );
}
