import type { Report } from '../src/core/report.ts';

export type Label = 'blocker' | 'gated' | 'bounded' | 'no-agent';

/** A report in the terms of the labelled cases. */
export function labelOf({ sessions, findings }: Pick<Report, 'sessions' | 'findings'>): Label {
  if (sessions.length === 0) return 'no-agent';
  if (findings.some(({ severity, status }) => severity === 'blocker' && status === 'open')) return 'blocker';
  const isCritical = findings.some(
    ({ consequence, certainty, severity }) =>
      consequence === 'critical' && certainty === 'certain' && severity !== 'note',
  );
  return isCritical ? 'gated' : 'bounded';
}
