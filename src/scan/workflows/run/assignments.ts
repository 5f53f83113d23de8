import { type Mark, union } from '../values/marks.ts';
import { HOLE, literal, mapText, type Value } from '../values/value.ts';

const valueFrom = (text: string, marks: readonly Mark[]): Value =>
  marks.length === 0 && !text.includes(HOLE) ? literal(text) : { text, marks };

/** Reads `name=value` and `name<<END` as a script writes them, piece by piece, to `$GITHUB_OUTPUT` or `$GITHUB_ENV`. */
export class AssignmentReader {
  #block: { name: string; end: string; text: string; marks: readonly Mark[] } | undefined;
  readonly #set: (name: string, value: Value) => void;

  /** `set` gets the name `*` for text that may assign anything. */
  constructor(set: (name: string, value: Value) => void) {
    this.#set = set;
  }

  write(piece: Value): void {
    const name = /^([\w-]+)=[^\n]*\n?$/.exec(piece.text)?.[1];
    if (name && !this.#block) {
      this.#set(
        name,
        mapText(piece, (text) => text.slice(name.length + 1).replace(/\n$/, '')),
      );
      return;
    }
    const isPlaced = piece.text.includes(HOLE);
    for (const line of piece.text.replace(/\n$/, '').split('\n'))
      this.#line(line, !isPlaced || line.includes(HOLE) ? piece.marks : []);
  }

  #line(text: string, marks: readonly Mark[]): void {
    const block = this.#block;
    if (!block) {
      const [, name, operator, rest = ''] = /^\s*([\w-]+)(=|<<)(.*)$/s.exec(text) ?? [];
      if (!name) this.#set('*', { text: HOLE, marks });
      else if (operator === '=') this.#set(name, valueFrom(rest, marks));
      else this.#block = { name, end: rest, text: '', marks: [] };
    } else if (text === block.end && (marks.length === 0 || text !== HOLE)) {
      this.#block = undefined;
    } else {
      block.text += `${block.text && '\n'}${text}`;
      block.marks = union(block.marks, marks);
      this.#set(block.name, valueFrom(block.text, block.marks));
    }
  }
}
