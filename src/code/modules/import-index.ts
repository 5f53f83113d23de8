import { appendTo } from '../../core/collections.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { type LanguageName, languageOf } from '../languages.ts';
import { parentOf, type Repository } from './repository.ts';
import { resolveImport } from './resolve.ts';

const SCRIPT_IMPORT = /(?:from|import\(?|[rR]equire\()\s{0,40}['"]([^'"\n]{1,200})['"]/g;
const PYTHON_IMPORT =
  /[ \t]*(?:(?:try|else|if [^:\n]{1,80}): *)?(?:from ([\w.]+) import (\([^()]{0,4000}\)|[^;\r\n]*)|import ([\w., ]+))/y;
const MAX_LEAD = 200;
const LOADS_BY_NAME = /(?:import_module|__import__|uvicorn\.run)\(\s{0,40}["']([\w.]+)/g;
const EXTENDS_PATH = /sys\.path\.(?:insert|append)\(.{0,200}?["'](?:\.\/)?(\w[\w/]{0,200})["']\)/g;

function pythonImports(text: string): string[] {
  const found: string[] = [];
  // A plain search for the keyword is several times faster than a pattern tried at every line.
  for (let at = text.indexOf('import '); at >= 0; at = text.indexOf('import ', at + 1)) {
    const before = text.slice(Math.max(at - MAX_LEAD, 0), at);
    const start = Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r'), before.lastIndexOf(';'));
    PYTHON_IMPORT.lastIndex = at - before.length + start + 1;
    const [, from, names = '', plain] = PYTHON_IMPORT.exec(text) ?? [];
    at = Math.max(at, PYTHON_IMPORT.lastIndex - 1);
    for (const name of plain?.split(',') ?? []) found.push(name.trim().split(' ', 1)[0] as string);
    if (!from) continue;
    found.push(from);
    for (const name of names.match(/\b[a-z_]\w*/g) ?? [])
      found.push(from.endsWith('.') ? from + name : `${from}.${name}`);
  }
  for (const [, name] of text.matchAll(LOADS_BY_NAME)) found.push(name as string);
  const roots = [...text.matchAll(EXTENDS_PATH)].slice(0, 4).map(([, root = '']) => root.replaceAll('/', '.'));
  return [...found, ...roots.flatMap((root) => found.map((name) => `${root}.${name}`))];
}

/** The modules that a file names, found without parsing it. For Python that includes what may be submodules. */
export function importsOf(file: SourceFile): string[] {
  if (languageOf(file) === 'python') return pythonImports(file.text);
  const found: string[] = [];
  for (let match = SCRIPT_IMPORT.exec(file.text); match; match = SCRIPT_IMPORT.exec(file.text))
    found.push(match[1] as string);
  return found;
}

const lastPart = (path: string, separator: string): string => path.slice(path.lastIndexOf(separator) + 1);
const stemOf = (path: string): string => lastPart(path, '/').replace(/\.(?:[cm]?[jt]sx?|py|vue|svelte)$/, '');

interface Import {
  importer: string;
  specifier: string;
  language: LanguageName;
}

/** Which files import which. An import is resolved when a file of its last name is first asked about. */
export class ImportIndex {
  readonly #unresolved = new Map<string, Import[]>();
  readonly #importers = new Map<string, string[]>();

  add(path: string, language: LanguageName, imports: string[]): void {
    for (const specifier of imports) {
      const stem = language === 'python' ? lastPart(specifier, '.') : stemOf(specifier);
      appendTo(this.#unresolved, stem, { importer: path, specifier, language });
    }
  }

  importersOf(path: string, repository: Repository): string[] {
    const own = stemOf(path);
    const folder = parentOf(path);
    const isEntry = own === 'index' || own === '__init__';
    for (const stem of isEntry ? [own, stemOf(folder.replace(/\/src$/, '')), stemOf(folder), '.', '..', ''] : [own]) {
      for (const { importer, specifier, language } of this.#unresolved.get(stem) ?? []) {
        const target = resolveImport(repository, importer, language, specifier, '*');
        if (target !== undefined && this.#importers.get(target)?.at(-1) !== importer)
          appendTo(this.#importers, target, importer);
      }
      this.#unresolved.delete(stem);
    }
    return this.#importers.get(path) ?? [];
  }
}
