import type { AllowEntry } from './schema.ts';

export const entryTarget = (entry: AllowEntry): string => (typeof entry === 'string' ? entry : entry.to);

/**
 * Whether an allowlist entry names a host, address or name, in any letter case. `*.domain` is any host below the
 * domain, and `*@domain` is any address at exactly that domain. Pass one bare value: this parses no URL and no list.
 */
export function matchesEntry(entry: AllowEntry, value: string): boolean {
  const pattern = entryTarget(entry).toLowerCase();
  const candidate = value.toLowerCase();
  if (pattern === '*') return true;
  if (!pattern.startsWith('*.') && !pattern.startsWith('*@')) return candidate === pattern;
  if (!candidate.endsWith(pattern.slice(1))) return false;
  const wildPart = candidate.slice(0, 1 - pattern.length);
  // `%` and `!` are left out of addresses because mail relays may route on them.
  return (pattern[1] === '.' ? /^[a-z0-9_][a-z0-9_.-]*$/ : /^[a-z0-9_.+'=-]+$/).test(wildPart);
}
