import { lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import type { Folder, FolderEntry } from './folder.ts';
import { fileError, refuseOversized, type SourceFile, textFile } from './source-file.ts';

/** A folder on disk. Nothing outside it is read, by `..` or through a link. */
export class DiskFolder implements Folder {
  readonly location: string;
  readonly #prefix: string;
  readonly #realFolders = new Map<string, string>();

  constructor(root: string) {
    this.location = realpathSync(root);
    this.#prefix = this.location.endsWith(sep) ? this.location : this.location + sep;
  }

  list(path: string): FolderEntry[] {
    const entries = attempt(path, () => {
      const real = this.#realFolder(path || '.', path);
      return real === undefined ? undefined : readdirSync(real, { withFileTypes: true });
    });
    return (entries ?? []).map((entry) => ({
      name: entry.name,
      kind: entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'file',
    }));
  }

  read(path: string, maxBytes?: number): SourceFile | undefined {
    return attempt(path, () => {
      const folder = this.#realFolder(posix.dirname(path), path);
      if (folder === undefined) return undefined;
      let real = folder + sep + posix.basename(path);
      let stats = lstatSync(real, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) {
        real = this.#confine(real, path);
        stats = lstatSync(real);
      }
      if (!stats || stats.isDirectory()) return undefined;
      if (!stats.isFile()) throw fileError('ERR_UNREADABLE', path, 'This is not a regular file. Replace it with one.');
      refuseOversized(path, stats.size, maxBytes);
      return textFile(path, readFileSync(real, 'utf8'));
    });
  }

  #realFolder(folder: string, wanted: string): string | undefined {
    const known = this.#realFolders.get(folder);
    if (known !== undefined) return known;
    const location = join(this.location, folder);
    // Readers try many paths that lead nowhere, and an exception for each would be slow.
    if (!lstatSync(location, { throwIfNoEntry: false })) return undefined;
    const real = this.#confine(location, wanted);
    this.#realFolders.set(folder, real);
    return real;
  }

  #confine(location: string, wanted: string): string {
    const real = realpathSync.native(location);
    if (real === this.location || real.startsWith(this.#prefix)) return real;
    throw fileError(
      'ERR_UNREADABLE',
      wanted,
      'This leads out of the scanned folder. Copy it in, or check a folder that holds both.',
    );
  }
}

/** Gives undefined for what does not exist, and an `InputError` for what the system will not let us read. */
function attempt<T>(path: string, access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'ERR_INVALID_ARG_VALUE') return undefined;
    if (!syscall) throw error;
    throw fileError('ERR_UNREADABLE', path, `This cannot be read (${code}). Check its permissions and links.`);
  }
}
