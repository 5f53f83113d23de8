import { posix } from 'node:path';
import { type LanguageName, languageOf } from '../../code/languages.ts';
import { importsOf } from '../../code/modules/import-index.ts';
import { ancestorsOf, joinPath, parentOf, Repository } from '../../code/modules/repository.ts';
import { resolveImport } from '../../code/modules/resolve.ts';
import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import { isFramework } from './frameworks/index.ts';
import type { Input } from './survey.ts';

export type Imports = [path: string, language: LanguageName, imports: string[]];

const SETS_UP_TESTS = /(?:^|[/.-])(?:jest|vitest|playwright|cypress|karma)[.-][^/]*$/;
const SCRIPT_ADDRESS = /<script\b[^>]*?\bsrc *= *["']?(?:\{[{%][^>]*?["'])?([\w@./-]+\.m?js)\b/gi;

/** The file that a page loads. Where the server's root lies is not known, so the usual places are tried. */
const servedFile = (repository: Repository, page: string, address: string): string | undefined =>
  ancestorsOf(page)
    .flatMap((above) => ['.', 'public', 'static'].map((root) => joinPath(above, root, address.replace(/^\//, ''))))
    .find((path) => repository.hasFile(path));

/**
 * Follows the product's imports and scripts into examples, and into what was passed over or excluded. It records what it reaches
 * in `facts.used`, and gives those of the files that are to be checked and are not yet in `paths`.
 */
export function followIntoSideCode(
  { folder, paths, facts, isExcluded }: Input,
  surveyed: readonly Imports[],
): string[] {
  const { used, skippedByName } = facts;
  const excluded = [...facts.skipped.keys()].filter((path) => isExcluded?.(path));
  const places = [...skippedByName, ...excluded, ...paths.flatMap((path) => EXAMPLE_FOLDER.exec(path)?.[0] ?? [])];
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
  const mayLeadThere = (specifier: string): boolean => specifier.split(/[./]/).some((part) => names.has(part));
  const isSkipped = (path: string): boolean =>
    skippedByName.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => skippedByName.has(path.slice(0, index + 1)));
  const repository = new Repository(folder, paths, isFramework);
  const reach = (from: string, target: string | undefined): void => {
    if (target === undefined) return;
    if (isExcluded?.(target) || (!isExcluded?.(from) && (EXAMPLE_FOLDER.test(target) || isSkipped(target))))
      used.add(target);
  };
  const follow = ([path, language, imports]: Imports): void => {
    for (const specifier of imports) {
      // An import of minified code resolves to nothing, so that no flow is followed through a library.
      const named = specifier.startsWith('.') ? joinPath(parentOf(path), specifier) : '';
      const unread = [named, `${named}.js`].find((each) => skippedByName.has(each));
      reach(path, resolveImport(repository, path, language, specifier, '*') ?? unread);
    }
  };
  const isProduct = (path: string): boolean => !EXAMPLE_FOLDER.test(path) && !SETS_UP_TESTS.test(path);
  for (const [path, language, imports] of surveyed)
    if (isProduct(path)) follow([path, language, imports.filter(mayLeadThere)]);
  for (const page of paths.filter((path) => /\.html?$/.test(path) && isProduct(path)))
    for (const [, address = ''] of repository.text(page).matchAll(SCRIPT_ADDRESS))
      if (mayLeadThere(address)) reach(page, servedFile(repository, page, address));
  for (const path of used) {
    const file = repository.hasFile(path) ? repository.read(path) : undefined;
    const language = file && languageOf(file);
    if (language) follow([path, language, importsOf(file)]);
  }
  const known = new Set(paths);
  // A link to a folder that is checked anyway gives its files a second path.
  const isCopy = (path: string): boolean =>
    paths.some(
      (other) => other.endsWith(`/${posix.basename(path)}`) && repository.text(other) === repository.text(path),
    );
  const isLinked = (path: string): boolean => ancestorsOf(path).some((above) => facts.skipped.get(above) === 'links');
  return [...used].filter(
    (path) =>
      !known.has(path) &&
      isSkipped(path) &&
      !isExcluded?.(path) &&
      repository.hasFile(path) &&
      !(isLinked(path) && isCopy(path)),
  );
}
