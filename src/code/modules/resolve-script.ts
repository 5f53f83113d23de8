import { isRecord } from '../../core/collections.ts';
import { isSourcePath } from '../languages.ts';
import { ancestorsOf, joinPath, parentOf, type Repository } from './repository.ts';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.vue'];
const CONFIGS = ['tsconfig', 'jsconfig', 'tsconfig.app', 'tsconfig.web', 'tsconfig.node', 'tsconfig.base'].map(
  (name) => `${name}.json`,
);
const MAX_EXTENDS = 8;

function fileAt(repository: Repository, path: string): string | undefined {
  const stem = path.replace(/\.[cm]?jsx?$/, '');
  const candidates = [
    path,
    ...EXTENSIONS.map((end) => stem + end),
    ...EXTENSIONS.map((end) => joinPath(path, `index${end}`)),
  ];
  return candidates.find((candidate) => isSourcePath(candidate) && repository.hasFile(candidate));
}

const firstFile = (repository: Repository, paths: string[]): string | undefined =>
  paths.map((path) => fileAt(repository, path)).find(Boolean);

const at = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);

/** The strings inside a target of `paths`, `imports` or `exports`, under any condition. */
function targetsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(targetsIn) : [];
}

/** Applies a map of patterns such as `"@/*": ["src/*"]`. */
function mapped(patterns: unknown, base: string, specifier: string): string[] {
  return Object.entries(isRecord(patterns) ? patterns : {}).flatMap(([pattern, targets]) => {
    const [before = '', after] = pattern.split('*');
    if (after === undefined ? specifier !== pattern : !specifier.startsWith(before) || !specifier.endsWith(after))
      return [];
    const middle = specifier.slice(before.length, specifier.length - (after?.length ?? 0));
    return targetsIn(targets).map((target) =>
      joinPath(
        base,
        target.replace('*', () => middle),
      ),
    );
  });
}

function configured(repository: Repository, path: string, specifier: string, depth = 0): string[] {
  const config = repository.json(path);
  if (config === undefined) return [];
  const [options, folder] = [at(config, 'compilerOptions'), parentOf(path)];
  const baseUrl = at(options, 'baseUrl');
  const base = typeof baseUrl === 'string' ? joinPath(folder, baseUrl) : folder;
  const parents = depth < MAX_EXTENDS ? targetsIn(at(config, 'extends')).slice(0, 2) : [];
  return [
    ...mapped(at(options, 'paths'), base, specifier),
    ...(typeof baseUrl === 'string' ? [joinPath(base, specifier)] : []),
    ...parents.flatMap((parent) =>
      configured(repository, joinPath(folder, parent.replace(/(?:\.json)?$/, '.json')), specifier, depth + 1),
    ),
  ];
}

/** A package of the same repository, in a folder named like it or in a usual place for packages. Its built files stand for their sources. */
function inWorkspace(repository: Repository, specifier: string): string[] {
  const [, name = '', last = '', inner = ''] = /^((?:@[^/]+\/)?([^/]+))(.*)$/.exec(specifier) ?? [];
  return [...new Set([...repository.foldersNamed(last), ...repository.workspaces()])].flatMap((folder) => {
    const manifest = repository.json(`${folder}/package.json`);
    if (at(manifest, 'name') !== name) return [];
    const main = inner ? [] : targetsIn(at(manifest, 'main')).map((target) => joinPath(folder, target));
    const declared = [...mapped(at(manifest, 'exports'), folder, `.${inner}`), ...main];
    const sources = declared.map((path) => path.replace(/\/(?:dist|build)\//, '/src/'));
    return [...sources, `${folder}/src${inner}`, folder + inner];
  });
}

/** The file of a TypeScript or JavaScript module. */
export function resolveScript(repository: Repository, importer: string, specifier: string): string | undefined {
  if (specifier.startsWith('.')) return fileAt(repository, joinPath(parentOf(importer), specifier));
  if (specifier.startsWith('node:') || repository.isFramework(specifier)) return undefined;
  const alias = /^(?:[@~$#]\/|\$(?=lib\b)|(?=src\/))(.*)/.exec(specifier)?.[1];
  for (const folder of ancestorsOf(importer)) {
    const found = firstFile(repository, [
      ...CONFIGS.flatMap((name) => configured(repository, joinPath(folder, name), specifier)),
      ...(specifier.startsWith('#')
        ? mapped(at(repository.json(joinPath(folder, 'package.json')), 'imports'), folder, specifier)
        : []),
    ]);
    if (found) return found;
  }
  // Bundlers set these aliases in code, and they nearly always mean the project's root or its `src`.
  const usual = alias
    ? ancestorsOf(importer).flatMap((folder) => [joinPath(folder, alias), joinPath(folder, 'src', alias)])
    : [];
  return firstFile(repository, alias ? usual : inWorkspace(repository, specifier));
}
