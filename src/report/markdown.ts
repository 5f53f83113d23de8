import { formatProblem } from '../core/errors.ts';
import type { Finding } from '../core/report.ts';
import { escapeTerminal } from '../guards/escape.ts';
import { changeLists } from './changes.ts';
import { diagramOf } from './diagram/diagram.ts';
import { renderMermaid } from './diagram/mermaid.ts';
import { panelsOf } from './diagram/panels.ts';
import {
  changedFindings,
  LETTER_MEANINGS,
  lapsedAcceptances,
  letterMarks,
  ownership,
  pathSteps,
  place,
  qualifiers,
  sentenceParts,
  skippedSummary,
  summary,
  urgentFirst,
  type View,
} from './view.ts';

// A GitHub comment holds 65,536 characters, so each part has a share and says what it leaves out.
const SHARES = { findings: 24_000, sessions: 6000, diagram: 8000, list: 2500 };

/** Nothing in a code span is markup, a link or a mention. */
function code(text: string): string {
  const fence = '`'.repeat(1 + (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0));
  const padding = fence.length > 1 ? ' ' : '';
  return text ? `${fence}${padding}${escapeTerminal(text)}${padding}${fence}` : '';
}

// A word joiner keeps GitHub from turning the text after it into a mention, a reference or a link.
const plain = (text: string): string =>
  text
    .replace(/[\\`*_[\]<>&~$!#]|:(?! )|^[-+=]|^\d(?=\d*[.)])/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/@|&#35;|\.(?=\w)|&#58;(?=\/)/g, '$&&#8288;');

const sentence = (text: string): string => sentenceParts(escapeTerminal(text), plain, code).join('');

const tableRow = (...cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

function within<T>(share: number, items: readonly T[], render: (item: T) => string, separator = '\n'): string {
  const shown: string[] = [];
  let left = share;
  for (const item of items) {
    const text = render(item);
    left -= text.length + separator.length;
    if (left < 0)
      return `${shown.join(separator)}\n\n…and ${items.length - shown.length} more, in the HTML and JSON reports.`;
    shown.push(text);
  }
  return shown.join(separator);
}

const list = (title: string, items: readonly string[]): string[] =>
  items.length === 0 ? [] : [`### ${title}`, within(SHARES.list, items, (item) => `- ${sentence(item)}`)];

function findingItem(view: View, finding: Finding): string {
  const { severity, id, acceptance, filters } = finding;
  const notes = qualifiers(finding);
  return [
    `- **${severity}**${notes && ` (${notes})`} ${code(id)}${finding.file ? ` at ${code(place(finding))}` : ''}`,
    `  - ${sentence(finding.message)}`,
    `  - Path: ${pathSteps(view, finding).map(code).join(' → ')}`,
    ...(filters.length > 0 ? [`  - Filters, which close nothing: ${filters.map(code).join(', ')}`] : []),
    ...(acceptance
      ? [`  - Accepted by ${code(acceptance.owner)} until ${acceptance.until}: ${sentence(acceptance.reason)}`]
      : []),
    `  - **Cut:** ${sentence(finding.fix)}`,
    `  - ${finding.owasp.join(', ')}`,
  ].join('\n');
}

function sessionTable({ report }: View): string[] {
  if (report.sessions.length === 0) return [];
  const owners = ownership(report);
  const sessions = report.sessions.toSorted((a, b) => b.possibleLetters.length - a.possibleLetters.length);
  const rows = within(SHARES.sessions, sessions, (session) =>
    tableRow(
      code(session.name),
      code(letterMarks(session).join(' ')),
      sentence(owners.get(session.id) ?? ''),
      code(place(session)),
    ),
  );
  return [
    `${tableRow('Session', 'Letters', 'Owner', 'Where')}\n|---|---|---|---|\n${rows}`,
    `<sub>${LETTER_MEANINGS}</sub>`,
  ];
}

function diagram(view: View): string[] {
  const whole = diagramOf(view, view.report.sessions);
  const [worst] = panelsOf(whole, view.report);
  if (!worst) return [];
  const isWhole = whole.nodes.length <= 40;
  const mermaid = renderMermaid(isWhole ? whole : worst);
  if (mermaid.length > SHARES.diagram) return ['The diagram is too large for a comment. `edgecut graph` draws it.'];
  return [isWhole ? '### Data flow' : '### Data flow around the worst finding', `\`\`\`mermaid\n${mermaid}\`\`\``];
}

export function renderMarkdown(view: View): string {
  const { report } = view;
  const findings = [...new Set([changedFindings(report), report.findings].flatMap(urgentFirst))];
  const blocks = [
    `## edgecut: ${report.verdict.toUpperCase()}`,
    sentence(`${summary(report)}.`),
    ...list('Could not be checked', report.problems.map(formatProblem)),
    ...changeLists(view).flatMap(({ title, items }) => list(title, items)),
    ...sessionTable(view),
    ...(findings.length > 0
      ? ['### Findings', within(SHARES.findings, findings, (finding) => findingItem(view, finding))]
      : []),
    ...diagram(view),
    ...list('Acceptances that no longer apply', lapsedAcceptances(report)),
    ...list('Assumed', report.assumptions),
    ...list('Skipped', skippedSummary(report)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
