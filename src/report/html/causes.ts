import { html } from 'hono/html';
import type { Cause, Finding } from '../../core/report.ts';
import { extentOf, findingsOf, leadOf, otherCuts, rankWords, sortedCauses, standing } from '../causes.ts';
import type { DiagramNode } from '../diagram/diagram.ts';
import { otherEffects, type Step, stepsOf } from '../steps.ts';
import { nameOf, place, plural, qualifiers, type View } from '../view.ts';
import { breakable, code, type Markup, sentence } from './markup.ts';
import { owaspIdsOf } from './owasp.ts';

const MAX_FIRST = 10;
/** More would make the page slow to open. */
const MAX_CARDS = 400;
const MAX_FINDINGS = 100;

export type Nodes = ReadonlyMap<string, DiagramNode>;

const toneOf = ({ status, setApart, certainty, severity }: Cause): string =>
  status !== 'open' || setApart ? 'low' : certainty === 'possible' ? 'medium' : severity;

const headline = (cause: Cause): Markup =>
  html`<span class="badge ${toneOf(cause)}">${rankWords(cause)}</span> ${sentence(cause.title)}${standing(cause) && html` <em>(${standing(cause)})</em>`}`;

const placeOf = (at: Cause | Step): Markup => html`<span class="place">${breakable(place(at))}</span>`;

/** The keys of the boxes on a path, and of the edges between them in either direction. */
function keysOn(path: readonly string[], nodes: Nodes): string[] {
  const boxes = path.flatMap((id) => nodes.get(id)?.key ?? []);
  return boxes.flatMap((key, at) => (at === 0 ? [key] : [key, key + boxes[at - 1], boxes[at - 1] + key]));
}

/** A path as boxes in a row, which become a column on a narrow screen. */
function chain(view: View, title: string, path: readonly string[], nodes: Nodes): Markup {
  const boxes = path.map((id) => {
    const { tone = 'plain', caption = '' } = nodes.get(id) ?? {};
    return html`<li><span class="box ${tone}-tone">${code(nameOf(view, id))}<small>${caption}</small></span></li>`;
  });
  return html`<div class="chain"><span class="note">${title}</span><ol>${boxes}</ol></div>`;
}

function pathDiagram(view: View, { path, steeringPath, session = '', omittedSteps }: Finding, nodes: Nodes): Markup {
  const lit = new Set([...keysOn(path, nodes), ...keysOn(steeringPath ?? [], nodes)]);
  const title = `${steeringPath ? 'Private data goes out' : 'The path'}${omittedSteps ? `, less ${plural(omittedSteps, 'step')}` : ''}`;
  return html`${steeringPath && chain(view, 'Untrusted text comes in', steeringPath, nodes)}${chain(view, title, path, nodes)}
<p class="hint"><a href="#diagram" data-lights="${[...lit].join(' ')}" data-session="${nodes.get(session)?.key ?? ''}">Show it in the whole diagram</a></p>`;
}

function lines(view: View, all: readonly Step[]): Markup {
  const steps = all.map(
    (step) =>
      html`<li class="${step.role}"><span class="role">${step.role}</span>${placeOf(step)}${code(view.excerpt(step) ?? step.name ?? '')}</li>`,
  );
  return html`<ol class="lines">${steps}</ol>`;
}

function card(view: View, cause: Cause, number: number, isOpen: boolean, nodes: Nodes): Markup {
  const lead = leadOf(view, cause);
  const { acceptance, filters, weakness } = lead;
  const others = otherEffects(findingsOf(view, cause));
  const row = (term: string, value: Markup | string | undefined): Markup | '' =>
    value ? html`<dt>${term}</dt><dd>${value}</dd>` : '';
  const findings = findingsOf(view, cause)
    .slice(0, MAX_FINDINGS)
    .map((finding) => html`<li>${finding.severity} ${code(finding.id)} <em>${qualifiers(finding)}</em></li>`);
  return html`<details class="cause ${toneOf(cause)}" id="${cause.id}" ${isOpen ? 'open' : ''}><summary>${number}. ${headline(cause)}</summary>
<p>${sentence(lead.message)}</p>${lines(view, stepsOf(view, lead))}
${others.length > 0 ? html`<details><summary>It also reaches ${plural(others.length, 'other dangerous line')}</summary>${lines(view, others.slice(0, MAX_FINDINGS))}</details>` : ''}
<p class="fix"><strong>Fix:</strong> ${sentence([cause.cut, ...otherCuts(view, cause).slice(0, 3)].join(' '))}</p>
${pathDiagram(view, lead, nodes)}
<dl>${[
    row('Id', code(cause.id)),
    row('Weakness', weakness && `${weakness.name} (${weakness.cwe})`),
    row('OWASP', owaspIdsOf(lead)),
    row('Filters', filters.length > 0 ? `${filters.join(', ')} (they close nothing)` : ''),
    row('Owner', acceptance && `${acceptance.owner}, until ${acceptance.until}: ${acceptance.reason}`),
  ]}</dl>
<details><summary>${extentOf(view, cause)}</summary><ul>${findings}</ul></details></details>`;
}

/** The first causes, each linked to its card. */
export function causeIndex({ report }: View): Markup | false {
  const { live } = sortedCauses(report);
  const items = live
    .slice(0, MAX_FIRST)
    .map((cause) => html`<li><a href="#${cause.id}">${headline(cause)}</a> ${placeOf(cause)}</li>`);
  const rest = live.length > MAX_FIRST && html`<p class="note">${live.length - MAX_FIRST} more follow below.</p>`;
  return live.length > 0 && html`<ol class="index">${items}</ol>${rest || ''}`;
}

export function causeCards(view: View, nodes: Nodes): Markup | false {
  const { live, old, setApart, accepted } = sortedCauses(view.report);
  const parts = { '': live, 'As in the base': old, 'Set apart: nothing deploys these': setApart, Accepted: accepted };
  let count = 0;
  const groups = Object.entries(parts).map(([title, causes]) => {
    const cards = causes
      .slice(0, Math.max(MAX_CARDS - count, MAX_FIRST))
      .map((cause, at) => card(view, cause, ++count, title === '' && at < MAX_FIRST, nodes));
    const rest =
      causes.length > cards.length ? html`<p>The JSON report has ${causes.length - cards.length} more.</p>` : '';
    return html`${title && causes.length > 0 ? html`<h3>${title}</h3>` : ''}${cards}${rest}`;
  });
  return (
    count > 0 &&
    html`<p class="note">A cause is one thing to change. "Possible" means that it rests on something that the files do not show.</p>${groups}`
  );
}
