import type { Change, Plan } from '../../core/fix/plan.ts';
import { escapeTerminal } from '../../guards/escape.ts';
import { place, plural } from '../view.ts';
import { Page, type Style } from './page.ts';

/** A plan with its edits to scanned files as a unified diff, which may be empty. */
export type ShownPlan = Plan & { diff: string; isMasked: boolean };

const MAX_CHANGES = { chosen: 40, other: 8 };
const MAX_CLOSED = 4;
const DIFF_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

export const lossOf = ({ loses = 'Nothing.', endsJob, doubt }: Change): string =>
  endsJob ? `The job itself. ${loses}` : doubt ? `Perhaps the job itself. ${doubt} ${loses}` : loses;

function printChange(page: Page, change: Change, number: number, inFull: boolean): void {
  const field = (label: string, text: string): void => page.paragraph(text, { indent: 4, label: label.padEnd(8) });
  const { summary, closes, advice, kind, cost } = change;
  if (inFull) page.line();
  page.paragraph(summary, { label: `${number}.`.padEnd(3).concat(' '), style: inFull ? 'bold' : 'plain' });
  if (inFull && advice) field('Advice', advice);
  if (inFull || change.loses) field('Loses', lossOf(change));
  if (!inFull) return;
  field('Cost', `${cost} (${kind})`);
  if (change.file) field('Where', place(change));
  for (const [at, id] of closes.slice(0, MAX_CLOSED).entries())
    page.verbatim(id, { indent: 4, label: (at === 0 ? 'Closes' : '').padEnd(8) });
  if (closes.length > MAX_CLOSED) field('', `and ${closes.length - MAX_CLOSED} more`);
}

function printPlan(page: Page, plan: ShownPlan, number: number, isChosen: boolean): void {
  const isSearched = number === 1 && !plan.changes.some(({ exact }) => exact);
  const proof = plan.optimal ? ', optimal' : isSearched ? ', may not be the cheapest' : '';
  page.heading(`Plan ${number}: cost ${plan.cost}${proof}; the verdict becomes ${plan.report.verdict}`);
  const limit = MAX_CHANGES[isChosen ? 'chosen' : 'other'];
  for (const [at, change] of plan.changes.slice(0, limit).entries()) printChange(page, change, at + 1, isChosen);
  if (plan.changes.length > limit)
    page.paragraph(`and ${plan.changes.length - limit} more, which \`--format json\` lists`, {
      indent: 4,
      style: 'dim',
    });
  if (!isChosen || !plan.diff) return;
  page.line();
  for (const line of plan.diff.trimEnd().split(/\r?\n/))
    page.line(page.paint(escapeTerminal(line), DIFF_STYLES[line.charAt(0)] ?? 'plain'));
}

export function renderPlans(plans: readonly ShownPlan[], chosen: ShownPlan, colour: boolean, next: string): string {
  const page = new Page(colour);
  const remaining = new Set(chosen.remaining);
  const closed = new Set(chosen.changes.flatMap(({ closes }) => closes)).size;
  if (remaining.size + chosen.changes.length === 0) {
    page.paragraph(`Nothing to fix: the verdict is ${chosen.report.verdict}.`, { style: 'green' });
    if (chosen.report.findings.some(({ worstCase, status }) => status === 'open' && worstCase === 'blocker'))
      page.paragraph('`--fail-on medium` also plans for possible blockers.', { style: 'dim' });
    return page.toString();
  }
  const outcome = `${plural(chosen.changes.length, 'change')} can close ${plural(closed, 'failing finding')}.`;
  page.paragraph(chosen.changes.length > 0 ? outcome : 'No permitted change closes a failing finding.', {
    style: 'bold',
  });
  if (chosen.changes.length > 0)
    for (const [at, plan] of plans.entries()) printPlan(page, plan, at + 1, plan === chosen);
  const left = chosen.report.findings.filter(({ id }) => remaining.has(id));
  page.list(
    'Still failing: no permitted change closes these',
    left.map(({ id, fix }) => `${id}: ${fix}`),
  );
  if (next) page.line();
  page.paragraph(next, { style: 'dim' });
  return page.toString();
}
