import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { decodeFile, fileError, type SourceFile } from '../../scan/files/source-file.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** Writes the whole text or nothing. A file that exists keeps its mode, and a link stays a link. */
export function saveFile(path: string, text: string): void {
  try {
    writeFileAtomic.sync(path, text);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw fileError('ERR_UNREADABLE', path, `The file cannot be written (${code ?? message}), and is left as it was.`);
  }
}

/** A new text for a file that was read from `path` on disk. */
export interface Revision {
  path: string;
  before: SourceFile;
  text: string;
}

/** The revised text with the original's byte order mark. Throws if saving it could lose anything. */
export function revisedContent({ path, before, text }: Revision): string {
  const bytes = readFileSync(path);
  if (!isUtf8(bytes))
    throw fileError(
      'ERR_UNREADABLE',
      before.path,
      'The file is not UTF-8, so an edit would damage it. Save it as UTF-8.',
    );
  if (decodeFile(before.path, bytes).text !== before.text)
    throw fileError('ERR_UNREADABLE', before.path, 'The file changed after it was read. Run the command again.');
  return bytes.toString().startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK + text : text;
}

function refuseReadOnly({ path, before }: Revision): void {
  try {
    accessSync(path, constants.W_OK);
  } catch {
    throw fileError('ERR_UNREADABLE', before.path, 'The file is read-only. Make it writable first.');
  }
}

/** Checks every file before it writes any. */
export function saveRevisions(revisions: readonly Revision[]): void {
  revisions.forEach(refuseReadOnly);
  const contents = revisions.map(revisedContent);
  for (const [at, { path }] of revisions.entries()) saveFile(path, contents[at] as string);
}
