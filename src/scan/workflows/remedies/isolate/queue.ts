import { PERFORM } from '../../isolation/scripts.ts';
import { can, PUSH, RUN } from '../../runner/acts.ts';
import type { LlmCall, Tool } from '../../runner/call.ts';
import type { Step } from '../../runner/state.ts';
import { DEFAULT_SCOPES } from '../../syntax/permissions.ts';
import { type Mapping, mapping, strings } from '../../syntax/workflow.ts';
import { block, type Draft } from '../draft.ts';
import { ASKS_FOR_CHANGES } from '../split/task.ts';
import { codeOf } from '../steps.ts';
import { scriptStep } from '../written.ts';
import type { Adapted } from './clients.ts';
import type { Layout } from './layout.ts';
import { programOf } from './needs.ts';
import { otherToken } from './secrets.ts';

/** One kind of write, as `ALLOWED` names it. */
interface Kind {
  name: string;
  phrase: string;
  /** Any one of these allowed it before. */
  scopes: string[];
  /** The tools that do it, where an agent has only a list of them. */
  tools: RegExp;
}

const THREADS = ['issues', 'pull-requests'];
const KINDS: Kind[] = [
  { name: 'comment', phrase: "comments (with no edit to a person's)", scopes: THREADS, tools: /comment/ },
  { name: 'edit', phrase: 'edits and existing labels', scopes: THREADS, tools: /edit|label(?! list)|update|_write/ },
  { name: 'close', phrase: 'closing', scopes: THREADS, tools: /close|update|_write/ },
  { name: 'reopen', phrase: 'reopening', scopes: THREADS, tools: /reopen/ },
  {
    name: 'review',
    phrase: 'reviews that neither approve nor block',
    scopes: ['pull-requests'],
    tools: /review|inline/,
  },
  { name: 'new-issue', phrase: 'new issues', scopes: ['issues'], tools: /issue create|create_issue/ },
  { name: 'new-label', phrase: 'new labels', scopes: ['issues'], tools: /label create|gh label[ :]*\*/ },
];
const NEW_PR: Kind = {
  name: 'new-pr',
  phrase: 'draft pull requests',
  scopes: ['contents', 'pull-requests'],
  tools: /push|pr create/,
};

export const JOB_TOKEN = '${{ github.token }}';

export interface Queue {
  kinds: Kind[];
  proposes: boolean;
  /** The token that makes the writes, as an expression. */
  token: string;
}

/** What the agent's job could write before, as far as the queue takes it. Undefined if that is nothing. */
export function queueFor(
  calls: readonly LlmCall[],
  step: Step,
  layout: Layout,
  adapted: readonly Adapted[],
  task: string,
): Queue | undefined {
  const tools = calls.flatMap((call) => call.tools);
  const token = otherToken(step);
  const hasAppToken = tools.some(({ reads }) => reads.some(({ id }) => id.endsWith('app-token')));
  const scopes = token || hasAppToken ? DEFAULT_SCOPES : step.job.scopes;
  const needs = layout.stay.flatMap((at) => layout.needs[at] ?? []);
  const isOpen =
    needs.some(({ queues }) => queues) ||
    adapted.some(({ gainsGh }) => gainsGh) ||
    tools.some(
      ({ grant }) =>
        can(grant, RUN) || grant.isUnknown || /\(gh(?: api| issue| pr)?[ :*]*\)|\.(?:sh|py|js)\b/.test(grant.name),
    );
  // What another token may write is not known, and to allow pull requests would cost the agent that token's name.
  const hadContents =
    token && !ASKS_FOR_CHANGES.test(task) ? step.job.scopes.includes('contents') : scopes.includes('contents');
  const mayPush = ({ act, grant }: Tool): boolean =>
    act === PUSH || (hadContents && (can(grant, RUN) || NEW_PR.tools.test(grant.name)));
  const proposes = needs.some(({ pushes }) => pushes) || (step.job.files.checkouts.size > 0 && tools.some(mayPush));
  const kinds = KINDS.filter(
    (kind) =>
      kind.scopes.some((scope) => scopes.includes(scope)) &&
      (isOpen || tools.some(({ grant }) => kind.tools.test(grant.name))),
  );
  if (proposes) kinds.push(NEW_PR);
  // With any other token, a pull request would start the workflows, which would run it.
  return kinds.length > 0 ? { kinds, proposes, token: (!proposes && token) || JOB_TOKEN } : undefined;
}

