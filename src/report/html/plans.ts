import { html } from 'hono/html';
import type { Change, Plan } from '../../core/fix/plan.ts';
import type { Details } from '../../core/model/details.ts';
import type { Report } from '../../core/report.ts';
import { escapeTerminal } from '../../guards/escape.ts';
import { type Diagram, type DiagramNode, diagramOf, edgesByNode, otherEnd } from '../diagram/diagram.ts';
import { type Panel, panelsOf } from '../diagram/panels.ts';
import type { Marks } from '../diagram/svg.ts';
import { lossOf } from '../terminal/plans.ts';
import { place, plural, tally, type View } from '../view.ts';
import { figures } from './figures.ts';
import { breakable, code, folded, type Markup, sentence } from './markup.ts';

const MAX_BOXES = 40;
const MAX_CHANGES = 40;
const MAX_DIFF_LINES = 40;
const CHANGES_UNFOLDED = 8;

export interface DrawnPlan extends Plan {
  /** Of the elements in the plan's model. */
  details: Details;
  /** Its edits to scanned files, as a unified diff. May be empty. */
  diff: string;
  /** A credential is masked in the diff. */
  isMasked: boolean;
}

function* panelsWith(ids: ReadonlySet<string | undefined>, diagram: Diagram, report: Report): Generator<Panel> {
  for (const panel of panelsOf(diagram, report)) if (panel.nodes.some(({ id }) => ids.has(id))) yield panel;
}

/** The elements that one diagram has and the other lacks, and those that differ between the two. */
function marksOf(own: Diagram, other: Diagram, lacking: string): Marks {
  const neighbours = (diagram: Diagram): Map<string, string> => {
    const touching = edgesByNode(diagram);
    const around = (node: DiagramNode): string[] =>
      (touching.get(node) ?? []).map((edge) => otherEnd(edge, node).id).sort();
    return new Map(
      diagram.nodes.map((node) => [
        node.id,
        JSON.stringify([
          node.caption,
          node.section === 'sessions' || around(node).length > 0,
          node.section === 'sessions' && around(node),
        ]),
      ]),
    );
  };
  const theirs = neighbours(other);
  return new Map(
    [...neighbours(own)].flatMap(([id, look]) =>
      theirs.get(id) === look ? [] : [[id, theirs.has(id) ? 'changed' : lacking] as const],
    ),
  );
}

const DIFF_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

const diffLines = (diff: string): Markup[] =>
  diff
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => html`<span class="${DIFF_CLASSES[line.charAt(0)] ?? ''}">${escapeTerminal(line)}</span>`);

function changeItem(change: Change): Markup {
  const { summary, advice = '', cost, closes, file } = change;
  return html`<li><p>${sentence(`${summary} ${advice}`)}</p><dl><dt>Loses</dt><dd>${sentence(lossOf(change))}</dd>
<dt>Closes</dt><dd>${plural(closes.length, 'finding')}</dd><dt>Cost</dt><dd>${cost}</dd>${file && html`<dt>Where</dt><dd>${breakable(place(change))}</dd>`}</dl></li>`;
}

function planSection({ report }: View, before: Diagram, plan: DrawnPlan, number: number): Markup {
  const closed = new Set(plan.changes.flatMap(({ closes }) => closes));
  const touched = new Set([
    ...plan.changes.flatMap((change) => [change.target, ...change.adds]),
    ...report.findings.filter(({ id }) => closed.has(id)).map(({ session }) => session),
  ]);
  const after = diagramOf(plan, plan.report.sessions);
  const side = (title: string, diagram: Diagram, { findings }: Report, marks: Marks): Markup =>
    html`<div><h3>${title} <span>${tally(findings) || 'no findings'}</span></h3>${figures(panelsWith(new Set([...touched, ...marks.keys()]), diagram, report), MAX_BOXES, marks)}</div>`;
  const shown = plan.changes.slice(0, MAX_CHANGES);
  return html`<details class="plan" ${number === 1 ? 'open' : ''}><summary>Plan ${number}: ${plural(plan.changes.length, 'change')} at a cost of ${plan.cost}${plan.optimal ? ', the least possible' : ''}. The verdict becomes ${plan.report.verdict}.</summary>
${folded(shown, (part) => html`<ol class="changes" start="${shown.indexOf(part[0] as Change) + 1}">${part.map(changeItem)}</ol>`, CHANGES_UNFOLDED)}${shown.length < plan.changes.length ? html`<p>${code('edgecut fix --format json')} lists the rest.</p>` : ''}
${plan.isMasked ? html`<p class="note">A credential is masked in this diff, so it cannot be applied. ${code('edgecut fix --write')} makes the edits.</p>` : ''}
${plan.diff && folded(diffLines(plan.diff), (part) => html`<pre>${part}</pre>`, MAX_DIFF_LINES)}
<div class="pair">${side('Before', before, report, marksOf(before, after, 'removed'))}${side('After', after, plan.report, marksOf(after, before, 'new'))}</div></details>`;
}

export function planSections(view: View, before: Diagram, plans: readonly DrawnPlan[]): Markup {
  return html`<p class="note">A plan is a set of changes after which the check no longer fails, as running it again has shown. Its cost is in points for effort and lost function: escaping an output is 2, an approval 5, a split 11 and shutting outsiders out 25. Plans that keep the job come first. The diagrams tag what a plan changes.</p>
${plans.map((plan, at) => planSection(view, before, plan, at + 1))}`;
}
