import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { isRecord, remembered } from '../core/collections.ts';
import { InputError, type Problem } from '../core/errors.ts';
import type { Model } from '../core/model/schema.ts';
import type { Document } from '../files/document.ts';
import type { Folder } from '../files/folder.ts';
import { parseFrontMatter } from '../files/front-matter.ts';
import { parseJson } from '../files/json.ts';
import { SourceFile } from '../files/source-file.ts';
import { parseToml } from '../files/toml.ts';
import { parseYaml } from '../files/yaml.ts';
import type { Packs } from '../knowledge/packs/section.ts';
import type { LabelledTool } from '../knowledge/tools/index.ts';
import type { Snapshot } from '../knowledge/tools/snapshot.ts';
import { fits } from './patterns.ts';
import { Setting } from './setting.ts';

/** Where a reader says what it read, assumed and could not read. */
export interface Notes {
  readonly problems: readonly Problem[];
  checked(file: string): void;
  assume(sentence: string): void;
  skip(file: string, reason: string): void;
  /** Undefined when the work threw `InputError`, which is then among the problems. */
  attempt<T>(work: () => T): T | undefined;
}

export interface ConfigContext {
  folder: Folder;
  /** Where the folder lies on disk, when it does. */
  root?: string;
  /** The user's home folder. Its paths start with `~/`. */
  home?: Folder;
  /** The root of the user's disk, for managed settings. Its paths start with `/`. */
  system?: Folder;
  facts: Notes;
  /** The project's own threat model. */
  declared?: Model;
  packs?: Packs;
  /** The scripts that servers are launched from, each with its tools once its source has been read. */
  ownServers?: Map<string, LabelledTool[] | undefined>;
}

export function parseSettings(file: SourceFile): Document {
  if (/\.mdc?$/.test(file.path)) return parseFrontMatter(file);
  if (/\.ya?ml$/.test(file.path)) return parseYaml(file);
  const isToml = file.path.endsWith('.toml') || (!/\.jsonc?$/.test(file.path) && !/^\s*([{/]|$)/.test(file.text));
  return isToml ? parseToml(file) : parseJson(file, { duplicateKeys: 'last' });
}

/** JSON that a step or a program puts together. An expression may stand for a value: `"on": ${{ vars.ON }}`. */
export function parseLoosely(text: string): Record<string, unknown> | undefined {
  const value: unknown = parse(text.replace(/(:\s*)(?:\uE000|true false|false true)(?=\s*[,}])/g, '$1null'));
  return isRecord(value) ? value : undefined;
}

const MAX_DEPTH = 4;
/** Many steps of a repository's workflows read the same files. */
const documents = new WeakMap<SourceFile, Document>();

/** The folder that a client is opened in. */
export class Project {
  readonly context: ConfigContext;
  readonly root: string;
  readonly snapshot: Snapshot | undefined;
  /** The server lists that gateways read. They are no client's own. */
  readonly gatewayFiles = new Set<string>();
  readonly #read = new Map<string, Setting>();

  constructor(context: ConfigContext, root: string, snapshot?: Snapshot) {
    this.context = context;
    this.root = root;
    this.snapshot = snapshot;
  }

  #folderOf(path: string): [Folder | undefined, string] {
    if (path.startsWith('/')) return [this.context.home && this.context.system, path.slice(1)];
    return path.startsWith('~/') ? [this.context.home, path.slice(2)] : [this.context.folder, path];
  }

  /** A path as a config writes it, made relative to the scanned folder. Undefined when it leads elsewhere. */
  resolve(written: string): string | undefined {
    const path = written
      .replaceAll('\\', '/')
      .replace(/^\$\{?(workspaceFolder|workspaceRoot|\w+_PROJECT_DIR(:-\.)?|\w+_PLUGIN_ROOT|extensionPath|PWD)\}?/, '.')
      .replace(/^\$\{?(HOME|userHome)\}?/, '~');
    if (/^(\/|[a-z]:)|\$/i.test(path)) return undefined;
    const inHome = path.startsWith('~/');
    const joined = inHome ? posix.normalize(path.slice(2)) : posix.join(this.root, path);
    if (joined.startsWith('..')) return undefined;
    return inHome ? `~/${joined}` : joined;
  }

  file(path: string): SourceFile | undefined {
    const [folder, inside] = this.#folderOf(path);
    const file = folder?.read(inside);
    return file && new SourceFile(path, file.text);
  }

  /** Undefined when there is no such file. Throws `InputError`. */
  read(path: string): Setting | undefined {
    const known = this.#read.get(path);
    const file = !known && this.file(path);
    if (!file) return known;
    this.context.facts.checked(file.path);
    const setting = Setting.of(
      remembered(documents, file, () => parseSettings(file)),
      path,
    );
    this.#read.set(path, setting);
    return setting;
  }

  /** A file that may be of no interest, so that one which cannot be read is only passed over. */
  peek(path: string | undefined): SourceFile | undefined {
    try {
      return path === undefined ? undefined : this.file(path);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** The settings that a flag or variable gives, as JSON or as a file's path. Undefined when they cannot be read. */
  readGiven(given: Setting): Setting | undefined {
    const { text, place } = given;
    if (text === undefined || !place) return given;
    if (!text.trimStart().startsWith('{')) {
      const path = this.resolve(text.trim().replace(/^@/, ''));
      return path === undefined ? undefined : this.read(path);
    }
    const value = parseLoosely(text);
    return value && Setting.given(value, { scope: place.scope, file: place.file, anchor: place.anchor });
  }

  /** The files that fit a pattern from `locations.ts`: a path, or a folder and then one with wildcards. */
  find(pattern: string): string[] {
    const star = pattern.indexOf('*');
    if (star < 0) return this.has(pattern) ? [pattern] : [];
    const depth = pattern.includes('**') ? MAX_DEPTH : pattern.slice(star).split('/').length;
    return this.filesIn(pattern.slice(0, pattern.lastIndexOf('/', star)), depth).filter((path) => fits(pattern, path));
  }

  has(path: string): boolean {
    return this.context.facts.attempt(() => this.file(path)) !== undefined;
  }

  /** The files in a folder and in its subfolders, down to a depth. */
  filesIn(path: string, depth: number): string[] {
    const [folder, inside] = this.#folderOf(path);
    return (folder?.list(inside) ?? []).flatMap(({ name, kind }) => {
      if (kind !== 'folder') return `${path}/${name}`;
      return depth > 1 ? this.filesIn(`${path}/${name}`, depth - 1) : [];
    });
  }

  assume(sentence: string): void {
    this.context.facts.assume(sentence);
  }
}
