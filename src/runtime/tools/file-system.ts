import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from './tool.ts';

/** Where the file tools read and write. Paths are absolute. For a missing file, throw an error whose `code` is `ENOENT`. */
export interface FileSystem {
  /** Follows every symbolic link. */
  realpath(path: string): Promise<string>;
  /** Returns the file, or at least its first `limit` bytes. */
  read(path: string, limit: number): Promise<Uint8Array>;
  /** Creates or replaces the file, and the folders above it. */
  write(path: string, content: string): Promise<void>;
}

export const hostFileSystem: FileSystem = {
  realpath: (path) => realpath(path),
  async read(path, limit) {
    // A link put here since the check is not followed, and a pipe does not block.
    const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw new Refusal('ERR_FILE_TYPE', 'That is not a plain file.');
      return Buffer.concat(await file.createReadStream({ end: limit - 1, autoClose: false }).toArray());
    } finally {
      await file.close();
    }
  },
  async write(path, content) {
    await mkdir(dirname(path), { recursive: true });
    const mode = (await stat(path).catch(() => undefined))?.mode;
    const draft = join(dirname(path), `.${randomUUID()}.tmp`);
    try {
      await writeFile(draft, content, { flag: 'wx', flush: true, mode: mode && mode & 0o777 });
      // Renaming into place leaves no half-written file, and does not write through a link.
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  },
};
