import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { edgecutLater } from './later.ts';
import { eventually, newProject, serveLocally, textOf } from './support.ts';

/** A real OAuth provider, and an MCP server that takes only its tokens. */
async function protectedServer(clients?) {
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${http.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(issuer, {
    clients: clients ?? [],
    jwks: { keys: [await exportJWK(privateKey)] },
    scopes: ['openid', 'offline_access', 'notes'],
    issueRefreshToken: () => true,
    features: {
      registration: { enabled: !clients },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({ scope: 'notes', audience }),
        useGrantedResource: () => true,
      },
    },
  });
  http.on('request', provider.callback());
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'notes', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'get', inputSchema: { type: 'object' } }] }));
    server.setRequestHandler('tools/call', () => ({ content: [{ type: 'text', text: 'the notes' }] }));
    return server;
  });
  const tokens = new Set();
  const url = await serveLocally(async (request) => {
    if (request.url.includes('/.well-known/oauth-protected-resource'))
      return Response.json({ resource: url, authorization_servers: [issuer], scopes_supported: ['notes'] });
    const token = await provider.AccessToken.find(request.headers.get('authorization')?.slice('Bearer '.length));
    if (token?.aud !== url) return new Response(null, { status: 401, headers: { 'www-authenticate': 'Bearer' } });
    tokens.add(token.jti);
    return handler.fetch(request);
  });
  const expire = () => Promise.all([...tokens].map(async (id) => (await provider.AccessToken.find(id))?.destroy()));
  return { url, tokens, expire };
}

/** Plays the person: follows redirects, signs in and consents. */
async function browse(run) {
  let address = await eventually(() => /http:\S+/.exec(run.output)[0]);
  const cookies = new Map();
  let body;
  for (let step = 0; step < 12; step++) {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(address, { redirect: 'manual', headers, body, method: body ? 'POST' : 'GET' });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const prompt = /name="prompt" value="(\w+)"/.exec(await response.text())?.[1];
    const next = response.headers.get('location');
    if (!prompt && !next) break;
    body = prompt && new URLSearchParams({ prompt, login: 'ann', password: 'test' });
    address = new URL(next ?? address, address).href;
  }
  return run.ended;
}

test('a person signs in once, the gateway renews the token, and only the owner can read it', async () => {
  const { url, tokens, expire } = await protectedServer();
  const project = newProject({ notes: { url } }, { edgecut: 1, tools: { get: { effects: [] } } });
  const client = await project.open();
  const { message } = await client.listTools().catch((error) => error);
  const command = /edgecut (gateway login notes .*)/.exec(message)[1].split(' ');
  expect(await browse(edgecutLater(command, project.root, { HOME: process.env.HOME }))).toMatchObject({
    status: 0,
    output: /Signed in/,
  });

  const call = async () => textOf(await client.callTool({ name: 'get' }));
  await client.listTools();
  expect(await call()).toBe('the notes');
  await expire();
  expect([await call(), tokens.size]).toEqual(['the notes', 2]);

  const folder = join(project.state, 'oauth');
  const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
    (path) => statSync(path).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600]);
  expect(readFileSync(project.stateFile('audit.jsonl'), 'utf8')).not.toContain([...tokens][1]);

  expect(project.run(['gateway', 'logout', 'notes', '--config', project.config]).stdout).toContain('Signed out');
  await expect(call()).rejects.toThrow('wants a sign-in');
});

test.each([undefined, 'a-made-up-secret'])(
  'a client that was registered by hand signs in: secret %s',
  async (secret) => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const callbackPort = probe.address().port;
    await once(probe.close(), 'close');
    const { url, expire } = await protectedServer([
      {
        client_id: 'ours',
        client_secret: secret,
        token_endpoint_auth_method: secret ? 'client_secret_basic' : 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`http://localhost:${callbackPort}/callback`],
      },
    ]);
    const oauth = { clientId: 'ours', clientSecret: secret && '$NOTES_SECRET', callbackPort };
    const mcpServers = { notes: { type: 'http', url, oauth } };
    const { folder, root } = newProject({}, undefined, { 'project/.mcp.json': JSON.stringify({ mcpServers }) });
    const env = { HOME: root, EDGECUT_STATE_DIR: join(root, 'kept'), NOTES_SECRET: secret };
    const snapshot = (...args) => edgecutLater(['snapshot', ...args], folder, env);
    expect((await browse(snapshot('--login'))).output).toContain('notes: 1 tool');
    await expire();
    expect((await snapshot().ended).output).toContain('notes: 1 tool');
    const [file] = readdirSync(join(root, 'kept/oauth'));
    expect(readFileSync(join(root, 'kept/oauth', file), 'utf8')).not.toContain('a-made-up-secret');
  },
);

test('snapshot says how to sign in, and does it with --login', async () => {
  const mcpServers = { notes: { type: 'http', url: (await protectedServer()).url } };
  const { folder, root } = newProject({}, undefined, { 'project/.mcp.json': JSON.stringify({ mcpServers }) });
  const snapshot = (...args) => edgecutLater(['snapshot', ...args], folder, { HOME: root });
  expect((await snapshot().ended).output).toContain('edgecut snapshot --login --server notes');
  expect((await browse(snapshot('--login'))).output).toContain('notes: 1 tool');
  expect((await snapshot().ended).status).toBe(0);
});
