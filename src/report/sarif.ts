import type { CodeFlow, Location, Log, Notification, ReportingDescriptor, Result } from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import { byDangerousLine, dangerousLine } from '../core/causes/group.ts';
import type { Span } from '../core/errors.ts';
import type { Severity } from '../core/model/vocabulary.ts';
import type { Cause, Finding } from '../core/report.ts';
import { RULES } from '../core/rules/index.ts';
import { findingsOf } from './causes.ts';
import { isExample, ruleGuide } from './rule-guide.ts';
import { otherEffects, ROLE_MEANINGS, stepsOf } from './steps.ts';
import { lapsedAcceptances, nameOf, type View } from './view.ts';

// GitHub code scanning refuses a run with more.
const MAX_RESULTS = 25_000;
const MAX_RELATED = 100;
const LEVELS: Record<Severity, Result.level> = {
  blocker: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  note: 'note',
};

/** In a SARIF message, brackets make links and braces make placeholders. */
const message = (text: string): { text: string } => ({
  text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&'),
});

interface Alert extends Pick<Cause, 'title' | 'cut'> {
  cause: string;
  /** Tells it from the others, in this run and the next. */
  key: string;
  findings: Finding[];
}

type Region = Pick<Span, 'file' | 'line'> & Partial<Span>;

function location({ pathPrefix }: View, span: Region | undefined, text?: string): Location {
  const uri = span && `${pathPrefix}${span.file}`.split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: span && {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: { startLine: span.line, startColumn: span.column, endLine: span.endLine, endColumn: span.endColumn },
    },
    message: text === undefined ? undefined : message(text),
  };
}

/** GitHub takes a result's CWE from its rule, so a rule has one variant for each weakness. */
const ruleIdOf = ({ rule, weakness }: Pick<Finding, 'rule' | 'weakness'>): string =>
  weakness ? `${rule}/${weakness.cwe.toLowerCase()}` : rule;

// `security-severity` is left out: GitHub takes it from the rule, and it would override each result's own level.
function descriptor({ rule, weakness }: Pick<Finding, 'rule' | 'weakness'>): ReportingDescriptor {
  const { summary, blocks } = ruleGuide(rule);
  const prose = blocks
    .filter((block) => !isExample(block) && !block.endsWith(':'))
    .map((block) => block.replaceAll('\n', ' '));
  const id = ruleIdOf({ rule, weakness });
  const cwe = weakness ? [`external/cwe/cwe-${weakness.cwe.slice('CWE-'.length).padStart(3, '0')}`] : [];
  return {
    id,
    name: id,
    shortDescription: { text: weakness ? `An LLM's output allows ${weakness.name}` : summary },
    fullDescription: { text: prose[0] ?? summary },
    help: { text: prose.join('\n\n'), markdown: blocks.join('\n\n') },
    properties: { tags: ['security', 'llm', ...cwe], precision: 'high' },
  };
}

function codeFlows(view: View, finding: Finding, primary: Region | undefined): CodeFlow[] {
  const { trace, path, steeringPath } = finding;
  const flows = trace
    ? [stepsOf(view, finding).map((step) => location(view, step, ROLE_MEANINGS[step.role]))]
    : (steeringPath ? [path, steeringPath] : [path]).map((ids) =>
        ids.map((id) => location(view, view.details.get(id)?.span ?? primary, nameOf(view, id))),
      );
  return flows.map((steps) => ({ threadFlows: [{ locations: steps.map((step) => ({ location: step })) }] }));
}

/** An alert marks one line, so a cause with several dangerous lines gives one for each. */
function alertsOf(view: View, cause: Cause): Alert[] {
  const open = findingsOf(view, cause).filter(({ status }) => status !== 'accepted');
  const parts = byDangerousLine(open);
  return parts.map((findings) => {
    const { title, fix, element } = findings[0] as Finding;
    const whole = { cause: cause.id, key: cause.id, title: cause.title, cut: cause.cut, findings };
    return parts.length === 1 ? whole : { ...whole, key: element, title, cut: fix };
  });
}

