import { escapeHtml, escapeTerminal } from '../../guards/escape.ts';
import { fitEnd } from '../terminal/page.ts';
import { type Diagram, type DiagramEdge, type DiagramNode, TONE_COLOURS, ZONES } from './diagram.ts';
import { BOX_WIDTH, GAP, HEADER, type Layout, layOut } from './layout.ts';

type Place = NonNullable<ReturnType<Layout['places']['get']>>;

const ARROW = 7;

// XML has no way to write most control characters, nor these two.
const xmlText = (text: string): string => escapeHtml(escapeTerminal(text).replace(/[\ufffe\uffff]/g, '\ufffd'));

/** The tag that a plan puts on an element, by its id. */
export type Marks = ReadonlyMap<string, string>;

// In a monospaced font, a count of columns says whether a line fits its box.
const LABEL = { columns: 22, size: 12, height: 15 };
const CAPTION = { columns: 27, size: 10, height: 13 };
/** Room for any real name. The box's tooltip has the whole of a longer one. */
const MAX_LINES = 10;
const PADDING = 12;

function linesOf(text: string, columns: number): string[] {
  const lines: string[] = [];
  let rest = escapeTerminal(text.slice(0, 2 * MAX_LINES * columns)).trim();
  while (rest !== '' && lines.length < MAX_LINES) {
    const fitting = rest.slice(0, fitEnd(rest, 0, columns));
    const room = rest.charAt(fitting.length) === ' ' ? `${fitting} ` : fitting;
    // After a separator, or else between the words of a name in camel case.
    const [whole = fitting] = /^.{6,}[ _/.#(,-]/su.exec(room) ?? /^.{5,}[a-z](?=[A-Z])/su.exec(room) ?? [];
    const line = fitting === rest ? rest : whole;
    lines.push(line.replace(/(?: ·)? *$/, ''));
    rest = rest.slice(line.length).replace(/^(?:· | )+/, '');
  }
  return rest === '' ? lines : [...lines.slice(0, -1), '…'];
}

const textOf = ({ label, caption }: DiagramNode): [string[], string[]] => [
  linesOf(label, LABEL.columns),
  linesOf(caption, CAPTION.columns),
];
const heightOf = ([label, caption]: [string[], string[]]): number =>
  label.length * LABEL.height + caption.length * CAPTION.height;

function box(node: DiagramNode, { x, y }: Place, height: number, mark: string | undefined): string {
  const { key, id, caption, description, tone, section, standsFor = [] } = node;
  const { fill, stroke } = TONE_COLOURS[tone];
  const isSession = section === 'sessions';
  const lines = textOf(node);
  let baseline = -heightOf(lines) / 2 - 3;
  const text = (part: string[], font: typeof LABEL, look: string): string => {
    const spans = part.map((line) => {
      baseline += font.height;
      return `<tspan x="0" y="${baseline}">${xmlText(line)}</tspan>`;
    });
    return `<text font-size="${font.size}" ${look}>${spans.join('')}</text>`;
  };
  const tag = mark
    ? `<g class="mark" transform="translate(${BOX_WIDTH / 2 - 38} ${-height / 2 - 2})"><rect x="-28" y="-7" width="56" height="14" rx="7" fill="#047857"/><text y="3.5" font-size="10" font-weight="700" fill="#fff">${mark}</text></g>`
    : '';
  return (
    `<g class="node" data-key="${[key, ...standsFor].join(' ')}" transform="translate(${x} ${y})" font-family="ui-monospace, monospace"><title>${xmlText(`${id} (${caption})${description ? `: ${description}` : ''}`)}</title>` +
    `<rect x="${-BOX_WIDTH / 2}" y="${-height / 2}" width="${BOX_WIDTH}" height="${height}" rx="${isSession ? 16 : 5}" fill="${fill}" stroke="${mark ? '#047857' : stroke}" stroke-width="${isSession || mark ? 2.5 : 1}"/>` +
    `${text(lines[0], LABEL, 'font-weight="700" fill="#111827"')}${text(lines[1], CAPTION, `fill="${stroke}"`)}${tag}</g>`
  );
}

/** An arrowhead with its tip at a point, pointing along a unit step. */
const arrow = (x: number, y: number, dx: number, dy: number): string =>
  `M${x} ${y}l${-ARROW * dx - 3.5 * dy} ${-ARROW * dy - 3.5 * dx}l${7 * dy} ${7 * dx}z`;

/** A curve, and the arrowheads at its start and end. */
function curve(
  from: Place,
  to: Place,
  { boundary, boxHeight, crossing }: Layout,
): [line: string, start: string, end: string] {
  const [halfWidth, halfHeight] = [BOX_WIDTH / 2, boxHeight / 2];
  if (from.column !== to.column) {
    const way = Math.sign(to.x - from.x);
    const [x1, x2] = [from.x + way * halfWidth, to.x - way * halfWidth];
    const bend = (x: number, y1: number, y2: number): string =>
      `H${x + way * ARROW}C${x + way * 30} ${y1} ${x + way * 22} ${y2} ${x + way * (GAP - ARROW)} ${y2}`;
    // An edge bends in the gaps between columns, and crosses a column between its boxes.
    let [bends, y] = ['', from.y];
    for (
      let column = from.column + way, x = x1;
      column !== to.column + way;
      column += way, x += way * (BOX_WIDTH + GAP)
    ) {
      const next = column === to.column ? to.y : crossing(column, y, to.y);
      bends += bend(x, y, next);
      y = next;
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

function line({ from, to, bothWays, standsFor = [from.key + to.key] }: DiagramEdge, layout: Layout): string {
  const [path, start, end] = curve(layout.places.get(from) as Place, layout.places.get(to) as Place, layout);
  return `<g class="edge" data-key="${[...new Set(standsFor)].join(' ')}"><path d="${path}" fill="none"/><path d="${end}${bothWays ? start : ''}" stroke="none"/></g>`;
}

export function renderSvg(diagram: Diagram, title = 'Data-flow diagram', marks?: Marks): string {
  const tallest = diagram.nodes.reduce((most, node) => Math.max(most, heightOf(textOf(node))), 0);
  const layout = layOut(diagram, 2 * Math.ceil((tallest + PADDING) / 2));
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
    ...diagram.nodes.map((node) => box(node, places.get(node) as Place, layout.boxHeight, marks?.get(node.id))),
    '</svg>\n',
  ].join('\n');
}
