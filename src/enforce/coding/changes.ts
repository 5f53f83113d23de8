/** A file's text after an edit, from its text before. Undefined where clients could differ on it. */
export type Change = (before: string) => string | undefined;

const count = (text: string, part: string): number => text.split(part).length - 1;
const letters = (text: string): string => text.replace(/\W/g, '');

/** Clients fall back on looser matches, so the place must be the only one even by its letters alone. */
const replacing =
  (old: string, added: string): Change =>
  (before) =>
    count(before, old) === 1 && letters(old) !== '' && count(letters(before), letters(old)) === 1
      ? before.replace(old, () => added)
      : undefined;

/** @param isLiteral The client gives up on a text that occurs twice. Others may ask an LLM to mend the edit. */
export function changeOf(args: Record<string, unknown>, isLiteral: boolean): Change | undefined {
  const { content, file_path: _, filePath: __, instruction: ___, ...rest } = args;
  const given = Object.entries(rest).filter(([, value]) => value !== false);
  if (typeof content === 'string') return given.length === 0 ? () => content : undefined;
  const [old, added] = [rest.old_string ?? rest.oldString, rest.new_string ?? rest.newString];
  if (given.length !== 2 || typeof old !== 'string' || typeof added !== 'string' || old === '') return undefined;
  // With nothing to put in, Claude Code takes the end of the line too.
  if (added === '' && !old.endsWith('\n')) return undefined;
  return (before) => (isLiteral && count(before, old) > 1 ? before : replacing(old, added)(before));
}

const UPDATE = /^\*\*\* Begin Patch\n\*\*\* Update File: .+\n((?:(?:[ +-]|@@).*\n)+)\*\*\* End Patch\n?$/;

/** For a patch that updates one file and does no more. */
export function changeOfPatch(args: Record<string, unknown>): Change | undefined {
  const [patch, ...others] = Object.values(args);
  const body = typeof patch === 'string' && others.length === 0 ? UPDATE.exec(patch)?.[1] : undefined;
  if (!body) return undefined;
  const side = (hunk: string, other: RegExp): string => `\n${hunk.replace(other, '').replace(/^./gm, '')}`;
  const hunks = body.split(/^@@.*\n/m).filter(Boolean);
  return (before) =>
    hunks
      .map((hunk) => replacing(side(hunk, /^\+.*\n/gm), side(hunk, /^-.*\n/gm)))
      .reduce((text: string | undefined, change) => text && change(text), `\n${before}`)
      ?.slice(1);
}
