import { LINE_HEAD, TABLE_RULE } from './blocks.ts';
import type { Context } from './context.ts';
import { type Cursor, LINE_END } from './cursor.ts';

const BACKTICKS = /`+/y;
const BACKTICK_OR_LINE_END = /[`\r\n]/g;

/** At a backtick. Skips a code span if every renderer reads it as one. */
export function codeSpan(cursor: Cursor, context: Context, at: number): void {
  const { text } = cursor;
  const { paragraph } = context;
  const length = runLength(cursor, at);
  const mayOpen =
    !paragraph.doubtsCode &&
    !context.inHtml &&
    context.blocks.trustsCode &&
    text.charAt(at - 1) !== '\\' &&
    context.offset + at >= context.markupUntil;
  const closer = mayOpen ? findCloser(cursor, at + length, length) : -1;
  if (closer >= 0 && isWhole(cursor, context, text.slice(at + length, closer), closer)) {
    cursor.position = closer + length;
    return;
  }
  paragraph.doubtsCode = true;
  cursor.position = at + length;
}

function runLength(cursor: Cursor, at: number): number {
  const length = cursor.match(BACKTICKS, at)?.[0].length ?? 0;
  cursor.need(at + length + 1);
  return length;
}

/** Only on the same line: whether the next one belongs to this paragraph is where renderers differ most. */
function findCloser(cursor: Cursor, from: number, length: number): number {
  for (let at = cursor.next(BACKTICK_OR_LINE_END, from); cursor.text.charAt(at) === '`'; ) {
    const found = runLength(cursor, at);
    if (found === length) return at;
    at = cursor.next(BACKTICK_OR_LINE_END, at + found);
  }
  return -1;
}

/** Whether nothing that is open could end inside the span, and so split it. */
function isWhole(cursor: Cursor, { paragraph }: Context, code: string, closer: number): boolean {
  if (paragraph.openBrackets > 0 && /[[\]]/.test(code)) return false;
  if ((paragraph.hasDollar && code.includes('$')) || (paragraph.hasTilde && code.includes('~'))) return false;
  if (!/(?<!(?<!\\)\\)\|/.test(code)) return true;
  return !paragraph.inTable && !isTableHeader(cursor, closer);
}

function isTableHeader(cursor: Cursor, from: number): boolean {
  const lineEnd = cursor.next(LINE_END, from);
  cursor.need(lineEnd + 2);
  const nextLine = lineEnd + (cursor.text.startsWith('\r\n', lineEnd) ? 2 : 1);
  // A head this long is no ordinary row. Reading all of it for each span would not be linear.
  LINE_HEAD.lastIndex = 0;
  const head = LINE_HEAD.exec(cursor.text.slice(nextLine, nextLine + 64))?.[0] ?? '';
  cursor.need(nextLine + head.length + 1);
  return head.length === 64 || (TABLE_RULE.test(head) && !/\S/.test(cursor.text.charAt(nextLine + head.length)));
}
