import { eastAsianWidth } from 'get-east-asian-width';
import { escapeTerminal } from '../../guards/escape.ts';

export const COLUMNS = 80;

const STYLES = { plain: '', bold: '1', dim: '2', red: '1;31', yellow: '1;33', green: '1;32', cyan: '36' } as const;
export type Style = keyof typeof STYLES;

const WIDE_OR_ASTRAL = /[\u1100-\u2000\u2300-\u24ff\u2600-\uffff]/;

const MAX_WORD = 400;
const UNBROKEN = new RegExp(`^[!-~]{1,${MAX_WORD}}(?= |$)`);

function widthOf(text: string): number {
  if (!WIDE_OR_ASTRAL.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += eastAsianWidth(character.codePointAt(0) as number);
  return width;
}

/** The index at which a text, from `start`, fills a width. */
export function fitEnd(text: string, start: number, width: number): number {
  if (!WIDE_OR_ASTRAL.test(text.slice(start, start + width))) return Math.min(start + width, text.length);
  let [end, used] = [start, 0];
  for (const character of text.slice(start, start + 2 * width)) {
    used += widthOf(character);
    if (used > width) break;
    end += character.length;
  }
  return end;
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = fitEnd(text, start, width);
    let space = end < text.length ? text.slice(start, end + 1).lastIndexOf(' ') : -1;
    // An id or a path overflows the line, since one that is broken cannot be copied.
    if (space <= 0 && end < text.length)
      space = UNBROKEN.exec(text.slice(start, start + 2 * MAX_WORD))?.[0].length ?? -1;
    lines.push(text.slice(start, space > 0 ? start + space : end));
    start = space > 0 ? start + space + 1 : end;
  }
  return lines;
}

/** Makes text safe, and exactly as wide as a column: padded, or cut at its end or start. */
export function cell(text: string, width: number, keep: 'start' | 'end' = 'start'): string {
  let fitted = escapeTerminal(text);
  if (widthOf(fitted) > width) {
    const flip = (value: string): string => (keep === 'end' ? [...value].reverse().join('') : value);
    const ordered = flip(fitted);
    fitted = flip(`${ordered.slice(0, fitEnd(ordered, 0, width - 1))}…`);
  }
  return fitted + ' '.repeat(width - widthOf(fitted));
}

/** The width of the widest text, up to a limit. */
export const columnWidth = (texts: readonly string[], limit: number): number =>
  texts.reduce((widest, text) => Math.max(widest, Math.min(widthOf(text), limit)), 0);

interface ParagraphOptions {
  indent?: number;
  /** Stands before the first line, and the others hang after it. */
  label?: string;
  labelStyle?: Style;
  style?: Style;
  /** What does not fit in this many lines is left out. */
  maxLines?: number;
}

/** Terminal output that fits 80 columns, in which scanned text stays text. */
export class Page {
  readonly #lines: string[] = [];
  readonly #colour: boolean;

  constructor(colour: boolean) {
    this.#colour = colour;
  }

  paint(text: string, style: Style): string {
    return this.#colour && style !== 'plain' && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  }

  /** Adds a line as it is. Build it from `cell`s and our own words. */
  line(text = ''): void {
    this.#lines.push(text.trimEnd());
  }

  paragraph(
    text: string,
    { indent = 0, label = '', labelStyle = 'dim', style = 'plain', maxLines = Infinity }: ParagraphOptions = {},
  ): void {
    let lead = ' '.repeat(indent) + this.paint(label, labelStyle);
    const width = COLUMNS - indent - label.length;
    const lines = wrap(escapeTerminal(text), width);
    if (lines.length > maxLines) {
      const last = lines[maxLines - 1] as string;
      const clipped = last.includes(' ') ? `${last.replace(/ \S*$/, '')} …` : cell(`${last} …`, width).trimEnd();
      lines.splice(maxLines - 1, Infinity, clipped);
    }
    for (const line of lines) {
      this.line(lead + this.paint(line, style));
      lead = ' '.repeat(indent + label.length);
    }
  }

  /** A text that stays on one line, however long, such as an id. */
  verbatim(text: string, { indent = 0, label = '', labelStyle = 'dim', style = 'plain' }: ParagraphOptions = {}): void {
    this.line(' '.repeat(indent) + this.paint(label, labelStyle) + this.paint(escapeTerminal(text), style));
  }

  get length(): number {
    return this.#lines.length;
  }

  /** An empty page with the same colours, to measure a part before it is added. */
  draft(): Page {
    return new Page(this.#colour);
  }

  append(other: Page): void {
    for (const line of other.#lines) this.#lines.push(line);
  }

  heading(title: string): void {
    const text = cell(title, COLUMNS - 8).trimEnd();
    this.line();
    this.line(
      `${this.paint('──', 'dim')} ${this.paint(text, 'bold')} ${this.paint('─'.repeat(COLUMNS - 4 - widthOf(text)), 'dim')}`,
    );
  }

  /** A heading with a bullet for each item; nothing when there is no item. */
  list(title: string, items: readonly string[], most = Infinity): void {
    if (items.length > 0) this.heading(items.length > most ? `${title} (${most} of ${items.length})` : title);
    for (const item of items.slice(0, most))
      this.paragraph(item, { label: '- ', maxLines: most === Infinity ? most : 3 });
  }

  toString(): string {
    return `${this.#lines.join('\n')}\n`;
  }
}
