import type { Detail } from '../../core/model/details.ts';
import { FORMAT_VERSION, SECTIONS, type Section } from '../../core/model/vocabulary.ts';
import { place } from '../../report/view.ts';
import { recordOf } from '../check/corrections.ts';
import type { Project } from '../check/project.ts';
import { entryLines, yamlComment, yamlString } from '../edit/render.ts';

const WIDTH = 116;
const STYLE = { step: '  ', blockLevels: 0 };

const INTRODUCTION = [
  'The threat model of this project. `edgecut check` joins it with what it discovers in workflows, client configs and code.',
  '',
  'Each session lists the tools that it has today, so a tool that the code adds later is reported as drift.',
  '',
  'All else is discovered afresh on each run, and stands here in comments. To correct an element, uncomment its section and its entry, and keep `was` and the fields that are wrong: a stated field replaces the discovered one until what is discovered changes.',
  '',
  'Search for QUESTION to find what the files do not settle.',
];

const EXAMPLE = `# No agent was discovered. Uncomment this example, and change it to fit your system.

# Text that can reach an LLM. trust: trusted, internal, untrusted or unknown.
# sources:
#   customer_message: { trust: untrusted, writers: customer }
#   orders: { trust: internal, private: true }

# What an LLM can call. effects: exec, pay, grant, write, delete, send, mislead or spend.
# tools:
#   find_order: { reads: [orders] }
#   refund: { effects: [pay] }

# Where its answers are shown or run.
# sinks:
#   chat: { kind: markdown, readers: owner }

# One entry for each LLM context.
# sessions:
#   support: { context: [customer_message], tools: [find_order, refund], output: [chat] }

# What stands between a session and its effects.
# controls:
#   refund_approval: { kind: approval, on: [refund] }`;

const QUESTIONS: Record<string, string> = {
  trust: 'who can write this? Set trust to trusted, internal or untrusted.',
  reads: 'what can its result hold? List the sources, secrets and stores under reads.',
  effects: 'what can a call do? List its effects, or write [] for none.',
  assumed: 'does it have the assumed effects? Move those that it has to effects, and set assumed to false.',
};

/** Prose as comment lines that fit the page. */
function prose(text: string, indent = ''): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - indent.length - 2}}(?=\\s|$)|\\S+`, 'gs')) ?? [''];
  return lines.map((line) => yamlComment(line, indent));
}

function origin(id: string, { name, span }: Detail): string {
  return [name !== id && name, place(span)].filter(Boolean).join(', ');
}

function questionsOf(element: object): string[] {
  return Object.entries(element)
    .filter(([field, value]) => field in QUESTIONS && (field === 'assumed' ? value !== false : value === 'unknown'))
    .map(([field]) => `QUESTION: ${QUESTIONS[field]}`);
}

const commentedOut = (lines: string[]): string[] => lines.map((line) => (line ? `# ${line}` : '#'));
const indented = (lines: string[], indent: string): string[] => lines.map((line) => indent + line);

function entriesOf({ model, details }: Project, section: Section): [string, object, Detail][] {
  return Object.entries(model[section])
    .map(([id, element]): [string, object, Detail] => [id, element, details.get(id) ?? {}])
    .filter(([, , { scope }]) => !scope);
}

function sessionLines(project: Project): string[] {
  return entriesOf(project, 'sessions').flatMap(([id, session, detail]) => {
    const { tools = [], ...discovered } = session as Record<string, unknown>;
    const rest = Object.entries(discovered).flatMap(([field, value]) => entryLines(field, value, STYLE));
    return [
      ...prose(origin(id, detail), '  '),
      `  ${yamlString(id)}:`,
      ...indented([...entryLines('tools', tools, STYLE), ...commentedOut(rest)], '    '),
    ];
  });
}

const CORRECTABLE: readonly Section[] = ['sources', 'stores', 'supplies', 'tools', 'sinks'];

function sectionLines(project: Project, section: Section): string[] {
  const lines = entriesOf(project, section).flatMap(([id, element, detail]) => [
    ...[origin(id, detail), ...questionsOf(element)].filter(Boolean).flatMap((note) => prose(note, '  ')),
    ...indented(
      entryLines(
        id,
        CORRECTABLE.includes(section) ? { ...element, was: recordOf({ ...element }, { ...element }) } : element,
        STYLE,
      ),
      '  ',
    ),
  ]);
  return lines.length > 0 ? ['', ...commentedOut([`${section}:`, ...lines])] : [];
}

function settingsLines({ details, assumptions }: Project): string[] {
  const questions = assumptions.flatMap((sentence) => prose(`QUESTION: is this right? ${sentence}`));
  const hasWorkflows = [...details.values()].some(({ discoveredBy }) => discoveredBy === 'workflows');
  const repository = [
    '# Repository settings that workflow files cannot show. State just what you have checked.',
    ...commentedOut(['repository:', '  private: false', '  permissions: write']),
  ];
  return [...(questions.length > 0 ? ['', ...questions] : []), ...(hasWorkflows ? ['', ...repository] : [])];
}

/**
 * A starting model file. What it states can hide nothing: a live copy of a discovered element would go on replacing
 * that element after the code had changed.
 */
export function starterModel(project: Project, name: string): string {
  const sessions = sessionLines(project);
  const head = [`edgecut: ${FORMAT_VERSION}`, `name: ${yamlString(name)}`];
  const lines =
    sessions.length === 0
      ? [...prose(INTRODUCTION[0] as string), ...head, '', EXAMPLE]
      : [
          ...INTRODUCTION.flatMap((paragraph) => prose(paragraph)),
          ...head,
          ...settingsLines(project),
          '',
          'sessions:',
          ...sessions,
          ...SECTIONS.filter((section) => section !== 'sessions').flatMap((section) => sectionLines(project, section)),
        ];
  return `${lines.join('\n')}\n`;
}
