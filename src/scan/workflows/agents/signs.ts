import { posix } from 'node:path';
import { memoised, remembered } from '../../../core/collections.ts';
import { namesService } from '../../../knowledge/hosts/llm.ts';
import { llmLibraries } from '../../../knowledge/libraries/rows.ts';
import type { Packs } from '../../../knowledge/packs/section.ts';
import { agentCommands } from '../../../knowledge/workflows/index.ts';
import { isLlmKey, mentionsLlmApi } from '../syntax/hints.ts';
import type { Repository } from '../syntax/repository.ts';
import { PROGRAMS } from './programs.ts';

const CLIENTS = Object.values(PROGRAMS)
  .map(({ source }) => source.slice(1, -1))
  .join('|');
// In these patterns a word comes before the look behind it, which lets V8 skip ahead and is five times as fast.
const SIGN = new RegExp(
  String.raw`(?:${CLIENTS})(?<=(?:(?<![\w.-])|\\[nt])(?:${CLIENTS}))(?:-(?:code|cli|chat|ai)|\.main)?(?![\w./-])|gh-aw|gh models|models: read|\b(?:messages|prompt(?:.file)?)\\?["']?\s*:`,
);
const EXTENSION = /\.(?:sh|py|[cm]?[jt]s|rb|ps1|php|go)\b/g;
const OTHER_PROGRAM =
  /\.\/(?<![\w./]\.\/)[\w/-]+(?![\w./-])|(?:-m (?<=python[\d.]{0,5} (?:-u )?-m )|(?:from|import) (?<=^\s{0,16}(?:from|import) ))[\w.]+/gm;
const MAX_DEPTH = 4;

/** An import of either language, in a file or inside a step. Its groups hold Python's modules or npm's package. */
const IMPORT =
  /(?:from (\w+)[\w.]* import\b|import ((?:[\w.]+(?: as \w+)?, ?){0,20}\w+))|(?:from|require\(|import\(?) ?\\?["'](?:npm:)?((?:@[\w.-]+\/)?[\w.-]+)/g;

const libraryTests = new WeakMap<Packs, (library: string) => boolean>();

function importsLlm(text: string, packs: Packs): boolean {
  for (const [, from, modules, name] of text.matchAll(IMPORT))
    for (const library of modules?.match(/(?<![\w.])\w+/g) ?? [from ?? name ?? ''])
      if (remembered(libraryTests, packs, () => llmLibraries(packs))(library)) return true;
  return false;
}

const signTests = new WeakMap<Packs, (text: string) => boolean>();

const signTestFor = (packs: Packs): ((text: string) => boolean) =>
  memoised(
    (text) =>
      isLlmKey(text) ||
      SIGN.test(text) ||
      agentCommands(packs).sign.test(text) ||
      mentionsLlmApi(text, packs) ||
      namesService('agent', text, packs) ||
      importsLlm(text, packs),
  );

/** Whether a text names an agent's command, an LLM's API, its key or its library. */
export const hasSign = (text: string, packs: Packs): boolean =>
  remembered(signTests, packs, () => signTestFor(packs))(text);

/** The folders in which a program may find the files that it names. */
export const foldersAround = (path: string): string[] => {
  const own = posix.dirname(path);
  return ['.', 'src', own, `${own}/lib`, posix.dirname(own)];
};

/** The programs that a text may start or import, by the paths that they may have. */
function programsIn(text: string, withModules: boolean): Set<string> {
  const paths = new Set<string>();
  for (const { index, 0: extension } of text.matchAll(EXTENSION)) {
    let start = index;
    while (index - start < 200 && /[\w./-]/.test(text[start - 1] ?? '')) start--;
    paths.add(text.slice(start, index) + extension);
  }
  for (const found of new Set(withModules ? text.match(OTHER_PROGRAM) : [])) {
    const name = found.slice(found.indexOf(' ') + 1);
    const base = name.includes('/') ? name : name.replaceAll('.', '/');
    for (const end of name.includes('/') ? ['', '.js', '.ts', '/index.js'] : ['.py', '/__init__.py', '/__main__.py'])
      paths.add(base + end);
  }
  if (withModules && /\b(?:npm|pnpm|yarn|bun) run /.test(text)) paths.add('package.json');
  return paths;
}

const programs = new WeakMap<Repository, Map<string, boolean>>();

/** Without a credential a program can only start an LLM of its own, so what it imports is left unread. */
export function startsLlm(repository: Repository, text: string, folders: string[], depth = MAX_DEPTH): boolean {
  const seen = remembered(programs, repository, () => new Map());
  const leadsOn = (path: string): boolean => {
    const key = `${depth > 0} ${path}`;
    if (!seen.has(key)) {
      seen.set(key, false);
      const source = repository.peek(path) ?? '';
      const near = foldersAround(path);
      seen.set(
        key,
        source !== '' &&
          (hasSign(source, repository.packs) || (depth > 0 && startsLlm(repository, source, near, depth - 1))),
      );
    }
    return seen.get(key) as boolean;
  };
  // A path may start with a variable, or with the folder of a checkout.
  const paths = [...programsIn(text, depth > 0)].flatMap((path) => [path, path.replace(/^\/?[\w.-]+\//, '')]);
  return paths.some((path) => folders.some((folder) => leadsOn(posix.join(folder, path))));
}
