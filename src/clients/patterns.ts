import { appendTo } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';

/** Whether a name fits a pattern in which `*` stands for any text. */
export function fits(pattern: string, name: string): boolean {
  if (!pattern.includes('*')) return pattern === name;
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop() as string;
  let at = first.length;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}

const MAX_ALIKE = 1000;

/** Finds the patterns that a name fits, in a time that does not grow with their number. */
export class PatternIndex<T> {
  /** By the text before a pattern's first `*`, and then by the pattern. */
  readonly #byStart = new Map<string, Map<string, { item: T; at: number }[]>>();
  readonly #lengths = new Set<number>();

  /** Throws `InputError` for too many patterns that no start tells apart. */
  constructor(items: readonly T[], patternOf: (item: T) => string) {
    for (const [at, item] of items.entries()) {
      const pattern = patternOf(item);
      const start = pattern.split('*', 1)[0] as string;
      const alike = this.#byStart.get(start) ?? new Map();
      appendTo(alike, pattern, { item, at });
      this.#byStart.set(start, alike);
      this.#lengths.add(start.length);
      if (alike.size > MAX_ALIKE)
        throw new InputError({
          code: 'ERR_TOO_LARGE',
          message: `Over ${MAX_ALIKE} of a client's rules are the same up to their first \`*\`. Join them into fewer.`,
        });
    }
  }

  /** In the order in which they were given. */
  matching(name: string): T[] {
    if (this.#lengths.size === 0) return [];
    const found: { item: T; at: number }[][] = [];
    for (const length of this.#lengths) {
      if (length > name.length) continue;
      for (const [pattern, items] of this.#byStart.get(name.slice(0, length)) ?? [])
        if (fits(pattern, name)) found.push(items);
    }
    if (found.length < 2) return found[0]?.map(({ item }) => item) ?? [];
    return found
      .flat()
      .sort((one, other) => one.at - other.at)
      .map(({ item }) => item);
  }
}

const pathIndexes = new WeakMap<readonly string[], PatternIndex<string>>();

/** Whether a file fits one of some patterns such as `./.cursor/**`, in any folder. */
export function fitsAnyPath(patterns: readonly string[] | undefined, file: string): boolean {
  if (!patterns) return false;
  const index =
    pathIndexes.get(patterns) ??
    new PatternIndex(patterns, (pattern) => pattern.replace(/^(\.?\/|\*\*\/)+/, '').replace(/\/$/, '/*'));
  pathIndexes.set(patterns, index);
  const names = file.split('/');
  return names.some((_, at) => index.matching(names.slice(at).join('/')).length > 0);
}

export const isEveryPath = (pattern: string): boolean => /^[./]*\*+(\/\*+)?$/.test(pattern);

const MAX_ALTERNATIVES = 64;
const MAX_REGEX = 2000;

/** The patterns that a regular expression over a command line admits. It errs towards more. */
export function patternsOfRegex(source: string): string[] {
  if (source.length > MAX_REGEX) return ['*'];
  let texts = [source.replace(/\\s[+*]?/g, ' ').replace(/\\b|\(\?:?[ |$]+\)|\([ |$]+\)/g, '')];
  const group = /\((?:\?:)?([^()]*)\)(?![?*{])/;
  while (texts.length <= MAX_ALTERNATIVES && texts.some((text) => group.test(text)))
    texts = texts.flatMap(
      (text) =>
        group
          .exec(text)?.[1]
          ?.split('|')
          .map((choice) => text.replace(group, () => choice)) ?? text,
    );
  if (texts.length > MAX_ALTERNATIVES) return ['*'];
  return texts
    .flatMap((text) => (text.includes('(') ? [text] : text.split('|')))
    .map((text) => {
      // Without an anchor, any command matches once the text is among its arguments.
      const [, literal = '', rest] = /^\^((?:[\w :/=@-]|\\[./-])*)(.*)$/s.exec(text) ?? [];
      const start = literal.replaceAll('\\', '').trim();
      return rest === '$' ? start : `${start} *`.trim();
    });
}
