import type { EffectKind } from '../model/details.ts';
import type { Model } from '../model/schema.ts';
import { consequenceRank, severityRank } from '../model/vocabulary.ts';
import type { Cause, Finding } from '../report.ts';
import { byDangerousLine, dangerousLine, type Group } from './group.ts';

/** From the mildest to the worst. */
const KINDS: readonly (EffectKind | undefined)[] = [
  'state',
  undefined,
  'image',
  'send',
  'html',
  'fetch',
  'file',
  'sql',
  'exec',
];

/** Which finding says best what is wrong, among equals. */
const TELLING: Partial<Record<Finding['rule'], number>> = { injection: 3, exfiltration: 2, 'unknown-edge': 1 };

/**
 * What would happen counts for more than how sure it is. A dangerous line that was seen counts for more than a tool
 * about which nothing is known.
 */
function tierOf(finding: Finding): number {
  const { severity, worstCase = severity, status, consequence, weakness, trace = [] } = finding;
  if (status === 'supervised') return severityRank(severity) >= severityRank('high') ? 3 : 0;
  const isSeen = trace.some(({ kind = 'state' }) => kind !== 'state');
  if (severity === 'blocker') return 12;
  if (severity === 'high' && (weakness || (isSeen && consequence === 'critical'))) return 11;
  if (worstCase === 'blocker' && isSeen) return 10;
  // In code, a tool that is given plain values is most often the application's own feature.
  if (severity === 'high' && (isSeen || trace.length === 0)) return 9;
  if (worstCase === 'high' && isSeen) return 8;
  if (severity === 'high') return 7;
  if (worstCase === 'blocker') return 6;
  if (worstCase === 'high') return 5;
  return { medium: 4, low: 2, note: 1 }[severity];
}

/** Each further call or store on the way is one more place at which the analysis may be wrong. */
const MAX_DIRECT_STEPS = 10;

const isDirect = ({ trace = [] }: Finding): boolean =>
  trace.findIndex(({ role }) => role === 'effect') - trace.findIndex(({ role }) => role === 'llm') <= MAX_DIRECT_STEPS;

/** The higher, the sooner a person should look at it. */
function urgencyOf(finding: Finding, model: Model): number {
  const { effects = [] } = model.tools[finding.element] ?? model.sinks[finding.element] ?? {};
  const standing = finding.status === 'accepted' ? 0 : finding.setApart ? 1 : 2;
  const digits = [
    standing,
    tierOf(finding),
    consequenceRank(finding.consequence),
    finding.reach === 'anyone' ? 1 : 0,
    finding.weakness ? 1 : 0,
    isDirect(finding) ? 1 : 0,
    KINDS.indexOf(dangerousLine(finding)?.kind),
    effects.includes('write') || effects.includes('delete') ? 1 : 0,
    finding.trace?.[0]?.role === 'origin' ? 1 : 0,
    TELLING[finding.rule] ?? 0,
  ];
  return digits.reduce((number, digit) => number * 16 + digit, 0);
}

/** The finding that speaks for a cause is one that fails the check, if any does. */
const weightOf = ({ status, setApart, severity }: Finding): number =>
  status === 'accepted' ? 0 : (setApart ? 10 : 20) + (status === 'open' ? severityRank(severity) : 0);

/** FNV-1a. An id must be short enough to type, and this folder has no `node:crypto`. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return (value >>> 0).toString(16).padStart(8, '0');
}

function toCause(id: string, findings: readonly Finding[]): Cause {
  const first = findings[0] as Finding;
  const { title, weakness, severity, certainty, status, worstCase, setApart, fix } = first;
  const { file, line } = dangerousLine(first) ?? first;
  const opening = weakness
    ? `${weakness.name.replace(/^./, (first) => first.toUpperCase())}: ${title.replace(/^./, (first) => first.toLowerCase())}`
    : title;
  const others = byDangerousLine(findings).length - 1;
  return {
    id,
    title: others > 0 ? `${opening}, and ${others} more like it` : opening,
    severity,
    certainty,
    status,
    worstCase,
    setApart,
    file,
    line,
    cut: fix,
    findings: findings.map((finding) => finding.id),
  };
}

export const isCauseId = (id: string): boolean => /^c-[\da-f]{8}$/.test(id);

/** The most pressing first: product code, then what is set apart, then what is accepted. */
export function rankCauses(groups: readonly Group[], model: Model): Cause[] {
  const taken = new Set<string>();
  const namesakes = new Map<string, number>();
  const idOf = (name: string): string => {
    for (let number = namesakes.get(name) ?? 0; ; number++) {
      const id = `c-${hash(`${number} ${name}`)}`;
      if (taken.has(id)) continue;
      namesakes.set(name, number + 1);
      taken.add(id);
      return id;
    }
  };
  return groups
    .map(({ name, findings }) => {
      const ranked = findings
        .map((finding) => ({ finding, urgency: urgencyOf(finding, model) }))
        .sort((one, other) => weightOf(other.finding) - weightOf(one.finding) || other.urgency - one.urgency);
      const cause = toCause(
        idOf(name),
        ranked.map(({ finding }) => finding),
      );
      return { cause, urgency: ranked.reduce((most, { urgency }) => Math.max(most, urgency), 0) };
    })
    .sort((one, other) => other.urgency - one.urgency || other.cause.findings.length - one.cause.findings.length)
    .map(({ cause }) => cause);
}
