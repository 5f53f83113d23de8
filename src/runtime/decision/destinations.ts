import { matchesEntry } from '../../core/model/destinations.ts';
import type { Destination } from './policy.ts';

// Deliberately narrower than any mail or URL parser: whatever two parsers might read differently (user info,
// backslashes, quoted or routed local parts, lists, escapes or non-ASCII in a host) matches nothing.
export const ADDRESS = /^[\w.+'-]+@[a-z0-9.-]+$/i;
const WEB_URL = /^(?:[Hh][Tt]{2}[Pp][Ss]?:\/\/)?([A-Za-z0-9][A-Za-z0-9.-]*(?::\d{1,5})?)([/?#][^\s\\,;|<>"\p{Cc}]*)?$/u;

/** `toLowerCase` would turn the Kelvin sign into `k`. */
export const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export const withoutScheme = (text: string): string => text.replace(/^https?:\/\//i, '');

/** The path, query and fragment of a URL. */
export const tailOf = (value: string): string => WEB_URL.exec(value)?.[2] ?? '';

const hostAndPath = (entry: string): string[] => /^([^/]*)(.*?)\/?$/s.exec(withoutScheme(entry))?.slice(1) ?? [];

/** An entry that clears is read narrowly. */
function clears(entry: string, value: string): boolean {
  if (entry === value) return !entry.includes('*');
  if (entry.includes('@')) return ADDRESS.test(value) && matchesEntry(entry, value);
  // A name without a dot, such as a channel's, is no host.
  if (!/[.:]/.test(entry)) return false;
  const [, host, tail = ''] = WEB_URL.exec(value) ?? [];
  if (host === undefined || (/^https:/i.test(entry) && /^http:/i.test(value))) return false;
  const [entryHost = '', entryPath = ''] = hostAndPath(entry);
  return matchesEntry(entryHost, host) && (entryPath === '' || tail === entryPath || tail === `${entryPath}/`);
}

/** Who receives the data, however that is spelt: no scheme, port, path, final dot, or `+tag` in an address. */
function receiverOf(target: string): string {
  const [authority = ''] = withoutScheme(target).split(/(?<=.)[/?#]/, 1);
  return authority.replace(/\.?(?::(?:\d+|\*))?$/, '').replace(/^([^+@]+)\+[^@]*@/, '$1@');
}

/** An entry that outsiders read is read widely. A bare `*` narrows nothing, since every other entry is more specific. */
const exposes = (entry: string, value: string): boolean => matchesEntry(receiverOf(entry), receiverOf(value));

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
