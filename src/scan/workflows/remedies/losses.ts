import type { Remedy } from '../../../core/model/details.ts';
import { escapeRegExp } from '../../../guards/escape.ts';
import { COMMENT, can, EDIT, PRINT, PUSH, READ, RUN, type ToolAct } from '../runner/acts.ts';
import type { LlmCall, Tool } from '../runner/call.ts';
import type { Change } from '../syntax/place.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { commandText, QUOTED } from './command-text.ts';
import { spokenName } from './split/lost.ts';
import { askedIn, taskOf } from './split/task.ts';
import { codeOf, indexOf, isInJob, mayWrite, RUNS_SCRIPT, siblingsOf } from './steps.ts';

type Loss = Pick<Remedy, 'loses' | 'endsJob' | 'doubt'>;

const UNKNOWN_USE = 'What it used that for is not known.';

export const startedByOthers = (calls: readonly LlmCall[]): LlmCall[] =>
  calls.filter(({ step }) => step.scenario.by === 'outsider' || step.scenario.by === 'clock');

/** Whether the job waits for a word in the very text whose event starts it. */
function isCommand({ step }: LlmCall): boolean {
  const holder = /comment|review$|^issue(?=s$)/.exec(step.scenario.event)?.[0];
  const test = new RegExp(String.raw`(?:contains|startsWith)\( *github\.event\.${holder}\.(?:body|title)`);
  return test.test(String(step.job.entry.node.if));
}

/**
 * Making a job staff-only ends its purpose, unless it already tries to tell staff from outsiders, or is a command that
 * changes code. Staff can still give that command on an outsider's thread.
 */
export function staffOnly(calls: readonly LlmCall[]): Loss {
  const open = startedByOthers(calls);
  const { entry, workflow } = (calls[0] as LlmCall).step.job;
  const needed = [entry.node.needs ?? []].flat().map((id) => workflow.jobs.get(String(id))?.node);
  const checksAuthor = /author_association|getCollaboratorPermissionLevel/.test(
    JSON.stringify([entry.node.if, needed]),
  );
  const changesCode = open.some(
    ({ tools, outlets }) => tools.some(({ act }) => act === PUSH) || outlets.some(({ kind }) => kind === 'push'),
  );
  if (changesCode && open.every(isCommand))
    return { loses: 'Outsiders can no longer give its command. Staff can give it for them.' };
  const isMeantForStaff = checksAuthor && open.every(({ step }) => step.scenario.event.includes('comment'));
  return { loses: 'It no longer runs for what outsiders write.', endsJob: !isMeantForStaff || undefined };
}

/** Whether a step reads what the agent's step gave, or its command printed. */
function isReplyRead(call: LlmCall): boolean {
  const { step } = call;
  const { id, run } = step.node;
  if (typeof run === 'string') {
    const { at = -1, text = '' } = commandText(call) ?? {};
    const lineBefore = run.slice(0, at).split('\n').at(-1) ?? '';
    const unquoted = text.replace(QUOTED, '') + run.slice(at + text.length).split('\n')[0];
    const captures = /(?<![2&])> *[^&\s]|(?<!\|)\| *\w|--output-last-message|\s-o (?!json)/;
    return at >= 0 && (/\$\([^)]*$/.test(lineBefore) || captures.test(unquoted));
  }
  const outputs = new RegExp(`steps\\.${escapeRegExp(String(id))}\\.outputs\\.(?!error|conclusion|session_id)`);
  return id !== undefined && outputs.test(JSON.stringify([step.job.node, siblingsOf(step)]));
}

