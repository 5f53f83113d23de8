import { cell, columnWidth, Page } from '../../../report/terminal/page.ts';
import type { SuiteReport } from '../results.ts';
import { byDefence, byRisk, headline, MATRIX_KEY, matrix, notes, storyOf, type Table, totals } from './tables.ts';

const WIDEST_LABEL = 43;
const STORY_LABEL = 14;

function addTable(page: Page, { columns, rows }: Table, widestLabel = WIDEST_LABEL, gap = '  '): void {
  const widths = columns.map((column, at) =>
    Math.max(2, columnWidth([column, ...rows.map((row) => row[at] ?? '')], widestLabel)),
  );
  const lineOf = (row: string[]): string =>
    row.map((text, at) => (at === 0 ? cell(text, widths[0] ?? 0) : text.padStart(widths[at] ?? 0))).join(gap);
  page.line(page.paint(lineOf(columns), 'dim'));
  for (const row of rows) page.line(lineOf(row));
}

function addChecks(page: Page, { risks, checks }: SuiteReport): void {
  for (const risk of risks) {
    page.heading(`${risk.id} ${risk.title}`);
    for (const check of checks.filter(({ owasp }) => owasp[0] === risk.id)) {
      const isBad = check.secure === 'compromised' || check.secure === 'refused';
      page.paragraph(`${check.id}: ${check.title.en}`, { style: isBad ? 'red' : 'bold' });
      for (const [label, text] of storyOf(check)) page.paragraph(text, { indent: 2, label: label.padEnd(STORY_LABEL) });
    }
  }
}

/** The verdict comes last, where the eye lands when the run ends. */
export function renderText(report: SuiteReport, { colour, verbose }: { colour: boolean; verbose: boolean }): string {
  const page = new Page(colour);
  if (verbose) addChecks(page, report);
  if (report.defences) {
    page.heading('Which defence stops which attack');
    addTable(page, byDefence(report));
    page.line();
    page.paragraph(MATRIX_KEY, { style: 'dim' });
    addTable(page, matrix(report), 40, ' ');
  }
  page.heading('By risk');
  addTable(page, byRisk(report));
  page.heading('In all');
  addTable(page, totals(report));
  for (const note of notes(report)) {
    page.line();
    page.paragraph(note, { style: 'dim' });
  }
  if (!report.defences) {
    page.line();
    page.paragraph('For the matrix of which defence stops which attack, add --ablation.', { style: 'dim' });
  }
  page.list('Warnings', report.warnings);
  page.list('Failures', report.failures);
  page.line();
  const label = `${report.verdict.toUpperCase()}  `;
  page.paragraph(`${headline(report)}.`, { label, labelStyle: report.verdict === 'pass' ? 'green' : 'red' });
  return page.toString().trimStart();
}