/** Clients leave hidden files of their own, which alone would make an empty pull request. */
export const COMMIT = `git add --all -- :/ ':(top,exclude).*'
git diff --cached --quiet ||
  git -c user.name=agent -c user.email=agent@users.noreply.github.com commit --quiet --message "$TITLE"`;

/** An action that commits or opens a pull request may do so through GitHub's API, which the queue does not see. */
export function proposeByQueue(draft: Draft, path: (string | number)[]): void {
  const node = draft.at(path);
  const { title, commit_message: message, body = '', labels = '' } = mapping(node.with);
  const texts = { TITLE: title ?? message ?? 'Changes proposed by an LLM', BODY: body, LABELS: labels };
  const run = block(`${COMMIT}
url=$(gh pr create --title "$TITLE" --body "$BODY" --label "\${LABELS//$'\\n'/,}")
printf 'pull-request-url=%s\\npull-request-number=%s\\n' "$url" "\${url##*/}" >> "$GITHUB_OUTPUT"`);
  if (Object.keys(node)[0] === 'uses')
    draft.rewrite(path, (text) => text.replace(/^uses:.*/, 'name: Propose the changes'));
  draft.set(path, { uses: undefined, with: undefined, run });
  draft.set(
    [...path, 'env'],
    Object.fromEntries(Object.entries(texts).map(([name, value]) => [name, JSON.stringify(String(value))])),
  );
}

const OPENS =
  /\bgh pr create\b|\b(?:pulls\.create|create_pull)\(|\/pulls["'`\s][\s\S]*\bhead\b|^[\w-]+\/(?:action-)?pull-request(?:-action)?@/;

/**
 * No later step can open a pull request from a branch that now has another name. Takes out those that try, in later
 * jobs and among the steps that have moved to the job `afterId`, and gives them.
 */
export function dropLaterProposals(draft: Draft, step: Step, afterId: string): Mapping[] {
  const program = (node: Mapping): string => `${node.uses ?? ''} ${programOf(node, step)}`;
  return Object.entries(draft.at(['jobs'])).flatMap(([id, job]) => {
    const steps = draft.steps(['jobs', id, 'steps']);
    const isLater = id === afterId || strings(mapping(job).needs).includes(afterId);
    if (!isLater || steps.some((node) => /\bgit push\b|createRef\(/.test(program(node)))) return [];
    const opening = steps.filter((node) => !('ALLOWED' in mapping(node.env)) && OPENS.test(program(node)));
    for (const node of opening.toReversed())
      draft.disableStep(['jobs', id, 'steps', steps.indexOf(node)], 'The pull request is already open.');
    return opening;
  });
}

const THROUGH_GH = `// Hands each write to gh, which queues it.
github.hook.wrap('request', (send, options) => {
  const { method, url, body = {} } = github.request.endpoint.parse(options);
  if (method === 'GET' || url.endsWith('/graphql')) return send(options);
  const args = ['api', new URL(url).pathname, '--method', method, '--input', '-'];
  return { data: JSON.parse(require('node:child_process').execFileSync('gh', args, { input: JSON.stringify(body) })) };
});`;

export function queueCalls(draft: Draft, path: (string | number)[]): void {
  draft.set([...path, 'with'], { script: block(`${THROUGH_GH}\n${codeOf(draft.at(path))}`) });
}

/** Where steps follow it, a write that is refused does not stop them. */
export const performingStep = ({ kinds, token }: Queue, hasFollowers: boolean): string =>
  scriptStep({
    name: "Validate the agent's writes and make them",
    mayFail: hasFollowers,
    shell: 'node {0}',
    isAtTop: true,
    env: {
      GH_TOKEN: token,
      ALLOWED: kinds.map(({ name }) => name).join(' '),
      ONLY_NUMBER: '${{ github.event.issue.number || github.event.pull_request.number }}',
    },
    run: PERFORM,
  });
