import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { messageOf, usageError } from '../../core/errors.ts';
import { type Context, createContext, log, type ProxyOptions } from './context.ts';
import { createProxy } from './server.ts';

const SWEEP_EVERY_MS = 6 * 60 * 60 * 1000;
const GRACE_MS = 25_000;
const BACKLOG = 4096;
const UNMEDIATED = 'Every conversation counts as having read untrusted text, since runtime.mediated is not set.';
const SHARED =
  'Conversations with one API key share what they have read, unless each sends an x-edgecut-conversation id.';

function describe({ guarded, auditOnly, isMediated, trustsNewPrompts, token, upstream }: Context): string[] {
  const [file] = guarded.files;
  const session = guarded.session === 'edgecut-proxy' ? '' : `the session ${guarded.session} of `;
  return [
    file
      ? `Enforcing ${session}${file}.`
      : 'There is no threat model, so each tool that edgecut does not know needs approval.',
    ...(auditOnly ? ['This is --audit-only: nothing is held.'] : []),
    ...(auditOnly || trustsNewPrompts ? [] : [isMediated ? SHARED : UNMEDIATED]),
    ...(/\/v1$/.test(upstream.shown)
      ? ["The upstream ends in /v1, so leave /v1 out of the application's base URL."]
      : []),
    ...(process.env.HTTPS_PROXY || process.env.https_proxy ? ['It connects directly, and ignores HTTPS_PROXY.'] : []),
    ...(token ? ['The approval routes are on.'] : []),
  ];
}

export async function runProxy(options: ProxyOptions & { host: string; port: number }): Promise<void> {
  const token = process.env.EDGECUT_PROXY_TOKEN || undefined;
  if (token && token.length < 16) throw usageError('EDGECUT_PROXY_TOKEN must have at least 16 characters.');
  const context = await createContext(options, token);
  const { store, places, upstream } = context;
  const server = createProxy(context).listen({ port: options.port, host: options.host, backlog: BACKLOG });
  await once(server, 'listening').catch(async (error) => {
    await store.close();
    throw usageError(`Cannot listen on ${options.host}:${options.port} (${error.code}). Choose another with --port.`);
  });
  const { address, family, port } = server.address() as AddressInfo;
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  for (const line of describe(context)) log(line);
  log(`Listening on http://${family === 'IPv6' ? `[${address}]` : address}:${port} for ${upstream.shown}`);

  const sweep = (): Promise<void> => store.sweep().catch((error) => log(messageOf(error)));
  const sweeping = sweep();
  setInterval(sweep, SWEEP_EVERY_MS).unref();

  await stopped;
  // Open replies get time to end. A second signal ends them at once.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.closeAllConnections());
  setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
  setInterval(() => server.closeIdleConnections(), 100).unref();
  await Promise.all([once(server.close(), 'close'), sweeping]);
  await Promise.all([places.log.write(), store.close()]);
}
