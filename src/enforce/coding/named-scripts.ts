import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { capturesOf } from '../../core/collections.ts';
import { isSettingsName, oddKind } from '../../runtime/coding/file-kinds.ts';
import type { StampedFiles } from './stamped-files.ts';
import type { Watchlist } from './watched.ts';

/** The settings of hook managers, editors and version managers, whose commands all start with no question. */
const STARTERS =
  /hook|husky|commit|lint-?staged|grumphp|prek|mise|gitpod|devcontainer|^\.vscode\/(?!launch)|^\.zed\/(?!debug)/;
/** In other settings, most paths are sources to read. Under these keys they are code to load. */
const LOADING_KEY =
  /(?<![\w-])(?:[\w-]{0,30}(?:plugins?|(?<!web)hooks?|lint-staged|processors?|parser)|requires?|bootstrap\w*|autoload\w*|extends|custom_?rules|(?:pre|post)?(?:install|prepare))["']?[ \t]*[:=][ \t]*(\[[^\]]{0,2000}|\{[^}]{0,2000}|"(?:[^"\\\n]|\\.)*|(?:\r?\n[ \t]*- .*)+|.*)/gi;
const LOADING_TABLE = /^\[[^\]\n]{0,100}(?:hook|plugin)[^\]\n]{0,100}\]((?:\r?\n(?!\[).*)*)/gm;
/** A bundler's plugin is given sources too. */
const BUNDLED = /\b(?:entry|input)["']?\s*:\s*["'][^"']*/g;
const ENDINGS = ['js', 'ts', 'mjs', 'cjs', 'mts', 'py'];
const MAX_MODULES = 50;
const SCRIPT =
  /(?<![\w.*/-])(?:\$\{\w+\}\/)?((?:\w[\w.-]*|\.)(?:\/[\w.-]+)*\.(?:py|[cm]?[jt]s|rb|pl|php|lua|exs?|(?:ba|z)?sh))(?![\w.])/g;
const PYTHON_MODULE = /\bpython[\d.]* -m ([\w.]+)/g;
const DOTTED_NAME = /^\w+(?:\.\w+)+$/;
const IMPORT = /(?:\bfrom|\b(?:require|import)\s*\(?)\s*["'](\.\.?\/[\w./-]+)["']/g;
const NOT_SETTINGS = /lock|\.sum$|^\.(?:git|env.*|DS_Store|\w*cache|coverage)$/i;

/** Adds the project's own code that its tools' settings start or load, which would pass for ordinary source. */
export function addNamedScripts(list: Watchlist, root: string, files: StampedFiles): void {
  // An import may leave out its ending, or name a folder.
  const filesOf = (module: string): string[] =>
    ['', '/index', '/__init__', '/__main__']
      .flatMap((inner) =>
        ENDINGS.map((ending) => `${posix.normalize(module).replace(/\.[cm]?[jt]s$/, '')}${inner}.${ending}`),
      )
      .filter((file) => !file.startsWith('..') && existsSync(join(root, file)));
  const paths = files.entries(root).flatMap((entry) => {
    const { name } = entry;
    if (NOT_SETTINGS.test(name)) return [];
    if (!entry.isDirectory()) return oddKind(name) ? name : [];
    const inner = name.startsWith('.') && STARTERS.test(`${name}/`) ? files.entries(join(root, name)) : [];
    return inner
      .map((each) => `${name}/${each.name}`)
      .filter((path) => STARTERS.test(path) && !path.endsWith('/Dockerfile'));
  });
  for (const path of paths) {
    const text = files.text(join(root, path)) ?? '';
    const values = [...capturesOf(text, LOADING_KEY), ...capturesOf(text, LOADING_TABLE)]
      .join('\n')
      .replace(BUNDLED, '');
    const lines = STARTERS.test(path) ? text : values;
    const dotted = [
      ...capturesOf(lines, PYTHON_MODULE),
      ...values.split(/[\s"',:[]+/).filter((word) => DOTTED_NAME.test(word)),
    ];
    const modules = [
      ...dotted.map((name) => name.replaceAll('.', '/')),
      ...(isSettingsName(path) ? capturesOf(text, IMPORT) : []),
    ];
    for (const script of capturesOf(lines, SCRIPT)) list.addFile(script, `${path} runs`);
    const loaded = new Set(modules.flatMap(filesOf));
    for (const file of loaded) {
      list.addFile(file, `${path} loads`);
      const imports = loaded.size < MAX_MODULES ? capturesOf(files.text(join(root, file)) ?? '', IMPORT) : [];
      for (const next of imports.flatMap((each) => filesOf(posix.join(file, '..', each)))) loaded.add(next);
    }
  }
}
