import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Project } from '../check/project.ts';
import type { Texts } from '../edit/folders.ts';
import { withMarkOf } from '../edit/save.ts';

/** A unified diff. Given the project's `root`, it is exact to the byte order mark, as `git apply` needs. */
export function unifiedDiff(project: Project, texts: Texts, root?: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patches = [...texts].map(([path, text]) => {
    const before = root === undefined ? (project.read(path)?.text ?? '') : readFileSync(join(root, path), 'utf8');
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
