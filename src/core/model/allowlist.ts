import { parse } from 'tldts';
import { entryTarget } from './destinations.ts';
import type { AllowEntry, Control } from './schema.ts';
import { PUBLIC_MAIL, SHARED_HOSTS } from './shared-hosts.ts';
import { isOutsider } from './vocabulary.ts';

const isAtOrBelow = (host: string, domain: string): boolean => host === domain || host.endsWith(`.${domain}`);

/** The part that says who receives the data: no scheme, user name, port, path or final dot. */
function authority(target: string): string {
  const text = target.trim().toLowerCase();
  const afterScheme = text.replace(/^(?:[a-z*][a-z0-9+.-]*:)?\/\//, '');
  const [first = ''] = afterScheme.split(/[/?#]/, 1);
  return (afterScheme === text ? first : first.slice(first.lastIndexOf('@') + 1)).replace(/\.?(?::(?:\d+|\*))?$/, '');
}

function isPublicWildcard(domain: string, isMail: boolean): boolean {
  // Such as `*.example.*` or `*example.com`, which also matches `evilexample.com`.
  if (domain.includes('*') || domain === '') return true;
  const suffix = parse(domain, { allowPrivateDomains: true });
  const isReserved = ['internal', 'local', 'localhost', 'corp', 'lan'].includes(domain);
  if (suffix.domain === null && !suffix.isIp && !isReserved) return true;
  if (suffix.isIcann && PUBLIC_MAIL.has(suffix.domainWithoutSuffix ?? '')) return true;
  return !isMail && SHARED_HOSTS.some((shared) => isAtOrBelow(domain, shared) || isAtOrBelow(shared, domain));
}

/** Whether outsiders can read or own what an entry allows. Such an entry clears nothing. */
export function isPublicEntry(entry: AllowEntry): boolean {
  if (typeof entry !== 'string' && isOutsider(entry.readers)) return true;
  const target = authority(entryTarget(entry));
  if (target.includes('*')) {
    const isMail = target.includes('@');
    return isPublicWildcard(target.slice(target.lastIndexOf('@') + 1).replace(/^\*\./, ''), isMail);
  }
  return !target.includes('@') && SHARED_HOSTS.some((shared) => isAtOrBelow(target, shared));
}

/** The entry that keeps an allowlist from removing `send`, if it has one. */
export function publicEntryOf({ allow = [] }: Control): string | undefined {
  const entry = allow.find(isPublicEntry);
  return entry === undefined ? undefined : entryTarget(entry);
}
