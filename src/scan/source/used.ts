import { posix } from 'node:path';
import { type LanguageName, languageOf } from '../../code/languages.ts';
import { importsOf } from '../../code/modules/import-index.ts';
import { Repository } from '../../code/modules/repository.ts';
import { resolveImport } from '../../code/modules/resolve.ts';
import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import { isFramework } from './frameworks/index.ts';
import type { Input } from './survey.ts';

export type Imports = [path: string, language: LanguageName, imports: string[]];

const SETS_UP_TESTS = /(?:^|[/.-])(?:jest|vitest|playwright|cypress|karma)[.-][^/]*$/;

/**
 * Follows the product's imports into examples, and into what was passed over for its name. It records what it reaches
 * in `facts.used`, and gives the files among them that are not yet in `paths`.
 */
export function followIntoSideCode(
  { folder, paths, facts, isExcluded }: Input,
  surveyed: readonly Imports[],
): string[] {
  const { used, skippedByName } = facts;
  const places = [...skippedByName, ...paths.flatMap((path) => EXAMPLE_FOLDER.exec(path)?.[0] ?? [])];
  // Resolving is slow, and an import that leads to such a place spells a part of its name.
  const names = new Set(
    places.map((place) =>
      posix
        .basename(place)
        .replace(/\.\w+$/, '')
        .replace(/.*\./, ''),
    ),
  );
  if (names.size === 0) return [];
  const isSkipped = (path: string): boolean =>
    skippedByName.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => skippedByName.has(path.slice(0, index + 1)));
  const repository = new Repository(folder, paths, isFramework);
  const follow = ([path, language, imports]: Imports): void => {
    for (const specifier of imports) {
      const target = resolveImport(repository, path, language, specifier, '*');
      if (target && (EXAMPLE_FOLDER.test(target) || isSkipped(target)) && !isExcluded?.(target)) used.add(target);
    }
  };
  for (const [path, language, imports] of surveyed) {
    if (EXAMPLE_FOLDER.test(path) || SETS_UP_TESTS.test(path)) continue;
    follow([path, language, imports.filter((specifier) => specifier.split(/[./]/).some((part) => names.has(part)))]);
  }
  for (const path of used) {
    const file = repository.hasFile(path) ? repository.read(path) : undefined;
    const language = file && languageOf(file);
    if (language) follow([path, language, importsOf(file)]);
  }
  const known = new Set(paths);
  return [...used].filter((path) => !known.has(path) && isSkipped(path) && repository.hasFile(path));
}
