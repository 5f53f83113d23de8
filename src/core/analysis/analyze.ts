import { groupByCause } from '../causes/group.ts';
import { rankCauses } from '../causes/rank.ts';
import { usageError } from '../errors.ts';
import type { Details } from '../model/details.ts';
import type { Model } from '../model/schema.ts';
import { SEVERITIES, type Severity, severityRank } from '../model/vocabulary.ts';
import type { Finding, Report, Verdict } from '../report.ts';
import { Wording } from '../rules/wording.ts';
import { acceptancesOf, applyAcceptances } from './acceptances.ts';
import { judge, toFindings, worstFirst } from './findings.ts';
import { Graph } from './graph.ts';
import { Readings } from './readings.ts';
import { reportSessions } from './sessions.ts';

export interface AnalyzeOptions {
  /** The date by which acceptances expire, as YYYY-MM-DD. */
  today: string;
  /** The mildest severity of an open finding that fails the verdict. Default: `high`. */
  failOn?: Severity;
  /** Names and source positions of the elements. */
  details?: Details;
}

export const fails = (
  { status, severity, setApart }: Pick<Finding, 'status' | 'severity' | 'setApart'>,
  failOn: Severity,
): boolean => status === 'open' && !setApart && severityRank(severity) >= severityRank(failOn);

function verdictOf(findings: readonly Finding[], failOn: Severity): Verdict {
  if (findings.some((finding) => fails(finding, failOn))) return 'fail';
  const needsReview = findings.some(
    ({ status, severity }) => status !== 'accepted' && severityRank(severity) >= severityRank('medium'),
  );
  return needsReview ? 'review' : 'pass';
}

/** A `Date`, compared as text, would let no acceptance expire. */
function checkOptions(today: unknown, failOn: Severity): void {
  if (typeof today !== 'string' || !/^\d{4}-\d\d-\d\d$/.test(today))
    throw usageError('`today` takes a date as YYYY-MM-DD.');
  if (!SEVERITIES.includes(failOn)) throw usageError(`\`failOn\` takes one of ${SEVERITIES.join(', ')}.`);
}

/** Judges a checked model. A pure function: it reads no clock, file or network. */
export function analyze(model: Model, { today, failOn = 'high', details = new Map() }: AnalyzeOptions): Report {
  checkOptions(today, failOn);
  const graph = new Graph(model);
  const readings = new Readings(graph);
  const wording = new Wording(model, details);
  const findings = toFindings(judge(readings, wording), graph, wording);
  // Causes are formed first, so that accepting a finding moves it to no other.
  const groups = groupByCause(findings, graph, details);
  const acceptances = applyAcceptances(acceptancesOf(model), findings, today);
  return {
    schemaVersion: 1,
    name: model.name,
    verdict: verdictOf(findings, failOn),
    failOn,
    causes: rankCauses(groups, graph.model),
    sessions: reportSessions(graph, readings, details),
    findings: worstFirst(findings),
    acceptances,
  };
}
