import { posix } from 'node:path';
import { appendTo } from '../../core/collections.ts';
import type { Finding, Report, SessionReport } from '../../core/report.ts';
import { hasFile, type Project } from '../check/project.ts';

type Side = { project: Project; report: Report };

/** The sessions that the other side lacks together with their file, by what they have in common after a move. */
function strangers({ project, report }: Side, other: Side): Map<string, SessionReport[]> {
  const [ids, files] = [new Set(other.report.sessions.map(({ id }) => id)), new Set(other.project.files)];
  const groups = new Map<string, SessionReport[]>();
  for (const session of report.sessions) {
    const { id, name, file } = session;
    if (file === undefined || ids.has(id) || files.has(file) || hasFile(other.project, file)) continue;
    appendTo(groups, JSON.stringify([project.details.get(id)?.discoveredBy, name]), session);
  }
  return groups;
}

/** For each session whose file has moved, its new id. Among namesakes, the file's own name decides. */
function movedSessions(before: Side, after: Side): Map<string, string> {
  const arrived = strangers(after, before);
  const moved = new Map<string, string>();
  for (const [key, gone] of strangers(before, after)) {
    const isSingle = gone.length === 1 && arrived.get(key)?.length === 1;
    const fileName = ({ file = '' }: SessionReport): string => (isSingle ? '' : posix.basename(file));
    const candidates = new Map<string, string[]>();
    for (const session of arrived.get(key)?.toReversed() ?? []) appendTo(candidates, fileName(session), session.id);
    for (const session of gone) {
      const id = candidates.get(fileName(session))?.pop();
      if (id !== undefined) moved.set(session.id, id);
    }
  }
  return moved;
}

/** The earlier report, in which what has merely moved to another file has the ids that it has now. */
export function followMoves(before: Side, after: Side): Report {
  const moved = movedSessions(before, after);
  if (moved.size === 0) return before.report;
  const key = ({ project }: Side, { rule, element }: Finding, session: string | undefined): string =>
    JSON.stringify([rule, session, project.details.get(element)?.name ?? element]);
  const successors = new Map<string, string[]>();
  for (const finding of after.report.findings.toReversed())
    appendTo(successors, key(after, finding, finding.session), finding.id);
  return {
    ...before.report,
    sessions: before.report.sessions.map((session) => ({ ...session, id: moved.get(session.id) ?? session.id })),
    findings: before.report.findings.map((finding) => {
      const session = moved.get(finding.session ?? '');
      const id = session && successors.get(key(before, finding, session))?.pop();
      return id ? { ...finding, id } : finding;
    }),
  };
}
