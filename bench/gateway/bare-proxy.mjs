// The least that a proxy on the SDK can do: the baseline for the gateway's latency.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const client = new Client({ name: 'proxy', version: '1' });
await client.connect(new StdioClientTransport({ command: process.execPath, args: process.argv.slice(2) }));
const server = new Server({ name: 'proxy', version: '1' }, { capabilities: { tools: {} } });
for (const method of ['tools/list', 'tools/call'])
  server.setRequestHandler(method, (request) => client.request(request));
server.onclose = () => client.close();
await server.connect(new StdioServerTransport());
