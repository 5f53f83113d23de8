import { statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { DiskFolder } from '../../scan/files/disk-folder.ts';
import type { Folder } from '../../scan/files/folder.ts';

/** What to check: a whole folder, or one file in it. */
export interface Target {
  folder: Folder;
  file?: string;
  root?: string;
}

export interface DiskTarget extends Target {
  /** The absolute path of `folder`. */
  root: string;
}

// A workflow or a client's config refers to other files from the top of its project.
const SETTINGS_FOLDER = /[/\\]\.(github|claude|cursor|vscode|gemini|codex|roo|zed|opencode)([/\\](workflows|agents))?$/;

export function openTarget(path: string): DiskTarget {
  const absolute = resolve(path);
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (!stats)
    throw new InputError({ code: 'ERR_USAGE', message: `There is no file or folder \`${path}\`. Check the path.` });
  if (stats.isDirectory()) {
    // Checking `.github` alone would otherwise find nothing, as its workflows are known by that name.
    const root = absolute.replace(/(?<=[/\\]\.github)$/, `${sep}workflows`);
    return { root, folder: new DiskFolder(statSync(root, { throwIfNoEntry: false }) ? root : absolute) };
  }
  const root = dirname(absolute).replace(SETTINGS_FOLDER, '') || sep;
  return { root, folder: new DiskFolder(root), file: relative(root, absolute).replaceAll(sep, '/') };
}