function levelOf({ severity, status, setApart }: Finding): Result.level {
  if (setApart) return 'note';
  return status === 'supervised' && LEVELS[severity] === 'error' ? 'warning' : LEVELS[severity];
}

function result(
  view: View,
  { cause, key, title, cut, findings }: Alert,
  baselineState: Result['baselineState'],
): Result {
  const finding = findings[0] as Finding;
  const { id, severity, status, certainty, worstCase, setApart, consequence, reach, owasp } = finding;
  const spanOf = (element = ''): Span | undefined => view.details.get(element)?.span;
  const primary = dangerousLine(finding) ?? spanOf(finding.element) ?? spanOf(finding.session);
  return {
    ruleId: ruleIdOf(finding),
    level: levelOf(finding),
    message: message(`${title}. ${finding.message} ${cut}`),
    locations: [location(view, primary)],
    relatedLocations:
      finding.trace &&
      otherEffects(findings)
        .slice(0, MAX_RELATED)
        .map((step) => location(view, step, ROLE_MEANINGS.effect)),
    codeFlows: codeFlows(view, finding, primary),
    // GitHub's upload step adds `primaryLocationLineHash` itself, and warns of one that differs from its own.
    partialFingerprints: { 'edgecutCause/v1': view.pathPrefix + key },
    baselineState,
    properties: {
      cause,
      id,
      findings: findings.map((each) => each.id),
      severity,
      status,
      certainty,
      worstCase,
      setApart,
      consequence,
      reach,
      owasp,
    },
  };
}

/** What is accepted is left out, since GitHub ignores `suppressions`. */
export function renderSarif(view: View): string {
  const { problems, verdict, comparison, assumptions, warnings } = view.report;
  const alerts = view.report.causes.flatMap((cause) => alertsOf(view, cause));
  const shown = alerts.slice(0, MAX_RESULTS);
  const added = new Set(comparison?.new.map(({ id }) => id));
  const worse = new Set(comparison?.worse.map(({ finding }) => finding.id));
  const stateOf = ({ findings }: Alert): Result['baselineState'] => {
    if (findings.every(({ id }) => added.has(id))) return 'new';
    return findings.some(({ id }) => added.has(id) || worse.has(id)) ? 'updated' : 'unchanged';
  };
  const notify = (level: Notification.level, text: string, region?: Region): Notification => ({
    level,
    message: message(text),
    locations: region && [location(view, region)],
  });
  const cautions = [
    ...lapsedAcceptances(view.report),
    ...(comparison?.silencers ?? []).map((silencer) => silencer.message),
    ...(alerts.length > MAX_RESULTS
      ? [`These are the worst ${MAX_RESULTS} of ${alerts.length} results. The JSON report has them all.`]
      : []),
  ];
  const notifications = [
    ...problems.map((problem) => notify('error', problem.message, problem.span)),
    ...(comparison?.hidden ?? []).map(({ finding }) =>
      notify(comparison?.trustsEdits ? 'warning' : 'error', `This change silences its own finding: ${finding.message}`),
    ),
    ...warnings.map(({ message: text, file, line = 1 }) => notify('warning', text, file ? { file, line } : undefined)),
    ...cautions.map((text) => notify('warning', text)),
    ...assumptions.map((text) => notify('note', text)),
  ];
  const kinds = [...RULES.map(({ id }) => ({ rule: id })), ...shown.map(({ findings }) => findings[0] as Finding)];
  const rules = [...new Map(kinds.map((kind) => [ruleIdOf(kind), kind])).values()].map(descriptor);
  const results = shown.map((alert) => result(view, alert, comparison && stateOf(alert)));
  for (const each of results) each.ruleIndex = rules.findIndex(({ id }) => id === each.ruleId);
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'edgecut', semanticVersion: manifest.version, rules } },
        invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications: notifications }],
        columnKind: 'utf16CodeUnits',
        results,
        properties: { verdict, accepted: view.report.acceptances.filter(({ state }) => state === 'active') },
      },
    ],
  };
  return `${JSON.stringify(log)}\n`;
}
