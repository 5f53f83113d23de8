import { listed } from '../../core/fix/candidate.ts';
import type { Cause, Verdict } from '../../core/report.ts';
import { causeTally, leadOf, type Sorted, sortedCauses, summary } from '../causes.ts';
import { lapsedAcceptances, plural, skippedSummary, type View, warningLines } from '../view.ts';
import { printComparison } from './comparison.ts';
import { printCause, printCauseTitle } from './finding.ts';
import { Page, type Style } from './page.ts';
import { printSessions } from './sessions.ts';

export interface TerminalOptions {
  colour: boolean;
  /** Print every cause, finding and session. */
  verbose?: boolean;
}

const VERDICT_STYLES: Record<Verdict, Style> = { fail: 'red', review: 'yellow', pass: 'green' };
const MAX_LINES = 100;
const MAX_IN_FULL = 5;
const MAX_TITLES = 10;
/** Room that is kept for the titles of the causes that follow those in full. */
const TITLE_LINES = 14;

/** Adds as many causes as fit in `room` lines. The first is always told in full. */
function printFirstCauses(page: Page, view: View, causes: readonly Cause[], room: number): void {
  const end = page.length + room;
  let count = 0;
  for (const cause of causes.slice(0, MAX_IN_FULL)) {
    const part = page.draft();
    part.line();
    printCause(part, view, cause, `${count + 1}. `, false);
    const reserved = Math.min(TITLE_LINES, 3 * (causes.length - count - 1)) + 2;
    if (count > 0 && page.length + part.length + reserved > end) break;
    page.append(part);
    count++;
  }
  if (count < causes.length) page.line();
  for (const cause of causes.slice(count, count + MAX_TITLES)) {
    const part = page.draft();
    printCauseTitle(part, cause, `${count + 1}. `);
    if (page.length + part.length >= end) break;
    page.append(part);
    count++;
  }
  if (count < causes.length)
    page.paragraph(`… and ${causes.length - count} more: ${causeTally(causes.slice(count))}.`, { maxLines: 1 });
}

function printBrief(page: Page, view: View, { live, setApart, accepted }: Sorted): void {
  const { report } = view;
  const tail = page.draft();
  const isCrowded = page.length > 20;
  const onlySetApart = live.length === 0 && !report.comparison;
  tail.list('Warnings', [...warningLines(report), ...lapsedAcceptances(report)], isCrowded ? 1 : 3);
  tail.line();
  const note = (label: string, text: string): void => tail.paragraph(text, { label: label.padEnd(10), maxLines: 2 });
  const files = (causes: readonly Cause[]): string => listed([...new Set(causes.flatMap(({ file }) => file ?? []))], 3);
  if (setApart.length > 0 && !onlySetApart) note('Set apart', `${causeTally(setApart)}, in ${files(setApart)}`);
  const owners = accepted
    .flatMap((cause) => leadOf(view, cause).acceptance ?? [])
    .map(({ owner, until }) => `${owner} until ${until}`);
  if (accepted.length > 0) note('Accepted', `${causeTally(accepted)}, by ${listed([...new Set(owners)], 3)}`);
  const all = report.sessions.map(({ name }) => name);
  const distinct = [...new Set(all)];
  const names = listed(distinct.length > 4 ? [...distinct.slice(0, 3), ...all.slice(3)] : distinct, 4);
  if (names)
    note(
      'Checked',
      `${plural(report.sessions.length, 'LLM session')} in ${plural(report.files.length, 'file')}: ${names}`,
    );
  if (report.skipped.length > 0) note('Skipped', skippedSummary(report).join('; '));
  const [assumption, ...others] = report.assumptions;
  if (assumption) note('Assumed', `${others.length > 0 ? `(1 of ${others.length + 1}) ` : ''}${assumption}`);
  const next = [
    ['edgecut fix', 'plans the changes', report.verdict === 'fail'],
    ['edgecut explain ID', 'shows one in full', report.causes.length > 0],
    ['edgecut accept ID', 'records a decision to live with one', live.length > 0],
    ['edgecut check --verbose', 'lists everything', report.sessions.length + report.skipped.length > 0],
  ].filter(([, , applies]) => applies);
  if (next.length > 0) tail.line();
  for (const [command, job] of next) tail.line(tail.paint(`${String(command).padEnd(25)}${job}`, 'dim'));
  printFirstCauses(page, view, onlySetApart ? setApart : live, MAX_LINES - page.length - tail.length);
  page.append(tail);
}

function printAll(page: Page, view: View, { live, old, setApart, accepted }: Sorted): void {
  const { report } = view;
  let count = 0;
  const parts = { '': live, 'As in the base': old, 'Set apart: nothing deploys these': setApart, Accepted: accepted };
  for (const [title, causes] of Object.entries(parts)) {
    if (title && causes.length > 0) page.heading(title);
    for (const cause of causes) {
      page.line();
      printCause(page, view, cause, `${++count}. `, true);
    }
  }
  if (report.sessions.length > 0) printSessions(page, view);
  page.list('Warnings', [...warningLines(report), ...lapsedAcceptances(report)]);
  page.list('Assumed', report.assumptions);
  page.list(
    'Skipped',
    report.skipped.map(({ file, reason }) => `${file}: ${reason}`),
  );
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
  if (report.comparison) printComparison(page, view, report.comparison, verbose);
  (verbose ? printAll : printBrief)(page, view, sortedCauses(report));
  return `${page.toString().trimEnd()}\n`;
}
