import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createServer as createTlsServer } from 'node:tls';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { acceptedNames } from '../../src/enforce/gateway/names.ts';
import { markIntegers, restoreIntegers } from '../../src/wire/long-integers.ts';
import { CLI, edgecutLater } from './later.ts';
import { eventually, fixture, newClient, newProject, REVISIONS, serveLocally, TOKEN, textOf } from './support.ts';

const reads = (...names) => ({ edgecut: 1, tools: Object.fromEntries(names.map((name) => [name, { effects: [] }])) });
const namesOf = async (client) => (await client.listTools()).tools.map(({ name }) => name);
const LONG = '{"id":1234567890123456789,"list":[-9223372036854775808],"text":"a \\" 1234567890123456789"}';
const HELLO = '{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}';
const rpc = (id, method, params) => `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`;

test('long integers pass digit for digit, both ways, over stdio', async () => {
  const project = newProject({ plain: { tools: ['get'] } }, reads('get'));
  const child = spawn(process.execPath, [CLI, 'gateway', '--config', project.config], { env: { HOME: project.root } });
  onTestFinished(async () => void (await once(child.stdin.end() && child, 'exit')));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.write(`${rpc(1, 'initialize', HELLO)}\n`);
  await lines.next();
  child.stdin.write(`${rpc(2, 'tools/call', `{"name":"get","arguments":{"act":"mirror","of":${LONG}}}`)}\n`);
  expect((await lines.next()).value).toContain(LONG);
});

test('and over HTTP on both sides', async () => {
  const url = await serveLocally(async (request) => {
    const text = await request.text();
    const { id, method } = text ? JSON.parse(text) : {};
    const result = {
      initialize:
        '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}',
      'tools/list': '{"tools":[{"name":"get","inputSchema":{"type":"object"}}]}',
      'tools/call': `{"content":[],"structuredContent":${text}}`,
    }[method];
    if (!result) return new Response(null, { status: id === undefined && text ? 202 : 405 });
    const event = `id: 1234567890123456789\ndata: {"jsonrpc":"2.0","id":${id},"result":${result}}\n\n`;
    return new Response(event, { headers: { 'content-type': 'text/event-stream' } });
  });
  const address = await newProject({ remote: { url } }, reads('get')).listen();
  const accept = 'application/json, text/event-stream';
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json', accept };
  const hello = await fetch(address, { method: 'POST', headers, body: rpc(1, 'initialize', HELLO) });
  headers['mcp-session-id'] = hello.headers.get('mcp-session-id');
  const body = rpc(2, 'tools/call', `{"name":"get","arguments":${LONG}}`);
  expect(await (await fetch(address, { method: 'POST', headers, body })).text()).toContain(LONG);
});

test('marking changes no JSON, and leaves no integer that would be rounded', () => {
  const item = fc.oneof(
    fc.json(),
    fc.bigInt().map(String),
    fc.bigInt().map((n) => JSON.stringify(`\\"${n}\\`)),
  );
  fc.assert(
    fc.property(fc.array(item), (items) => {
      const parsed = JSON.parse(markIntegers(`[${items}]`));
      const exact = items.map((text) => (/^-?\d+$/.test(text) ? text : JSON.stringify(JSON.parse(text))));
      expect(restoreIntegers(JSON.stringify(parsed))).toBe(`[${exact}]`);
    }),
  );
});

test('an odd tool is mended or left out, and its server stays', async () => {
  const tools = [
    'sound',
    { name: 'no_type', inputSchema: { oneOf: [{ type: 'object' }] }, description: null },
    { name: 'no_schema', inputSchema: null, outputSchema: 'text' },
    { name: 7 },
  ];
  const client = await newProject({ plain: { tools } }).open();
  expect(await namesOf(client)).toEqual(['sound', 'no_type', 'no_schema']);
});

test('a tool is offered under a name that clients accept, and called by its own', async () => {
  const project = newProject({ 'a.us': { tools: ['get.time'] }, 'a.eu': { tools: ['get.time'] } }, reads('get.time'));
  const client = await project.open();
  expect(await namesOf(client)).toEqual(['get_time', 'a_eu__get_time']);
  expect(textOf(await client.callTool({ name: 'get_time' }))).toBe('ran get.time');
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.oneof(fc.string({ maxLength: 90, size: 'max' }), fc.stringMatching(/^[a._]{0,2}$/))),
      (own) => {
        const names = [...acceptedNames(new Map(own.map((name) => [`s/${name}`, name]))).values()];
        expect(new Set(names.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(own.length);
      },
    ),
  );
});

test('a command may hold its arguments', async () => {
  const project = newProject({ plain: { tools: ['get'] } });
  const command = `"${process.execPath}" ${fixture('plain-server.mjs')} ${join(project.root, 'plain.json')}`;
  writeFileSync(project.config, JSON.stringify({ mcpServers: { plain: { command } } }));
  expect(await namesOf(await project.open())).toEqual(['get']);
});

