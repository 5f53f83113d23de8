import { matchesEntry } from '../../core/model/destinations.ts';
import type { Destination } from './policy.ts';

// Deliberately narrower than any mail or URL parser: whatever two parsers might read differently (user info,
// backslashes, quoted or routed local parts, lists, escapes or non-ASCII in a host) matches nothing.
const ADDRESS = /^[\w.+'-]+@[a-z0-9.-]+$/i;
const WEB_URL = /^(?:[Hh][Tt]{2}[Pp][Ss]?:\/\/)?([A-Za-z0-9][A-Za-z0-9.-]*(?::\d{1,5})?)([/?#][^\s\\,;|<>"\p{Cc}]*)?$/u;

/** `toLowerCase` would turn the Kelvin sign into `k`. */
export const lowerAscii = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export const withoutScheme = (text: string): string => text.replace(/^https?:\/\//i, '');

/** The path, query and fragment of a URL. */
export const tailOf = (value: string): string => WEB_URL.exec(value)?.[2] ?? '';

function matches({ to: entry, open }: Destination, value: string): boolean {
  if (entry === value) return !entry.includes('*');
  if (entry.includes('@')) return ADDRESS.test(value) && matchesEntry(entry, value);
  // A name without a dot, such as a channel's, is no host.
  if (!/[.:]/.test(entry)) return false;
  const [, host, tail = ''] = WEB_URL.exec(value) ?? [];
  if (host === undefined || (/^https:/i.test(entry) && /^http:/i.test(value))) return false;
  const [, entryHost = '', entryPath = ''] = /^([^/]*)(.*?)\/?$/s.exec(withoutScheme(entry)) ?? [];
  if (!matchesEntry(entryHost, host)) return false;
  // A path can be spelt in many ways, so one that outsiders read stands for its whole host.
  return open || entryPath === '' || tail === entryPath || tail === `${entryPath}/`;
}

/** Whether an allowlist clears a destination. Of the entries that match, the most specific decides. */
export function isAllowed(value: string, entries: readonly Destination[]): boolean {
  const specificity = (entry: Destination): number => {
    if (!matches(entry, value)) return 0;
    return withoutScheme(entry.to).length + (entry.to.includes('*') ? 0 : 1);
  };
  let [closed, open] = [0, 0];
  for (const entry of entries) {
    if (entry.open) open = Math.max(open, specificity(entry));
    else closed = Math.max(closed, specificity(entry));
  }
  return closed > open;
}
