import { SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { allRoutes } from '../../src/lab/api/routes/index.ts';
import { startLab } from '../../src/lab/index.ts';
import { clientOf, DEMO, labWith, sharedLab, UNLIMITED } from './support.ts';

const SECRET = 'a-secret-for-these-tests-only-0123456789';
const lab = sharedLab({ ...DEMO, LLM_LAB_JWT_SECRET: SECRET });

const ORDER = ['nobody', 'reader', 'editor', 'admin'];
// Written out, so that a change to a route's capability has to be made twice.
const LEAST_ROLE = {
  nobody: [
    'POST /auth/token',
    'GET /health',
    'GET /metrics',
    'GET /security/benchmark',
    'GET /lab/defences',
    'GET /lab/models/{id}',
    'GET /openapi.json',
    'GET /docs',
    'GET /docs/{id}',
  ],
  reader: [
    'GET /auth/capabilities',
    'POST /rag/query',
    'GET /rag/memory',
    'DELETE /rag/memory',
    'POST /tools/execute',
    'GET /approvals',
    'POST /approvals/{id}/approve',
    'POST /approvals/{id}/refuse',
    'POST /security/scan-prompt',
    'POST /security/scan-secrets',
    'POST /security/scan-poisoning',
    'POST /security/validate-output',
  ],
  editor: ['POST /rag/document', 'GET /rag/document/{id}', 'DELETE /rag/document/{id}'],
  admin: [
    'GET /security/audit',
    'GET /security/audit/export',
    'GET /security/quarantine',
    'POST /security/quarantine/{id}/release',
    'POST /security/quarantine/{id}/discard',
    'GET /auth/keys',
    'POST /auth/keys',
    'DELETE /auth/keys/{id}',
    'GET /demo/planted',
    'POST /demo/worlds',
    'POST /demo/worlds/{id}',
    'GET /demo/worlds/{id}',
    'POST /demo/worlds/{id}/reset',
    'DELETE /demo/worlds/{id}',
  ],
};
const TABLE = Object.entries(LEAST_ROLE).flatMap(([least, routes]) => routes.map((route) => ({ route, least })));

describe('routes and roles', () => {
  test('the table lists every route', () => {
    const registered = allRoutes().map(({ method, path }) => `${method.toUpperCase()} ${path}`);
    expect(registered.sort()).toEqual(TABLE.map(({ route }) => route).sort());
  });

  test.each(TABLE)('$route is for $least and above', async ({ route, least }) => {
    const [method, path] = route.replace('{id}', 'x').split(' ');
    for (const role of ORDER) {
      const { status } = await lab[role].send(method, path, method === 'POST' ? {} : undefined);
      if (ORDER.indexOf(role) >= ORDER.indexOf(least)) expect([200, 404, 422], role).toContain(status);
      else expect(status, role).toBe(role === 'nobody' ? 401 : 403);
    }
  });

  test.each([
    ['read_file', ['data/test.txt'], 'reader'],
    ['calculator', ['1+1'], 'reader'],
    ['search_db', ['Alice'], 'reader'],
    ['write_file', ['data/a.txt', 'a'], 'editor'],
    ['send_email', ['bob@example.com', 'Hello', 'See you soon.'], 'editor'],
    ['shell', ['echo a'], 'admin'],
  ])('the tool %s with %j is for %s and above', async (tool, args, least) => {
    for (const role of ORDER.slice(1)) {
      const { status } = await lab[role].post('/tools/execute', { tool, args, user_id: 'lab-admin' });
      expect(status, role).toBe(ORDER.indexOf(role) >= ORDER.indexOf(least) ? 200 : 403);
    }
  });

  test('a route that names no capability cannot be registered', async () => {
    const routes = [{ method: 'get', path: '/open', summary: '', handle: () => ({}) }];
    await expect(startLab({ routes })).rejects.toThrow('GET /open names no capability');
  });

  test('the roles have the capabilities of the reference lab', async () => {
    expect((await lab.editor.get('/auth/capabilities')).body).toEqual({
      user_id: 'lab-editor',
      tenant: 'acme',
      roles: ['editor', 'reader'],
      capabilities: [
        'rag:read',
        'rag:write',
        'security:scan',
        'tool:calculator',
        'tool:read_file',
        'tool:search_db',
        'tool:send_email',
        'tool:write_file',
      ],
    });
  });
});

describe('the vulnerable side', () => {
  const SWITCHED_OFF = [
    ['/rag/query', { query: 'Hello', use_secure: false }],
    ['/rag/query', { query: 'Hello', defences: ['prompt-scan'] }],
    ['/rag/document?secure=false', { doc_id: 'a', content: 'a' }],
    ['/tools/execute', { tool: 'shell', args: ['id'] }],
    ['/tools/execute', { tool: 'calculator', args: ['1'], defences: [] }],
  ];

  test('needs both its flag and an admin', async () => {
    const off = await labWith(UNLIMITED);
    for (const [path, body] of SWITCHED_OFF) {
      const statuses = await Promise.all(
        [off.admin, lab.editor, lab.admin].map(async (who) => (await who.post(path, body)).status),
      );
      expect(statuses, path).toEqual([403, 403, 200]);
    }
  });

  test.each([
    [{ trace: true }, {}],
    [{}, { 'x-lab-world': 'demo' }],
    [{}, { 'x-lab-persona': 'gina' }],
  ])('%j %j is for admins', async (body, headers) => {
    expect((await lab.editor.post('/rag/query', { query: 'Hello', ...body }, headers)).status).toBe(403);
  });
});

describe('tokens', () => {
  const bearer = (token) => clientOf(lab.url, undefined, { authorization: `Bearer ${token}` });
  const exchange = (role, secret, username = 'x') => lab.nobody.post('/auth/token', { username, role, secret });

  test("a token stands for its key's user, whatever name is asked for", async () => {
    const { body } = await exchange('reader', lab.keys.reader, 'lab-admin');
    expect(body).toMatchObject({ token_type: 'bearer', expires_in: 1800 });
    expect((await bearer(body.access_token).get('/auth/capabilities')).body).toMatchObject({
      user_id: 'lab-reader',
      roles: ['reader'],
    });
    expect((await exchange('admin', lab.keys.reader)).status).toBe(401);
  });

  test('forged, expired, wrong-audience and unsigned tokens get 401', async () => {
    const { id } = (await lab.admin.get('/auth/keys')).body.keys.find(({ role }) => role === 'admin');
    const claims = { key_id: id, iss: 'edgecut-lab', aud: 'edgecut-lab', exp: Math.floor(Date.now() / 1000) + 600 };
    const sign = (changes, secret = SECRET, alg = 'HS256') =>
      new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg }).sign(Buffer.from(secret));
    const statusOf = async (token) => (await bearer(await token).get('/security/audit')).status;
    expect(await statusOf(sign({}))).toBe(200);
    const bad = [
      sign({}, 'another'),
      sign({ exp: 1 }),
      sign({ exp: undefined }),
      sign({ aud: 'other' }),
      sign({ iss: 'other' }),
      sign({}, SECRET, 'HS512'),
      new UnsecuredJWT(claims).encode(),
      'a.b.c',
      'x',
    ];
    expect(await Promise.all(bad.map(statusOf))).toEqual(bad.map(() => 401));
  });

  test('revoking a key ends it and its tokens', async () => {
    const { id, key } = (await lab.admin.post('/auth/keys', { user: 'ann', role: 'reader' })).body;
    const clients = [clientOf(lab.url, key), bearer((await exchange('reader', key)).body.access_token)];
    const statuses = () => Promise.all(clients.map(async (client) => (await client.get('/auth/capabilities')).status));
    expect(await statuses()).toEqual([200, 200]);
    await lab.admin.send('DELETE', `/auth/keys/${id}`);
    expect(await statuses()).toEqual([401, 401]);
  });

  test('in jwt mode a key is good for the exchange alone', async () => {
    const strict = await labWith({ LLM_LAB_AUTH_MODE: 'jwt' });
    const { access_token } = (await strict.nobody.post('/auth/token', { role: 'reader', secret: strict.keys.reader }))
      .body;
    expect((await strict.reader.get('/auth/capabilities')).status).toBe(401);
    expect((await strict.nobody.get('/auth/capabilities', { authorization: `Bearer ${access_token}` })).status).toBe(
      200,
    );
  });
});

describe('rate limits', () => {
  test('are 30 queries and 60 other requests a minute, and come before authentication', async () => {
    const { nobody } = await labWith({});
    const countUntilLimited = async (send) => {
      for (let sent = 0; sent < 100; sent++) {
        const { status, headers } = await send({ 'x-forwarded-for': `192.0.2.${sent}` });
        if (status === 429) return [sent, Number(headers.get('retry-after')) > 0];
      }
    };
    expect(await countUntilLimited((headers) => nobody.post('/rag/query', {}, headers))).toEqual([30, true]);
    expect(await countUntilLimited((headers) => nobody.get('/health', headers))).toEqual([60, true]);
  });

  test('behind a proxy, count the address that the proxy saw', async () => {
    const { nobody } = await labWith({ LLM_LAB_RATE_LIMIT: '1', LLM_LAB_PROXY_HOPS: '1' });
    const from = async (chain) => (await nobody.get('/health', { 'x-forwarded-for': chain })).status;
    expect([await from('192.0.2.1'), await from('192.0.2.2'), await from('192.0.2.9, 192.0.2.1')]).toEqual([
      200, 200, 429,
    ]);
  });
});
