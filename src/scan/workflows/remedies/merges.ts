import { listed } from '../../../core/fix/candidate.ts';
import type { Remedy } from '../../../core/model/details.ts';
import type { LlmCall } from '../runner/call.ts';
import { merges } from '../shell/github.ts';
import { Draft } from './draft.ts';
import { titleOf } from './steps.ts';

const LEFT = 'Left to a person.';
const COMMAND =
  /(?<=^[ \t]*|\b(?:if|then|else|do|run:) +(?:! )?|(?:&&|\|\||;) +)gh (?:pr merge|workflow run)\b(?:\\\r?\n|\$\{\{.*?\}\}|"[^"]*"|'[^']*'|[^\r\n;&|>"'])*?(?= *(?:[;&|]|\d?>|\r?$))/gm;
const CALL = /\bgithub\.(?:rest\.)?(?:pulls\.merge|actions\.createWorkflowDispatch)(?=\()/g;

/** A draft pull request waits for a person only in a workflow that neither merges nor starts another on the branch. */
export function leaveMergeToPerson(calls: readonly LlmCall[]): Remedy | undefined {
  const push = calls
    .flatMap(({ outlets }) => outlets)
    .find(({ kind, step }) => kind === 'push' && 'ALLOWED' in Object(step.node.env));
  if (!push) return undefined;
  const { workflow, place } = push.step.job;
  const draft = new Draft(place.document);
  const steps = [...workflow.jobs.values()].flatMap((job) => job.steps).filter(({ node }) => merges(node));
  for (const { path } of steps.map((each) => each.place).reverse()) {
    draft.rewrite(path, (text) => text.replace(COMMAND, `echo ${LEFT}`).replace(CALL, `/* ${LEFT} */ console.log`));
    if (merges(draft.at(path))) draft.disableStep(path, LEFT);
  }
  const edits = draft.edits();
  if (!edits || steps.length === 0) return undefined;
  return {
    kind: 'protect-config',
    summary: `Stop ${listed(steps.map(({ node }) => titleOf(node)))} from merging or starting a workflow.`,
    loses: 'A person must merge it, or start that workflow.',
    doubt: 'The pull request now waits.',
    edits,
  };
}
