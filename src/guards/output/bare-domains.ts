import { TOP_LEVEL_DOMAIN } from './addresses.ts';
import type { Context } from './context.ts';
import { type Cursor, WORD_END } from './cursor.ts';

const NAME_CHARACTER = /[^\p{Z}\p{P}\p{Cc}<>]|[.-]/u;
const MAX_NAME = 253;
/** As in `.co.uk`. Once the last dot is an entity, the label before it ends a name of its own. */
const MORE_SUFFIXES = new RegExp(`(?:${TOP_LEVEL_DOMAIN}){0,4}`, 'iy');
const GOES_ON = /\.[a-z\d]|@[a-z\d-]{1,63}\.[a-z]/iy;
const PATH = /(?::\d{1,5})?[/?#][\p{P}\p{S}]{0,16}(?:[^\s\p{P}\p{S}]|(?<=[\p{P}\p{S}]{16}))/uy;

function nameStart(text: string, context: Context, dot: number): number {
  const { lastName, offset } = context;
  let start = dot;
  while (dot - start < MAX_NAME && offset + start !== lastName.dot && NAME_CHARACTER.test(text.charAt(start - 1)))
    start--;
  if (offset + start === lastName.dot) start = Math.max(lastName.start - offset, dot - MAX_NAME);
  context.lastName = { start: offset + start, dot: offset + dot };
  return start;
}

/**
 * At the last dot of a bare name. Names such as `README.md` and `example.com` stay. One that can carry data, in a
 * path or a subdomain, gets its dot written as an entity: it reads the same and is no link.
 */
export function bareDomain(cursor: Cursor, context: Context, at: number, suffix: string): void {
  const { text } = cursor;
  cursor.next(WORD_END, at);
  const suffixEnd = at + suffix.length;
  const moreSuffixes = cursor.match(MORE_SUFFIXES, suffixEnd)?.[0] ?? '';
  const end = suffixEnd + moreSuffixes.length;
  cursor.position = at + 1;
  if (context.offset + at < context.addressUntil || cursor.match(GOES_ON, end)) return;
  const start = nameStart(text, context, at);
  const name = text.slice(start, end);
  const carriesData = start < at && (cursor.match(PATH, end) || /[^.]\.[^.]/.test(text.slice(start, at)));
  const isPathOrMail = /[@/]/.test(text.charAt(start - 1)) && !/\p{S}/u.test(name);
  if (!carriesData || isPathOrMail || context.policy.allows(name)) return;
  context.report('address', start, end);
  cursor.replace(at, at + 1, '&#46;');
}
