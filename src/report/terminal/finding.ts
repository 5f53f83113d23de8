import { listed } from '../../core/fix/candidate.ts';
import type { Severity } from '../../core/model/vocabulary.ts';
import type { Cause, Finding } from '../../core/report.ts';
import { extentOf, findingsOf, leadOf, otherCuts, rankWords, standing } from '../causes.ts';
import { otherEffects, type Step, shortened, stepsOf } from '../steps.ts';
import { pathSteps, place, plural, qualifiers, type View } from '../view.ts';
import { COLUMNS, cell, type Page, type Style } from './page.ts';

const SEVERITY_STYLES: Record<Severity, Style> = {
  blocker: 'red',
  high: 'red',
  medium: 'yellow',
  low: 'cyan',
  note: 'dim',
};
const INDENT = 3;
const BRIEF = { steps: 6, lines: 5, cuts: 1 };
const WHOLE = { steps: Infinity, lines: Infinity, cuts: Infinity };

const styleOf = ({ status, severity, setApart }: Cause | Finding): Style =>
  status === 'open' && !setApart ? SEVERITY_STYLES[severity] : 'dim';

function printFindingTitle(page: Page, finding: Finding, indent = 0): void {
  const notes = qualifiers(finding);
  const label = finding.severity.toUpperCase().padEnd(9);
  page.verbatim(notes ? `${finding.id} (${notes})` : finding.id, { indent, label, labelStyle: styleOf(finding) });
}

function printSteps(page: Page, view: View, all: readonly Step[], most: number): void {
  const steps = shortened(all, most);
  let file: string | undefined;
  for (const step of steps) {
    if (step.file !== file) page.verbatim(step.file, { indent: INDENT, style: 'cyan' });
    file = step.file;
    const text = cell(view.excerpt(step) ?? step.name ?? '', COLUMNS - INDENT - 16).trimEnd();
    const gutter = `${' '.repeat(INDENT + 2)}${step.role.padEnd(6)}${String(step.line).padStart(5)} │ `;
    page.line(page.paint(gutter, 'dim') + page.paint(text, step.role === 'effect' ? 'bold' : 'plain'));
  }
  if (steps.length < all.length)
    page.paragraph(`${plural(all.length - steps.length, 'more step')} not shown`, { indent: INDENT + 2, style: 'dim' });
}

const MAX_PATH = 44;

/** A long path that stands above in full is known by its file's name. */
function withShortPaths(text: string, shown: readonly Step[]): string {
  const files = [...new Set(shown.map(({ file }) => file))];
  const nameOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1);
  return files
    .filter(
      (file) => file.length > MAX_PATH && !files.some((other) => other !== file && nameOf(other) === nameOf(file)),
    )
    .reduce((short, file) => short.split(` ${file}:`).join(` ${nameOf(file)}:`), text);
}

/** The sentence, the lines to read and the change to make. */
function printStory(
  page: Page,
  view: View,
  findings: readonly Finding[],
  cuts: readonly string[],
  limits: typeof BRIEF,
): void {
  const finding = findings[0] as Finding;
  const field = (label: string, text: string, style?: Style): void =>
    page.paragraph(text, { indent: INDENT, label: label.padEnd(6), style, maxLines: limits.lines });
  page.paragraph(finding.message, { indent: INDENT, maxLines: limits.lines });
  // The lines show both ends of a path, so it is spelt out where there is more between.
  if (!finding.trace && (finding.path.length > 3 || limits === WHOLE))
    field('Path', pathSteps(view, finding).join(' → '));
  const steps = stepsOf(view, finding);
  printSteps(page, view, steps, limits.steps);
  const brief = (text: string): string => withShortPaths(text, shortened(steps, limits.steps));
  const others = otherEffects(findings);
  if (limits === WHOLE) printSteps(page, view, others, limits.steps);
  else if (others.length > 0) field('More', brief(`It also reaches ${listed(others.map(place), 3)}.`));
  if (finding.filters.length > 0)
    field('Past', `${finding.filters.join(', ')} (a filter lowers the odds and closes nothing)`);
  const { acceptance } = finding;
  if (acceptance) field('Owner', `${acceptance.owner}, until ${acceptance.until}: ${acceptance.reason}`);
  field('Fix', brief(finding.fix), 'bold');
  for (const cut of cuts.slice(0, limits.cuts)) field('Also', cut);
}

export function printFinding(page: Page, view: View, finding: Finding): void {
  printFindingTitle(page, finding);
  printStory(page, view, [finding], [], WHOLE);
}

function printHeadline(page: Page, cause: Cause, number: string, maxLines: number): void {
  const note = standing(cause);
  page.paragraph(note ? `${cause.title} (${note})` : cause.title, {
    label: `${number}${rankWords(cause).toUpperCase()}  `,
    labelStyle: styleOf(cause),
    style: 'bold',
    maxLines,
  });
}

export function printCause(page: Page, view: View, cause: Cause, number: string, inFull: boolean): void {
  const limits = inFull ? WHOLE : BRIEF;
  const lead = leadOf(view, cause);
  printHeadline(page, cause, number, limits.lines);
  printStory(page, view, findingsOf(view, cause), otherCuts(view, cause), limits);
  const notes = [extentOf(view, cause), lead.weakness?.cwe].filter(Boolean).join(', ');
  page.verbatim(`${cause.id} (${notes})`, { indent: INDENT, label: 'Id    ', style: 'dim' });
  if (inFull) for (const finding of findingsOf(view, cause)) printFindingTitle(page, finding, INDENT + 6);
}

/** Three lines at most. */
export function printCauseTitle(page: Page, cause: Cause, number: string): void {
  const note = standing(cause);
  const label = `${number}${rankWords(cause).toUpperCase()}  `;
  page.verbatim(`${place(cause)}  ${cause.id}`, { label, labelStyle: styleOf(cause), style: 'cyan' });
  page.paragraph(note ? `(${note}) ${cause.title}` : cause.title, { indent: INDENT, maxLines: 2 });
}
