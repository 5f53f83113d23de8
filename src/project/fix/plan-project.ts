import { isRecord } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { totalCost, unknownIds } from '../../core/fix/costs.ts';
import { type Change, findPlans, type Plan } from '../../core/fix/plan.ts';
import type { Severity } from '../../core/model/vocabulary.ts';
import { spanAt } from '../../files/document.ts';
import { DeclaredModel } from '../../scan/model-file/read.ts';
import type { Project } from '../check/project.ts';
import type { Target } from '../check/target.ts';
import { today } from '../check/today.ts';
import type { Texts } from '../edit/folders.ts';
import { burdenOf, Mender, type Mending } from './remedies.ts';
import { defaultTimeLimit, lateAfter } from './time-limit.ts';

const MAX_PLANS = 3;
const RESCAN_SECONDS = 20;

export interface ProjectPlan extends Plan {
  /** The scanned files that the plan edits. */
  texts: Texts;
  /** The project with those edits, before the changes to its model. */
  project: Project;
}

/** Several sessions can reach one line of code, which is then changed once. */
function joinedByPlace(changes: readonly Change[]): Change[] {
  const joined = new Map<unknown, Change>();
  for (const change of changes) {
    const key = change.discovered ? JSON.stringify([change.file, change.line, change.summary]) : change;
    const other = joined.get(key);
    joined.set(
      key,
      other ? { ...other, cost: totalCost([other, change]), closes: [...other.closes, ...change.closes] } : change,
    );
  }
  return [...joined.values()];
}

function afterMending(
  { project, texts, changes, proved }: Mending,
  failOn: Severity,
  plans: number,
  seconds: number,
): ProjectPlan[] {
  const { alternatives, ...best } = findPlans(project.model, {
    today: today(),
    failOn,
    details: project.details,
    plans,
    isLate: lateAfter(seconds),
  });
  return [best, ...alternatives].map((plan) => ({
    ...plan,
    cost: totalCost([...changes, plan]),
    optimal: plan.optimal && proved && (changes.length === 0 || !plan.changes.some(({ discovered }) => discovered)),
    changes: [...changes, ...joinedByPlace(plan.changes)],
    texts,
    project,
  }));
}

function refuseUnknownIds({ folder }: Target, { model, modelFile }: Project): void {
  const problems = unknownIds(model);
  if (problems.length === 0) return;
  const documents = modelFile === undefined ? [] : new DeclaredModel(folder, modelFile).documents;
  const document = documents.find(({ value }) => isRecord(value) && value.fix);
  throw new InputError(
    problems.map((problem) => ({ ...problem, span: document && spanAt(document, problem.path ?? []) })),
  );
}

/**
 * Up to three plans: those that keep the job first, and of those the cheapest. Exact edits to scanned files are tried
 * first, and changes to the threat model do the rest. `timeLimit` is in seconds, for each of the two.
 */
export async function planProject(
  target: Target,
  project: Project,
  failOn: Severity,
  timeLimit?: number,
): Promise<ProjectPlan[]> {
  refuseUnknownIds(target, project);
  const seconds = timeLimit ?? defaultTimeLimit(project.model);
  const isLate = lateAfter(timeLimit ?? RESCAN_SECONDS);
  const mender = new Mender(target, project, failOn, isLate);
  const avoided = new Set<string>();
  const first = await mender.mend(avoided);
  if (first.changes.length === 0) return afterMending({ ...first, proved: true }, failOn, MAX_PLANS, seconds);
  const plans = afterMending(first, failOn, 1, seconds);
  for (let last = first; plans.length < MAX_PLANS && !isLate(); ) {
    const ending = last.changes.find(({ endsJob }) => endsJob);
    const dearest = last.changes.reduce((one, other) => (other.cost > one.cost ? other : one));
    const { kind, form } = ending ?? last.changes.find((change) => change.form) ?? dearest;
    avoided.add(form ?? kind);
    last = await mender.mend(avoided);
    const isWeaker = last.changes.length === 0 || last.failing.length > first.failing.length;
    // Advice that keeps the job is worth more than an edit that ends it.
    if (!isWeaker || ending) plans.push(...afterMending({ ...last, proved: false }, failOn, 1, seconds));
    if (isWeaker) break;
  }
  return plans.sort((one, other) => burdenOf(one.changes) - burdenOf(other.changes));
}
