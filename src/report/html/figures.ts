import { html, raw } from 'hono/html';
import { condensed } from '../diagram/condense.ts';
import type { Panel } from '../diagram/panels.ts';
import { type Marks, renderSvg } from '../diagram/svg.ts';
import { breakable, code, folded, type Markup } from './markup.ts';

const MAX_OPEN = 4;
const MAX_NAMES = 3;

function heading({ sessions }: Panel): Markup {
  const names = sessions.slice(0, MAX_NAMES).map(({ label }, at) => html`${at > 0 ? ', ' : ''}${code(label)}`);
  const more = sessions.length > MAX_NAMES ? ` and ${sessions.length - MAX_NAMES} more` : '';
  return html`${names}${more} <span class="place">${breakable(sessions[0]?.place ?? '')}</span>`;
}

/** Draws panels until they hold `maxBoxes`, which keeps the page quick to open, and says when some are left out. */
export function figures(panels: Iterable<Panel>, maxBoxes: number, marks?: Marks): Markup {
  const drawn: Markup[] = [];
  const all = (): Markup => folded(drawn, (part) => html`${part}`);
  let boxes = 0;
  for (const panel of panels) {
    if (boxes > maxBoxes)
      return html`${all()}<p>The other sessions are not drawn. ${code('edgecut graph')} draws them all.</p>`;
    const diagram = condensed(panel, marks);
    boxes += diagram.nodes.length;
    const title = `Data flow of ${panel.sessions.map(({ label }) => label).join(', ')}`;
    drawn.push(
      html`<details class="drawing" ${drawn.length < MAX_OPEN ? 'open' : ''}><summary>${heading(panel)}</summary><figure tabindex="0" data-sessions="${panel.sessions.map(({ key }) => key).join(' ')}">${raw(renderSvg(diagram, title, marks))}</figure></details>`,
    );
  }
  return all();
}
