import type { Details } from '../model/details.ts';
import type { Trust } from '../model/vocabulary.ts';
import type { SessionReport } from '../report.ts';
import type { Graph, SessionNode } from './graph.ts';
import { internalOrigins } from './origins.ts';
import type { Readings } from './readings.ts';
import { Spread } from './spread.ts';

export function reportSessions(graph: Graph, readings: Readings, details: Details): SessionReport[] {
  const certain = readings.in({ supervised: true, possible: false });
  const possible = readings.in({ supervised: true, possible: true });
  const internal = new Spread(graph.nodes, ['internal' as const], internalOrigins(graph), certain.successors('taint'));
  const trustOf = (node: SessionNode): Trust => {
    if (certain.taint.at(node)) return 'untrusted';
    return possible.taint.at(node) ? 'unknown' : (internal.at(node) ?? 'trusted');
  };
  return graph.sessions.map((node) => {
    const { name = node.id, span } = details.get(node.id) ?? {};
    const listed = (node.session.tools ?? []).filter((tool) => !details.get(tool)?.unlisted);
    return {
      id: node.id,
      name,
      file: span?.file,
      line: span?.line,
      letters: certain.outlets.letters(node),
      possibleLetters: possible.outlets.letters(node),
      trust: trustOf(node),
      tools: [...new Set(listed.map((tool) => details.get(tool)?.name ?? tool))],
      delegates: node.session.delegates ?? [],
    };
  });
}
