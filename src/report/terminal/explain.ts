import type { Finding, RuleId } from '../../core/report.ts';
import { isExample, ruleGuide } from '../rule-guide.ts';
import { pathSteps, type View } from '../view.ts';
import { printFinding } from './finding.ts';
import { Page } from './page.ts';

function printGuide(page: Page, rule: RuleId): void {
  const { summary, blocks } = ruleGuide(rule);
  page.paragraph(summary, { label: `${rule}: `, labelStyle: 'bold', style: 'bold' });
  for (const block of blocks) {
    page.line();
    if (!isExample(block)) page.paragraph(block);
    else for (const line of block.split('\n').slice(1, -1)) page.line(page.paint(`  ${line}`, 'cyan'));
  }
}

export function explainRule(rule: RuleId, colour: boolean): string {
  const page = new Page(colour);
  printGuide(page, rule);
  return page.toString();
}

export function explainFinding(view: View, finding: Finding, colour: boolean): string {
  const page = new Page(colour);
  const field = (label: string, text: string): void => page.paragraph(text, { indent: 2, label: label.padEnd(12) });
  printFinding(page, view, finding);
  page.line();
  if (finding.steeringPath) field('Steered by', pathSteps(view, { path: finding.steeringPath }).join(' → '));
  field('Ranked by', `${finding.consequence} consequence, within reach of ${finding.reach}`);
  field('Element id', finding.element);
  field('Origin ids', finding.origins.join(', '));
  field('OWASP', finding.owasp.join(', '));
  page.heading('The rule');
  printGuide(page, finding.rule);
  return page.toString();
}
