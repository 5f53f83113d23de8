import { InputError } from '../../core/errors.ts';
import { fileError, type SourceFile } from '../files/source-file.ts';
import type { ScanContext } from '../scanner.ts';
import { looksLikeExport } from './sniff.ts';

function peek({ folder, facts }: ScanContext, path: string): SourceFile | undefined {
  try {
    return folder.read(path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    facts.skip(path, 'could not be read');
    return undefined;
  }
}

/** Most repositories hold JSON and no export, so the reader is loaded only once one is found. */
export async function scan(context: ScanContext): Promise<void> {
  const { paths, named, facts, progress } = context;
  const exports = paths.flatMap((path, at) => {
    progress(at, paths.length);
    const file = peek(context, path);
    return file && looksLikeExport(file.text) ? [file] : [];
  });
  if (exports.length > 0) (await import('./exports.ts')).addExports(facts, exports);
  if (named && facts.files.size === 0 && facts.problems.length === 0) {
    const message = 'This is no model, client config or n8n export. A model starts with `"edgecut": 1`.';
    facts.problems.push(...fileError('ERR_INVALID', paths[0] ?? '', message).problems);
  }
}
