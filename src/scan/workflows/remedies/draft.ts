import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../core/errors.ts';
import type { TextEdit } from '../../../core/model/details.ts';
import type { Document, KeyPath } from '../../../files/document.ts';
import { SourceFile } from '../../../files/source-file.ts';
import { parseYaml } from '../../../files/yaml.ts';
import { Place } from '../syntax/place.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { editAt, entryRange, lineEnd, lineStart, removeKey, setKeys, valueAt } from './edits.ts';

/** Text as a YAML value for `setKeys`: a literal block, which needs no escapes. */
export const block = (text: string): string => `|\n${text.trim()}`;

export const indented = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

/** A workflow under edit. It is parsed again after each edit, so that none can overlap another or break the file. */
export class Draft {
  readonly #original: Document;
  #document: Document;
  #isBroken = false;

  constructor(document: Document) {
    this.#original = document;
    this.#document = document;
  }

  at(path: KeyPath): Mapping {
    return mapping(valueAt(this.#place(path)));
  }

  steps(path: KeyPath): Mapping[] {
    return Object.values(valueAt(this.#place(path)) ?? []).map(mapping);
  }

  /** Sets keys of a mapping. A value is written as YAML, and undefined removes its key. */
  set(path: KeyPath, entries: Record<string, string | undefined>): void {
    for (const [wanted, value] of Object.entries(entries)) {
      // GitHub ignores the case of an input's name, and refuses one that is given twice.
      const isSame = (name: string): boolean => path.at(-1) === 'with' && name.toLowerCase() === wanted.toLowerCase();
      const key = Object.keys(this.at(path)).find(isSame) ?? wanted;
      const { [key]: old, ...others } = this.at(path);
      if (value === undefined && old === undefined) continue;
      const removal = value === undefined ? removeKey(this.#place([...path, key])) : undefined;
      this.apply(value === undefined ? removal && [removal] : setKeys(this.#place(path), [[key, value]]));
      const { [key]: _, ...kept } = this.at(path);
      this.#isBroken ||= !isDeepStrictEqual(kept, others);
    }
  }

  /** Adds a step, given without indentation, before or after the one at a path. */
  addStep(side: 'before' | 'after', path: KeyPath, step: string): void {
    const { top, end, indent } = this.#stepAt(path);
    const written = indented(step.trimEnd(), indent);
    const at = side === 'before' ? top : end;
    this.apply([editAt(this.#place(path), at, at, side === 'before' ? `${written}\n\n` : `\n\n${written}`)]);
  }

  removeStep(path: KeyPath): void {
    const { top, end } = this.#stepAt(path);
    const start = this.#document.file.text.slice(0, top).replace(/(?:\r?\n[ \t]*)+$/, '').length;
    this.apply([editAt(this.#place(path), start, end, '')]);
  }

  /** Takes a step out, but leaves an empty one where others refer to it or where it is its job's last. */
  disableStep(path: KeyPath, why: string): void {
    const { id } = this.at(path);
    const list = path.slice(0, -1);
    const isNamed = id !== undefined && this.#document.file.text.includes(`steps.${id}.`);
    if (isNamed || this.steps(list).length === 1)
      this.addStep('after', path, `- run: echo '${why}'${isNamed ? `\n  id: ${id}` : ''}`);
    this.removeStep(path);
  }

  /** A step as it is written, with its comments and without indentation. */
  stepText(path: KeyPath): string {
    const { top, end, indent } = this.#stepAt(path);
    return this.#unindented(top, end, indent);
  }

  /** A key with its value, as it is written and without indentation. Empty if there is none. */
  entryText(path: KeyPath): string {
    const range = valueAt(this.#place(path)) === undefined ? undefined : entryRange(this.#place(path));
    if (!range) return '';
    const top = lineStart(this.#document.file.text, range.start);
    return this.#unindented(top, range.end, range.start - top);
  }

  /** Changes the text of the value at a path. */
  rewrite(path: KeyPath, change: (text: string) => string): void {
    const place = this.#place(path);
    const { start, end } = place.range();
    const { text, path: file } = this.#document.file;
    const changed = change(text.slice(start, end));
    if (changed !== text.slice(start, end)) this.apply([{ file, start, end, text: changed }]);
  }

  /** Adds a job, given without indentation, beside another. */
  addJob(beside: KeyPath, job: string, side: 'before' | 'after' = 'after'): void {
    const place = this.#place(beside);
    const { text } = this.#document.file;
    const { keyStart = 0, end } = place.range();
    const indent = /^ */.exec(text.slice(lineStart(text, keyStart), keyStart))?.[0].length ?? 0;
    const at = side === 'after' ? lineEnd(text, end) : lineStart(text, keyStart);
    const written = indented(job.trimEnd(), indent);
    this.apply([editAt(place, at, at, side === 'after' ? `\n\n${written}` : `${written}\n\n`)]);
  }

  /** Undefined if some edit could not be made, as in a mapping that is written in braces. */
  edits(): TextEdit[] | undefined {
    const { path: file, text } = this.#original.file;
    return this.#isBroken ? undefined : [{ file, start: 0, end: text.length, text: this.#document.file.text }];
  }

  #stepAt(path: KeyPath): { top: number; end: number; indent: number } {
    const { text } = this.#document.file;
    const { start, end } = this.#place(path).range();
    const dash = text.lastIndexOf('-', start - 1);
    const line = lineStart(text, dash);
    this.#isBroken ||= text.slice(line, dash).trim() !== '';
    // A comment above a step belongs to it, unless it is indented as the last line of a script.
    const comments = new RegExp(`(?:^ {0,${dash - line}}#.*\\r?\\n)*(?![\\s\\S])`, 'm');
    const top = line - (comments.exec(text.slice(Math.max(0, line - 2000), line))?.[0].length ?? 0);
    return { top, end: lineEnd(text, end), indent: dash - line };
  }

  #unindented(start: number, end: number, indent: number): string {
    const text = this.#document.file.text.slice(start, end).replaceAll('\r\n', '\n');
    return text.replace(new RegExp(`^ {0,${indent}}`, 'gm'), '');
  }

  #place(path: KeyPath): Place {
    return new Place(this.#document, path);
  }

  apply(edits: TextEdit[] | undefined): void {
    this.#isBroken ||= !edits;
    if (this.#isBroken) return;
    let { path, text } = this.#document.file;
    for (const edit of (edits ?? []).toSorted((one, other) => other.start - one.start))
      text =
        text.slice(0, edit.start) +
        edit.text.replace(/^ +(?=\r?\n)/gm, (spaces, at) => (at === 0 ? spaces : '')) +
        text.slice(edit.end);
    try {
      this.#document = parseYaml(new SourceFile(path, text));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#isBroken = true;
    }
  }
}
