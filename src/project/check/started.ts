import { posix } from 'node:path';
import { isRecord } from '../../core/collections.ts';
import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import type { Folder } from '../../files/folder.ts';
import { textOf } from './project.ts';

export const DEPLOY_FILE =
  /^(?:(?:.+\.)?Dockerfile.*|(?:docker-)?compose.*\.ya?ml|Procfile|(?:fly|railway|wrangler)\.toml|(?:langgraph|vercel|package)\.json|(?:render|app|serverless)\.ya?ml)$/;
const STARTS_NOTHING = /^[ \t]*(?:#|COPY|ADD|- *\.)|\b(?:pytest|unittest|jest|vitest|mocha|playwright)\b|--test\b/;
const PATH_OR_MODULE = /(?<![\w./-])(?:\.\/)?[\w-]+(?:[/.][\w-]+)+/g;

/** The parts of a package's manifest that say what runs when it is used. */
function entryPoints(text: string): string {
  try {
    const { main, bin, scripts } = JSON.parse(text);
    return JSON.stringify([main, bin, isRecord(scripts) && [scripts.start, scripts.serve]], null, 1);
  } catch {
    return '';
  }
}

/** The paths that the product's images, manifests and deployment settings name. They need not exist. */
export function startedPaths(folder: Folder, deployFiles: readonly string[]): string[] {
  return deployFiles
    .filter((file) => !EXAMPLE_FOLDER.test(file) && !/test|e2e/i.test(posix.basename(file)))
    .flatMap((file) => {
      const text = textOf(folder, file) ?? '';
      const isManifest = file.endsWith('package.json');
      // An image is often built from the top, wherever its file lies.
      const bases = [...new Set([posix.dirname(file), ...(isManifest ? [] : ['.'])])];
      return (isManifest ? entryPoints(text) : text)
        .split('\n')
        .flatMap((line) => (STARTS_NOTHING.test(line) ? [] : (line.match(PATH_OR_MODULE) ?? [])))
        .flatMap((word) => (word.includes('/') ? word : [word, `${word.replaceAll('.', '/')}.py`]))
        .flatMap((path) => bases.map((base) => posix.join(base, path)));
    });
}
