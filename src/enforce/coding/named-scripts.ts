import { join, posix } from 'node:path';
import { isSettingsName } from '../../runtime/coding/file-kinds.ts';
import type { StampedFiles } from './stamped-files.ts';
import type { Watchlist } from './watched.ts';

/** The settings of hook managers, editors and version managers, whose commands start with no question. */
const STARTERS =
  /^\.?(?:pre-commit-config|lefthook|lint-?staged|husky|overcommit|simple-git-hooks|prek|mise|gitpod|devcontainer)/;
const STARTER_FOLDERS = ['.husky', '.githooks', '.devcontainer', '.vscode', '.zed'];
/** These name the program that a person starts. */
const BY_REQUEST = /^(?:launch|debug)\.json$/;
const SCRIPT =
  /(?<![\w.*/-])(?:\$\{\w+\}\/)?(\w[\w.-]*|\.)((?:\/[\w.-]+)*\.(?:py|[cm]?[jt]s|rb|pl|php|lua|(?:ba|z)?sh))(?![\w.])/g;
const IMPORT = /(?:\bfrom|\b(?:require|import)\s*\(?)\s*["'](\.\/[\w./-]+)["']/g;
const LIFECYCLE = /"(?:(?:pre|post)?(?:install|prepare)|pre-commit|pre-push|commit-msg)"\s*:\s*"(?:[^"\\]|\\.)*"/g;

/** Adds the project's own scripts that its tools' settings start or import, which would pass for ordinary source. */
export function addNamedScripts(list: Watchlist, root: string, files: StampedFiles): void {
  const addScripts = (text: string, by: string): void => {
    for (const [, first, rest] of text.matchAll(SCRIPT)) list.addFile(`${first}${rest}`, `${by} runs`);
  };
  const textOf = (path: string): string => files.text(join(root, path)) ?? '';
  for (const { name } of files.entries(root)) {
    if (STARTERS.test(name)) addScripts(textOf(name), name);
    if (name === 'package.json') addScripts(textOf(name).match(LIFECYCLE)?.join('\n') ?? '', name);
    if (isSettingsName(name) && /\.[cm]?[jt]s$/.test(name))
      for (const [, path = ''] of textOf(name).matchAll(IMPORT)) list.addModule(posix.normalize(path), `${name} loads`);
    if (STARTER_FOLDERS.includes(name))
      for (const entry of files.entries(join(root, name)))
        if (!BY_REQUEST.test(entry.name)) addScripts(textOf(`${name}/${entry.name}`), `${name}/${entry.name}`);
  }
}
