import { type AnalyzeOptions, analyze, fails } from '../analysis/analyze.ts';
import { InputError } from '../errors.ts';
import type { Details } from '../model/details.ts';
import type { Model } from '../model/schema.ts';
import { type ChangeKind, severityRank } from '../model/vocabulary.ts';
import type { Report } from '../report.ts';
import type { Candidate, Proposal } from './candidate.ts';
import { totalCost, unknownIds } from './costs.ts';
import { type Outcome, Search } from './search.ts';

export interface Change {
  kind: ChangeKind;
  /** `queue` for the split of a workflow in which the agent keeps its tools. */
  form?: string;
  /** The id of the element that changes. */
  target: string;
  /** The session, or the tool that reads a secret, when the change applies there alone. */
  in?: string;
  cost: number;
  /** Ids of the failing findings that it closes, alone or with other changes. */
  closes: string[];
  summary: string;
  /** Ids of the elements that it adds to the model. Changes that share a new control list it once. */
  adds: string[];
  /** It concerns something discovered, so it is made in that file and never written to the model file. */
  discovered?: boolean;
  /** It is an edit in the plan's diff, and was proved by scanning the edited file. */
  exact?: boolean;
  /** The exact setting, where the extractor knows it. */
  advice?: string;
  /** What stops working. Absent when nothing does. */
  loses?: string;
  /** It ends what the session is there for. */
  endsJob?: boolean;
  /** Why it may end the job all the same, as a sentence. */
  doubt?: string;
  file?: string;
  line?: number;
}

export interface Plan {
  cost: number;
  /** It is proved that no cheaper set of the candidate changes stops the verdict failing. */
  optimal: boolean;
  changes: Change[];
  /** Ids of the findings that still fail, since no permitted change closes them. */
  remaining: string[];
  /** The model with the changes made. */
  model: Model;
  /** The analysis of that model, which is the proof of the plan. */
  report: Report;
}

/** The cheapest plan, and up to two that do without its main kind of change. */
export interface FixPlan extends Plan {
  alternatives: Plan[];
}

export interface PlanOptions extends AnalyzeOptions {
  /** How many plans to offer at most. Default: 3. */
  plans?: number;
  /** Once this says true, the search ends with a valid plan that is not called optimal. */
  isLate?: () => boolean;
}

/** An alternative uses an avoided kind only where nothing else will do. */
const AVOIDED = 1000;

const isDiscovered = ({ target, in: holder = target }: Proposal, details: Details): boolean =>
  Boolean(details.get(holder)?.discoveredBy);

/** A team can rebuild its own code at will, but a client or a CI action has just these settings. */
const SETTINGS: readonly ChangeKind[] = ['approval', 'remove-tool', 'pin-supply'];

function isPractical({ kind, target, in: holder = target }: Proposal, details: Details): boolean {
  const { discoveredBy = 'source' } = details.get(holder) ?? {};
  return discoveredBy === 'source' || SETTINGS.includes(kind);
}

const HELD_JOB = {
  summary: 'Run the job in an environment with required reviewers.',
  advice:
    "Create it in the repository's settings and name it under `repository.environments` in the threat model. `edgecut fix` then makes the edit.",
  loses: 'Each run waits until a reviewer has read what started it.',
};

function describe(candidate: Candidate, closes: string[], adds: string[], details: Details): Change {
  const { kind, target, cost } = candidate;
  const change: Change = {
    kind,
    target,
    in: candidate.in,
    cost: totalCost([{ cost }]),
    closes,
    summary: candidate.summary(),
    loses: candidate.loses?.().replace(/^./, (first) => first.toUpperCase()),
    endsJob: candidate.endsJob,
    adds,
  };
  const { span, advice } = details.get(target) ?? {};
  if (isDiscovered(candidate, details)) Object.assign(change, { discovered: true, advice });
  if (kind !== 'approval' || details.get(target)?.discoveredBy !== 'workflows')
    return { ...change, file: span?.file, line: span?.line };
  // Nobody can approve one call in CI, but reviewers can hold the whole job.
  const { file, line } = details.get(candidate.in ?? target)?.span ?? {};
  return { ...change, ...HELD_JOB, file, line };
}

function mainKind(changes: readonly Change[], avoided: ReadonlySet<ChangeKind>): ChangeKind | undefined {
  const spent = new Map<ChangeKind, number>();
  for (const { kind, cost } of changes) if (!avoided.has(kind)) spent.set(kind, (spent.get(kind) ?? 0) + cost);
  return [...spent].sort(([, one], [, other]) => other - one)[0]?.[0];
}

/** Finds the cheapest structural changes after which the verdict does not fail. A pure function. */
export function planFix(model: Model, options: PlanOptions): FixPlan {
  const problems = unknownIds(model);
  if (problems.length > 0) throw new InputError(problems);
  return findPlans(model, options);
}

/** As `planFix`, for a model whose `fix` settings may name elements that are gone. */
export function findPlans(
  model: Model,
  { today, failOn = 'high', details = new Map(), plans = 3, isLate }: PlanOptions,
): FixPlan {
  const options = { today, failOn, details };
  const search = new Search(model, options, (proposal) => isPractical(proposal, details), isLate);

  const prove = ({ chosen, proved }: Outcome): Plan => {
    const additions = new Map<Candidate, string[]>();
    const changed = search.catalogue.apply(chosen.keys(), additions);
    const report = analyze(changed, options);
    const remaining = new Set(report.findings.filter((finding) => fails(finding, failOn)).map(({ id }) => id));
    const changes = [...chosen]
      .sort(([one], [other]) => one.index - other.index)
      .map(([candidate, ids]) =>
        describe(
          candidate,
          [...ids].filter((id) => !remaining.has(id)),
          additions.get(candidate) ?? [],
          details,
        ),
      );
    // Below medium, a change can move a finding between forms in ways that the clauses do not follow.
    const isExact = chosen.size === 0 || severityRank(failOn) >= severityRank('medium');
    const optimal = proved && isExact && remaining.size === 0;
    return { cost: totalCost(chosen.keys()), optimal, changes, remaining: [...remaining], model: changed, report };
  };

  const first = search.cheapest(({ cost }) => cost);
  const best = prove(first);
  const found = [best];
  const seen = [first.chosen];
  const avoided = new Set<ChangeKind>();
  for (
    let kind = mainKind(best.changes, avoided);
    kind && found.length < plans && avoided.size <= plans && !isLate?.();
  ) {
    avoided.add(kind);
    const { chosen } = search.cheapest((each) => each.cost * (avoided.has(each.kind) ? AVOIDED : 1));
    if (!seen.some((other) => [...other.keys()].every((candidate) => chosen.has(candidate)))) {
      seen.push(chosen);
      const plan = prove({ chosen, proved: best.optimal && totalCost(chosen.keys()) === best.cost });
      if (plan.remaining.length <= best.remaining.length) found.push(plan);
    }
    kind = mainKind((found.at(-1) as Plan).changes, avoided);
  }
  const [cheapest = best, ...alternatives] = found.sort((one, other) => one.cost - other.cost);
  return { ...cheapest, alternatives };
}
