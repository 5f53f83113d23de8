import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../core/collections.ts';
import type { TextEdit } from '../../core/model/details.ts';
import { entryLines, inline, yamlString } from './render.ts';
import type { Entry, SyntaxNode } from './syntax.ts';

export type Splice = Omit<TextEdit, 'file'>;
type Member = [key: string | undefined, value: unknown];

/** Applies splices that do not overlap. Those at one offset keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, text: inserted } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, start) + inserted;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

const COMMA = /(?:\s|#[^\r\n]*(?![^\r\n])|\/\/[^\r\n]*(?![^\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/y;
const LINE_REST = /[^\r\n]*/y;
const SPACES = /[ \t]*/y;

/** Works out the least text to change so that a YAML or JSON value becomes another, in the style of what is around it. */
export class Splicer {
  readonly splices: Splice[] = [];
  readonly #text: string;
  readonly #quote: (text: string) => string;
  readonly #newline: string;
  readonly #step: string;

  constructor(text: string, format: 'json' | 'yaml') {
    this.#text = text;
    this.#quote = format === 'json' ? JSON.stringify : yamlString;
    this.#newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.#step = /^([ \t]+)[^\s#]/m.exec(text)?.[1] ?? '  ';
  }

  /** A collection that both loses and gains members needs a second pass for the gains. */
  change(entry: Entry, before: unknown, after: unknown): void {
    if (isDeepStrictEqual(before, after)) return;
    const { kind } = entry.value;
    if (kind === 'mapping' && isRecord(before) && isRecord(after)) this.#changeMapping(entry, before, after);
    else if (kind === 'sequence' && Array.isArray(before) && Array.isArray(after))
      this.#changeSequence(entry, before, after);
    else this.#replace(entry, after);
  }

