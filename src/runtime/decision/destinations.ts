import { allowsAddress, allowsWeb, matchesPattern, parseEntry, receiverOf } from '../../allowlist/entry.ts';
import type { Destination } from './policy.ts';
import { UnicodePattern } from './unicode-pattern.ts';

// Deliberately narrower than any mail or URL parser: whatever two parsers might read differently (user info,
// backslashes, quoted or routed local parts, lists, escapes or non-ASCII in a host) matches nothing.
export const ADDRESS = /^[\w.+'-]+@[a-z0-9.-]+$/i;
const WEB_URL = new UnicodePattern(
  String.raw`^(?:[Hh][Tt]{2}[Pp][Ss]?:\/\/)?([A-Za-z0-9][A-Za-z0-9.-]*(?::\d{1,5})?)([/?#][^\s\\,;|<>"\p{Cc}]*)?$`,
);

export const withoutScheme = (text: string): string => text.replace(/^https?:\/\//i, '');

/** The path, query and fragment of a URL. */
export const tailOf = (value: string): string => WEB_URL.match(value)?.[2] ?? '';

/** An entry that clears is read narrowly. */
function clears(text: string, value: string): boolean {
  if (text === value) return !text.includes('*');
  const entry = parseEntry(text);
  if (entry.kind !== 'host') return ADDRESS.test(value) && allowsAddress(entry, value);
  const [, authority, tail = ''] = WEB_URL.match(value) ?? [];
  const [host, port] = authority?.split(':') ?? [];
  return host !== undefined && allowsWeb(entry, { host, port, tail, scheme: /^https?(?=:\/\/)/i.exec(value)?.[0] });
}

/** An entry that outsiders read is read widely. A bare `*` narrows nothing, since every other entry is more specific. */
const exposes = (entry: string, value: string): boolean => matchesPattern(receiverOf(entry), receiverOf(value));

/** Whether an allowlist clears a destination. Of the entries that match, the most specific decides. */
export function isAllowed(value: string, entries: readonly Destination[]): boolean {
  const specificity = (entry: Destination): number => {
    if (!(entry.open ? exposes : clears)(entry.to, value)) return 0;
    return withoutScheme(entry.to).length + (entry.to.includes('*') ? 0 : 1);
  };
  let [closed, open] = [0, 0];
  for (const entry of entries) {
    if (entry.open) open = Math.max(open, specificity(entry));
    else closed = Math.max(closed, specificity(entry));
  }
  return closed > open;
}