/** Whether the workflow acts on the reply, and does not just log it. The agent is then of use with no tool that acts. */
export function isReplyUsed(call: LlmCall): boolean {
  const { step } = call;
  if (!isReplyRead(call)) return false;
  const { at = 0, text = '' } = commandText(call) ?? {};
  const run = String(step.node.run ?? '').slice(at + text.length);
  const rest = { run, env: RUNS_SCRIPT.test(run) ? step.node.env : undefined };
  const later = siblingsOf(step)
    .slice(indexOf(step) + 1)
    .filter((node) => !/failure\(/.test(String(node.if)));
  const { outputs } = isInJob(step) ? step.job.node : mapping(step.place.document.value);
  const isRead = (name: string): boolean =>
    !isInJob(step) ||
    new RegExp(`(?:needs|jobs)\\.[\\w-]+\\.outputs\\.${escapeRegExp(name)}`).test(step.place.document.file.text);
  // A step between may check the reply, and hand on what it finds.
  const readers = [step.node, ...later.filter((node) => JSON.stringify(node).includes(`steps.${step.node.id}.`))];
  const isHandedOn = Object.entries(mapping(outputs)).some(
    ([name, value]) => readers.some(({ id }) => String(value).includes(`steps.${id}.`)) && isRead(name),
  );
  const reachesOthers = call.outlets.some((outlet) => outlet.step.job !== step.job);
  return isHandedOn || reachesOthers || [rest, ...later].some((node) => mayWrite(node, step));
}

/** Whether the reply goes no further than a log file, which later steps at most print or upload. */
export function isOnlyLogged(call: LlmCall): boolean {
  const { step } = call;
  const later = siblingsOf(step).slice(indexOf(step) + 1);
  if (step.action !== '') {
    const read = new RegExp(`steps\\.${escapeRegExp(String(step.node.id))}\\.outputs\\.(?!execution_file)`);
    return !read.test(JSON.stringify([step.job.node.outputs, later]));
  }
  const { at = 0, text = '' } = commandText(call) ?? {};
  const [line = '', ...rest] = String(step.node.run)
    .slice(at + text.length)
    .split('\n');
  const file = /(?:\btee(?: -a)?|(?<!2)>>?) *"?\S*?([\w.-]+)"?(?:\s|$)/.exec(text.replace(QUOTED, '') + line)?.[1];
  const isNamed = (node: Mapping): boolean => !!file && JSON.stringify(node).includes(file);
  const handsOn = (node: Mapping): boolean => mayWrite(node, step) || /GITHUB_(?:OUTPUT|ENV)/.test(codeOf(node));
  return !!file && ![{ run: rest.join('\n') }, ...later].some((node) => isNamed(node) && handsOn(node));
}

/** What stops working when a change takes these tools away. */
export function lossOf(change: Change, call: LlmCall, calls: readonly LlmCall[]): Loss {
  if (change.kind === 'narrow-writers') return staffOnly(calls);
  const named = call.tools.filter(({ grant }) => grant.change?.summary === change.summary);
  // A setting that denies `bash` takes the rules for it along.
  const isDenied = (name: string): boolean => !!change.text?.includes(`"${name.replace(/\(.*/, '')}": "deny"`);
  const taken = call.tools.filter((tool) => named.includes(tool) || isDenied(tool.grant.name));
  if (taken.length === 0) {
    const pushes = call.tools.some(({ act }) => act === PUSH) || /git push/.test(JSON.stringify(call.step.job.node));
    if (change.key === 'persist-credentials' && pushes)
      return { loses: '`git push` no longer works in this job.', endsJob: true };
    if (change.kind === 'move-secret') return {};
    return {
      loses: 'The agent can no longer do what that setting allowed.',
      doubt: UNKNOWN_USE,
    };
  }
  const has = (tools: readonly Tool[], ...acts: ToolAct[]): boolean => tools.some(({ grant }) => can(grant, ...acts));
  const postsByShell = taken.some(({ grant }) => can(grant, COMMENT) && can(grant, PRINT));
  const others = call.tools.filter((tool) => !taken.includes(tool));
  const editsAreUsed = call.outlets.some(({ kind }) => kind === 'push');
  // A review bot that loses one of its slash commands still has the others.
  const isOneCommand = taken.every(({ grant }) => grant.name.startsWith('/'));
  const acted = postsByShell || (has(taken, PUSH) && !isOneCommand) || (has(taken, RUN) && !has(others, COMMENT, PUSH));
  const isBlinded = has(taken, READ) && taken.some(({ grant }) => /^read(?:_file)?$/i.test(grant.name));
  const endsJob =
    isBlinded ||
    (acted && !isReplyUsed(call) && !editsAreUsed) ||
    (editsAreUsed && has(taken, EDIT, RUN) && !has(others, EDIT, RUN));
  const asked = askedIn(taskOf(call.step));
  const told = taken
    .map(({ grant }) => spokenName(grant.name))
    .find((name) => name !== '' && new RegExp(`(?<!\\w)${escapeRegExp(name)}(?!\\w)`).test(asked));
  const names = [...new Set(taken.map(({ grant }) => `\`${grant.name}\``))];
  const tools = `${names.slice(0, 3).join(', ')}${names.length > 3 ? ` or ${names.length - 3} more tools` : ''}`;
  return {
    loses: `The agent can no longer use ${tools}${endsJob ? ', and nothing does that work in its place' : ''}.`,
    endsJob: endsJob || undefined,
    doubt: told ? `Its prompt tells it to use \`${told}\`.` : isOneCommand ? undefined : UNKNOWN_USE,
  };
}
