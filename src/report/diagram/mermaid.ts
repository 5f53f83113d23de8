import { escapeTerminal } from '../../guards/escape.ts';
import { type Diagram, type DiagramNode, TONE_COLOURS, ZONES } from './diagram.ts';

/** Mermaid reads quotes, backticks, markup and `%%` even inside a label, so all ASCII punctuation is encoded. */
const text = (value: string): string =>
  escapeTerminal(value).replace(/[^\w ,\u00a0-\uffff-]/g, (character) => `#${character.charCodeAt(0)};`);

function declaration({ key, label, caption, section, tone }: DiagramNode): string {
  const [open, close] = section === 'sessions' ? ['([', '])'] : section === 'stores' ? ['[(', ')]'] : ['[', ']'];
  return `    ${key}${open}"${text(label)}<br>${text(caption)}"${close}:::${tone}`;
}

export function renderMermaid({ nodes, edges }: Diagram): string {
  const zones = Object.entries(ZONES).flatMap(([zone, title]) => {
    const members = nodes.filter((node) => node.zone === zone);
    return members.length === 0 ? [] : [`  subgraph ${zone}["${title}"]`, ...members.map(declaration), '  end'];
  });
  return [
    'flowchart LR',
    ...zones,
    ...edges.map(({ from, to, bothWays }) => `  ${from.key} ${bothWays ? '<-->' : '-->'} ${to.key}`),
    ...Object.entries(TONE_COLOURS).map(
      ([tone, { fill, stroke }]) => `  classDef ${tone} fill:${fill},stroke:${stroke},color:#111827`,
    ),
    '',
  ].join('\n');
}
