import type { Severity } from '../../core/model/vocabulary.ts';
import type { Finding } from '../../core/report.ts';
import { pathSteps, qualifiers, type View } from '../view.ts';
import { COLUMNS, cell, type Page, type Style } from './page.ts';

const SEVERITY_STYLES: Record<Severity, Style> = {
  blocker: 'red',
  high: 'red',
  medium: 'yellow',
  low: 'cyan',
  note: 'dim',
};

export function printFindingTitle(page: Page, finding: Finding): void {
  const notes = qualifiers(finding);
  page.paragraph(notes ? `${finding.id} (${notes})` : finding.id, {
    label: finding.severity.toUpperCase().padEnd(9),
    labelStyle: finding.status === 'open' ? SEVERITY_STYLES[finding.severity] : 'dim',
  });
}

/** The lines where the path starts and ends. */
function printSource(page: Page, view: View, { path, steeringPath, element }: Finding): void {
  const seen = new Set<string>();
  let file: string | undefined;
  for (const id of [steeringPath?.[0], path[0], path.at(-1), element]) {
    const span = id === undefined ? undefined : view.details.get(id)?.span;
    if (!span || seen.has(`${span.line}:${span.file}`)) continue;
    seen.add(`${span.line}:${span.file}`);
    const excerpt = view.excerpt(id as string);
    const label = file === undefined ? 'In    ' : '      ';
    if (excerpt === undefined) page.paragraph(`${span.file}:${span.line}`, { indent: 2, label });
    else if (span.file !== file) page.paragraph(span.file, { indent: 2, label });
    if (excerpt !== undefined)
      page.line(page.paint(`${String(span.line).padStart(11)} │ ${cell(excerpt, COLUMNS - 14).trimEnd()}`, 'dim'));
    file = excerpt === undefined ? '' : span.file;
  }
}

export function printFinding(page: Page, view: View, finding: Finding): void {
  const field = (label: string, text: string, style?: Style): void =>
    page.paragraph(text, { indent: 2, label: label.padEnd(6), style });
  printFindingTitle(page, finding);
  page.paragraph(finding.message, { indent: 2 });
  field('Path', pathSteps(view, finding).join(' → '), 'cyan');
  printSource(page, view, finding);
  if (finding.filters.length > 0)
    field('Past', `${finding.filters.join(', ')} (a filter lowers the odds and closes nothing)`);
  const { acceptance } = finding;
  if (acceptance) field('Owner', `${acceptance.owner}, until ${acceptance.until}: ${acceptance.reason}`);
  field('Cut', finding.fix, 'bold');
}
