import { BARE_ADDRESS_START, TOP_LEVEL_DOMAIN } from './addresses.ts';
import { bareDomain } from './bare-domains.ts';
import { FENCE_RUN, LINE_HEAD, TABLE_RULE } from './blocks.ts';
import { codeSpan } from './code-spans.ts';
import { type Context, Paragraph } from './context.ts';
import { Cursor, LINE_END, NEEDS_MORE } from './cursor.ts';
import { bareAddress, closingBracket, destination, openingBracket, opensTitle } from './links.ts';
import { closingAngle, openingAngle } from './tags.ts';

const TRIGGER = new RegExp(String.raw`[\r\n<>[\]\x60$~]|(${BARE_ADDRESS_START})|(${TOP_LEVEL_DOMAIN})`, 'gi');
const DESTINATION_START = /[^ \t>]/g;
const LINE_MARKERS = /[ \t>*+\d.)-]*(?:\[\^[^\]\r\n]{1,64}\]:[ \t>*+\d.)-]{0,32})?/y;
const FOOTNOTE_HEAD = 112;
/** The furthest that any decision looks back. */
const LOOKBACK = 256;
/** The longest spelling of a trigger, with every character written as an entity. */
const LONGEST_TRIGGER = 128;

/**
 * Reads markdown once, from left to right. Code is skipped only where every renderer takes it for code. All other
 * text must be harmless whether it is read as markdown or as raw HTML. A whole text is a stream of one chunk.
 */
export class Scanner {
  readonly #context: Context;
  #line: 'start' | 'code' | 'text' = 'start';
  #behind = '';

  constructor(context: Context) {
    this.#context = context;
  }

  scan(held: string, ended: boolean): [out: string, rest: string] {
    const cursor = new Cursor(this.#behind + held, this.#behind.length, ended);
    try {
      while (cursor.position < cursor.text.length) this.#step(cursor);
    } catch (thrown) {
      if (thrown !== NEEDS_MORE) throw thrown;
    }
    const { text, position } = cursor;
    this.#behind = text.slice(Math.max(position - LOOKBACK, 0), position);
    this.#context.offset += position - this.#behind.length;
    return [cursor.take(), text.slice(position)];
  }

  #step(cursor: Cursor): void {
    if (this.#line === 'start') this.#startLine(cursor);
    else if (this.#line === 'code') this.#skipLine(cursor);
    else if (this.#context.expects) this.#seekDestination(cursor);
    else this.#readText(cursor);
  }

  #startLine(cursor: Cursor): void {
    const context = this.#context;
    const { text, position } = cursor;
    const start = context.offset + position === 0 && text.startsWith('\ufeff') ? 1 : position;
    const head = cursor.match(LINE_HEAD, start)?.[0] ?? '';
    const needsWholeLine = FENCE_RUN.test(head) || context.paragraph.hasDefinition;
    const end = cursor.next(LINE_END, start, needsWholeLine ? undefined : head.length + 2);
    const isFootnote = text.startsWith('[^', start + head.length);
    if (isFootnote) cursor.next(LINE_END, start, head.length + FOOTNOTE_HEAD);
    const line = text.slice(start, end);
    const swallowed = context.inHtml || context.openLabel || context.expects !== undefined;
    // Some renderers drop a byte order mark and some do not, so the first line may be of either kind.
    if (start > position) context.blocks.doubt();
    const kind = context.blocks.next(line, swallowed || start > position);
    if (context.paragraph.hasDefinition && kind !== 'code' && opensTitle(line)) context.blocks.lose();
    if (kind !== 'text') context.paragraph = new Paragraph();
    if (kind === 'blank') context.expects = undefined;
    if (TABLE_RULE.test(line.trimEnd())) context.paragraph.inTable = true;
    const markers = cursor.match(LINE_MARKERS, start)?.[0] ?? '';
    context.contentStart = context.offset + start + markers.length;
    // A footnote may start with a fence, where footnotes are known.
    if (isFootnote && kind !== 'code' && FENCE_RUN.test(text.slice(start + markers.length, start + markers.length + 3)))
      context.blocks.lose();
    this.#line = kind === 'code' ? 'code' : 'text';
  }

  #skipLine(cursor: Cursor): void {
    cursor.position = cursor.peek(LINE_END, cursor.position);
    if (cursor.position < cursor.text.length) this.#endLine(cursor);
  }

  #endLine(cursor: Cursor): void {
    if (cursor.text.charAt(cursor.position) === '\r') cursor.need(cursor.position + 2);
    cursor.position += cursor.text.startsWith('\r\n', cursor.position) ? 2 : 1;
    this.#line = 'start';
    this.#context.afterComment = false;
  }

  #seekDestination(cursor: Cursor): void {
    cursor.position = cursor.next(DESTINATION_START, cursor.position);
    if (/[\r\n]/.test(cursor.text.charAt(cursor.position))) this.#endLine(cursor);
    else destination(cursor, this.#context, cursor.position);
  }

  #readText(cursor: Cursor): void {
    const context = this.#context;
    const { text } = cursor;
    TRIGGER.lastIndex = cursor.position;
    const match = TRIGGER.exec(text);
    if (!match) {
      cursor.position = cursor.ended ? text.length : settledEnd(cursor);
      cursor.need(text.length + 1);
      return;
    }
    const { 0: found, 1: address, 2: domain, index } = match;
    cursor.position = index;
    if (address) bareAddress(cursor, context, index, address);
    else if (domain) bareDomain(cursor, context, index, domain);
    else if (found === '<') openingAngle(cursor, context, index);
    else if (found === '>') closingAngle(cursor, context, index);
    else if (found === '[') openingBracket(cursor, context, index);
    else if (found === ']') closingBracket(cursor, context, index);
    else if (found === '`') codeSpan(cursor, context, index);
    else if (found === '\n' || found === '\r') this.#endLine(cursor);
    else {
      if (found === '$') context.paragraph.hasDollar = true;
      else context.paragraph.hasTilde = true;
      cursor.position++;
    }
  }
}

/** The end of the text, less the characters that the next chunk may turn into a trigger. */
function settledEnd({ text, position }: Cursor): number {
  let end = text.length;
  while (end > position && text.length - end < LONGEST_TRIGGER && /[!-~рР\ud800-\udbff]/.test(text.charAt(end - 1)))
    end--;
  return end;
}
