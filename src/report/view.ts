import { fails } from '../core/analysis/analyze.ts';
import { appendTo } from '../core/collections.ts';
import type { Span } from '../core/errors.ts';
import type { System } from '../core/model/details.ts';
import { SEVERITIES } from '../core/model/vocabulary.ts';
import type { AcceptanceReport, CheckReport, Finding, SessionReport } from '../core/report.ts';

/** What every format is drawn from. */
export interface View extends System {
  report: CheckReport;
  /** What turns a path in the report into one from the working directory. */
  pathPrefix: string;
  /** The text of a source line, where it is safe to show. */
  excerpt(element: string): string | undefined;
}

export const LETTER_MEANINGS = 'A reads untrusted text · B holds private data · C can act or send';

// `toLocaleString` would load the locale data, which takes longer than a small check.
const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

export const place = (span: Partial<Pick<Span, 'file' | 'line'>> | undefined): string =>
  span?.file ? `${span.file}:${span.line}` : '';

export const nameOf = ({ details }: System, id: string): string => details.get(id)?.name ?? id;

/** The steps of a finding's path by name, with a count where the middle is left out. */
export function pathSteps(system: System, { path, omittedSteps }: Pick<Finding, 'path' | 'omittedSteps'>): string[] {
  const steps = path.map((id) => nameOf(system, id));
  return omittedSteps ? steps.toSpliced(steps.length / 2, 0, `(${plural(omittedSteps, 'more step')})`) : steps;
}

/** Splits one of our sentences, in which names stand between backticks. */
export const sentenceParts = <T>(text: string, asWords: (part: string) => T, asName: (part: string) => T): T[] =>
  text.split(/`([^`]+)`(?!`)/).map((part, at) => (at % 2 === 1 ? asName(part) : asWords(part)));

/** "4 blocker, 2 medium, 1 supervised". Empty when there is no finding. */
export function tally(findings: readonly Finding[]): string {
  const counts = new Map<string, number>(
    [...SEVERITIES.toReversed(), 'supervised', 'accepted'].map((word) => [word, 0]),
  );
  for (const { status, severity } of findings) {
    const word = status === 'open' ? severity : status;
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${grouped(count)} ${word}`)
    .join(', ');
}

export function summary({ findings, sessions, files }: CheckReport): string {
  if (sessions.length === 0)
    return `No agent found in ${plural(files.length, 'file')}: with no session, nothing was checked`;
  const scope = `in ${plural(sessions.length, 'session')}`;
  return findings.length === 0
    ? `No findings ${scope}`
    : `${plural(findings.length, 'finding')} ${scope}: ${tally(findings)}`;
}

/** "supervised, possible": what sets a finding apart from an open and certain one. */
export const qualifiers = ({ status, certainty }: Finding): string =>
  [status !== 'open' && status, certainty === 'possible' && certainty].filter(Boolean).join(', ');

/** Certain letters in capitals, and those that are merely possible in lower case. */
export const letterMarks = ({ letters, possibleLetters }: SessionReport): string[] =>
  [...'ABC'].map((letter) =>
    letters.includes(letter) ? letter : possibleLetters.includes(letter) ? letter.toLowerCase() : '-',
  );

/** The findings that are new or worse than in the base, in the report's order. All of them when there is no base. */
export function changedFindings({ findings, comparison }: CheckReport): Finding[] {
  if (!comparison) return findings;
  const changed = new Set([...comparison.new, ...comparison.worse.map(({ finding }) => finding)].map(({ id }) => id));
  return findings.filter(({ id }) => changed.has(id));
}

/** Worst first, but what is open and at least medium comes before what a person supervises or has accepted. */
export function urgentFirst(findings: readonly Finding[]): Finding[] {
  const isUrgent = (finding: Finding): boolean => fails(finding, 'medium');
  return [...findings.filter(isUrgent), ...findings.filter((finding) => !isUrgent(finding))];
}

/** Findings by session, the most urgent group first. Those about no session are under `undefined`. */
export function groupBySession(findings: readonly Finding[]): Map<string | undefined, Finding[]> {
  const groups = new Map<string | undefined, Finding[]>();
  for (const finding of urgentFirst(findings)) appendTo(groups, finding.session, finding);
  return groups;
}

/** For each session with all three letters, who has accepted that and until when, or that nobody has. */
export function ownership({ sessions, findings }: CheckReport): Map<string, string> {
  const accepted = new Map(
    findings.filter(({ rule }) => rule === 'rule-of-two').map(({ session, acceptance }) => [session, acceptance]),
  );
  const owners = new Map<string, string>();
  for (const { id, possibleLetters } of sessions) {
    const entry = accepted.get(id);
    if (possibleLetters === 'ABC') owners.set(id, entry ? `${entry.owner} until ${entry.until}` : 'no owner');
  }
  return owners;
}

const LAPSES: Record<AcceptanceReport['state'], (entry: AcceptanceReport) => string> = {
  active: () => '',
  expired: ({ until }) => `expired on ${until}`,
  exceeded: ({ severity }) => `no longer holds: the finding is now worse than ${severity}`,
  unmatched: () => 'matches no finding in what was checked',
};

export const lapsedAcceptances = ({ acceptances }: CheckReport): string[] =>
  acceptances
    .filter(({ state }) => state !== 'active')
    .map((entry) => `The acceptance of \`${entry.finding}\` by ${entry.owner} ${LAPSES[entry.state](entry)}.`);

/** One line for each reason, with a few of its paths. */
export function skippedSummary({ skipped }: CheckReport): string[] {
  const byReason = new Map<string, string[]>();
  for (const { file, reason } of skipped) appendTo(byReason, reason, file);
  return [...byReason].map(
    ([reason, files]) =>
      `${reason}: ${files.slice(0, 3).join(', ')}${files.length > 3 ? ` and ${files.length - 3} more` : ''}`,
  );
}
