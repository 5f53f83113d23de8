import { type Anchor, type Origin, Setting } from './setting.ts';

interface Use {
  flag: string;
  words: string[];
  origin: Origin;
}

const FLAG = /^--?[a-z][\w-]*(?==|$)/i;

/** A rule without quotes, such as `Bash(gh pr view:*)`, comes as several words. */
function joinRules(words: readonly string[]): string[] {
  const joined: string[] = [];
  let isOpen = false;
  for (const word of words) {
    joined.push(isOpen ? `${joined.pop()} ${word}` : word);
    if (/[()]/.test(word)) isOpen = word.lastIndexOf('(') > word.lastIndexOf(')');
  }
  return joined;
}

/** A client's command line, as settings that know where they are written. */
export class Flags {
  static readonly NONE: Flags = new Flags([]);
  /** Each use of a flag, with the words up to the next. */
  readonly #uses: Use[] = [];

  constructor(words: readonly string[], anchor?: Anchor) {
    const origin: Origin = { scope: 'given', anchor };
    for (const word of words) {
      const flag = FLAG.exec(word)?.[0];
      if (flag) this.#uses.push({ flag, origin, words: word === flag ? [] : [word.slice(flag.length + 1)] });
      else this.#uses.at(-1)?.words.push(word);
    }
  }

  /** One command line from parts that are written in several places. */
  static join(...parts: Flags[]): Flags {
    const all = new Flags([]);
    all.#uses.push(...parts.flatMap((part) => part.#uses));
    return all;
  }

  /** Each use of a flag as a command line of its own. */
  split(): Flags[] {
    return this.#uses.map((use) => {
      const part = new Flags([]);
      part.#uses.push(use);
      return part;
    });
  }

  #named(flags: readonly string[]): Use[] {
    return this.#uses.filter(({ flag }) => flags.includes(flag));
  }

  /** `true` when one of the flags is given. */
  switch(...flags: string[]): Setting {
    const [use] = this.#named(flags);
    return use ? Setting.given(true, use.origin, use.flag) : Setting.NONE;
  }

  /** The word after each use of the flags, as layers of which the last counts. */
  value(...flags: string[]): Setting {
    return Setting.stack(...this.#named(flags).map(({ words, origin }) => Setting.given(words[0], origin)));
  }

  /** All the words after each use of the flags, as a list. `split` takes a word apart. */
  list(flags: readonly string[], split: (text: string) => string[] = (text) => [text]): Setting {
    return Setting.stack(
      ...this.#named(flags).map(({ words, origin }) => Setting.given(joinRules(words).flatMap(split), origin)),
    );
  }
}
