import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import manifest from '../../package.json' with { type: 'json' };
import type { Launch } from './launch.ts';
import type { ToolDefinition } from './traits.ts';

const MAX_PAGES = 1000;

export interface Connection {
  cwd: string;
  timeoutMs: number;
  /** The server speaks the older transport of server-sent events. */
  sse: boolean;
}

/** Why a server gave no list. The message holds nothing from the launch or from the server. */
export class ListError extends Error {}

export function transportFor(
  { command, args = [], env, url, headers }: Launch,
  { cwd, sse }: Omit<Connection, 'timeoutMs'>,
): Transport {
  if (command) return new StdioClientTransport({ command, args: [...args], env: { ...env }, cwd, stderr: 'ignore' });
  if (!url || !URL.canParse(url)) throw new ListError('it has neither a command nor a valid address');
  const options = { requestInit: { headers: { ...headers } } };
  return sse ? new SSEClientTransport(new URL(url), options) : new StreamableHTTPClientTransport(new URL(url), options);
}

async function readPages(client: Client, transport: Transport, timeout: number): Promise<ToolDefinition[]> {
  await client.connect(transport, { timeout });
  const tools = new Map<string, ToolDefinition>();
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  while (client.getServerCapabilities()?.tools) {
    if (cursors.has(cursor) || cursors.size >= MAX_PAGES) throw new ListError('its list of tools does not end');
    cursors.add(cursor);
    const page = await client.request(
      { method: 'tools/list', params: cursor === undefined ? {} : { cursor } },
      { timeout },
    );
    for (const { name, title, description, inputSchema, outputSchema, annotations } of page.tools)
      tools.set(name, { name, title, description, inputSchema, outputSchema, annotations });
    cursor = page.nextCursor;
    // An empty cursor is valid, though some servers end their list with one.
    if (cursor === undefined || (cursor === '' && cursors.has(cursor))) break;
  }
  return [...tools.values()];
}

/** Starts or reaches a server, lists its tools, calls none, and lets go of it. Throws `ListError`. */
export async function listTools(launch: Launch, connection: Connection): Promise<ToolDefinition[]> {
  const transport = transportFor(launch, connection);
  const client = new Client({ name: 'edgecut', version: manifest.version });
  const { timeoutMs } = connection;
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new ListError(`it gave no list in ${timeoutMs / 1000} s`)), timeoutMs);
  });
  try {
    return await Promise.race([readPages(client, transport, 2 * timeoutMs), late]);
  } catch (error) {
    if (error instanceof ListError) throw error;
    const { code, status, cause } = error as { code?: unknown; status?: unknown; cause?: { code?: unknown } };
    if (code === 'ENOENT') throw new ListError('its command is not installed');
    const detail = [status, cause?.code, code].find((value) => /^(-?\d{3,5}|[A-Z_]{3,40})$/.test(String(value)));
    throw new ListError(`it did not answer as an MCP server${detail ? ` (${detail})` : ''}`);
  } finally {
    clearTimeout(timer);
    await transport.close();
  }
}
