import type { Mapping } from '../../syntax/workflow.ts';
import { ghFor, threadVariables } from '../thread.ts';
import { scriptStep } from '../written.ts';
import type { Duties } from './duties.ts';

export const INPUT_FOLDER = 'agent-input';

type Input = [file: string, holds: string, command: string];

function inputsFor({ thread, needsLabels, searches, readsFailedRun, readsReview, variables }: Duties): Input[] {
  const { kind, mayLackNumber, hasDiscussions } = thread;
  const ofThread = (command: string): string => (mayLackNumber ? `[ -z "$NUMBER" ] || ${command}` : command);
  const names = Object.keys(variables);
  const rows: (Input | false)[] = [
    kind !== 'many' &&
      kind !== 'discussion' && [
        'thread.json',
        'the issue or pull request, with its comments',
        ofThread(`${ghFor(thread)} view "$NUMBER" --json number,title,body,author,labels,comments`),
      ],
    hasDiscussions && [
      'discussion.json',
      'the discussion, with the comment that started this run',
      `jq '{discussion, comment}' "$GITHUB_EVENT_PATH"`,
    ],
    readsReview && [
      'review.json',
      'the review or comment that started this run',
      `jq '{review, comment}' "$GITHUB_EVENT_PATH"`,
    ],
    kind === 'pr' && ['changes.diff', 'the diff', ofThread('gh pr diff "$NUMBER"')],
    kind === 'either' && ['changes.diff', 'the diff, for a pull request', '{ gh pr diff "$NUMBER" || true; }'],
    kind === 'many' && [
      'open-issues.json',
      'the open issues',
      'gh issue list --limit 100 --json number,title,body,labels',
    ],
    needsLabels && ['labels.json', 'the labels that exist', 'gh label list --limit 1000 --json name,description'],
    searches && [
      'other-issues.json',
      'the titles of recent issues',
      'gh issue list --state all --limit 500 --json number,title,state',
    ],
    readsFailedRun && ['failed.log', 'the log of the failed run', 'gh run view "$RUN" --log-failed'],
    names.length > 0 && [
      'variables.txt',
      'the environment variables',
      `printf '%s=%s\\n' ${names.map((name) => `${name} "$${name}"`).join(' \\\n  ')}`,
    ],
  ];
  return rows.filter((row) => row !== false);
}

/** What the LLM is told of its tools, and of the files that stand in for its commands. */
export const inputNote = (duties: Duties): string =>
  [
    duties.changes
      ? 'You can read and edit files, and cannot run commands. Leave your changes in the work tree: a later job commits\nand proposes them.'
      : 'You can read files, and cannot run commands or change anything.',
    'Where the text above asks you to fetch or look up something, read these files instead:',
    ...inputsFor(duties).map(([file, holds]) => `- ${INPUT_FOLDER}/${file}: ${holds}`),
  ].join('\n');

/** The step that fetches what the agent would have fetched. */
export function inputStep(duties: Duties, agentStep: Mapping): string {
  const quoted = Object.entries(duties.variables).map(([name, value]) => [name, JSON.stringify(value)]);
  const script = [
    // A pull request could have put a link there.
    `cd "$GITHUB_WORKSPACE" && rm -rf ${INPUT_FOLDER} && mkdir ${INPUT_FOLDER}`,
    ...inputsFor(duties).map(([file, , command]) => `${command} > ${INPUT_FOLDER}/${file}`),
  ];
  return scriptStep({
    name: "Fetch the agent's input",
    when: agentStep,
    env: {
      ...Object.fromEntries(quoted),
      ...threadVariables({ ...duties.thread, hasDiscussions: false }),
      ...(duties.readsFailedRun && { RUN: '${{ github.event.workflow_run.id }}' }),
    },
    run: script.join('\n'),
  });
}
