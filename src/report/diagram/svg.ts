import { escapeHtml, escapeTerminal } from '../../guards/escape.ts';
import { type Diagram, type DiagramEdge, type DiagramNode, TONE_COLOURS, ZONES } from './diagram.ts';
import { BOX, GAP, HEADER, type Layout, layOut } from './layout.ts';

type Place = NonNullable<ReturnType<Layout['places']['get']>>;

const ARROW = 7;

// XML has no way to write most control characters, nor these two.
const xmlText = (text: string): string => escapeHtml(escapeTerminal(text).replace(/[\ufffe\uffff]/g, '\ufffd'));

function shortened(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 2)];
  return xmlText(characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text);
}

function box({ key, id, label, caption, description, tone, section }: DiagramNode, { x, y }: Place): string {
  const { fill, stroke } = TONE_COLOURS[tone];
  const isSession = section === 'sessions';
  return (
    `<g class="node" data-key="${key}" transform="translate(${x} ${y})"><title>${xmlText(`${id} (${caption})${description ? `: ${description}` : ''}`)}</title>` +
    `<rect x="${-BOX.width / 2}" y="${-BOX.height / 2}" width="${BOX.width}" height="${BOX.height}" rx="${isSession ? 20 : 5}" fill="${fill}" stroke="${stroke}" stroke-width="${isSession ? 2.5 : 1}"/>` +
    `<text y="-2" font-size="12.5" font-weight="600" fill="#111827">${shortened(label, 22)}</text>` +
    `<text y="13" font-size="${isSession ? 12 : 10.5}" font-weight="${isSession ? 700 : 400}" fill="${stroke}">${shortened(caption, 29)}</text></g>`
  );
}

/** An arrowhead with its tip at a point, pointing along a unit step. */
const arrow = (x: number, y: number, dx: number, dy: number): string =>
  `M${x} ${y}l${-ARROW * dx - 3.5 * dy} ${-ARROW * dy - 3.5 * dx}l${7 * dy} ${7 * dx}z`;

/** A curve, and the arrowheads at its start and end. */
function curve(from: Place, to: Place, { boundary, crossing }: Layout): [line: string, start: string, end: string] {
  const [halfWidth, halfHeight] = [BOX.width / 2, BOX.height / 2];
  if (from.column !== to.column) {
    const way = Math.sign(to.x - from.x);
    const [x1, x2] = [from.x + way * halfWidth, to.x - way * halfWidth];
    const bend = (x: number, y1: number, y2: number): string =>
      `H${x + way * ARROW}C${x + way * 30} ${y1} ${x + way * 22} ${y2} ${x + way * (GAP - ARROW)} ${y2}`;
    // A long edge runs level along its outer end's row, and bends in the gap beside its inner end.
    let bends = bend(Math.abs(from.column) > Math.abs(to.column) ? x2 - way * GAP : x1, from.y, to.y);
    if (from.column * to.column < 0) {
      const y = crossing(from.y);
      bends = bend(boundary - way * (halfWidth + GAP), from.y, y) + bend(boundary + way * halfWidth, y, to.y);
    }
    const line = `M${x1} ${from.y}${bends}H${x2}`;
    return [line, arrow(x1, from.y, -way, 0), arrow(x2, to.y, way, 0)];
  }
  const way = Math.sign(to.y - from.y);
  const passed = Math.abs(to.rank - from.rank) - 1;
  if (passed > 0) {
    // It goes round the boxes between, since a line behind them would seem to join them.
    const [x, y1, y2] = [from.x - halfWidth, from.y + way * 12, to.y - way * 12];
    const out = ARROW + Math.min(2 + 4 * passed, 14);
    return [`M${x} ${y1}h${-out}V${y2}h${out}`, arrow(x, y1, 1, 0), arrow(x, y2, 1, 0)];
  }
  const [y1, y2] = [from.y + way * halfHeight, to.y - way * halfHeight];
  const x = from.x + (from.x === boundary ? way * 18 : 0);
  return [`M${x} ${y1}V${y2}`, arrow(x, y1, 0, -way), arrow(x, y2, 0, way)];
}

function line({ from, to, bothWays }: DiagramEdge, layout: Layout): string {
  const [path, start, end] = curve(layout.places.get(from) as Place, layout.places.get(to) as Place, layout);
  return `<g class="edge" data-key="${from.key}${to.key}"><path d="${path}" fill="none"/><path d="${end}${bothWays ? start : ''}" stroke="none"/></g>`;
}

export function renderSvg(diagram: Diagram, title = 'Data-flow diagram'): string {
  const layout = layOut(diagram);
  const { width, height, boundary, places } = layout;
  const heading = (x: number, anchor: string, text: string): string =>
    `<text x="${x}" y="22" text-anchor="${anchor}" font-size="11.5" font-weight="600" fill="#475569">${text}</text>`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img" aria-label="${xmlText(title)}" font-family="system-ui, sans-serif" text-anchor="middle">`,
    `<rect width="${boundary}" height="${height}" fill="#fffaf3"/><rect x="${boundary}" width="${width - boundary}" height="${height}" fill="#f5f7ff"/>`,
    `<path d="M${boundary} ${HEADER - 14}V${height}" stroke="#b91c1c" stroke-width="1.5" stroke-dasharray="6 5"/>`,
    heading(14, 'start', ZONES.outside) +
      heading(boundary, 'middle', ZONES.boundary) +
      heading(width - 14, 'end', ZONES.inside),
    '<g stroke="#64748b" fill="#64748b" stroke-width="1.3">',
    ...diagram.edges.map((edge) => line(edge, layout)),
    '</g>',
    ...diagram.nodes.map((node) => box(node, places.get(node) as Place)),
    '</svg>\n',
  ].join('\n');
}
