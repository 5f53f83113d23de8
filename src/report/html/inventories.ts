import { html } from 'hono/html';
import { type Exit, listExits } from '../../core/analysis/exits.ts';
import { entryTarget } from '../../core/model/destinations.ts';
import { nameOf, ownership, PROPERTIES, place, propertiesOf, qualifiers, type View } from '../view.ts';
import { breakable, code, type Markup, table } from './markup.ts';

export function sessionTable({ report }: View): Markup {
  const owners = ownership(report);
  const rows = report.sessions.map((session) => [
    code(session.name),
    ...propertiesOf(session).map((has) => html`<span class="${session.letters === 'ABC' ? 'all' : ''}">${has}</span>`),
    session.tools.join(', '),
    owners.get(session.id) ?? '',
    breakable(place(session)),
  ]);
  return html`<p class="note">A session is one LLM context. One with all three properties needs an owner. "Maybe" rests on something unknown or assumed.</p>
${table(['Session', ...PROPERTIES, 'Tools', 'Owner', 'Where'], rows, 'No LLM or agent was found.')}`;
}

const describeControl = ({ kind, allow, flaw }: Exit['controls'][number]): string =>
  `${kind}${allow ? ` (${allow.map(entryTarget).join(', ')})` : ''}${flaw ? `: ${flaw}` : ''}`;

export function exitTable(view: View): Markup {
  const leaks = new Map(
    view.report.findings
      .filter(({ rule }) => rule === 'exfiltration' || rule === 'exposure')
      .map((finding) => [`${finding.session}\0${finding.element}`, finding]),
  );
  const rows = listExits(view.model).map(({ session, outlet, runsCode, controls }) => {
    const leak = leaks.get(`${session}\0${outlet}`);
    return [
      code(nameOf(view, outlet)),
      code(nameOf(view, session)),
      runsCode ? 'runs code' : 'sends',
      controls.map(describeControl).join('; ') || 'none',
      leak ? `${leak.rule}: ${leak.severity}, ${qualifiers(leak) || 'open'}` : 'none',
    ];
  });
  return table(['Outlet', 'Session', 'How', 'Controls', 'Leak'], rows, 'No session can send.');
}

export function supplyTable(view: View): Markup {
  const rows = Object.entries(view.model.supplies).map(([id, { kind, pinned, writers = 'nobody' }]) => [
    code(nameOf(view, id)),
    kind,
    pinned ? 'yes' : 'no',
    writers,
    breakable(place(view.details.get(id)?.span)),
  ]);
  return table(['Supply', 'Kind', 'Pinned', 'Who can change it', 'Where'], rows, 'The threat model names no supply.');
}
