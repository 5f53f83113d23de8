import { GuardError } from '../limits.ts';

export type HostCheck = (host: string, port?: string) => boolean;

const ENTRY = /^(\*\.)?([^\s/\\:@?#*%]+|\[[\da-f:]+\])(?::(\d{1,5}))?$/i;

function parseEntry(entry: string): HostCheck {
  const [, wildcard, name, port] = ENTRY.exec(entry) ?? [];
  if (!name || !URL.canParse(`https://${name}`)) {
    throw new GuardError(
      'ERR_INVALID',
      `\`${entry}\` is no host. Write \`example.com\`, \`*.example.com\` or \`example.com:8443\`, with no scheme or path.`,
    );
  }
  const { hostname } = new URL(`https://${name}`);
  return (host, usedPort) =>
    (port === undefined || port === usedPort) && (wildcard ? host.endsWith(`.${hostname}`) : host === hostname);
}

/** An entry without a port allows every port. `*.example.com` allows the hosts below `example.com`, but not itself. */
export function hostCheck(entries: readonly string[]): HostCheck {
  if (!Array.isArray(entries)) throw new GuardError('ERR_INVALID', '`allowHosts` must be a list of hosts.');
  const checks = entries.map(parseEntry);
  return (host, port) => checks.some((allows) => allows(host.toLowerCase(), port));
}
