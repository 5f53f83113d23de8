/** Everything that can decide what kind of line this is. A line's head is this much, and two characters more. */
export const LINE_HEAD = /[ \t>*+_=#$`~\d.)|:-]*/y;
export const FENCE_RUN = /```|~~~/;
export const TABLE_RULE = /^[ \t>]*[|:-][ \t|:-]*$/;

const QUOTE = 0;
/** `QUOTE`, or the indentation of a list item's content. */
type Container = number;

const MAX_NESTING = 16;
const LIST_MARKER = /^( {0,3}(?:[*+-]|(\d{1,9})[.)]))( {1,4})(?=[^ \t])/;
const QUOTE_MARKER = /^ {0,3}> ?/;
const FENCE_OPENER = /^( {0,3})(?:(`{3,})[^`\u2028\u2029]*|(~{3,})[^\u2028\u2029]*)$/;
const RULE = /^ {0,3}(?:-[ -]*|\*[ *]*|_[ _]*|=+ *)$/;
const isBlank = (line: string): boolean => /^ *$/.test(line);

interface Fence {
  marker: string;
  /** Whether its containers are known. If not, only lines that every reading takes for code are trusted. */
  exact: boolean;
}

export type LineKind = 'code' | 'blank' | 'text' | 'new-text';

/**
 * Follows CommonMark's block structure far enough to tell which lines are code in every renderer. Where renderers
 * differ, or the structure is unclear, it answers `text`: that costs fidelity at worst, and never safety.
 */
export class Blocks {
  #containers: Container[] = [];
  #fence: Fence | undefined;
  #inParagraph = false;
  #afterBlank = true;
  /** The containers are unknown until a blank line is followed by one at the margin. */
  #unsure = false;
  /** A fence may or may not be open, and no later line can tell. */
  #lost: boolean;
  #inMath = false;

  constructor(hasCode: boolean) {
    this.#lost = !hasCode;
  }

  get trustsCode(): boolean {
    return !this.#lost && !this.#inMath;
  }

  /** For a definition or a footnote, whose following lines renderers assign in different ways. */
  doubt(): void {
    this.#unsure = true;
  }

  /** Takes the head of the next line, or all of it if it holds a fence. `inHtml`: raw HTML may be open. */
  next(line: string, inHtml: boolean): LineKind {
    const blank = isBlank(line);
    const kind = this.#lost
      ? 'text'
      : this.#fence
        ? this.#inFence(line, this.#fence)
        : this.#outsideFence(line, inHtml);
    this.#afterBlank = blank;
    return blank && kind !== 'code' ? 'blank' : kind;
  }

  /** Strips the markers of the open containers, and counts those that go on. */
  #enter(line: string): [rest: string, depth: number] {
    let rest = line;
    let depth = 0;
    for (const container of this.#containers) {
      const width =
        container === QUOTE
          ? QUOTE_MARKER.exec(rest)?.[0].length
          : isBlank(rest.slice(0, container))
            ? container
            : undefined;
      if (width === undefined) break;
      rest = rest.slice(width);
      depth++;
    }
    return [rest, depth];
  }

  #lose(): LineKind {
    this.#lost = true;
    return 'text';
  }

  #inFence(line: string, { marker, exact }: Fence): LineKind {
    const [rest, depth] = this.#enter(line);
    if (depth < this.#containers.length) return this.#lose();
    const [, indent = '', run = '', after = ''] = /^([ \t]*)(`+|~+)(.*)/s.exec(rest) ?? [];
    if (!run.startsWith(marker) || /[^\s`~]/.test(after)) return 'code';
    const plain = this.#containers.length === 0;
    if (plain && /^ {4}|^ *\t/.test(indent)) return 'code';
    if (!isBlank(after) || !(exact ? /^ {0,3}$/.test(indent) : indent === '')) return this.#lose();
    this.#fence = undefined;
    return 'code';
  }

  #outsideFence(line: string, inHtml: boolean): LineKind {
    if (this.#afterBlank && !inHtml && /^[^ \t]/.test(line)) {
      this.#unsure = false;
      if (this.#containers[0] === QUOTE) this.#containers = [];
    }
    if (inHtml || this.#inMath) this.#unsure = true;
    const kind = this.#unsure ? this.#withoutContainers(line, inHtml) : this.#withContainers(line);
    if (kind === 'code') return kind;
    if (/^[ \t>*+\d.)-]*(?:```(?!.*[^`]`)|~~~)/s.test(line)) return this.#lose();
    if (/^[ \t>*+\d.)-]*\$\$/.test(line)) this.#mathFence(line);
    return kind;
  }

  /** Renderers with maths read `$$` as a fence, inside which a code fence is none. */
  #mathFence(line: string): void {
    if (/^ *\$\$ *$/.test(line)) this.#inMath = !this.#inMath;
    else if (!/\$\$.*[^$]\$/.test(line) && !this.#inMath) this.#inMath = true;
  }

  #withoutContainers(line: string, inHtml: boolean): LineKind {
    const opener = FENCE_OPENER.exec(line);
    if (!opener || inHtml || this.#inMath) return 'text';
    const indent = opener[1]?.length ?? 0;
    this.#containers = indent > 0 ? [indent] : [];
    this.#unsure = indent > 0;
    return this.#open(opener, indent === 0);
  }

  #open(opener: RegExpExecArray, exact: boolean): LineKind {
    this.#fence = { marker: (opener[2] ?? opener[3]) as string, exact };
    this.#inParagraph = false;
    return 'code';
  }

  #withContainers(line: string): LineKind {
    let [rest, depth] = this.#enter(line);
    const continues = depth === this.#containers.length;
    const opened: Container[] = [];
    while (opened.length < MAX_NESTING && !RULE.test(rest)) {
      const item = LIST_MARKER.exec(rest);
      const marker = item?.[0] ?? QUOTE_MARKER.exec(rest)?.[0];
      if (marker === undefined) break;
      // Only a list that starts at 1 may interrupt a paragraph, in some renderers.
      if (item?.[2] && item[2] !== '1' && continues && this.#inParagraph && opened.length === 0)
        return this.#giveUp(line);
      opened.push(item ? marker.length : QUOTE);
      rest = rest.slice(marker.length);
    }
    const opener = FENCE_OPENER.exec(rest);
    const lazy = !continues && opened.length === 0 && !this.#afterBlank && !isBlank(line);
    const oddMarker = /^ *\t|^ {0,3}(?:>|(?:[*+-]|\d{1,9}[.)])(?:[ \t]|$))/.test(rest) && !RULE.test(rest);
    const deepMarker = /^ {4}/.test(rest) && !this.#afterBlank && this.#containers.length + opened.length > 0;
    if (lazy || oddMarker || deepMarker || depth + opened.length > MAX_NESTING) return this.#giveUp(line);
    this.#containers.length = depth;
    this.#containers.push(...opened);
    if (opener) return this.#open(opener, true);
    if (isBlank(rest)) {
      this.#inParagraph = false;
      return 'text';
    }
    if (rest.startsWith('    ') && !this.#inParagraph && this.#containers.length === 0) return 'code';
    const heading = /^ {0,3}#{1,6} /.test(rest);
    this.#inParagraph = !heading;
    return heading || opened.some((container) => container !== QUOTE) ? 'new-text' : 'text';
  }

  #giveUp(line: string): LineKind {
    this.#unsure = true;
    return this.#withoutContainers(line, false);
  }
}