test('once a server announces a change, its tools wait for the new list', async () => {
  const project = newProject({ plain: { tools: ['get'] } }, reads('get'));
  const client = await project.open();
  await client.listTools();
  project.setServer('plain', { tools: ['get'], listless: true });
  await client.callTool({ name: 'get', arguments: { act: 'announce' } });
  expect(textOf(await client.callTool({ name: 'get' }))).toContain('has not listed them again');
  project.setServer('plain', { tools: ['get'] });
  expect(textOf(await client.callTool({ name: 'get' }))).toBe('ran get');
});

test('a flood of log messages is cut short, and the call is answered', async () => {
  const client = await newProject({ plain: { tools: ['get'] } }, reads('get')).open();
  const logged = [];
  client.setNotificationHandler('notifications/message', ({ params }) => void logged.push(params.data));
  expect(textOf(await client.callTool({ name: 'get', arguments: { act: 'flood' } }))).toBe('flooded');
  await eventually(async () => {
    await client.callTool({ name: 'get', arguments: { act: 'log' } });
    expect(logged).toContain('hello');
  });
  expect(logged.length).toBeLessThan(5000);
});

test("servers hear of the client's MCP Apps, and get the proxy variables", async () => {
  const project = newProject({ plain: { tools: ['get'] } }, reads('get'));
  const apps = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } };
  const client = newClient(REVISIONS[0], undefined, { extensions: { ...apps, 'example.com/other': {} } });
  await project.overStdio(client, { HTTPS_PROXY: 'http://127.0.0.1:1' });
  expect(textOf(await client.callTool({ name: 'get', arguments: { act: 'env' } }))).toContain('HTTPS_PROXY');
  expect(project.received('plain', 'initialize')[0].params.capabilities.extensions).toEqual(apps);
});

test('a form that Codex declines by itself leaves the question open', async () => {
  const project = newProject({ plain: { tools: ['delete_all'] } });
  const client = await project.overStdio(
    newClient(REVISIONS[0], () => ({ action: 'decline' }), {}, 'codex-mcp-client'),
  );
  const refusal = textOf(await client.callTool({ name: 'delete_all' }));
  expect(refusal).not.toContain('the user declined');
  expect(project.run(/edgecut (gateway approve .*)/.exec(refusal)[1].split(' ')).status).toBe(0);
  expect(textOf(await client.callTool({ name: 'delete_all' }))).toBe('ran delete_all');
});

function modernServer() {
  const handler = createMcpHandler(
    () => {
      const server = new Server({ name: 'new', version: '1' }, { capabilities: { tools: {} } });
      server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'get', inputSchema: { type: 'object' } }] }));
      return server;
    },
    { legacy: 'reject' },
  );
  return serveLocally((request) => handler.fetch(request));
}

test('snapshot lists a server of the newer revision alone, through the proxy that the environment names', async () => {
  const { port } = new URL(await modernServer());
  const tunnels = [];
  const proxy = createServer().listen(0, '127.0.0.1');
  proxy.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(port), '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());
  const mcpServers = { remote: { type: 'http', url: 'http://mcp.invalid/mcp' } };
  const project = newProject({}, undefined, { 'project/.mcp.json': JSON.stringify({ mcpServers }) });
  const env = { HOME: project.root, HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` };
  expect(await edgecutLater(['snapshot'], project.folder, env).ended).toMatchObject({ status: 0 });
  expect([tunnels[0], readFileSync(join(project.folder, 'edgecut.tools.json'), 'utf8')]).toEqual([
    'mcp.invalid:80',
    expect.stringContaining('"get"'),
  ]);
});

test.skipIf(spawnSync('openssl', ['version']).error)(
  'a private certificate authority counts only when a variable names it',
  async () => {
    const { port } = new URL(await modernServer());
    const { folder, root } = newProject({});
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(root, name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    spawnSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert]);
    const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) => {
      socket
        .on('error', () => {})
        .pipe(connect(Number(port), '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    });
    await once(secure.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void secure.close());
    const mcpServers = { remote: { type: 'http', url: `https://127.0.0.1:${secure.address().port}/mcp` } };
    writeFileSync(join(folder, '.mcp.json'), JSON.stringify({ mcpServers }));
    const snapshot = async (env) => (await edgecutLater(['snapshot'], folder, { HOME: root, ...env }).ended).output;
    expect(await snapshot({})).toMatch(/certificate/i);
    for (const name of ['SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS'])
      expect(await snapshot({ [name]: cert })).toContain('remote: 1 tool');
    expect(await snapshot({ SSL_CERT_FILE: join(root, 'gone.pem') })).toContain('SSL_CERT_FILE');
  },
);
