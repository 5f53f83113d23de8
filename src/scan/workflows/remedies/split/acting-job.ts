import { listed } from '../../../../core/fix/candidate.ts';
import type { Step } from '../../runner/state.ts';
import { mapping } from '../../syntax/workflow.ts';
import { type Draft, indented } from '../draft.ts';
import { readFromOutputs } from '../exported.ts';
import { laterPermissions } from '../permissions.ts';
import { codeOf, indexOf, isInJob, siblingsOf, unused } from '../steps.ts';
import { handOverThread, threadScopes, threadVariables } from '../thread.ts';
import { addLaterJob, addOutput, artifactName, download, scriptStep, upload } from '../written.ts';
import type { Confinement } from './agents.ts';
import { DEEDS, FIND_OBJECT, OPEN_ISSUES } from './deeds.ts';
import type { Duties } from './duties.ts';

export const ACTING_STEP = "Validate the agent's result and act on it";

function threadScript({ thread, deeds, listsPulls }: Duties): string[] {
  if (deeds.length === 0) return [];
  const isMany = thread.kind === 'many';
  const lists = [
    ...(deeds.includes('labels') ? [['labels', 'gh label list --limit 1000 --json name,id']] : []),
    ...(deeds.includes('assignees') ? [['assignees', 'gh api "repos/$GH_REPO/assignees" --paginate']] : []),
    ...(isMany ? [['issues', 'gh issue list --limit 1000 --json number']] : []),
    ...(listsPulls ? [['pulls', 'gh pr list --limit 1000 --json number']] : []),
  ];
  const fields = [
    ...(isMany
      ? [`number: (.number | select(IN($issues[0][].number${listsPulls ? ', $pulls[0][].number' : ''})))`]
      : []),
    ...deeds.map((name) => `${name}: ${DEEDS[name].filter}`),
  ];
  const files = lists.map(([name]) => ` --slurpfile ${name} "$RUNNER_TEMP/${name}.json"`).join('');
  const validate = `jq -c${files} '${isMany ? '[.issues[]?][:100][] |' : ''}\n  { ${fields.join(',\n    ')} }' <<< "$reply"`;
  const actions = deeds.map((name) => DEEDS[name].script(thread)).join('\n');
  return [
    ...lists.map(([name, command]) => `${command} > "$RUNNER_TEMP/${name}.json"`),
    isMany
      ? `${validate} | while read -r result; do\n${indented(`NUMBER=$(jq .number <<< "$result")\n${actions}`, 2)}\ndone`
      : `result=$(${validate})\n${actions}`,
  ];
}

/** The step that holds the write token. The reply reaches it as data: in a variable, or else in an artifact's file. */
function actingStep(duties: Duties, reply: string | undefined, when?: string): string {
  const fromFile = [
    '[ -s "$RUNNER_TEMP/agent-result" ] || exit 0',
    'REPLY_TEXT=$(cat "$RUNNER_TEMP/agent-result")',
    'export REPLY_TEXT',
  ];
  return scriptStep({
    name: ACTING_STEP,
    when,
    env: { ...threadVariables(duties.thread), ...(reply && { REPLY_TEXT: `\${{ ${reply} }}` }) },
    run: [
      ...(reply ? [] : fromFile),
      FIND_OBJECT,
      ...threadScript(duties),
      ...(duties.opensIssues ? [OPEN_ISSUES] : []),
    ].join('\n'),
  });
}

/** The step that makes an output of a reply that is in Claude Code's log, or in a file. */
function replyStep(id: string, from: { log: string } | { file: string; isWrapped: boolean }): string {
  const name = "Hand over the agent's reply";
  const output = (read: string): string => `echo "text=$(${read} | tr '\\r\\n' '  ')" >> "$GITHUB_OUTPUT"`;
  if ('log' in from) {
    const read = `jq -r 'map(select(.type == "result"))[-1].result // ""' "$LOG"`;
    return scriptStep({ name, id, when: `${from.log} != ''`, env: { LOG: `\${{ ${from.log} }}` }, run: output(read) });
  }
  const unwrap = `jq -rs '[flatten[] | .result // .response // .item.text // .part.text | strings][-1] // ""'`;
  return scriptStep({
    name,
    id,
    run: `touch "${from.file}"\n${output(`${from.isWrapped ? unwrap : 'cat'} "${from.file}"`)}`,
  });
}

/** Writes the files that the agent used to write itself. Their names are fixed here, so it chooses only their text. */
function filesStep(files: readonly string[], reply: string): string {
  const write = (file: string): string => `text=$(jq -r '.files["${file}"] // ""' <<< "$reply")
if [ -n "$text" ]; then ${file.includes('/') ? `mkdir -p ${file.replace(/\/[^/]*$/, '') || '/'} && ` : ''}printf '%s\\n' "$text" > ${file}; fi`;
  return scriptStep({
    name: "Write the agent's files",
    when: `${reply} != ''`,
    env: { REPLY_TEXT: `\${{ ${reply} }}` },
    run: [FIND_OBJECT, ...files.map(write)].join('\n'),
  });
}

