import { remembered } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { withRemedies } from '../../core/model/details.ts';
import { DiskFolder } from '../../files/disk-folder.ts';
import type { SourceFile } from '../../files/source-file.ts';
import type { Work } from '../../files/threads.ts';
import { Facts, type FactsData } from '../facts.ts';
import type { ScanContext } from '../scanner.ts';
import { cacheHoldsReply, takeCaches } from './actions/caches.ts';
import { isCalledHere, mayCallLlm, mayUseCache } from './run/slice.ts';
import { llmCallsOf } from './run/start.ts';
import type { LlmCall } from './runner/call.ts';
import { EngineNeeded, hasEngine, loadEngine } from './script/engine.ts';
import { addSessions, idStem } from './sessions/sessions.ts';
import { Repository, type RepositoryContext } from './syntax/repository.ts';
import { readWorkflow } from './syntax/workflow.ts';

export { loadEngine };

/** What one workflow comes to, or several that bear on each other. It holds no document. */
export interface Reading {
  facts: FactsData;
  /** The length of a workflow that has no sign of an LLM, and was not parsed. */
  idleLength?: number;
  /** What its sessions' ids start with. Readings that share one must be made as one. */
  stems: string[];
  /** The cache keys that it used, and those under which it saved someone's text. */
  cache?: { keys: string[]; saved: string[]; holdsReply: boolean };
  hasEngine: boolean;
  lacksRemedies?: boolean;
}

export type WorkerSetup = Pick<ScanContext, 'paths' | 'repository' | 'packs'> & {
  folder: string;
  actions?: string;
  pieces: string[][];
};

export const rootOf = (path: string): string => /^(.*\/)\.github\/workflows\/[^/]+$/.exec(path)?.[1] ?? '';

/** Calls a function again once the taint engine is loaded, if it turns out to need that. */
export async function withEngine<T>(work: () => T): Promise<T> {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof EngineNeeded)) throw error;
    await loadEngine();
    return work();
  }
}

type Followed = Pick<Reading, 'idleLength' | 'cache'> & { facts: Facts; calls: LlmCall[] };

function readingOf({ facts, calls, idleLength, cache }: Followed): Reading {
  if (calls.length > 0) addSessions(facts, calls);
  const stems = [...new Set(calls.map((call) => idStem(call)))];
  return { facts: facts.data(), idleLength, stems, cache, hasEngine: hasEngine() };
}

/** Reads the workflows of a scan, each on its own. Paths are from the scanned folder. */
export class Reader {
  readonly #repositories = new Map<string, Repository>();
  readonly #context: RepositoryContext;

  constructor({
    paths,
    folder,
    actions,
    repository,
    packs,
  }: Omit<RepositoryContext, 'facts'> & Pick<ScanContext, 'paths'>) {
    this.#context = { folder, actions, repository, packs, facts: new Facts() };
    for (const path of paths) {
      const root = rootOf(path);
      remembered(this.#repositories, root, () => new Repository(this.#context, root)).paths.push(
        path.slice(root.length),
      );
    }
  }

  #find(path: string): [Repository, string] {
    const root = rootOf(path);
    return [this.#repositories.get(root) as Repository, path.slice(root.length)];
  }

  /** Follows workflows of one repository in turn. Throws `EngineNeeded`. */
  #follow(paths: readonly string[], facts: Facts): Followed {
    const [repository] = this.#find(paths[0] as string);
    const calls: LlmCall[] = [];
    const follow = (path: string): void => {
      const workflow = repository.workflow(path);
      const isCalled = !!workflow?.triggers.has('workflow_call') && isCalledHere(repository, path);
      for (const call of (workflow && facts.attempt(() => llmCallsOf(repository, workflow, isCalled))) ?? [])
        calls.push(call);
    };
    const files = paths.flatMap((path) => this.#open(path, facts) ?? []);
    const [first, rest, idle]: [string[], string[], string[]] = [[], [], []];
    for (const file of files) {
      // These go first, since what outsiders leave in a cache reaches the runs of other workflows.
      const list = file.text.includes('cache-mode') ? first : mayCallLlm(repository, file) ? rest : idle;
      list.push(file.path.slice(repository.root.length));
    }
    if (idle.length === paths.length) return { facts, calls, idleLength: files[0]?.text.length };
    takeCaches(repository);
    for (const path of [...first, ...rest]) follow(path);
    const holdsReply = cacheHoldsReply(repository);
    for (const path of holdsReply ? idle : []) if (this.mayUseCache(repository.root + path)) follow(path);
    for (const path of paths) repository.forget(path.slice(repository.root.length));
    const caches = takeCaches(repository);
    return { facts, calls, cache: caches && { keys: [...caches.keys], saved: [...caches.saved.keys()], holdsReply } };
  }

  /** From here on, the faults of each file that is first read go to these facts. */
  #open(path: string, facts: Facts): SourceFile | undefined {
    const [repository, own] = this.#find(path);
    this.#context.facts = facts;
    const file = repository.read(own);
    if (file) facts.checked(file.path);
    return file;
  }

  /** Reads workflows of one repository as one. Throws `EngineNeeded`, after which the same facts must go on. */
  read(paths: readonly string[], facts = new Facts()): Reading {
    return readingOf(this.#follow(paths, facts));
  }

  /** Reads each on its own. All go through one stage before the next, whose code is then still in the CPU's caches. */
  async readEach(paths: readonly string[]): Promise<Reading[]> {
    const all = paths.map((path): [string, Facts] => [path, new Facts()]);
    const active = all.filter(([path, facts]) => {
      const file = this.#open(path, facts);
      return file && mayCallLlm(this.#find(path)[0], file);
    });
    for (const [path, facts] of active) {
      const [repository, own] = this.#find(path);
      this.#open(path, facts);
      repository.workflow(own);
    }
    const followed: Followed[] = [];
    for (const [path, facts] of all) followed.push(await withEngine(() => this.#follow([path], facts)));
    return followed.map(readingOf);
  }

  mayUseCache(path: string): boolean {
    const [repository, own] = this.#find(path);
    const file = repository.read(own);
    return !!file && mayUseCache(repository, file);
  }

  warnIfBroken(path: string, facts: Facts): void {
    const [repository, own] = this.#find(path);
    const file = repository.read(own);
    try {
      if (file) readWorkflow(file);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const { span, message } of error.problems) facts.warn(span ?? file?.span(), message);
    }
  }
}

/** A remedy is worked out when it is asked for, from the documents. Without remedies a reading is plain data. */
export function withoutRemedies(reading: Reading): Reading {
  for (const [, element] of reading.facts.elements)
    if ('remedies' in element.detail) element.detail = withRemedies(element.detail);
  reading.lacksRemedies = true;
  return reading;
}

export function startInWorker({ folder, actions, pieces, ...setup }: WorkerSetup): Work<Reading[]> {
  const reader = new Reader({
    ...setup,
    folder: new DiskFolder(folder),
    actions: actions === undefined ? undefined : new DiskFolder(actions),
  });
  return async (index) => (await reader.readEach(pieces[index] as string[])).map(withoutRemedies);
}
