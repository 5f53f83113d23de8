import { escapeTerminal } from '../../guards/escape.ts';
import { type Diagram, type DiagramNode, TONE_COLOURS, ZONES } from './diagram.ts';

// Graphviz also decodes entities in a quoted label.
const text = (value: string): string => escapeTerminal(value).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');

function declaration({ key, label, caption, section, tone }: DiagramNode): string {
  const { fill, stroke } = TONE_COLOURS[tone];
  const shape = section === 'sessions' ? 'ellipse' : section === 'stores' ? 'cylinder' : 'box';
  return `    ${key} [label="${text(label)}\\n${text(caption)}", shape=${shape}, fillcolor="${fill}", color="${stroke}"];`;
}

export function renderDot({ nodes, edges }: Diagram): string {
  return [
    'digraph edgecut {',
    '  rankdir=LR; fontname="Helvetica"; node [style=filled, fontname="Helvetica"];',
    ...Object.entries(ZONES).flatMap(([zone, title]) => [
      `  subgraph cluster_${zone} {`,
      `    label="${title}"; style=dashed;`,
      ...nodes.filter((node) => node.zone === zone).map(declaration),
      '  }',
    ]),
    ...edges.map(({ from, to, bothWays }) => `  ${from.key} -> ${to.key}${bothWays ? ' [dir=both]' : ''};`),
    '}\n',
  ].join('\n');
}