/** Makes outputs of the variables that the agent used to export. A value with no line break can set no other. */
function variablesStep(id: string, names: readonly string[], reply: string): string {
  const write = (name: string): string =>
    `echo "${name}=$(jq -r '.variables.${name} // ""' <<< "$reply" | tr -d '\\r\\n')" >> "$GITHUB_OUTPUT"`;
  return scriptStep({
    name: "Set the agent's variables",
    id,
    when: `${reply} != ''`,
    env: { REPLY_TEXT: `\${{ ${reply} }}` },
    run: [FIND_OBJECT, ...names.map(write)].join('\n'),
  });
}

const READS_THREAD =
  /gh (?:issue|pr) view|\/(?:comments|reviews|labels)\b|\.list(?:Comments|Reviews|LabelsOnIssue)|issues\.get\b/;

/** A later step that looks for the agent's comment or labels must come after the step that makes them. */
const isReadBack = (step: Step, scopes: readonly string[]): boolean =>
  scopes.some((scope) => step.job.scopes.includes(scope)) &&
  siblingsOf(step)
    .slice(indexOf(step) + 1)
    .some((node) => READS_THREAD.test(codeOf(node)));

export interface Acting {
  /** The step that acts is in the agent's own job. */
  isInPlace?: boolean;
  /** The steps that go right after the agent's. */
  after: string[];
  /** What acts, and what it does. */
  summaries: string[];
}

/** Adds what acts on the agent's result: a job of its own or, in a composite action, a step. */
export function addActing(draft: Draft, step: Step, from: Confinement['reply'], duties: Duties): Acting {
  const { node, place, job } = step;
  const { thread, deeds, opensIssues, files, exported } = duties;
  const ids = siblingsOf(step).map((other) => other.id);
  const id = String(node.id ?? unused('agent', ids));
  if (node.id === undefined && !('file' in from)) draft.set(place.path, { id });
  const replyId = unused(`${id}-reply`, ids);
  const reply = 'output' in from ? `steps.${id}.outputs.${from.output}` : `steps.${replyId}.outputs.text`;
  const after = [
    ...('output' in from
      ? []
      : [replyStep(replyId, 'log' in from ? { log: `steps.${id}.outputs.${from.log}` } : from)]),
    ...(files.length > 0 ? [filesStep(files, reply)] : []),
    ...(exported.length > 0 ? [variablesStep(`${id}-variables`, exported, reply)] : []),
  ];
  if (exported.length > 0) readFromOutputs(draft, step, `${id}-variables`, exported);
  const written = [...files, ...exported].map((name) => `\`${name}\``);
  const summaries = written.length > 0 ? [`a new step writes ${listed(written)} from its reply`] : [];
  const phrases = [...new Set(deeds.map((name) => DEEDS[name].phrase)), ...(opensIssues ? ['opens the issues'] : [])];
  if (phrases.length === 0) return { after, summaries };

  const jobId = String(place.path[1]);
  const staysInJob = !isInJob(step) || (!duties.changes && isReadBack(step, threadScopes(thread)));
  const later = { ...duties, thread: staysInJob ? thread : handOverThread(draft, jobId, thread) };
  const needsNumber = thread.mayLackNumber && thread.kind !== 'many' && !opensIssues;
  const targets = [later.thread.number, thread.hasDiscussions && 'github.event.discussion']
    .filter(Boolean)
    .join(' || ');
  const when = (given: string): string => `${given} != ''${needsNumber ? ` && (${targets})` : ''}`;
  const does = `validates the reply and ${listed(phrases)}`;
  if (staysInJob)
    return {
      isInPlace: true,
      after: [...after, actingStep(duties, reply, when(reply))],
      summaries: [...summaries, `a new step ${does}`],
    };

  const permissions = laterPermissions(step, [
    ...threadScopes(thread),
    ...(opensIssues ? ['issues'] : []),
    ...(duties.listsPulls ? ['pull-requests'] : []),
  ]);
  let actingId: string;
  if (mapping(job.node.strategy).matrix) {
    const artifact = artifactName(`${jobId}-${id}-result`, job.node);
    const run = `printf %s "$AGENT_REPLY" > "$RUNNER_TEMP/agent-result"`;
    after.push(
      scriptStep({ name: "Save the agent's result", env: { AGENT_REPLY: `\${{ ${reply} }}` }, run }),
      upload(artifact, 'agent-result'),
    );
    actingId = addLaterJob(draft, jobId, {
      suffix: 'act',
      permissions,
      steps: [download(artifact), actingStep(later, undefined)],
    });
  } else {
    const output = addOutput(draft, jobId, 'agent-result', reply);
    actingId = addLaterJob(draft, jobId, {
      suffix: 'act',
      when: when(output),
      permissions,
      steps: [actingStep(later, output)],
    });
  }
  return { after, summaries: [...summaries, `a new job \`${actingId}\` ${does}`] };
}
