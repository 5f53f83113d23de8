import { posix } from 'node:path';
import { memoised } from '../../../core/collections.ts';
import type { Reference, Repository } from '../syntax/repository.ts';
import { isReply, type Taint, union } from '../values/taint.ts';
import { concat, HOLE, literal, taintsOf, unknown, type Value } from '../values/value.ts';

export const WORKSPACE = '/workspace';
export const TEMP = '/runner/temp';
export const GIT_CREDENTIALS = `${TEMP}/git-credentials.config`;

const UNCERTAIN = new RegExp(`[*?${HOLE}]`);

/** Most paths have no step such as `..` and no stray slash, and need no resolving. */
const TIDY = /^\/?\.?[\w@-][^\s/]*(?:\/\.?[\w@-][^\s/]*)*$/;

/** The absolute path, with `HOLE` or a wildcard where it is not known. */
export function locate(path: string, folder = WORKSPACE): string {
  return folder === WORKSPACE ? locateInWorkspace(path) : resolvePath(path, folder);
}

const locateInWorkspace = memoised((path) => resolvePath(path, WORKSPACE));

function resolvePath(path: string, folder: string): string {
  const written = path.startsWith('~') ? `/home/runner${path.slice(1)}` : path;
  if (TIDY.test(written) && written.startsWith('/')) return written;
  if (TIDY.test(written) && folder === WORKSPACE) return `${folder}/${written}`;
  return posix.resolve(folder, path.trim().replace(/^~/, '/home/runner'));
}

export const isInside = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');

function overlap(one: string, other: string): boolean {
  if (isInside(one, other) || isInside(other, one)) return true;
  const fits = (pattern: string, path: string): boolean => {
    if (!UNCERTAIN.test(pattern)) return false;
    const pieces = pattern.split(UNCERTAIN);
    return path.startsWith(pieces[0] as string) && path.endsWith(pieces.at(-1) as string);
  };
  return fits(one, other) || fits(other, one);
}

/** What a job's steps have put on its disk. All paths are absolute. */
export class Files {
  /** A path may be a folder, any of whose files may then hold the value. */
  readonly written = new Map<string, Value>();
  /** What programs that cannot be read were given, and so may have left in any file. */
  spilled: readonly Taint[] = [];
  /** The folders that hold a checkout of this repository. */
  readonly checkouts = new Set<string>();
  /** What a step has removed since the last checkout. */
  readonly removed = new Set<string>();
  /** The folders into which the runner has fetched the repository of an action. */
  readonly #mounts = new Map<string, Repository>();
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  write(path: string, value: Value): void {
    this.written.set(path, value);
  }

  append(path: string, value: Value): void {
    const before = this.written.get(path);
    this.written.set(path, before ? concat([before, value]) : value);
  }

  /** A fresh checkout, which also removes what was there. */
  checkOut(folder: string): void {
    this.remove(folder);
    this.checkouts.add(folder);
    this.removed.clear();
  }

  /** Gives the folder in which the runner keeps a repository's actions. */
  mount(repository: Repository): string {
    const folder = `/runner/actions/${repository === this.#repository ? 'own' : repository.root.slice(0, -1)}`;
    this.#mounts.set(folder, repository);
    return folder;
  }

  /** The repository that a file comes from, and its path there. */
  origin(path: string): Reference | undefined {
    for (const [folder, repository] of this.#mounts)
      if (isInside(path, folder)) return { repository, path: path.slice(folder.length + 1) };
    const name = this.inRepository(path);
    return name ? { repository: this.#repository, path: name } : undefined;
  }

  remove(folder: string): void {
    this.removed.add(folder);
    for (const path of this.written.keys()) if (isInside(path, folder)) this.written.delete(path);
  }

  removeGitCredentials(): void {
    for (const path of [`${WORKSPACE}/.git/config`, GIT_CREDENTIALS]) this.written.delete(path);
  }

  /** What may be in a file that is run. A guess about what some program left behind is too weak to count here. */
  code(path: string): Value {
    return unknown(this.taintsAt(path));
  }

  /** What may be in the scripts and settings that a build tool runs from a folder. */
  projectCode(folder: string): Value {
    const isCode = (path: string): boolean =>
      !/\.(?:md|txt|log|patch|diff|out|jsonl?|csv|html)$/.test(path) || path.endsWith('/package.json');
    return unknown(taintsOf(this.around(folder).flatMap(([path, value]) => (isCode(path) ? [value] : []))));
  }

  /** The path from the repository's root, for a file in a checkout. */
  inRepository(path: string): string | undefined {
    let folder: string | undefined;
    for (const checkout of this.checkouts) if (isInside(path, checkout)) folder = checkout;
    return folder && !UNCERTAIN.test(path) ? path.slice(folder.length + 1) : undefined;
  }

  /** The entries at, above or below a path. */
  around(path: string): [string, Value][] {
    return [...this.written].filter(([other]) => overlap(path, other));
  }

  taintsAt(path: string): readonly Taint[] {
    let taints: readonly Taint[] = [];
    this.written.forEach((value, other) => {
      if (value.taints.length > 0 && overlap(path, other)) taints = union(taints, value.taints);
    });
    return taints;
  }

  /** What a commit of a path may hold. A reply that went to a file of unknown name may be in any folder. */
  toCommit(path: string): readonly Taint[] {
    return union(this.taintsAt(path), /\w\.\w+$/.test(path) ? [] : this.spilled.filter(isReply));
  }

  /** A file's content: as a step wrote it, else as the repository has it. */
  read(path: string): Value {
    const taints = this.taintsAt(path);
    const own = this.written.get(path);
    if (own) return taints.length === own.taints.length ? own : { text: own.text + HOLE, taints };
    const origin = this.origin(path);
    const text =
      origin &&
      /\.(?:md|txt|json[c5]?|ya?ml|toml|sh|bash|py|[cm]?[jt]s|rb|ps1|php|go)$|\/[^./]+$/.test(`/${origin.path}`) &&
      origin.repository.peek(origin.path);
    if (!text) return unknown(union(taints, this.spilled));
    return taints.length === 0 ? literal(text) : { text: text + HOLE, taints };
  }
}

/** The paths of a `path` input, one to a line. */
export const pathsIn = ({ text }: Value): string[] =>
  text.split('\n').flatMap((line) => (line.trim() === '' || line.trim().startsWith('!') ? [] : [locate(line)]));
