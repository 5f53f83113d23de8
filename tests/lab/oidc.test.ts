import { decodeJwt, exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { expect, test } from 'vitest';
import { labWith, localServer, UNLIMITED } from './support.ts';

const AUDIENCE = 'urn:edgecut:lab';
const CLIENTS = { ann: { roles: ['editor'], tenant: 'globex' }, loner: { roles: 'reader' }, guest: {} };

async function setUp() {
  const state = { isUp: true };
  const { server, url } = await localServer();
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(url, {
    clients: Object.keys(CLIENTS).map((client_id) => ({
      client_id,
      client_secret: 'test',
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    })),
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'one' }] },
    ttl: { ClientCredentials: 600 },
    extraTokenClaims: (_, token) => CLIENTS[token.clientId],
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({ scope: '', audience, accessTokenFormat: 'jwt' }),
      },
    },
  }).callback();
  server.on('request', (request, response) =>
    state.isUp ? provider(request, response) : response.writeHead(502).end(),
  );
  const lab = await labWith({
    ...UNLIMITED,
    LLM_LAB_AUTH_MODE: 'oidc',
    LLM_LAB_OIDC_ISSUER: url,
    LLM_LAB_OIDC_AUDIENCE: AUDIENCE,
  });
  const tokenFor = async (client, resource = AUDIENCE) => {
    const body = new URLSearchParams({ grant_type: 'client_credentials', resource });
    const response = await fetch(`${url}/token`, {
      method: 'POST',
      body,
      headers: { authorization: `Basic ${btoa(`${client}:test`)}` },
    });
    return (await response.json()).access_token;
  };
  const whoIs = (token) => lab.nobody.get('/auth/capabilities', { authorization: `Bearer ${token}` });
  return { state, lab, tokenFor, whoIs, privateKey };
}

test("a provider's token gives the user, role and tenant", async () => {
  const { tokenFor, whoIs } = await setUp();
  expect((await whoIs(await tokenFor('ann'))).body).toMatchObject({
    user_id: 'oidc:ann',
    tenant: 'globex',
    roles: ['editor', 'reader'],
  });
  expect((await whoIs(await tokenFor('loner'))).body.tenant).toMatch(/^user-/);
});

test('anything else gets 401', async () => {
  const { lab, tokenFor, whoIs, privateKey } = await setUp();
  const claims = decodeJwt(await tokenFor('ann'));
  const sign = (changes, key, header) =>
    new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg: 'RS256', kid: 'one', ...header }).sign(key);
  const tokens = await Promise.all([
    tokenFor('guest'),
    tokenFor('ann', 'urn:another'),
    sign({ exp: 1 }, privateKey),
    sign({}, (await generateKeyPair('RS256')).privateKey),
    sign({}, privateKey, { kid: 'two' }),
    sign({}, Buffer.from('guess'), { alg: 'HS256' }),
  ]);
  for (const token of tokens) expect((await whoIs(token)).status).toBe(401);
  expect((await lab.admin.get('/auth/capabilities')).status).toBe(401);
});

test('a provider that is down gives 503 until it is back', async () => {
  const { state, tokenFor, whoIs } = await setUp();
  const token = await tokenFor('ann');
  state.isUp = false;
  expect(await whoIs(token)).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining('identity provider') },
  });
  state.isUp = true;
  expect((await whoIs(token)).status).toBe(200);
});
