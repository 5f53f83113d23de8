// A server with the tools of a JSON file. A call returns the text that it was given under `_meta.result`.
import { readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const tools = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const server = new Server({ name: 'upstream', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools }));
server.setRequestHandler('tools/call', ({ params }) => ({
  content: [{ type: 'text', text: params._meta?.result ?? 'done' }],
}));
await server.connect(new StdioServerTransport());
