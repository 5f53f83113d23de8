/** Everything that can decide what kind of line this is. A line's head is this much, and two characters more. */
export const LINE_HEAD = /[ \t>*+_=#$`~\d.)|:-]*/y;
export const FENCE_RUN = /```|~~~/;
export const TABLE_RULE = /^[ \t>]*[|:-][ \t|:-]*$/;

const QUOTE = 0;
/** `QUOTE`, or the indentation of a list item's content. */
type Container = number;

const MAX_NESTING = 16;
const QUOTE_MARKER = /^ {0,3}> ?/;
const LIST_MARKER = /^ {0,3}(?:[*+-]|(\d{1,9})[.)]) {1,4}(?=[^ \t])/;
/** A marker that is followed by a tab, by nothing or by indented code. */
const ODD_MARKER = /^ *\t|^ {0,3}(?:>|(?:[*+-]|\d{1,9}[.)])(?:[ \t]|$))/;
const RULE = /^ {0,3}(?:- *- *-[ -]*|\* *\* *\*[ *]*)$/;
const FENCE_OPENER = /^( {0,3})(?:(`{3,})[^`|\u2028\u2029]*|(~{3,})(?!~)[^|\u2028\u2029]*)$/;
const MAYBE_FENCE = /^[ \t>*+\d.)-]*(?:```(?![^\u2028\u2029]*?[^`\u2028\u2029]`)|~~~)/;
/** Maths and admonitions. Where a renderer knows them, their end also ends a code fence that was opened inside. */
const FOREIGN_FENCE = /^[ \t>*+\d.)-]*(\$\$|:::)/;
const FRONT_MATTER = /^---[ \t]*$/;

const isBlank = (line: string): boolean => /^ *$/.test(line);

function markerWidth(line: string, container: Container): number | undefined {
  if (container === QUOTE) return QUOTE_MARKER.exec(line)?.[0].length;
  return isBlank(line.slice(0, container)) ? container : undefined;
}

interface Fence {
  marker: string;
  /** Whether its containers are known. If not, only lines that every reading takes for code are trusted. */
  exact: boolean;
}

/** `new-text` surely starts a paragraph. `text` may go on with the one before. */
export type LineKind = 'code' | 'blank' | 'text' | 'new-text';

/**
 * Follows CommonMark's block structure far enough to tell which lines are code in every renderer. Where renderers
 * differ, or the structure is unclear, it answers `text`: that costs fidelity at worst, and never safety.
 */
export class Blocks {
  #containers: Container[] = [];
  #fence: Fence | undefined;
  #previous: 'nothing' | 'blank' | 'paragraph' | 'other' = 'nothing';
  #afterIndentedCode = false;
  #inFrontMatter = false;
  readonly #foreignFences = new Set<string>();
  /** The containers are unknown until a blank line is followed by one at the margin. */
  #unsure = false;
  /** A fence may or may not be open, and no later line can tell. */
  #lost = false;

  get trustsCode(): boolean {
    return !this.#lost;
  }

  /** For a definition or a footnote, whose following lines renderers assign in different ways. */
  doubt(): void {
    this.#unsure = true;
  }

  /** From here on nothing counts as code. */
  lose(): LineKind {
    this.#lost = true;
    return 'text';
  }

  /** Takes the head of the next line, or all of it if it holds a fence. `swallowed`: it may be part of raw HTML. */
  next(line: string, swallowed: boolean): LineKind {
    let kind: LineKind = 'text';
    if (!this.#lost) kind = this.#fence ? this.#inFence(line, this.#fence) : this.#outsideFence(line, swallowed);
    if (!isBlank(line)) return kind;
    this.#previous = 'blank';
    return kind === 'code' ? kind : 'blank';
  }

  /** Strips the markers of the open containers, and counts those that go on. */
  #enter(line: string): [rest: string, depth: number] {
    let rest = line;
    let depth = 0;
    for (const container of this.#containers) {
      const width = markerWidth(rest, container);
      if (width === undefined) break;
      rest = rest.slice(width);
      depth++;
    }
    return [rest, depth];
  }

