import type { SourceFile } from '../../files/source-file.ts';
import { languageOf } from '../languages.ts';
import { parentOf, type Repository } from './repository.ts';
import { resolvePython } from './resolve-python.ts';
import { resolveScript } from './resolve-script.ts';

const SCRIPT_IMPORT = /(?:from|import\(?|require\() ?['"]([^'"\n]{1,200})['"]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from ([\w.]+) import (\([^()]{0,4000}\)|.*)|import ([\w., ]+))/gm;

/** The modules that a file names, found without parsing it. For Python that includes what may be submodules. */
export function importsOf(file: SourceFile): string[] {
  const found: string[] = [];
  if (languageOf(file) !== 'python') {
    for (const match of file.text.matchAll(SCRIPT_IMPORT)) found.push(match[1] as string);
    return found;
  }
  for (const [, from, names = '', plain] of file.text.matchAll(PYTHON_IMPORT)) {
    if (plain) found.push(...plain.split(',').map((name) => name.trim().replace(/ .*/, '')));
    if (!from) continue;
    found.push(from);
    for (const name of names.match(/\b[a-z_]\w*/g) ?? [])
      found.push(from.endsWith('.') ? from + name : `${from}.${name}`);
  }
  return found;
}

const lastPart = (path: string, separator: string): string => path.slice(path.lastIndexOf(separator) + 1);
const stemOf = (path: string): string => lastPart(path, '/').replace(/\.(?:[cm]?[jt]sx?|py)$/, '');

/** Which files may import which, kept small: by the last part of each imported name. */
export class ImportIndex {
  readonly #byStem = new Map<string, string[]>();

  add(file: SourceFile, imports: string[]): void {
    const isPython = file.path.endsWith('.py');
    for (const name of imports) {
      const stem = isPython ? lastPart(name, '.') : stemOf(name);
      const importers = this.#byStem.get(stem);
      if (importers) importers.push(file.path);
      // A copy, since a slice would keep the whole file's text in memory.
      else this.#byStem.set(structuredClone(stem), [file.path]);
    }
  }

  importersOf(path: string, repository: Repository): string[] {
    const own = stemOf(path);
    const folder = parentOf(path).replace(/\/src$/, '');
    const stems =
      own === 'index' || own === '__init__' ? [stemOf(folder), stemOf(parentOf(path)), '.', '..', ''] : [own];
    if (own === 'index') stems.push(own);
    const resolve = path.endsWith('.py') ? resolvePython : resolveScript;
    const candidates = new Set(stems.flatMap((stem) => this.#byStem.get(stem) ?? []));
    return [...candidates].filter((importer) => {
      const file = importer.endsWith('.py') === path.endsWith('.py') ? repository.read(importer) : undefined;
      return (
        file &&
        importsOf(file).some(
          (name) =>
            stems.includes(path.endsWith('.py') ? lastPart(name, '.') : stemOf(name)) &&
            resolve(repository, importer, name, '*') === path,
        )
      );
    });
  }
}
