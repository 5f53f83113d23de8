import { escapeRegExp } from '../../../guards/escape.ts';
import { can, EDIT, PUSH, RUN } from '../runner/acts.ts';
import type { LlmCall, Outlet } from '../runner/call.ts';
import type { Step } from '../runner/state.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { block, type Draft } from './draft.ts';
import { codeOf, indexOf, listOf, siblingsOf } from './steps.ts';

const PUSHES = /\bgit push\b|\bgh pr (?:create|merge)\b|\bpulls\.(?:create|merge)\(/;
const STARTS_COMMIT = /\bgit (?:add|commit|push)\b|\bgh pr create\b/;
const CHANGES_FILES =
  /\bgit apply\b|^ *(?:patch|cp|mv|sed -i|python3?|node) |^ *(?:cat|echo|printf|jq) .*[^2&=>-]>>? *(?![\s>&]|"?\$\{?GITHUB_|\/dev\/|\/tmp\/)/gm;
const BUILDS =
  /\b(?:npm|npx|pnpm|yarn|bun|pytest|tox|pip|uv|make|cargo|go|mvnw?|gradlew?|dotnet|bundle|rake|composer|flutter)\b/;
const PERSONAL_TOKEN =
  /secrets\.(?!GITHUB_TOKEN)(?:\w+_)?(?:GH|GITHUB|PAT|BOT|REPO|PUSH|PERSONAL)(?:_|\b)|\.outputs\.token\b/;

/** The step of a job's own list in which a step runs: itself, or the one that calls its composite action. */
export const outermost = (step: Step): Step => step.callers[0] ?? step;

/** The outlets by which steps push or run the files that an LLM changed. */
export const usesOfFiles = (calls: readonly LlmCall[]): Outlet[] =>
  calls
    .flatMap(({ outlets }) => outlets)
    .filter(({ kind, pasted, name }) => kind === 'push' || (kind === 'code' && !pasted && !name.includes('$GITHUB_')));

const canEdit = (calls: readonly LlmCall[]): boolean =>
  calls.some(({ tools }) => tools.some(({ grant }) => can(grant, EDIT, RUN)));

/** No patch stands in for a release, a deployment, or a reply that goes straight to GitHub's API. */
export const isReplaceable = (calls: readonly LlmCall[]): boolean =>
  usesOfFiles(calls).every(
    ({ kind, name, step }) =>
      kind !== 'push' ||
      name.includes('git push') ||
      step.known?.kind === 'push' ||
      (name.includes('API') && canEdit(calls)),
  );

/** A script without the part that commits and pushes, which starts after `from` and runs to its end. */
function withoutPush(script: string, from: number): string | undefined {
  const found = script.slice(from).search(STARTS_COMMIT);
  if (found < 0) return undefined;
  // The cut is at a command that is in no block: not indented, and neither the middle nor the end of one.
  const starts = [...script.matchAll(/^(?<!\\\n)(?!(?:else|elif|fi|then|do|done|esac)\b|[A-Z_]+$)[a-zA-Z[]/gm)];
  const cut = starts.findLast(({ index }) => index > from && index <= from + found)?.index;
  const documents = [...script.matchAll(/<<-? *["']?(\w+)[\s\S]*?\n\1$/gm)];
  if (cut === undefined || documents.some(({ index, 0: text }) => index < cut && cut < index + text.length))
    return undefined;
  return script.slice(0, cut).replace(/(?:^#.*\n|\s)*(?![\s\S])/m, '');
}

/** Where a script last starts an LLM or changes files, before it commits them. Negative if it only commits. */
function lastWork(script: string, sites: readonly string[]): number {
  const commit = script.search(STARTS_COMMIT);
  const changes = [...script.slice(0, Math.max(commit, 0)).matchAll(CHANGES_FILES)].at(-1)?.index ?? -1;
  const starts = sites.map((site) => script.indexOf(site.split(/\s/)[0] || script));
  return Math.max(changes, script.lastIndexOf('AGENT_BRIEF'), ...starts);
}

/** These steps, and the later ones that use their outputs or variables. */
function withDependants(steps: readonly Mapping[], first: ReadonlySet<number>, spared: ReadonlySet<number>): number[] {
  const marks: string[] = [];
  return [...steps.keys()].filter((at) => {
    const node = steps[at] as Mapping;
    const depends = marks.length > 0 && new RegExp(marks.join('|')).test(JSON.stringify(node));
    if (spared.has(at) || !(first.has(at) || depends)) return false;
    if (node.id !== undefined) marks.push(`steps\\.${escapeRegExp(String(node.id))}\\.`);
    for (const [, name] of codeOf(node).matchAll(/(\w+)(?:=|<<).*GITHUB_ENV/g))
      marks.push(`(?:\\$\\{?|env\\.)${name}\\b`);
    return true;
  });
}

/** Gives the checkout and a step the job's own token, in place of any that can push whatever `permissions` says. */
function useJobToken(draft: Draft, step: Step, at: number): void {
  const list = listOf(step);
  const checkouts = draft
    .steps(list)
    .flatMap(({ uses }, index) => (/^actions\/checkout@/.test(String(uses)) ? index : []));
  const replace = (path: (string | number)[], values: Mapping): void => {
    const personal = Object.keys(values).filter(
      (name) => PERSONAL_TOKEN.test(String(values[name])) && /token$|pat$/i.test(name),
    );
    draft.set(path, Object.fromEntries(personal.map((name) => [name, '${{ github.token }}'])));
  };
  for (const index of [...checkouts, at]) replace([...list, index, 'with'], draft.at([...list, index, 'with']));
  replace([...list, at, 'env'], {
    ...mapping(step.job.workflow.top.env),
    ...mapping(step.job.node.env),
    ...draft.at([...list, at, 'env']),
  });
}

/** Positions in the job's list of steps. */
export interface Pushing {
  /** The steps that only push, build or tell of a push. They are still to be removed. */
  removed: number[];
  /** The steps whose push cannot be cut out of them. It now fails, and that is ignored. */
  disarmed: number[];
  /** The step after which the files are as the workflow would have pushed them. */
  last: number;
}

/** Stops the steps from `start` on from pushing what an LLM changed. `llmCalls` are all those of the job. */
export function stopPushing(
  draft: Draft,
  step: Step,
  calls: readonly LlmCall[],
  llmCalls: readonly LlmCall[],
  start: number,
): Pushing {
  const [list, original] = [listOf(step), siblingsOf(step)];
  const llmSteps = new Set(llmCalls.map((call) => indexOf(outermost(call.step))));
  const uses = usesOfFiles(calls).filter((outlet) => outlet.step.job.node === step.job.node);
  const positions = (kind: Outlet['kind']): number[] =>
    uses.flatMap((outlet) => (outlet.kind === kind ? indexOf(outermost(outlet.step)) : []));
  const pushing = new Set(positions('push'));
  if (pushesByItself(calls) && !JSON.stringify(draft.steps(list)[indexOf(step)]).includes('agent-input'))
    pushing.add(indexOf(step));
  for (const [at, node] of original.entries())
    if (at >= start && !llmSteps.has(at) && PUSHES.test(codeOf(node))) pushing.add(at);

  // A step that also does the work is cut short. Where the LLM edits the files itself, no other step does.
  const spared = new Set(llmSteps);
  const disarmed: number[] = [];
  for (const at of [...pushing].filter((each) => llmSteps.has(each) || !canEdit(calls))) {
    const script = String(draft.steps(list)[at]?.run ?? '');
    const from = lastWork(
      script,
      llmCalls.flatMap((call) => (call.step.node === original[at] ? call.site : [])),
    );
    if (from < 0 && !llmSteps.has(at) && (script === '' || STARTS_COMMIT.test(script))) continue;
    const kept = withoutPush(script, Math.max(from, 0));
    spared.add(at);
    draft.set([...list, at], kept === undefined ? { 'continue-on-error': 'true' } : { run: block(kept) });
    if (kept !== undefined) continue;
    useJobToken(draft, step, at);
    disarmed.push(at);
  }
  const running = positions('code').filter((at) => canEdit(calls) || BUILDS.test(codeOf(original[at] as Mapping)));
  const lastSpared = Math.max(start - 1, ...spared);
  return {
    removed: withDependants(original, new Set([...pushing, ...running]), spared),
    disarmed,
    last: [...pushing].sort((one, other) => one - other).find((at) => at >= lastSpared) ?? lastSpared,
  };
}

/** An action that commits and pushes what its LLM has edited. */
export const pushesByItself = (calls: readonly LlmCall[]): boolean =>
  calls.some(({ step, tools }) => step.known?.kind === 'agent' && tools.some(({ act }) => act === PUSH));
