import { eventMark, hasThread } from '../events/payload.ts';
import type { Place } from '../place.ts';
import { EVENT_PATH } from '../run/contexts.ts';
import { isInside, locate, TEMP, WORKSPACE } from '../run/files.ts';
import type { Step } from '../run/state.ts';
import { isReply, isSecret, isText, type Mark, type ReplyMark, type SecretMark, union } from '../values/marks.ts';
import { HOLE, marksOf, unknown, type Value, withoutSecrets } from '../values/value.ts';
import type { Ability, Change, Grant, ModelCall, Tool, ToolKind } from './call.ts';
import { pushCredential } from './outlets.ts';
import { textItFetches } from './prompt.ts';
import { noteDefaultScopes, stakeIn } from './stake.ts';

/** How an action or a command calls a model. */
export interface Request {
  agent: string;
  place: Place;
  site?: string;
  prompt: readonly Value[];
  grants?: readonly Grant[];
  /** The environment of its tools. Default: the step's. */
  env?: ReadonlyMap<string, Value>;
  /** Credentials that the action adds to that environment. */
  keys?: readonly Mark[];
  /** It is handed the issue or pull request that started the run. */
  readsThread?: boolean;
  /** Some of its instructions are in a file that could not be read. */
  unreadPrompt?: boolean;
  changes?: readonly Change[];
}

const FILE_IN_PROSE = /^[^\w$./]*((?:\$\{?\w+\}?)?[\w./-]*\.(?:md|txt|json|ya?ml|log|diff|patch|sh|py|js))\W*$/;
const MAX_PATHS = 40;

/** The files that a prompt names, by their absolute paths. */
function namedFiles(prompt: string): string[] {
  const names = new Set(
    (prompt.match(/\S+/g) ?? []).flatMap(
      (word) => (word.length < 200 && word.includes('.') && FILE_IN_PROSE.exec(word)?.[1]) || [],
    ),
  );
  return [...names]
    .slice(0, MAX_PATHS)
    .map((name) => locate(name.replace(/^\$\{?RUNNER_TEMP\}?/, TEMP).replace(/^\$\{?\w+\}?/, WORKSPACE)));
}

function kindOf({ abilities }: Grant, runsProjectCode: boolean, canPush: boolean): ToolKind {
  const has = (ability: Ability): boolean => abilities.includes(ability);
  if (has('run') || (has('project') && runsProjectCode)) return 'shell';
  if (has('push') && canPush) return 'push';
  if (has('network')) return 'network';
  if (has('post') || has('comment')) return 'post';
  return has('unknown') ? 'unknown' : 'quiet';
}

function toolsOf({ job }: Step, grants: readonly Grant[], environment: readonly SecretMark[]): Tool[] {
  const { written, checkouts } = job.files;
  const secretsUnder = (folder: string): readonly SecretMark[] =>
    marksOf([...written].flatMap(([path, value]) => (isInside(path, folder) ? [value] : []))).filter(isSecret);
  const [onDisk, inWorkspace] = [secretsUnder(''), secretsUnder(WORKSPACE)];
  const editsProject = grants.some(
    ({ abilities, editsOnly = WORKSPACE }) =>
      abilities.includes('edit') && isInside(editsOnly, WORKSPACE) && !/\.(?:md|txt)$/.test(editsOnly),
  );
  const runsProjectCode = editsProject || [...checkouts].some((folder) => written.get(folder)?.marks.some(isText));
  const canPush = pushCredential(job, environment) !== undefined;
  return grants.map((grant): Tool => {
    const kind = kindOf(grant, runsProjectCode, canPush);
    const has = (ability: Ability): boolean => grant.abilities.includes(ability);
    let reads: readonly SecretMark[] = has('read-anywhere') ? onDisk : has('read') ? inWorkspace : [];
    if (kind === 'shell' || has('print') || has('post')) reads = union(environment, onDisk);
    if (kind === 'push' || reads.some(({ isJobToken }) => isJobToken)) noteDefaultScopes(job);
    return kind === 'shell'
      ? { grant, kind, reads: union(reads, job.secrets()), stake: reads[0]?.name ?? stakeIn(job) }
      : { grant, kind, reads };
  });
}

