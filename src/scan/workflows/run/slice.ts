import { posix } from 'node:path';
import { remembered } from '../../../core/collections.ts';
import type { SourceFile } from '../../../files/source-file.ts';
import { actions } from '../../../knowledge/workflows/index.ts';
import { withoutOtherAgents } from '../agents/programs.ts';
import { hasSign, startsLlm } from '../agents/signs.ts';
import type { Run } from '../runner/state.ts';
import { namesAgent } from '../syntax/hints.ts';
import type { Reference, Repository } from '../syntax/repository.ts';
import type { Workflow } from '../syntax/workflow.ts';
import { isSecret } from '../values/taint.ts';
import { taintsOf } from '../values/value.ts';

// These tests read text and need no parser. Each errs on the side of following a workflow.
const USES = /\buses["']?\s*:\s*["']?([\w.$][^\s"',}\]]*)/g;
/** A block, an alias, a tag or an escape, which only a parser can read. */
const OBSCURE_USES = /\buses["']?\s*:\s*(?:[>|*&!#]|"[^"\n]*\\)|"\w*\\[xuU][\w\\]+"\s*:/;
const FOLDER = /(?:working-directory["']?:|\bcd) +["']?([\w./-]+)/g;
const CREDENTIAL = /secrets(?!\.GITHUB_TOKEN)|id-token|write-all|self-hosted|inputs\./;
/** Names, comments and tests of the repository's name call nothing, whichever agent they speak of. */
const INERT = /^ *(?:#|(?:- )?(?:name|description):).*|github\.repository [!=]= '[\w./-]+'/gm;
/** What a text `uses`, as far as that is here or among the clones. */
const referencesIn = (repository: Repository, from: SourceFile): Reference[] =>
  Array.from(from.text.matchAll(USES)).flatMap(([, uses = '']) => repository.resolve(uses, from) ?? []);

/** Itself, through what it uses, or as the follower of a run that does. */
export const mayUseCache = (repository: Repository, file: SourceFile): boolean =>
  /cache|workflow_run/i.test(file.text) || OBSCURE_USES.test(file.text) || referencesIn(repository, file).length > 0;

const callees = new WeakMap<Repository, Set<string>>();

/** Whether another of the checked workflows calls this one. */
export function isCalledHere(repository: Repository, path: string): boolean {
  const calledBy = (caller: string): string[] => {
    const file = repository.read(caller);
    const used = file?.text.includes('/workflows/') ? referencesIn(repository, file) : [];
    return used.flatMap((each) => (each.repository === repository && each.path !== caller ? each.path : []));
  };
  if (!callees.has(repository)) callees.set(repository, new Set(repository.paths.flatMap(calledBy)));
  return callees.get(repository)?.has(path) === true;
}

function leadsToLlm(repository: Repository, written: string, from: SourceFile): boolean {
  const { packs } = repository;
  const text = written.includes('gh-aw') ? written : written.replace(INERT, '');
  if (hasSign(withoutOtherAgents(text), packs) || OBSCURE_USES.test(text)) return true;
  for (const uses of new Set(Array.from(text.matchAll(USES), ([, name = '']) => name))) {
    const name = uses.replace(/@.*/, '').toLowerCase();
    const known = actions(packs)(name);
    if (known?.kind === 'agent' || (!known && namesAgent(name))) return true;
    const used = known ? undefined : repository.resolve(uses, from);
    const file = used?.repository.definition(used.path);
    if (used && file && mayCallLlm(used.repository, file)) return true;
  }
  const own = /action\.ya?ml$/.test(from.path) ? [posix.dirname(from.path.slice(repository.root.length))] : [];
  const folders = new Set(['.', ...own, ...Array.from(text.matchAll(FOLDER), ([, folder = '']) => folder)]);
  return startsLlm(repository, text, [...folders].slice(0, 8), CREDENTIAL.test(text) ? undefined : 0);
}

const verdicts = new WeakMap<SourceFile, boolean>();

/** False only for a workflow or an action that need not be followed. */
export function mayCallLlm(repository: Repository, file: SourceFile): boolean {
  if (!verdicts.has(file)) {
    // A loop is followed, so that it is reported.
    verdicts.set(file, true);
    verdicts.set(file, leadsToLlm(repository, file.text, file));
  }
  return verdicts.get(file) as boolean;
}

const textOf = (data: unknown): string =>
  JSON.stringify(data, (key, value) => (key === 'name' ? undefined : value))
    .replace(/\\[nt]/g, '\n')
    .replaceAll('\\"', '"');

/** The ids of the jobs that matter. */
interface Slice {
  /** Those that may call an LLM, and all that these need. */
  toLlm: ReadonlySet<string>;
  /** Those that come after one that may. They matter only if `handsOn` says so. */
  afterLlm: ReadonlySet<string>;
}

const slices = new WeakMap<Workflow, Slice>();

export const sliceOf = (repository: Repository, workflow: Workflow): Slice =>
  remembered(slices, workflow, () => {
    const { file, top } = workflow;
    const jobs = [...workflow.jobs.values()];
    const keepsAll = jobs.length < 2 || /cache-mode|gh-aw/.test(file.text);
    const [toLlm, afterLlm] = [new Set<string>(), new Set<string>()];
    for (const { id, node, needs } of jobs) {
      if (needs.some((need) => toLlm.has(need) || afterLlm.has(need))) afterLlm.add(id);
      if (keepsAll || leadsToLlm(repository, textOf([node, top.env, top.on, top.permissions]), file)) toLlm.add(id);
    }
    for (const { id, needs } of jobs.toReversed()) if (toLlm.has(id)) for (const need of needs) toLlm.add(need);
    return { toLlm, afterLlm };
  });

/** Whether the jobs so far may give a later one a reply, or a key, a command or a script by which to get one. */
export function handsOn({ calls, outputs, artifacts, repository, workflow, spend }: Run): boolean {
  if (calls.length > 0) return true;
  const values = [...outputs, ...[...artifacts.values()].flatMap((files) => [...files.values()])];
  spend(values.length);
  return (
    taintsOf(values).some(isSecret) || leadsToLlm(repository, values.map(({ text }) => text).join('\n'), workflow.file)
  );
}