  #inFence(line: string, { marker, exact }: Fence): LineKind {
    const [rest, depth] = this.#enter(line);
    const endsForeignFence =
      this.#foreignFences.size > 0 && this.#foreignFences.has(FOREIGN_FENCE.exec(line)?.[1] ?? '');
    if (depth < this.#containers.length || endsForeignFence || (this.#inFrontMatter && FRONT_MATTER.test(line)))
      return this.lose();
    const [, indent = '', run = '', after = ''] = /^([ \t]*)(`+|~+)(.*)/s.exec(rest) ?? [];
    if (!run.startsWith(marker) || /[^\s`~]/.test(after)) return 'code';
    if (depth === 0 && /^ {4}|^ *\t/.test(indent)) return 'code';
    if (!isBlank(after) || !(exact ? /^ {0,3}$/.test(indent) : indent === '')) return this.lose();
    this.#fence = undefined;
    this.#previous = 'other';
    return 'code';
  }

  #outsideFence(line: string, swallowed: boolean): LineKind {
    if (this.#previous === 'blank' && /^[^ \t]/.test(line)) {
      this.#unsure = false;
      this.#containers = [];
    }
    if (FRONT_MATTER.test(line)) this.#inFrontMatter = this.#previous === 'nothing';
    const foreignFence = FOREIGN_FENCE.exec(line)?.[1];
    if (foreignFence) this.#foreignFences.add(foreignFence);
    // One renderer looks for a table first, so the line above a table's rule may be no list item, quote or fence.
    if (swallowed || foreignFence || (TABLE_RULE.test(line) && /[|:]/.test(line))) this.#unsure = true;
    let kind = this.#unsure ? undefined : this.#withContainers(line);
    kind ??= this.#withoutContainers(line, swallowed);
    return kind !== 'code' && MAYBE_FENCE.test(line) ? this.lose() : kind;
  }

  #withoutContainers(line: string, swallowed: boolean): LineKind {
    this.#unsure = true;
    this.#previous = 'paragraph';
    const opener = FENCE_OPENER.exec(line);
    if (!opener || swallowed) return 'text';
    const indent = opener[1]?.length ?? 0;
    this.#containers = indent > 0 ? [indent] : [];
    this.#unsure = indent > 0;
    return this.#open(opener, indent === 0);
  }

  #open(opener: RegExpExecArray, exact: boolean): LineKind {
    this.#fence = { marker: (opener[2] ?? opener[3]) as string, exact };
    this.#previous = 'other';
    return 'code';
  }

  /** Gives no answer for a line that renderers may place in different containers. */
  #withContainers(line: string): LineKind | undefined {
    let [rest, depth] = this.#enter(line);
    const continues = depth === this.#containers.length;
    const afterBlank = this.#previous === 'blank' || this.#previous === 'nothing';
    const interrupts = this.#previous === 'paragraph' || this.#afterIndentedCode;
    const opened: Container[] = [];
    while (!RULE.test(rest)) {
      const item = LIST_MARKER.exec(rest);
      const marker = item?.[0] ?? QUOTE_MARKER.exec(rest)?.[0];
      if (marker === undefined) break;
      // Only a list that starts at 1 may interrupt a paragraph.
      if (item?.[1] && item[1] !== '1' && interrupts && (continues || opened.length > 0)) return undefined;
      if (opened.push(item ? marker.length : QUOTE) + depth > MAX_NESTING) return undefined;
      rest = rest.slice(marker.length);
    }
    const indented = rest.startsWith('    ') && !isBlank(rest);
    const isLazy = !continues && opened.length === 0 && !afterBlank && !isBlank(line);
    const isNested = this.#containers.length + opened.length > 0;
    const tabbedCode = line.startsWith('\t') && !isNested && this.#previous !== 'paragraph';
    if (isLazy || (indented && isNested) || (!tabbedCode && ODD_MARKER.test(rest) && !RULE.test(rest)))
      return undefined;
    this.#containers.length = depth;
    this.#containers.push(...opened);
    if (isBlank(rest)) {
      if (!isBlank(line)) this.#previous = 'paragraph';
      return 'text';
    }
    this.#afterIndentedCode = (indented || tabbedCode) && (afterBlank || this.#afterIndentedCode);
    if (this.#afterIndentedCode) {
      this.#previous = 'other';
      return 'code';
    }
    const opener = FENCE_OPENER.exec(rest);
    if (opener) return this.#open(opener, true);
    const isHeading = /^ {0,3}#{1,6} /.test(rest);
    this.#previous = isHeading ? 'other' : 'paragraph';
    return isHeading || opened.some((container) => container !== QUOTE) ? 'new-text' : 'text';
  }
}
