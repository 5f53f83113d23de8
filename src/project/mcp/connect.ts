import {
  Client,
  type ClientCapabilities,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import manifest from '../../../package.json' with { type: 'json' };
import { ChildTransport } from './child-transport.ts';
import { CertificateFileError, serverFetch } from './fetch.ts';
import type { ResolvedLaunch } from './launch.ts';
import { SignIn, SignInNeeded } from './oauth.ts';

const PROBE_TIMEOUT_MS = 8_000;
const UNTRUSTED = /^(?:UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)_|DEPTH_ZERO_SELF_SIGNED_|SELF_SIGNED_)[A-Z_]+$/;

type Mode = 'legacy' | 'auto';

/** Why a server gave no answer. The message holds nothing from the launch or from the server. */
export class ServerError extends Error {}

export const needsSignIn = (error: unknown): boolean =>
  error instanceof SignInNeeded ||
  error instanceof UnauthorizedError ||
  [(error as { status?: unknown })?.status, (error as { code?: unknown })?.code].includes(401);

/**
 * Describes a failure by its code alone, since its message may repeat a credential.
 * @param signIn The command that signs in to this server.
 */
export function failureOf(error: unknown, signIn: string): ServerError {
  if (error instanceof ServerError) return error;
  if (needsSignIn(error))
    return new ServerError(`it wants a sign-in. Give it a token in \`headers\`, or run this in a terminal: ${signIn}`);
  for (let inner = error, depth = 0; inner instanceof Error && depth < 5; inner = inner.cause, depth++) {
    if (inner instanceof CertificateFileError) return new ServerError(inner.message);
    const { code = '' } = inner as NodeJS.ErrnoException;
    if (UNTRUSTED.test(code))
      return new ServerError(`its certificate is not trusted (${code}). Name your authority's file in SSL_CERT_FILE`);
  }
  const { code, status, cause } = error as { code?: unknown; status?: unknown; cause?: { code?: unknown } };
  if (code === 'ENOENT') return new ServerError('its command is not installed');
  const detail = [status, cause?.code, code].find((value) => /^(-?\d{3,5}|[A-Z_]{3,40})$/.test(String(value)));
  return new ServerError(`it did not answer as an MCP server${detail ? ` (${detail})` : ''}`);
}

export function httpTransport(
  { launch: { url = '', headers }, sse }: ResolvedLaunch,
  authProvider?: SignIn,
): SSEClientTransport | StreamableHTTPClientTransport {
  const options = { requestInit: { headers: { ...headers } }, fetch: serverFetch, authProvider };
  return sse ? new SSEClientTransport(new URL(url), options) : new StreamableHTTPClientTransport(new URL(url), options);
}

/** @param state The state folder, which holds the sign-ins. */
export function transportFor(server: ResolvedLaunch, state: string, stderr: 'inherit' | 'ignore'): Transport {
  const { command, url } = server.launch;
  if (command) return new ChildTransport(server.launch, server.cwd, stderr);
  if (!url || !URL.canParse(url)) throw new ServerError('it has neither a command nor a valid address');
  const signIn = new SignIn(state, url, server.oauth);
  return httpTransport(server, signIn.tokens() && signIn);
}

interface ConnectOptions {
  timeout: number;
  capabilities?: ClientCapabilities;
  /** Sets handlers before the first message. */
  prepare?(client: Client): void;
}

export async function connect(transport: Transport, mode: Mode, options: ConnectOptions): Promise<Client> {
  const { timeout, capabilities, prepare } = options;
  const client = new Client(
    { name: 'edgecut', version: manifest.version },
    { capabilities, versionNegotiation: { mode } },
  );
  prepare?.(client);
  await client.connect(transport, { timeout });
  return client;
}

/**
 * Connects in whichever revision the server speaks. Over HTTP, a server of both may serve the older one in part. On
 * stdio, a probe for the newer one may meet silence, while the older handshake is answered or refused at once.
 */
export async function negotiate(newTransport: () => Transport, options: ConnectOptions): Promise<Client> {
  const transport = newTransport();
  const isLocal = transport instanceof ChildTransport;
  try {
    const timeout = isLocal ? options.timeout : Math.min(options.timeout, PROBE_TIMEOUT_MS);
    return await connect(transport, isLocal ? 'legacy' : 'auto', { ...options, timeout });
  } catch (error) {
    if (isLocal && !(error instanceof ProtocolError)) throw error;
    return connect(newTransport(), isLocal ? 'auto' : 'legacy', options);
  }
}
