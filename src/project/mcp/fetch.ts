import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { markIntegers, restoreIntegers } from '../../wire/long-integers.ts';
import { Lines, MAX_MESSAGE_BYTES } from './lines.ts';

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];
const CERTIFICATES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];
const FOR_OTHER_PROGRAMS = ['NO_PROXY', 'no_proxy', 'ALL_PROXY', 'all_proxy', 'SSL_CERT_DIR', 'REQUESTS_CA_BUNDLE'];

/** What a server that is started here needs to reach the network as the user does. */
export const networkVariables = (): Record<string, string> =>
  Object.fromEntries(
    [...PROXIES, ...CERTIFICATES, ...FOR_OTHER_PROGRAMS].flatMap((name) => {
      const value = process.env[name];
      return value ? [[name, value]] : [];
    }),
  );

/** The message names the variable, and holds no value. */
export class CertificateFileError extends Error {}

function certificatesIn(variable: string): string {
  try {
    return readFileSync(process.env[variable] as string, 'utf8');
  } catch {
    throw new CertificateFileError(`the file that ${variable} names cannot be read`);
  }
}

/** Node's own `fetch` knows `NODE_EXTRA_CA_CERTS`, and none of the other variables. */
async function configuredFetch(): Promise<Fetch> {
  const { env } = process;
  if (!env.SSL_CERT_FILE && !PROXIES.some((name) => env[name])) return fetch;
  const undici = await import('undici');
  const extra = CERTIFICATES.flatMap((name) => (env[name] ? certificatesIn(name) : []));
  const tls = { ca: [...rootCertificates, ...extra] };
  const listed = env.no_proxy ?? env.NO_PROXY ?? '';
  const noProxy = listed === '*' ? listed : `localhost,127.0.0.1,[::1],${listed}`;
  const dispatcher = new undici.EnvHttpProxyAgent({ noProxy, connect: tls, requestTls: tls, proxyTls: tls });
  return (url, init) => undici.fetch(url, { ...(init as object), dispatcher }) as Promise<never>;
}

/** Marks long integers in a body, and ends it when one message is too large. */
function marking(isEventStream: boolean): TransformStream<string, string> {
  const lines = new Lines();
  const mark = (line: string): string => (!isEventStream || line.startsWith('data:') ? markIntegers(line) : line);
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      const whole = lines.push(chunk);
      for (const line of whole) size = isEventStream && line.length < 2 ? 0 : size + line.length + 1;
      if (size > MAX_MESSAGE_BYTES) throw new RangeError('A message is too large.');
      if (whole.length > 0) controller.enqueue(`${whole.map(mark).join('\n')}\n`);
    },
    flush: (controller) => controller.enqueue(mark(lines.rest)),
  });
}

/** The same response, with its text passed through `change`. */
export function withBodyThrough(response: Response, change: TransformStream<string, string>): Response {
  if (!response.body) return response;
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(change);
  const headers = [...response.headers].filter(([name]) => name !== 'content-length');
  return new Response(body.pipeThrough(new TextEncoderStream()), { status: response.status, headers });
}

let configured: Promise<Fetch> | undefined;

/** `fetch` for MCP servers and their sign-in: through the user's proxy, with long integers kept whole. */
export const serverFetch: Fetch = async (url, init = {}) => {
  configured ??= configuredFetch();
  const { body } = init;
  const isMessage = typeof body === 'string' && body.includes('"jsonrpc"');
  const response = await (await configured)(url, isMessage ? { ...init, body: restoreIntegers(body) } : init);
  const isEventStream = /event-stream/i.test(response.headers.get('content-type') ?? '');
  return response.status === 200 && (isMessage || isEventStream)
    ? withBodyThrough(response, marking(isEventStream))
    : response;
};
