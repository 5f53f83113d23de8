import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Texts } from '../edit/folders.ts';
import { withMarkOf } from '../edit/save.ts';

/** A unified diff against the files under `root`, as `git apply` takes it. */
export function unifiedDiff(root: string, texts: Texts): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patches = [...texts].map(([path, text]) => {
    const before = readFileSync(join(root, path), 'utf8');
    return createTwoFilesPatch(
      `a/${path}`,
      `b/${path}`,
      before,
      withMarkOf(before, text),
      undefined,
      undefined,
      options,
    );
  });
  return patches.join('');
}
