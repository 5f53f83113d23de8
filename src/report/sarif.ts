import { createHash } from 'node:crypto';
import type { Location, Log, Notification, ReportingDescriptor, Result } from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import type { Span } from '../core/errors.ts';
import type { Severity } from '../core/model/vocabulary.ts';
import type { Finding } from '../core/report.ts';
import { RULES } from '../core/rules/index.ts';
import { isExample, ruleGuide } from './rule-guide.ts';
import { lapsedAcceptances, nameOf, ownership, type View } from './view.ts';

// GitHub code scanning refuses a run with more.
const MAX_RESULTS = 25_000;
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

function location({ pathPrefix }: View, span: Span | undefined, text?: string): Location {
  const uri = span && `${pathPrefix}${span.file}`.split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: span && {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: { startLine: span.line, startColumn: span.column, endLine: span.endLine, endColumn: span.endColumn },
    },
    message: text === undefined ? undefined : message(text),
  };
}

// `security-severity` is left out: GitHub takes it from the rule, and it would override each finding's own level.
function descriptor({ id }: (typeof RULES)[number]): ReportingDescriptor {
  const { summary, blocks } = ruleGuide(id);
  const prose = blocks
    .filter((block) => !isExample(block) && !block.endsWith(':'))
    .map((block) => block.replaceAll('\n', ' '));
  return {
    id,
    name: id,
    shortDescription: { text: summary },
    fullDescription: { text: prose[0] ?? summary },
    help: { text: prose.join('\n\n'), markdown: blocks.join('\n\n') },
    properties: { tags: ['security', 'llm'], precision: 'high' },
  };
}

function result(
  view: View,
  finding: Finding,
  owner: string | undefined,
  baselineState: Result['baselineState'],
): Result {
  const { id, rule, severity, status, certainty, consequence, reach, owasp, acceptance } = finding;
  const spanOf = (element = ''): Span | undefined => view.details.get(element)?.span;
  const primary = spanOf(finding.element) ?? spanOf(finding.session);
  const fingerprint = createHash('sha256')
    .update(view.pathPrefix + id)
    .digest('hex')
    .slice(0, 32);
  const paths = finding.steeringPath ? [finding.path, finding.steeringPath] : [finding.path];
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex((each) => each.id === rule),
    level: status === 'supervised' && LEVELS[severity] === 'error' ? 'warning' : LEVELS[severity],
    message: message(`${finding.message} ${finding.fix}`),
    locations: [location(view, primary)],
    codeFlows: paths.map((path) => ({
      threadFlows: [
        { locations: path.map((step) => ({ location: location(view, spanOf(step) ?? primary, nameOf(view, step)) })) },
      ],
    })),
    // Made from the id and not from the line, so that an alert survives edits around it.
    partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1`, 'edgecutFinding/v1': fingerprint },
    suppressions: acceptance
      ? [
          {
            kind: 'external',
            status: 'accepted',
            justification: `${acceptance.owner}, until ${acceptance.until}: ${acceptance.reason}`,
          },
        ]
      : [],
    baselineState,
    properties: { id, severity, status, certainty, consequence, reach, owasp, owner },
  };
}

export function renderSarif(view: View): string {
  const { findings, problems, verdict, comparison, assumptions } = view.report;
  const owners = ownership(view.report);
  const changes = new Map<string, Result['baselineState']>([
    ...(comparison?.new ?? []).map(({ id }) => [id, 'new'] as const),
    ...(comparison?.worse ?? []).map(({ finding }) => [finding.id, 'updated'] as const),
  ]);
  const warnings = [
    ...lapsedAcceptances(view.report),
    ...(comparison?.silencers ?? []).map((silencer) => silencer.message),
    ...(findings.length > MAX_RESULTS
      ? [`These are the worst ${MAX_RESULTS} of ${findings.length} findings. The JSON report has them all.`]
      : []),
  ];
  const notifications: Notification[] = [
    ...problems.map(
      (problem): Notification => ({
        level: 'error',
        message: message(problem.message),
        locations: problem.span && [location(view, problem.span)],
      }),
    ),
    ...warnings.map((text): Notification => ({ level: 'warning', message: message(text) })),
    ...assumptions.map((text): Notification => ({ level: 'note', message: message(text) })),
  ];
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'edgecut', semanticVersion: manifest.version, rules: RULES.map(descriptor) } },
        invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications: notifications }],
        columnKind: 'utf16CodeUnits',
        results: findings
          .slice(0, MAX_RESULTS)
          .map((finding) =>
            result(
              view,
              finding,
              finding.rule === 'rule-of-two' ? owners.get(finding.element) : undefined,
              comparison && (changes.get(finding.id) ?? 'unchanged'),
            ),
          ),
        properties: { verdict },
      },
    ],
  };
  return `${JSON.stringify(log)}\n`;
}
