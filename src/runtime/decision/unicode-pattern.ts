/** The ASCII members of the classes in use. Those with none get a character that no ASCII text holds. */
const IN_ASCII: Record<string, string> = { L: 'a-zA-Z', N: '\\d', Cc: '\\x00-\\x1f\\x7f' };
const CLASS = /\\p\{(L|N|Cc|M|So|C[fs]|Z[lp]|Default_Ignorable_Code_Point|sc=(?:Han|Hiragana|Katakana|Thai))\}/g;

/**
 * A regular expression with Unicode classes. Each class takes up to a millisecond to build, even in a literal that is
 * never used, and the hook starts a process for every call. So ASCII text is matched without them.
 */
export class UnicodePattern {
  readonly #source: string;
  readonly #flags: string;
  #whole: RegExp | undefined;
  #ascii: RegExp | undefined;

  /** @param source Each `\p{…}` must stand within square brackets. */
  constructor(source: string, flags = 'u') {
    this.#source = source;
    this.#flags = flags;
  }

  test(text: string): boolean {
    return this.#for(text).test(text);
  }

  match(text: string): RegExpMatchArray | null {
    return text.match(this.#for(text));
  }

  replace(text: string, by: (match: string) => string): string {
    return text.replace(this.#for(text), by);
  }

  #for(text: string): RegExp {
    // Shortened text ends in `…`, which is in none of these classes.
    if (/[\x80-\u2025\u2027-\uffff]/.test(text)) {
      this.#whole ??= new RegExp(this.#source, this.#flags);
      return this.#whole;
    }
    this.#ascii ??= new RegExp(
      this.#source.replace(CLASS, (_, name: string) => IN_ASCII[name] ?? '\\x80'),
      this.#flags,
    );
    return this.#ascii;
  }
}
