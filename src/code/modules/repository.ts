import { posix } from 'node:path';
import { remembered } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import type { Folder } from '../../files/folder.ts';
import { parseJson } from '../../files/json.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { codeIn } from '../syntax/embedded.ts';

/** Hand-written source stays far below this. Larger files are bundles or generated data. */
const MAX_SOURCE_BYTES = 2 * 1024 * 1024;
// A notebook is mostly pictures of its output.
const MAX_NOTEBOOK_BYTES = 32 * 1024 * 1024;

export const sizeLimitOf = (path: string): number => (path.endsWith('.ipynb') ? MAX_NOTEBOOK_BYTES : MAX_SOURCE_BYTES);

const WORKSPACE = /^(?:[^/]+\/)?(?:packages|libs)\/[^/]+(?=\/)/;

export const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
const IRREGULAR = /(?:^|\/)\.{0,2}(?:\/|$)/;

export function joinPath(...parts: string[]): string {
  const plain = (parts[0] ? parts : parts.slice(1)).join('/');
  return IRREGULAR.test(plain) ? posix.join(...parts).replace(/^\.$|\/$/, '') : plain;
}

/** The folders that hold a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [parent, ...ancestorsOf(parent)] : [''];
}

export interface ConfigName {
  path: string;
  name: string;
}

/** The questions that resolving an import asks of the scanned folder, each answered once. */
export class Repository {
  /** Whether a package is an agent framework. Such a package is never looked for in the repository. */
  readonly isFramework: (library: string) => boolean;
  /** What each import was found to mean. */
  readonly resolved = new Map<string, string | undefined>();
  /** What the config files around each folder name. */
  readonly configNames = new Map<string, ConfigName[]>();
  readonly #folder: Folder;
  readonly #paths: readonly string[];
  readonly #listings = new Map<string, Map<string, string>>();
  readonly #files = new Map<string, SourceFile | undefined>();
  readonly #json = new Map<string, unknown>();
  #checked: Set<string> | undefined;
  #workspaces: string[] | undefined;
  #foldersByName: Map<string, string[]> | undefined;

  constructor(folder: Folder, paths: readonly string[], isFramework: (library: string) => boolean) {
    this.#folder = folder;
    this.#paths = paths;
    this.isFramework = isFramework;
  }

  #kind(path: string): string | undefined {
    if (path.startsWith('..') || path.startsWith('/')) return undefined;
    const parent = parentOf(path);
    if (parent && !this.#listings.has(parent) && this.#kind(parent) !== 'folder') return undefined;
    const kind = this.list(parent).get(path.slice(parent ? parent.length + 1 : 0));
    return kind === 'link' && this.list(path).size > 0 ? 'folder' : kind;
  }

  /** The kind of each entry of a folder. */
  list(folder: string): Map<string, string> {
    return remembered(
      this.#listings,
      folder,
      () => new Map((unlessUnreadable(() => this.#folder.list(folder)) ?? []).map(({ name, kind }) => [name, kind])),
    );
  }

  /** Whether a file is among those that are checked, which a build's output is not. */
  isChecked(path: string): boolean {
    this.#checked ??= new Set(this.#paths);
    return this.#checked.has(path);
  }

  hasFile(path: string): boolean {
    return (this.#kind(path) ?? 'folder') !== 'folder';
  }

  /** Undefined for a file that is missing or unreadable: what it would have defined is then unknown. */
  read(path: string): SourceFile | undefined {
    return remembered(this.#files, path, () => {
      const file = unlessUnreadable(() => this.#folder.read(path, sizeLimitOf(path)));
      return file && codeIn(file);
    });
  }

  /** A file as it is saved, where `read` gives the code inside it. */
  text(path: string): string {
    return unlessUnreadable(() => this.#folder.read(path, sizeLimitOf(path)))?.text ?? '';
  }

  /** The file of a name, with one of these endings, in the nearest such folder around a path. */
  nearest(path: string, folder: string, name: string, endings: string[]): string[] {
    const paths = ancestorsOf(path).flatMap((above) => endings.map((end) => joinPath(above, folder, name + end)));
    return paths.filter((each) => this.hasFile(each)).slice(0, 1);
  }

  json(path: string): unknown {
    return remembered(this.#json, path, () => {
      const file = this.hasFile(path) ? this.read(path) : undefined;
      return file && unlessUnreadable(() => parseJson(file, { duplicateKeys: 'last' }).value);
    });
  }

  mayExport(path: string, name: string): boolean {
    const text = this.read(path)?.text ?? '';
    return text.includes(name) || /(?:export|import) \*/.test(text);
  }

  /** The folders in which a monorepo usually keeps its packages. */
  workspaces(): string[] {
    this.#workspaces ??= [...new Set(this.#paths.flatMap((path) => WORKSPACE.exec(path)?.[0] ?? []))];
    return this.#workspaces;
  }

  /** The folders of this name that hold source files. */
  foldersNamed(name: string): string[] {
    if (!this.#foldersByName) {
      const folders = new Set(this.#paths.map(parentOf));
      this.#foldersByName = new Map();
      for (const folder of folders) {
        folders.add(parentOf(folder));
        remembered(this.#foldersByName, posix.basename(folder), () => []).push(folder);
      }
    }
    return this.#foldersByName.get(name) ?? [];
  }
}

export function unlessUnreadable<T>(work: () => T, failed?: (error: InputError) => void): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    failed?.(error);
    return undefined;
  }
}
