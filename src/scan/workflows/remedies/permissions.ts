import type { Step } from '../runner/state.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import type { Draft } from './draft.ts';
import { taskOf } from './split/task.ts';
import { mayWrite } from './steps.ts';

export const SIGNS_IN = /workload_identity|use_(?:bedrock|vertex|foundry)|federation|configure-aws|azure\/login/;
const CHANGES_CONTENTS =
  /git push|gh (?:release|pr merge)|[rR]elease@|commit@|push-action|create-pull-request|\.merge\(/;

const READS: Record<string, RegExp> = {
  models: /models\.github\.ai|models\.inference\.ai\.azure|actions\/ai-inference|gh models/,
  actions: /gh run (?:view|list|download)|\/actions\/(?:runs|jobs)|\.actions\.(?:list|get|download)/,
  checks: /gh pr checks|\/check-runs/,
};

export const statedFor = ({ job, place }: Step): unknown =>
  job.node.permissions ?? mapping(place.document.value).permissions;

/** GitHub refuses to start a called workflow in which any job asks for more than the caller grants. */
const isCalled = ({ job }: Step): boolean => job.trail.length > 1;

/** The permissions of a job that acts in a step's place. With none, it takes those of each caller. */
export function laterPermissions(step: Step, scopes: readonly string[]): Record<string, string> {
  if (isCalled(step) && statedFor(step) === undefined) return {};
  const granted = scopes.filter((scope) => !isCalled(step) || step.job.scopes.includes(scope));
  return Object.fromEntries(granted.map((scope) => [scope, 'write']));
}

/**
 * Takes the write scopes from a step's job, but for those that one of `others` may need, and lets it read `needed`.
 * Gives the step for which it keeps some.
 */
export function lowerPermissions(
  draft: Draft,
  step: Step,
  others: readonly Mapping[],
  needed: readonly string[],
  signsIn = true,
  programs = '',
): Mapping | undefined {
  const { job, place } = step;
  const writer = others.find((node) => mayWrite(node, step));
  const stated = statedFor(step);
  if (writer && typeof stated !== 'object') return writer;
  const stays = (scope: string): boolean => {
    // It pays for the LLM, and writes nothing.
    if (scope === 'copilot-requests') return true;
    if (scope === 'id-token') return writer !== undefined || (signsIn && SIGNS_IN.test(JSON.stringify(job.node.steps)));
    return writer !== undefined && (scope !== 'contents' || CHANGES_CONTENTS.test(JSON.stringify(others)));
  };
  const scopes: Mapping =
    typeof stated === 'object'
      ? { ...mapping(stated) }
      : { contents: 'read', ...(writer && { issues: 'write', 'pull-requests': 'write' }) };
  for (const [scope, level] of Object.entries(scopes)) {
    if (level !== 'write' || stays(scope)) continue;
    if (scope === 'id-token') delete scopes[scope];
    else scopes[scope] = 'read';
  }
  // A token that had no list of scopes, or that is replaced by the job's own, could read these.
  const text = JSON.stringify(job.node.steps) + taskOf(step);
  const alsoRead = Object.keys(READS).filter((scope) => READS[scope]?.test(text + programs));
  for (const scope of [...needed, ...alsoRead])
    if (scopes[scope] !== 'write' && (!isCalled(step) || job.scopes.includes(scope))) scopes[scope] = 'read';
  const written = Object.entries(scopes).map(([scope, level]) => `\n${scope}: ${level}`);
  if (JSON.stringify(scopes) !== JSON.stringify(stated))
    draft.set(place.path.slice(0, 2), { permissions: written.join('') || '{}' });
  return Object.values(scopes).includes('write') ? writer : undefined;
}
