import type { RepositorySettings } from '../core/model/repository-settings.ts';
import type { Model } from '../core/model/schema.ts';
import type { Folder } from '../files/folder.ts';
import type { SourceFile } from '../files/source-file.ts';
import type { Packs } from '../knowledge/packs/section.ts';
import type { LabelledTool } from '../knowledge/tools/index.ts';
import type { Facts } from './facts.ts';

export interface ScanContext {
  folder: Folder;
  /** Where the folder lies on disk, when it does. */
  root?: string;
  /** The files that this scanner claimed, sorted. It may read others from `folder` as it follows references. */
  paths: readonly string[];
  /** True when the user named the one file in `paths`: its name may then say nothing about its kind. */
  named: boolean;
  facts: Facts;
  repository: RepositorySettings;
  /** The hand-written model, not yet checked or joined with what is discovered. */
  declared: Model | undefined;
  /** The user's own knowledge packs. */
  packs: Packs;
  /** The user's home folder, given with `--user` alone. Its paths start with `~/`. */
  home: Folder | undefined;
  /** The root of their disk, for managed settings. */
  system?: Folder;
  /** Clones of other repositories, whose actions and workflows are then followed. */
  actions: Folder | undefined;
  /** Whether the model file excludes a path. Such a file may still be read, as a helper of another. */
  isExcluded?: (path: string) => boolean;
  progress(done: number, total: number): void;
}

/** The tools of an MCP server whose source is in the folder. Undefined when the script is no such server. */
export type ServerReader = (folder: Folder, script: string) => Promise<LabelledTool[] | undefined>;

/** The cheap half of an extractor. It imports no parser, so a check loads just what its files need. */
export interface Scanner {
  name: string;
  /** Whether a file met while walking a folder may be of this kind. Decided from its path alone. */
  claims(path: string): boolean;
  /** Whether a file that the user named is of this kind, whatever its name. */
  recognises(file: SourceFile): boolean;
  /** Its files are read even when git ignores them. */
  readsIgnored?: boolean;
  /** It runs with `--user` even when it claimed no file. */
  readsHome?: boolean;
  load(): Promise<{ scan(context: ScanContext): void | Promise<void> }>;
}
