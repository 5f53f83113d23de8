import type { Graph } from '../analysis/graph.ts';
import { appendTo } from '../collections.ts';
import type { Details, TraceStep } from '../model/details.ts';
import type { Finding } from '../report.ts';

/** The findings that one change closes. */
export interface Group {
  /** Made of names and not of line numbers, so that the cause keeps its id when code moves. */
  name: string;
  findings: Finding[];
}

/** Findings that share any of their `keys` are one cause. */
interface Membership {
  keys: string[];
  name: string;
}

export const dangerousLine = ({ trace }: Pick<Finding, 'trace'>): TraceStep | undefined =>
  trace?.find(({ role }) => role === 'effect');

/** A cause's findings, parted by the line at which each does harm. Those with no such line go with the first. */
export function byDangerousLine(findings: readonly Finding[]): Finding[][] {
  const parts = new Map<string, Finding[]>();
  for (const finding of findings) {
    const at = dangerousLine(finding);
    appendTo(parts, at ? `${at.file}:${at.line}` : (parts.keys().next().value ?? ''), finding);
  }
  return [...parts.values()];
}

const isOnOneLine = (trace: readonly TraceStep[]): boolean =>
  new Set(trace.filter(({ role }) => role !== 'origin').map(({ file, line }) => `${file}:${line}`)).size === 1;

const named = (name: string, ...keys: string[]): Membership => ({ name, keys: keys.length > 0 ? keys : [name] });

function membershipOf(finding: Finding, graph: Graph, details: Details): Membership {
  const { rule, session = '', path, status, fix } = finding;
  // This rule sums up a session, and goes with the outlet that makes it worst.
  const element = rule === 'rule-of-two' ? (path.at(-1) as string) : finding.element;
  const { cause, discoveredBy, span, name = element, trace } = details.get(element) ?? {};
  const isAboutOutlet =
    ['injection', 'exfiltration', 'rule-of-two', 'exposure'].includes(rule) ||
    (rule === 'unknown-edge' && element in graph.model.tools);
  if (rule === 'drift') return named(`drift ${session}`);
  if (cause !== undefined) return named(`stated ${cause}`);
  if (!isAboutOutlet && !(rule === 'unknown-edge' && discoveredBy === 'workflows')) return named(`element ${element}`);
  const line = dangerousLine(finding) ?? dangerousLine({ trace });
  if (line) {
    // One decision covers all that a session, or a file, does of one kind. A bug never joins what is by design.
    const alike = `${line.kind} ${finding.weakness?.cwe} ${finding.setApart} ${status === 'supervised'}`;
    const holder = details.get(session)?.isUnseen && !finding.weakness ? 'unseen' : session;
    const wider =
      line.kind === 'state'
        ? [`session ${session} ${alike} ${graph.model.tools[element]?.effects ?? element}`]
        : [`session ${holder} ${alike}`, `file ${line.file} ${alike}`];
    // Tools of one name stand in for each other, unless each has a bug of its own.
    const isTool = element in graph.model.tools && line.kind !== 'state';
    if (isTool && !finding.weakness) wider.push(`tool ${name} ${alike}`);
    // A library's tool has no line but the one that hands it over, and is the same decision wherever that is.
    if (isTool && isOnOneLine(trace ?? [])) wider.push(`folder ${line.file.replace(/[^/]*$/, '')} ${alike}`);
    return named(`code ${line.file} ${line.kind} ${name}`, `line ${line.file}:${line.line}`, ...wider);
  }
  if (!discoveredBy || !span) {
    const openHandoff = path.find((id) => graph.openFields.get(id)?.length);
    return named(`element ${openHandoff ?? element}`);
  }
  const place = `line ${span.file}:${span.line}`;
  if (discoveredBy === 'source') {
    // The tools that could not be read are settled in one sitting.
    const unread = graph.model.tools[element]?.effects === 'unknown' ? [`unknown ${finding.setApart}`] : [];
    return named(`code ${span.file} ${name}`, place, ...unread);
  }
  if (discoveredBy === 'configs')
    return named(`setting ${session} ${fix}`, `${session} ${fix}`, `${session} ${status} ${place}`);
  // What an LLM step may do is changed in one go, but a script that runs its reply is a fault of its own.
  return named(graph.model.sinks[element]?.kind === 'shell' ? `element ${element}` : `session ${session}`);
}

/** Puts each finding in exactly one group. */
export function groupByCause(findings: readonly Finding[], graph: Graph, details: Details): Group[] {
  const byKey = new Map<string, Group>();
  const groups: Group[] = [];
  for (const finding of findings) {
    const { keys, name } = membershipOf(finding, graph, details);
    let group = keys.map((key) => byKey.get(key)).find(Boolean);
    if (!group) {
      group = { name, findings: [] };
      groups.push(group);
    }
    group.findings.push(finding);
    if (name < group.name) group.name = name;
    for (const key of keys) if (!byKey.has(key)) byKey.set(key, group);
  }
  return groups;
}
