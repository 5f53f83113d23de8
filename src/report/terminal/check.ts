import { severityRank } from '../../core/model/vocabulary.ts';
import type { Finding, Verdict } from '../../core/report.ts';
import {
  changedFindings,
  groupBySession,
  LETTER_MEANINGS,
  lapsedAcceptances,
  letterMarks,
  nameOf,
  ownership,
  place,
  plural,
  skippedSummary,
  summary,
  type View,
} from '../view.ts';
import { printComparison } from './comparison.ts';
import { printFinding, printFindingTitle } from './finding.ts';
import { COLUMNS, cell, columnWidth, Page, type Style } from './page.ts';

export interface TerminalOptions {
  colour: boolean;
  /** Print every finding in full. */
  verbose?: boolean;
}

const VERDICT_STYLES: Record<Verdict, Style> = { fail: 'red', review: 'yellow', pass: 'green' };
const MAX_IN_FULL = 12;
const MAX_TITLES = 5;

function printSessions(page: Page, { report }: View): void {
  const owners = ownership(report);
  const rows = report.sessions.map((session) => ({ session, owner: owners.get(session.id) ?? '' }));
  const nameWidth = columnWidth(['Session', ...report.sessions.map(({ name }) => name)], 26);
  const ownerWidth = owners.size > 0 ? 'no owner'.length : 0;
  const placeWidth = COLUMNS - nameWidth - ownerWidth - 15;
  const row = (name: string, letters: string, owner: string, where: string): string =>
    `  ${cell(name, nameWidth)}  ${letters}  ${ownerWidth ? `${cell(owner, ownerWidth)}  ` : ''}${page.paint(cell(where, placeWidth, 'end').trimEnd(), 'dim')}`;
  page.line();
  page.line(page.paint(row('Session', 'Letters', 'Owner', 'Where'), 'dim'));
  for (const { session, owner } of rows) {
    const letters = page.paint(letterMarks(session).join(' ').padEnd(7), session.letters === 'ABC' ? 'red' : 'plain');
    const isOwned = owner !== '' && owner !== 'no owner';
    page.line(row(session.name, letters, isOwned ? 'accepted' : owner, place(session)));
    if (isOwned) page.paragraph(`by ${owner}`, { indent: 4, style: 'dim' });
  }
  const hasPossible = report.sessions.some(({ letters, possibleLetters }) => letters !== possibleLetters);
  page.line();
  page.paragraph(LETTER_MEANINGS, { indent: 2, style: 'dim' });
  if (hasPossible) page.paragraph('A small letter rests on something unknown or assumed.', { indent: 2, style: 'dim' });
}

/** One setting usually closes all the findings of a discovered agent, so one or two of them tell the story. */
function worthSpellingOut({ details }: View, findings: readonly Finding[]): Finding[] {
  const [worst] = findings as [Finding];
  const serious = findings.filter(
    (finding) => finding === worst || severityRank(finding.severity) >= severityRank('medium'),
  );
  const extractor = details.get(worst.session ?? '')?.discoveredBy;
  if (!extractor) return serious.slice(0, MAX_IN_FULL);
  const peers = serious.filter(({ status, severity }) => status === worst.status && severity === worst.severity);
  const allLetters = peers.find(({ rule }) => rule === 'rule-of-two');
  if (allLetters && extractor === 'configs') return [allLetters];
  return [worst, ...peers.filter(({ fix }) => fix !== worst.fix).slice(0, 1)];
}

/** Returns how many findings were not printed in full. */
function printGroup(
  page: Page,
  view: View,
  session: string | undefined,
  findings: readonly Finding[],
  verbose: boolean,
): number {
  page.heading(session === undefined ? 'Outside any session' : nameOf(view, session));
  const inFull = verbose ? findings : worthSpellingOut(view, findings);
  for (const finding of inFull) {
    page.line();
    printFinding(page, view, finding);
  }
  const rest = verbose ? [] : findings.filter((finding) => !inFull.includes(finding));
  if (rest.length > 0) page.line();
  for (const finding of rest.slice(0, MAX_TITLES)) printFindingTitle(page, finding);
  if (rest.length > MAX_TITLES) page.paragraph(`and ${rest.length - MAX_TITLES} more`, { indent: 9, style: 'dim' });
  return rest.length;
}

export function renderTerminal(view: View, { colour, verbose = false }: TerminalOptions): string {
  const { report } = view;
  const page = new Page(colour);
  const unread = new Set(report.problems.map(({ span }) => span?.file)).size;
  page.paragraph(`${summary(report)}.`, {
    label: `${report.verdict.toUpperCase()}  `,
    labelStyle: VERDICT_STYLES[report.verdict],
    style: 'bold',
  });
  if (unread > 0)
    page.paragraph(`This report is incomplete: ${plural(unread, 'file')} could not be checked.`, {
      indent: 6,
      style: 'red',
    });
  if (report.comparison) printComparison(page, view, report.comparison);
  if (report.comparison && report.sessions.length > 0) page.heading('The whole system');
  if (report.sessions.length > 0) printSessions(page, view);
  const listed = verbose ? report.findings : changedFindings(report);
  let folded = report.findings.length - listed.length;
  for (const [session, findings] of groupBySession(listed))
    folded += printGroup(page, view, session, findings, verbose);
  page.list('Acceptances that no longer apply', lapsedAcceptances(report));
  page.list('Assumed', report.assumptions);
  page.list('Skipped', skippedSummary(report));
  if (report.findings.length > 0) {
    const next = [
      report.verdict === 'fail' && '`edgecut fix` plans the cheapest cuts.',
      '`edgecut explain ID` tells more.',
      folded > 0 && '`--verbose` prints every finding in full.',
    ];
    page.line();
    page.paragraph(next.filter(Boolean).join(' '), { style: 'dim' });
  }
  return page.toString();
}
