import { ghFor, type Thread } from '../thread.ts';
import type { Duties } from './duties.ts';

/** One thing that a plain step does in the agent's place, and the part of the result that asks for it. */
interface Deed {
  phrase: string;
  example: unknown;
  meaning: string;
  schema: object;
  /** The jq expression that lets nothing else through. */
  filter: string;
  /** The lines that do it. */
  script(thread: Thread): string;
}

const STRING = { type: 'string' };
const record = (properties: Record<string, object>): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});
const text = (field: string, length: number): string => `((.${field} | strings) // "")[:${length}]`;
const MAX_TEXT = 20_000;
const MAX_LINE_TEXT = 4000;
const MAX_TITLE = 200;

const graphql = (variable: string, mutation: string, value: string): string =>
  `gh api graphql -f id="$DISCUSSION" -f value="${value}" \\\n    -f query='mutation($id: ID!, $value: ${variable}!) { ${mutation} { clientMutationId } }'`;

/** `gh` has no commands for discussions. */
function either(thread: Thread, forIssue: string, forDiscussion: string): string {
  if (!thread.hasDiscussions) return forIssue;
  if (thread.kind === 'discussion') return forDiscussion;
  return `if [ -n "$DISCUSSION" ]; then\n  ${forDiscussion}\n  else ${forIssue}; fi`;
}

const given = (field: string, command: string, format = ''): string =>
  `${field}=$(jq -r '.${field}${format}' <<< "$result")\nif [ -n "$${field}" ]; then\n  ${command}\nfi`;

const labelDeed = (field: string, verb: 'add' | 'remove'): Deed => ({
  phrase: 'sets the labels',
  example: [],
  meaning: `the names of existing labels to ${verb}`,
  schema: { type: 'array', items: STRING },
  filter: `[.${field}[]? | select(IN($labels[0][].name))][:10]`,
  script: (thread) => {
    const ids = `jq -r --argjson names "[$${field}]" '.[] | select(.name | IN($names[])).id' "$RUNNER_TEMP/labels.json"`;
    const mutation = `${verb}Labels${verb === 'add' ? 'To' : 'From'}Labelable(input: {labelableId: $id, labelIds: [$value]})`;
    const forDiscussion = `${ids} | while read -r label; do\n  ${graphql('ID', mutation, '$label')}\n  done`;
    const forIssue = `${ghFor(thread)} edit "$NUMBER" --${verb}-label "$${field}"`;
    return given(field, either(thread, forIssue, forDiscussion), ' | @csv');
  },
});

const editDeed = (field: 'title' | 'body', noun: string, length: number): Deed => ({
  phrase: `sets the ${noun}`,
  example: '',
  meaning: `the new ${noun}, or "" to leave it`,
  schema: STRING,
  filter: text(field, length),
  script: (thread) => given(field, either(thread, `${ghFor(thread)} edit "$NUMBER" --${field} "$${field}"`, ':')),
});

const stateDeed = (verb: 'close' | 'reopen'): Deed => ({
  phrase: `${verb}s the thread`,
  example: false,
  meaning: `whether to ${verb} it`,
  schema: { type: 'boolean' },
  filter: `(.${verb} == true)`,
  script: (thread) => given(verb, either(thread, `${ghFor(thread)} ${verb} "$NUMBER"`, ':'), ' // empty'),
});

/** The review's event is fixed, so that the LLM cannot approve. */
const REVIEW = String.raw`if [ "$(jq '.line_comments | length' <<< "$result")" != 0 ]; then
  jq '{event: "COMMENT", body: "Comments by an LLM.", comments: .line_comments}' <<< "$result" > "$RUNNER_TEMP/review.json"
  # GitHub refuses the whole review if one of its lines is not in the diff.
  gh api "repos/$GH_REPO/pulls/$NUMBER/reviews" --silent --input "$RUNNER_TEMP/review.json" ||
    gh pr comment "$NUMBER" --body "$(jq -r '.line_comments | map("**\(.path):\(.line)** \(.body)") | join("\n\n")[:20000]' <<< "$result")"
fi`;

