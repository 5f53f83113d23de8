import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Project } from '../check/project.ts';
import type { Texts } from '../edit/folders.ts';

/** A unified diff, with paths from the top of the project, as `git apply` takes it. */
export function unifiedDiff(project: Project, texts: Texts): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return [...texts]
    .map(([path, text]) =>
      createTwoFilesPatch(
        `a/${path}`,
        `b/${path}`,
        project.read(path)?.text ?? '',
        text,
        undefined,
        undefined,
        options,
      ),
    )
    .join('');
}
