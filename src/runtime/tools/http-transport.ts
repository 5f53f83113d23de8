import type { LookupFunction } from 'node:net';

export interface HttpRequest {
  url: URL;
  /** The host's addresses, already checked. Connect to one of these, and never look the name up again. */
  addresses: readonly string[];
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  /** With names in lower case. */
  headers: Record<string, string | string[] | undefined>;
  body: string | AsyncIterable<Uint8Array>;
}

/** Makes one GET request, and follows no redirect. */
export type HttpTransport = (request: HttpRequest) => Promise<HttpResponse>;

/** Gives the IP addresses of a host name. */
export type Resolver = (hostname: string) => Promise<string[]>;

export const systemResolver: Resolver = async (hostname) => {
  const { lookup } = await import('node:dns/promises');
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
};

export const networkTransport: HttpTransport = async ({ url, addresses, signal }) => {
  const { Client } = await import('undici');
  signal.throwIfAborted();
  const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  const lookup: LookupFunction = (_hostname, _options, done) => done(null, found);
  // A client of its own, so that no pooled connection or proxy setting leads anywhere else.
  const client = new Client(url.origin, { connect: { lookup, autoSelectFamily: true } });
  signal.addEventListener('abort', () => client.destroy(() => {}), { once: true });
  const { statusCode, headers, body } = await client.request({
    method: 'GET',
    path: url.pathname + url.search,
    headers: { 'user-agent': 'edgecut', 'accept-encoding': 'identity' },
  });
  // The body of a redirect is never read, and closing the client makes it fail.
  body.on('error', () => {});
  return { status: statusCode, headers, body };
};
