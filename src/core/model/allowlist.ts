import { parse } from 'tldts';
import { entryTarget } from './destinations.ts';
import type { AllowEntry, Control } from './schema.ts';
import { OPEN_INBOXES, PUBLIC_MAIL, SHARED_HOSTS } from './shared-hosts.ts';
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
  if (domain === '') return true;
  const suffix = parse(domain, { allowPrivateDomains: true });
  const isReserved = ['internal', 'local', 'localhost', 'corp', 'lan'].includes(domain);
  if (suffix.domain === null && !suffix.isIp && !isReserved) return true;
  if (suffix.isIcann && PUBLIC_MAIL.has(suffix.domainWithoutSuffix ?? '')) return true;
  return !isMail && SHARED_HOSTS.some((shared) => isAtOrBelow(domain, shared) || isAtOrBelow(shared, domain));
}

function isPublicTarget(text: string): boolean {
  // A network such as 0.0.0.0/0 is a wildcard too.
  if (/^(?:0\.0\.0\.0|\[?::\]?)\/0$/.test(text)) return true;
  // `git@host:path` names a host, and proxies and mail servers take `.domain` and `@domain` for wildcards.
  const target = authority(text.replace(/^git@([^:/]+):.*/i, '$1')).replace(/^(?=[.@][^.]+\.|\.\w)/, '*');
  const isMail = target.includes('@');
  const domain = target.slice(target.lastIndexOf('@') + 1);
  // What follows the last label with a wildcard is all that is fixed: `*example.com` matches `evilexample.com`.
  if (target.includes('*')) return isPublicWildcard(domain.replace(/^.*\*[^.]*\.?/, ''), isMail);
  return (isMail ? OPEN_INBOXES : SHARED_HOSTS).some((shared) => isAtOrBelow(domain, shared));
}

/** Whether outsiders can read or own what an entry allows. Such an entry clears nothing. */
export function isPublicEntry(entry: AllowEntry): boolean {
  if (typeof entry !== 'string' && isOutsider(entry.readers)) return true;
  return entryTarget(entry)
    .split(/[\s,]+/)
    .some(isPublicTarget);
}

/** The entry that keeps an allowlist from removing `send`, if it has one. */
export function publicEntryOf({ allow = [] }: Control): string | undefined {
  const entry = allow.find(isPublicEntry);
  return entry === undefined ? undefined : entryTarget(entry);
}
