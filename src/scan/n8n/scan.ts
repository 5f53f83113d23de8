import { fileError } from '../../files/source-file.ts';
import type { ScanContext } from '../scanner.ts';
import { looksLikeExport } from './sniff.ts';

/** Most repositories hold JSON and no export, so the reader is loaded only once one is found. */
export async function scan(context: ScanContext): Promise<void> {
  const { folder, paths, named, facts, progress } = context;
  const exports = paths.flatMap((path, at) => {
    progress(at, paths.length);
    const file = facts.peek(folder, path, looksLikeExport);
    return file && looksLikeExport(file.text) ? [file] : [];
  });
  if (exports.length > 0) await (await import('./exports.ts')).addExports(context, exports);
  if (named && facts.files.size === 0 && facts.problems.length === 0) {
    const message =
      'This is not a threat model, a client config or an n8n export. A threat model starts with `"edgecut": 1`.';
    facts.problems.push(...fileError('ERR_INVALID', paths[0] ?? '', message).problems);
  }
}
