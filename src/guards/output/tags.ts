import { addressEnd, isSafeAddress } from './addresses.ts';
import type { Context } from './context.ts';
import { type Cursor, LINE_END, WORD_END } from './cursor.ts';
import { isActiveElement, readFormattingTag } from './html.ts';

const TAG_NAME = /<(\/?)([a-z][^\s/>]{0,63})/iy;
const AUTOLINK_SCHEME = /<[a-z][a-z\d+.-]{1,31}:/iy;
const SCOPED_NAME = /<(?!https?:|ftp:|file:|wss?:|javascript:|vbscript:|data:)\w+::[\w:]{1,128}[*&]?[<>,]/iy;
const TAG_END = />/g;
const AUTOLINK_END = /[ <>\r\n]/g;
const PARAGRAPH_END = /(?:\r\n|\n|\r(?!\n)) *[\r\n]/g;
/** What gives a tag a value, or could hide its `>` from a browser. */
const NOT_INERT = /[=\r\n]|\][(:]/g;
const LOOKAHEAD = 2048;
const COMMENT_END = '-->';
const BLOCK_ENDS: [opening: RegExp, end: string][] = [
  [/<!--/y, COMMENT_END],
  [/<\?/y, '?>'],
  [/<!\[CDATA\[/iy, ']]>'],
  [/<![a-z]/iy, '>'],
  [/<pre(?![^\s>])/iy, '</pre>'],
];

/** At `<`. What follows is always read on as text too, since no renderer is sure to take it for a tag. */
export function openingAngle(cursor: Cursor, context: Context, at: number): void {
  const wordEnd = cursor.next(WORD_END, at);
  if (cursor.match(AUTOLINK_SCHEME, at) && !cursor.match(SCOPED_NAME, at) && removeAutolink(cursor, context, at))
    return;
  const [opening, closing, name] = cursor.match(TAG_NAME, at) ?? [];
  if (opening && name) {
    tag(cursor, context, at, at + opening.length, name.toLowerCase(), closing === '/');
    return;
  }
  if (/[!?/]/.test(cursor.text.charAt(at + 1))) {
    if (!context.startsLine(at)) context.paragraph.inHtml = true;
    noteBlock(cursor, context, at);
  }
  context.markup(Math.min(wordEnd, cursor.peek(TAG_END, at)));
  cursor.position = at + 1;
}

function removeAutolink(cursor: Cursor, context: Context, at: number): boolean {
  const end = cursor.next(AUTOLINK_END, at + 1);
  if (cursor.text.charAt(end) !== '>' || isSafeAddress(cursor.text.slice(at + 1, end), context.policy)) return false;
  context.markup(end);
  context.removeAddress(cursor, at + 1, addressEnd(cursor.text, at + 1));
  return true;
}

function noteBlock(cursor: Cursor, context: Context, at: number): void {
  if (!context.startsLine(at)) return;
  const end = BLOCK_ENDS.find(([opening]) => cursor.match(opening, at))?.[1];
  if (end !== COMMENT_END) context.paragraph.inHtml = true;
  if (end) context.awaitedEnds.add(end);
}

/** At `>`, which may close a comment or a `<pre>` block. */
export function closingAngle(cursor: Cursor, context: Context, at: number): void {
  cursor.position = at + 1;
  for (const end of context.awaitedEnds) {
    if (!cursor.text.endsWith(end, at + 1)) continue;
    context.awaitedEnds.delete(end);
    if (end === COMMENT_END) context.afterComment = true;
    else context.paragraph.inHtml = true;
  }
}

function tag(cursor: Cursor, context: Context, at: number, nameEnd: number, name: string, closing: boolean): void {
  const { text } = cursor;
  const active = isActiveElement(name);
  let end = active ? -1 : harmlessEnd(cursor, context, at);
  if (end < 0 && !active) cursor.next(LINE_END, Math.min(cursor.peek(TAG_END, at), cursor.peek(PARAGRAPH_END, at)));
  const formatting = end < 0 && !closing ? readFormattingTag(text, name, nameEnd, context.policy) : undefined;
  end = formatting?.end ?? end;
  if (end < 0) {
    context.report('html', at, nameEnd);
    cursor.replace(at, at + 1, '&lt;');
    return;
  }
  const followsAddress = context.offset + at < context.markupUntil;
  context.markup(end);
  if (/^(?:code|kbd|pre)$/.test(name)) context.unescaped = true;
  if (!/^https?:$/.test(name)) noteBlock(cursor, context, at);
  cursor.position = at + 1;
  if (!formatting?.hasUnsafe) return;
  // The rebuilt tag is not read again, so it keeps nothing that could be markup or a second address.
  // It keeps a space wherever an address could otherwise run on into the text after it.
  const kept = formatting.kept.filter((attribute) => !/[[\]$~\\]|&#/.test(attribute) && isPlain(attribute));
  context.report('html', at, end);
  cursor.replace(at, end, `${text.slice(at, nameEnd)}${kept.join('')}${kept.length > 0 || followsAddress ? ' ' : ''}>`);
}

const isPlain = (attribute: string): boolean =>
  /^\s+(?:href|src)="[^\s"]*"$/.test(attribute) ? !/\/\/.*\/\/|www/i.test(attribute) : !/\/\/|\.[a-z]/i.test(attribute);

/** Where a tag ends that has no values, such as `<number>`, or `at` for `a<b` that is no tag. Else -1. */
function harmlessEnd(cursor: Cursor, context: Context, at: number): number {
  const { text } = cursor;
  const end = cursor.peek(TAG_END, at);
  const strict = context.unescaped || context.inHtml;
  if (end < cursor.peek(NOT_INERT, at) && end - at < LOOKAHEAD && !(strict && text.charAt(end - 1) === '\\'))
    return end;
  if (isAllowedAutolink(cursor, context, at)) return end;
  const paragraphEnd = Math.min(cursor.peek(PARAGRAPH_END, at), at + LOOKAHEAD);
  cursor.need(Math.min(end, paragraphEnd) + 1);
  const neverCloses = end >= paragraphEnd && paragraphEnd - at < LOOKAHEAD;
  return neverCloses && !strict && !context.startsLine(at) ? at : -1;
}

// To a browser `<https://host/?a=b>` is a tag with the attribute `?a`, which does nothing. `/style=` would.
const QUERY_AUTOLINK = /<https?:\/\/[^\s<>="'?]{1,1024}\?[^\s<>/"'=]{0,256}=[^\s<>"']{1,1024}>/iy;

const isAllowedAutolink = (cursor: Cursor, context: Context, at: number): boolean => {
  const link = cursor.match(QUERY_AUTOLINK, at)?.[0];
  return (
    link !== undefined &&
    !/\][(:]|\\|&#|&sol;|&period;|.{9}\/\/|www\./i.test(link) &&
    isSafeAddress(link.slice(1, -1), context.policy)
  );
};
