import type { Report } from '../../core/report.ts';
import { type Diagram, type DiagramEdge, type DiagramNode, edgesByNode, otherEnd } from './diagram.ts';

const NODES_PER_PANEL = 36;

export interface Panel extends Diagram {
  /** The sessions whose every edge is drawn here. */
  sessions: DiagramNode[];
}

const relays = ({ section }: DiagramNode): boolean => section === 'tools' || section === 'handoffs';
const joins = ({ section }: DiagramNode): boolean =>
  section === 'stores' || section === 'handoffs' || section === 'sessions';

/**
 * Cuts a diagram into pictures small enough to read, each of a few sessions that work together, with all that they touch.
 * The sessions of the first causes come first. An element that several pictures need is drawn in each.
 */
export function* panelsOf(diagram: Diagram, { findings, causes }: Report): Generator<Panel> {
  const touching = edgesByNode(diagram);
  const sessions = new Map(
    diagram.nodes.filter(({ section }) => section === 'sessions').map((node) => [node.id, node]),
  );
  const drawn = new Set<DiagramNode>();
  const sessionOf = new Map(findings.map(({ id, session = '' }) => [id, sessions.get(session)]));
  const worstFirst = new Set([
    ...causes.flatMap((cause) => cause.findings.map((id) => sessionOf.get(id))),
    ...sessions.values(),
  ]);
  for (const seed of worstFirst) {
    if (!seed || drawn.has(seed)) continue;
    const nodes = new Set([seed]);
    const edges = new Set<DiagramEdge>();
    const members: DiagramNode[] = [];
    const draw = (edge: DiagramEdge): void => {
      edges.add(edge);
      nodes.add(edge.from).add(edge.to);
    };
    // A set visits what is added to it on the way, so this spreads out from the seed.
    const candidates = new Set([seed]);
    for (const node of candidates) {
      if (nodes.size >= NODES_PER_PANEL) break;
      const isSession = node.section === 'sessions';
      if (isSession && drawn.has(node)) continue;
      if (isSession) members.push(node);
      drawn.add(node);
      for (const edge of touching.get(node) ?? []) {
        const near = otherEnd(edge, node);
        if (joins(near) || (node.section === 'stores' && relays(near))) candidates.add(near);
        if (!isSession) continue;
        draw(edge);
        for (const onward of relays(near) ? (touching.get(near) ?? []) : []) {
          const far = otherEnd(onward, near);
          if (far.section !== 'sessions') draw(onward);
          if (far.section === 'stores') candidates.add(far);
        }
      }
    }
    yield { nodes: [...nodes], edges: [...edges], sessions: members };
  }
}
