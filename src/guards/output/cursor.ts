import { TextBuilder } from '../text-builder.ts';

/** Thrown inside a stream when a decision needs text that has not come yet. Nothing may have changed before it. */
export const NEEDS_MORE = Symbol('needs more text');

/** One pass over the text at hand: it looks ahead in linear time, and collects the edits. */
export class Cursor {
  readonly text: string;
  readonly ended: boolean;
  position: number;
  readonly #out = new TextBuilder();
  #copied: number;
  readonly #found = new Map<RegExp, { from: number; index: number }>();

  /** What stands before `start` has gone out already, and is there to be looked back at. */
  constructor(text: string, start: number, ended: boolean) {
    this.text = text;
    this.ended = ended;
    this.position = start;
    this.#copied = start;
  }

  /** The next match of a global pattern, or the end of the text. Remembered, so that asking often costs one search. */
  peek(pattern: RegExp, from: number): number {
    const known = this.#found.get(pattern);
    if (known && known.from <= from && from <= known.index) return known.index;
    pattern.lastIndex = from;
    const index = pattern.exec(this.text)?.index ?? this.text.length;
    this.#found.set(pattern, { from, index });
    return index;
  }

  /** Like `peek`, but a stream waits for the match, or for `within` characters without one. */
  next(pattern: RegExp, from: number, within = Number.POSITIVE_INFINITY): number {
    const index = Math.min(this.peek(pattern, from), from + within);
    this.need(index + 1);
    return index;
  }

  need(length: number): void {
    if (length > this.text.length && !this.ended) throw NEEDS_MORE;
  }

  /** The match of a sticky pattern. */
  match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  replace(start: number, end: number, replacement: string): void {
    this.#out.add(this.text.slice(this.#copied, start));
    this.#out.add(replacement);
    this.#copied = end;
    this.position = end;
  }

  /** The edited text up to the position. */
  take(): string {
    this.#out.add(this.text.slice(this.#copied, this.position));
    return this.#out.take();
  }
}

export const WORD_END = /[ \t\r\n]/g;
export const LINE_END = /[\r\n]/g;