type Can = (...abilities: Ability[]) => boolean;

/** All that the model may read: its prompt, and what its tools bring from the environment, the disk and GitHub. */
function whatItReads(
  step: Step,
  request: Request,
  prompt: string,
  named: readonly string[],
  can: Can,
): readonly Mark[] {
  const { files, fetched } = step.job;
  const { env = step.env, place, grants = [] } = request;
  let [marks, text] = [marksOf(request.prompt), prompt];
  const add = (more: readonly Mark[]): void => {
    marks = union(marks, withoutSecrets(more));
  };
  if (request.readsThread && hasThread(step.scenario)) add([{ ...eventMark(step.scenario), place }]);
  for (const [name, value] of env)
    if (can('run', 'print', 'post') || (grants.length > 0 && text.includes(name))) add(value.marks);
  if (can('run', 'print', 'read', 'read-anywhere')) {
    // Instructions that could not be read may send a shell to the event's file.
    const opensEvent = text.includes('EVENT_PATH') || (request.unreadPrompt && can('print') && !can('run', 'fetch'));
    for (const [path, value] of files.written) if (path !== EVENT_PATH || opensEvent) add(value.marks);
    add(union(files.spilled, fetched));
  }
  for (const path of named) {
    if (grants.length > 0 || text.includes('@')) add(files.marksAt(path));
    // A file of instructions says more about the task. A changelog or a README only mentions issues.
    if (/prompt|instruction|command|task|\.github\/.*\.md/i.test(path)) text += `\n${files.read(path).text}`;
  }
  if (can('run', 'fetch', 'network', 'project') && !marks.some((mark) => isText(mark) && mark.writers === 'anyone')) {
    const isPromptKnown = !request.unreadPrompt && text.replaceAll(HOLE, '').trim() !== '';
    const readers = grants
      .filter(({ name }) => /issue|discussion/.test(name))
      .map(({ name }) => name.replace('mcp__github__', ''));
    add(textItFetches(step, [text, ...readers].join('\n'), marks, isPromptKnown, place));
  }
  return marks;
}

/** Records a call to a model, puts its edits on the job's disk, and gives its reply. */
export function startModel(step: Step, request: Request): Value {
  const { job } = step;
  const { agent, place, site = '', grants = [], env = step.env, keys = [], changes = [] } = request;
  const held = new Set(grants.flatMap(({ abilities }) => abilities));
  const can: Can = (...abilities) => abilities.some((ability) => held.has(ability));
  const prompt = request.prompt.map(({ text }) => text).join('\n');
  const named = namedFiles(prompt);
  const marks = whatItReads(step, request, prompt, named, can);
  const call: ModelCall = {
    step,
    agent,
    place,
    site,
    texts: marks.filter(isText),
    follows: marks.filter(isReply).map((mark) => mark.call),
    told: marks.filter(isSecret),
    tools: toolsOf(step, grants, union(keys, marksOf(env.values())).filter(isSecret)),
    outlets: [],
    changes,
  };
  job.run.spend(marks.length);
  const mark: ReplyMark = {
    kind: 'reply',
    key: `reply ${job.run.workflow.file.path} ${job.run.calls.push(call)}`,
    call,
  };
  const reply = unknown([mark]);
  for (const { abilities, editsOnly } of grants) {
    if (!abilities.includes('edit') && !abilities.includes('run')) continue;
    for (const path of editsOnly ? [editsOnly] : [WORKSPACE, ...named.filter((name) => !isInside(name, WORKSPACE))])
      job.files.append(path, reply);
  }
  if (can('run') || (can('edit') && grants.some(({ name }) => /git (?:add|commit)/.test(name))))
    job.committed = union(job.committed, [mark]);
  return reply;
}
