import type { Mapping } from '../../syntax/workflow.ts';
import { ghFor, threadVariables } from '../thread.ts';
import { scriptStep } from '../written.ts';
import type { Duties } from './duties.ts';

export const INPUT_FOLDER = 'agent-input';

type Input = [file: string, holds: string, command: string];

/** `gh` prints JSON on one line, and agents cut long lines short when they read a file. */
const AS_TEXT = String.raw`jq -r 'paths(scalars) as $path | "\($path | join(".")): \(getpath($path))"'`;
const BY_LINE = "jq -c '.[]'";
const OPEN_FIELDS = 'number,title,body,author,labels,createdAt,updatedAt,comments';

const variablesInput = (variables: Record<string, string>): Input => [
  'variables.txt',
  'the environment variables',
  `printf '%s=%s\\n' ${Object.keys(variables)
    .map((name) => `${name} "$${name}"`)
    .join(' \\\n  ')}`,
];

function inputsFor(duties: Duties): Input[] {
  const { thread, needsLabels, searches, readsFailedRun, readsReview, variables } = duties;
  const { kind, mayLackNumber, hasDiscussions } = thread;
  const ofThread = (command: string): string => (mayLackNumber ? `[ -z "$NUMBER" ] || ${command}` : command);
  const fields = `number,title,state,body,author,labels,comments${kind === 'pr' ? ',reviews,baseRefName' : ''}`;
  const rows: (Input | false)[] = [
    kind !== 'many' &&
      kind !== 'discussion' && [
        'thread.txt',
        'the issue or pull request, with its comments',
        ofThread(`${ghFor(thread)} view "$NUMBER" --json ${fields} |\n  ${AS_TEXT}`),
      ],
    hasDiscussions && [
      'discussion.txt',
      'the discussion, with the comment that started this run',
      `jq '{discussion, comment}' "$GITHUB_EVENT_PATH" | ${AS_TEXT}`,
    ],
    readsReview && [
      'review.txt',
      'the review or comment that started this run',
      `jq '{review, comment}' "$GITHUB_EVENT_PATH" | ${AS_TEXT}`,
    ],
    kind === 'pr' && ['changes.diff', 'the diff', ofThread('gh pr diff "$NUMBER"')],
    kind === 'pr' && [
      'line-comments.jsonl',
      'the comments that its lines already have',
      ofThread(`gh api "repos/$GH_REPO/pulls/$NUMBER/comments" --paginate |\n  jq -c '.[] | {path, line, body}'`),
    ],
    kind === 'either' && ['changes.diff', 'the diff, for a pull request', '{ gh pr diff "$NUMBER" || true; }'],
    kind === 'many' && ['today.txt', 'the date', 'date -u'],
    kind === 'many' && [
      'open-issues.txt',
      'the newest 100 open issues, with their comments',
      `gh issue list --limit 100 --json ${OPEN_FIELDS} |\n  ${AS_TEXT}`,
    ],
    duties.listsPulls && [
      'pull-requests.txt',
      'the newest 50 pull requests',
      `gh pr list --state all --limit 50 --json state,${OPEN_FIELDS} |\n  ${AS_TEXT}`,
    ],
    needsLabels && [
      'labels.jsonl',
      'the labels that exist',
      `gh label list --limit 1000 --json name,description | ${BY_LINE}`,
    ],
    searches && [
      'other-issues.jsonl',
      'how the newest 1,000 issues begin, to be searched',
      `gh issue list --state all --limit 1000 --json number,title,state,body | jq -c '.[] | .body |= .[:400]'`,
    ],
    duties.readsReleases && ['releases.txt', 'the latest releases', 'gh release list --limit 30'],
    duties.readsHistory && ['history.txt', 'the latest commits', '{ git log -n 300 --name-status || true; }'],
    readsFailedRun && ['failed.log', 'the log of the failed run', 'gh run view "$RUN" --log-failed'],
    Object.keys(variables).length > 0 && variablesInput(variables),
  ];
  return rows.filter((row) => row !== false);
}

/** What the LLM is told of its tools, and of the files that stand in for its commands. */
export const inputNote = (duties: Duties): string =>
  [
    duties.changes
      ? 'You can read and edit files, and cannot run commands. Leave your changes in the work tree: a later step commits them.'
      : 'You can read files, and cannot run commands or change anything.',
    'Where the text above asks you to fetch or look up something, read these files instead:',
    ...inputsFor(duties).map(([file, holds]) => `- ${INPUT_FOLDER}/${file}: ${holds}`),
  ].join('\n');

function fetching(
  inputs: readonly Input[],
  variables: Record<string, string>,
  more: Record<string, string>,
  agentStep: Mapping,
): string {
  const quoted = Object.entries(variables).map(([name, value]) => [name, JSON.stringify(value)]);
  const script = [
    // A pull request could have put a link there.
    `cd "$GITHUB_WORKSPACE" && rm -rf ${INPUT_FOLDER} && mkdir ${INPUT_FOLDER}`,
    ...inputs.map(([file, , command]) => `${command} > ${INPUT_FOLDER}/${file}`),
  ];
  const env = { ...Object.fromEntries(quoted), ...more };
  return scriptStep({ name: "Fetch the agent's input", when: agentStep, env, run: script.join('\n') });
}

/** The step that fetches what the agent would have fetched. */
export function inputStep(duties: Duties, agentStep: Mapping): string {
  const env = {
    ...threadVariables({ ...duties.thread, hasDiscussions: false }),
    ...(duties.readsFailedRun && { RUN: '${{ github.event.workflow_run.id }}' }),
  };
  return fetching(inputsFor(duties), duties.variables, env, agentStep);
}

export const variablesStep = (variables: Record<string, string>, agentStep: Mapping): string =>
  fetching([variablesInput({ GITHUB_REPOSITORY: '', ...variables })], variables, {}, agentStep);