  #changeMapping(entry: Entry, before: Record<string, unknown>, after: Record<string, unknown>): void {
    const written = new Map(entry.value.entries.map((member) => [member.key, member]));
    const gone = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
    const removed = new Set(gone.flatMap((key) => written.get(key) ?? []));
    // A key that `<<` merged in has no text to delete.
    if (gone.length > 0 && (removed.size < gone.length || removed.size === written.size)) {
      this.#replace(entry, after);
      return;
    }
    const added: Member[] = [];
    for (const [key, value] of Object.entries(after)) {
      const member = written.get(key);
      if (member) this.change(member, before[key], value);
      else if (!Object.hasOwn(before, key) || !isDeepStrictEqual(before[key], value)) added.push([key, value]);
    }
    this.#adjust(entry, removed, added);
  }

  #changeSequence(entry: Entry, before: unknown[], after: unknown[]): void {
    const { entries } = entry.value;
    if (before.length === after.length && before.every(isRecord)) {
      for (const [at, member] of entries.entries()) this.change(member, before[at], after[at]);
      return;
    }
    let kept = 0;
    const removed = new Set<Entry>();
    for (const [at, member] of entries.entries()) {
      if (kept < after.length && isDeepStrictEqual(before[at], after[kept])) kept++;
      else removed.add(member);
    }
    const added = after.slice(kept).map((value): Member => [undefined, value]);
    if (kept > 0) this.#adjust(entry, removed, added);
    else if (after.length === 0 || !entry.value.block) this.#replace(entry, after);
    else {
      this.#removeFromBlock(entry.value, removed);
      this.#addToBlock(entry.value, added);
    }
  }

  #adjust({ value: node }: Entry, removed: Set<Entry>, added: Member[]): void {
    if (removed.size > 0) {
      if (node.block) this.#removeFromBlock(node, removed);
      else this.#removeFromFlow(node, removed);
    } else if (added.length > 0) {
      if (node.block) this.#addToBlock(node, added);
      else this.#addToFlow(node, added);
    }
  }

  #put(start: number, end: number, text = ''): void {
    this.splices.push({ start, end, text });
  }

  /** Where a pattern that may match nothing ends. */
  #skip(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.#text) ? pattern.lastIndex : from;
  }

  #lineStart(offset: number): number {
    return offset === 0 ? 0 : this.#text.lastIndexOf('\n', offset - 1) + 1;
  }

  #lead(offset: number): string {
    return this.#text.slice(this.#lineStart(offset), offset);
  }

  /** Deletes whole lines, with the break before them, so that the file's last line keeps its ending. */
  #removeLines(start: number, end: number): void {
    const first = this.#lineStart(start);
    const breakLength = this.#text[first - 2] === '\r' ? 2 : 1;
    const last = this.#skip(LINE_REST, end);
    if (first === 0) this.#put(0, this.#text.indexOf('\n', last) + 1);
    else this.#put(first - breakLength, last);
  }

  #replace({ key, keyEnd, value: node }: Entry, value: unknown): void {
    const text = inline(value, this.#quote);
    if (key !== undefined && node.block) {
      // The new value moves up to its key's line, between any anchor and any comment.
      const [head = '', comment = ''] = this.#text.slice(keyEnd, this.#skip(LINE_REST, keyEnd)).split(/(\s+#.*)/);
      this.#put(keyEnd, this.#skip(LINE_REST, node.end), `${head.trimEnd()} ${text}${comment}`);
    } else if (key !== undefined && node.start === node.end) {
      this.#put(keyEnd, node.end, `: ${text}${this.#text[node.end] === '#' ? ' ' : ''}`);
    } else this.#put(node.start, node.end, text);
  }

  #removeFromBlock(node: SyntaxNode, removed: Set<Entry>): void {
    const firstKept = node.entries.findIndex((member) => !removed.has(member));
    // The first key of `- key: value` shares its line with the dash.
    const afterDash = node.kind === 'mapping' && firstKept > 0 && this.#lead(node.start).trim() !== '';
    if (afterDash) this.#put(node.start, (node.entries[firstKept] as Entry).start);
    for (const member of node.entries.slice(afterDash ? firstKept : 0)) {
      if (removed.has(member)) this.#removeLines(member.start, member.value.end);
    }
  }

  #addToBlock(node: SyntaxNode, added: Member[]): void {
    const indent = ' '.repeat(this.#lead(node.start).length);
    const last = node.entries.at(-1) as Entry;
    const isTop = indent === '' && node.kind === 'mapping';
    const style = { step: this.#step, blockLevels: isTop || last.value.block ? 1 : 0 };
    const previousBreak = this.#lineStart(last.start) - 1;
    const spaced = node.entries.length > 1 && this.#lead(previousBreak).trim() === '';
    const gap = spaced ? this.#newline : '';
    const text = added
      .map(
        ([key, value]) =>
          gap + entryLines(key, value, style).reduce((all, line) => all + this.#newline + indent + line, ''),
      )
      .join('');
    const end = this.#skip(LINE_REST, node.end);
    this.#put(end, end, text);
  }

  #removeFromFlow(node: SyntaxNode, removed: Set<Entry>): void {
    const lastKept = node.entries.findLastIndex((member) => !removed.has(member));
    const hadTrailingComma = this.#hasComma(node.entries.at(-1) as Entry);
    for (const [at, member] of node.entries.entries()) {
      const { end } = member.value;
      const afterComma = this.#skip(COMMA, end);
      if (at === lastKept && afterComma > end && !hadTrailingComma) this.#put(afterComma - 1, afterComma);
      if (!removed.has(member)) continue;
      const lead = this.#lead(member.start);
      const next = this.#skip(SPACES, afterComma);
      if (lead.trim() === '' && /^(?:[\r\n#]|\/\/)/.test(this.#text.slice(next, next + 2)))
        this.#removeLines(member.start, next);
      else if (at < lastKept) this.#put(member.start, next);
      else this.#put(member.start - (lead.trim() ? lead.length - lead.trimEnd().length : 0), afterComma);
    }
  }

  #hasComma({ value }: Entry): boolean {
    return this.#skip(COMMA, value.end) > value.end;
  }

  #addToFlow(node: SyntaxNode, added: Member[]): void {
    const members = added.map(
      ([key, value]) => (key === undefined ? '' : `${this.#quote(key)}: `) + inline(value, this.#quote),
    );
    const last = node.entries.at(-1);
    if (!last) {
      const pad = node.kind === 'mapping' ? ' ' : '';
      this.#put(node.start + 1, node.start + 1, pad + members.join(', ') + pad);
      return;
    }
    const { end } = last.value;
    const indent = this.#lead(last.start);
    const lineEnd = this.#skip(LINE_REST, this.#skip(COMMA, end));
    const isOnePerLine = indent.trim() === '' && lineEnd < node.end && !this.#text.slice(end, lineEnd).includes('/*');
    if (isOnePerLine) {
      const trailing = this.#hasComma(last) ? ',' : '';
      if (!trailing) this.#put(end, end, ',');
      this.#put(lineEnd, lineEnd, members.map((member) => this.#newline + indent + member).join(',') + trailing);
    } else this.#put(end, end, `, ${members.join(', ')}`);
  }
}