export const DEEDS = {
  labels: labelDeed('labels', 'add'),
  remove_labels: labelDeed('remove_labels', 'remove'),
  assignees: {
    phrase: 'assigns it',
    example: [],
    meaning: 'the logins of those to assign',
    schema: { type: 'array', items: STRING },
    filter: '[.assignees[]? | select(IN($assignees[][].login))][:10]',
    script: (thread) =>
      given(
        'assignees',
        either(thread, `${ghFor(thread)} edit "$NUMBER" --add-assignee "$assignees"`, ':'),
        ' | join(",")',
      ),
  },
  title: editDeed('title', 'title', MAX_TITLE),
  body: editDeed('body', 'description', MAX_TEXT),
  line_comments: {
    phrase: 'comments on the lines',
    example: [{ path: '', line: 1, body: '' }],
    meaning: 'comments on lines that the diff shows, by their numbers in the new file, or []',
    schema: { type: 'array', items: record({ path: STRING, line: { type: 'integer' }, body: STRING }) },
    filter: `[.line_comments[]? | objects | {path: (.path | strings), line: (.line | numbers), body: ${text('body', MAX_LINE_TEXT)}}][:30]`,
    script: () => REVIEW,
  },
  comment: {
    phrase: 'posts the comment',
    example: '',
    meaning: 'the comment to post, in Markdown, or "" for none',
    schema: STRING,
    filter: text('comment', MAX_TEXT),
    script: (thread) => {
      const forDiscussion = graphql(
        'String',
        'addDiscussionComment(input: {discussionId: $id, body: $value})',
        '$comment',
      );
      return given('comment', either(thread, `${ghFor(thread)} comment "$NUMBER" --body "$comment"`, forDiscussion));
    },
  },
  close: stateDeed('close'),
  reopen: stateDeed('reopen'),
} satisfies Record<string, Deed>;

export type DeedName = keyof typeof DEEDS;

/** This one is about no thread, so a result has it once even where it goes through many issues. */
const NEW_ISSUES = {
  example: [{ title: '', body: '' }],
  meaning: 'up to five issues to open, or []',
  schema: { type: 'array', items: record({ title: STRING, body: STRING }) },
};

type Field = Pick<Deed, 'example' | 'meaning' | 'schema'>;

const pick = <T>(fields: Record<string, Field>, part: (field: Field) => T): Record<string, T> =>
  Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, part(field)]));

const NUMBER: Field = { example: 1, meaning: 'the number of an open issue', schema: { type: 'integer' } };

const threadFields = ({ deeds, thread }: Duties): Record<string, Field> => ({
  ...(thread.kind === 'many' && deeds.length > 0 && { number: NUMBER }),
  ...Object.fromEntries(deeds.map((name) => [name, DEEDS[name]])),
});

const texts = (names: readonly string[], meaning: string): Field => ({
  example: Object.fromEntries(names.map((name) => [name, ''])),
  meaning: `${meaning}, or "" for none`,
  schema: record(Object.fromEntries(names.map((name) => [name, STRING]))),
});

function fieldsOf(duties: Duties): Record<string, Field> {
  const own = threadFields(duties);
  const issues: Field = {
    example: [pick(own, ({ example }) => example)],
    meaning: 'what to do with each issue',
    schema: { type: 'array', items: record(pick(own, ({ schema }) => schema)) },
  };
  return {
    ...('number' in own ? { issues } : own),
    ...(duties.opensIssues && { new_issues: NEW_ISSUES }),
    ...(duties.files.length > 0 && {
      files: texts(duties.files, 'the whole text of each file that you are asked to write'),
    }),
    ...(duties.exported.length > 0 && {
      variables: texts(duties.exported, 'the value of each variable that you are asked to set'),
    }),
  };
}

/** Undefined when the agent has nothing to ask for. */
export function resultSchema(duties: Duties): object | undefined {
  const fields = pick(fieldsOf(duties), ({ schema }) => schema);
  return Object.keys(fields).length > 0 ? record(fields) : undefined;
}

/** What the LLM is told of its result. */
export function resultNote(duties: Duties): string {
  const fields = fieldsOf(duties);
  return [
    'A later step acts for you. Where the text above asks you to act, put that in your result.',
    duties.hasSchema ? 'Your result has these fields too:' : 'Reply with this JSON object and nothing else:',
    JSON.stringify(pick(fields, ({ example }) => example)),
    ...Object.entries({ ...fields, ...threadFields(duties) }).map(([name, { meaning }]) => `- ${name}: ${meaning}`),
  ].join('\n');
}

/** Sets `$reply` to the JSON object in `$REPLY_TEXT`, and fails if there is none. */
export const FIND_OBJECT = String.raw`reply=$(jq -nce 'env.REPLY_TEXT | capture("(?<json>\\{\\s*\"[\\s\\S]*\\})").json | fromjson')`;

export const OPEN_ISSUES = `jq -c '[.new_issues[]? | objects][:5][] | {title: ${text('title', MAX_TITLE)}, body: ${text('body', MAX_TEXT)}}
  | select(.title != "")' <<< "$reply" | while read -r issue; do
  gh issue create --title "$(jq -r .title <<< "$issue")" --body "$(jq -r .body <<< "$issue")"
done`;
