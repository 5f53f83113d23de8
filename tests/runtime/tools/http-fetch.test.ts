import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createFetchTool } from '../../../src/runtime/tools/index.ts';

const caller = { capabilities: ['tool:http_fetch'] };

// No socket is ever opened here: the resolver and the transport are both stand-ins.
describe('over a make-believe network', () => {
  const PUBLIC = '93.184.215.14';

  async function fetchUrl(url, { location, ...options } = {}) {
    const requests = [];
    const transport = async ({ url: asked, addresses }) => {
      const status = requests.push([asked.href, ...addresses]) === 1 && location ? 302 : 200;
      return { status, headers: { location, 'content-type': 'text/plain' }, body: 'page' };
    };
    const tool = createFetchTool({
      allow: ['good.test', '*.cdn.test'],
      resolve: async () => [PUBLIC],
      transport,
      ...options,
    });
    return { ...(await tool.run({ url }, caller)), requests };
  }

  test('follows a redirect between allowed hosts', async () => {
    expect(await fetchUrl('https://GOOD.test/a', { location: '//a.cdn.test/b' })).toEqual({
      allowed: true,
      url: 'https://a.cdn.test/b',
      status: 200,
      contentType: 'text/plain',
      body: 'page',
      requests: [
        ['https://good.test/a', PUBLIC],
        ['https://a.cdn.test/b', PUBLIC],
      ],
    });
  });

  test.each([
    'https://evil.test',
    'https://good.test@evil.test',
    'https://a@good.test',
    'https://good.test.evil.test',
    'https://evil.test\\@good.test',
    'https://cdn.test',
    'https://good.test:22',
    'ftp://good.test',
    'http://[',
  ])('refuses %s, directly and as a redirect', async (url) => {
    expect(await fetchUrl(url)).toMatchObject({ code: 'ERR_HOST', requests: [] });
    expect(await fetchUrl('http://good.test', { location: url })).toMatchObject({
      code: 'ERR_HOST',
      requests: [['http://good.test/', PUBLIC]],
    });
  });

  test.each([
    '127.0.0.1',
    '10.0.0.1',
    '172.16.0.1',
    '192.168.0.1',
    '169.254.0.1',
    '100.64.0.1',
    '0.0.0.0',
    '224.0.0.1',
    '::1',
    '::',
    'fd00::1',
    'fe80::1',
    '::ffff:10.0.0.1',
    '::a00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ])('refuses %s, as one answer among several and as a literal', async (address) => {
    const refused = { code: 'ERR_PRIVATE_ADDRESS', requests: [] };
    expect(await fetchUrl('https://good.test', { resolve: async () => [PUBLIC, address] })).toMatchObject(refused);
    expect(
      await fetchUrl(`http://${address.includes(':') ? `[${address}]` : address}/`, { allow: ['*'] }),
    ).toMatchObject(refused);
  });

  test.each(['http://0x7f.1', 'http://2130706433', 'http://0177.0.0.1.'])('sees through %s', async (url) => {
    expect(await fetchUrl(url, { allow: ['*'] })).toMatchObject({ code: 'ERR_PRIVATE_ADDRESS', requests: [] });
  });

  test('checks the address again when a name changes its answer', async () => {
    const answers = [[PUBLIC], ['10.0.0.1']];
    const result = await fetchUrl('https://good.test', { location: '/next', resolve: async () => answers.shift() });
    expect(result).toMatchObject({ code: 'ERR_PRIVATE_ADDRESS', requests: [['https://good.test/', PUBLIC]] });
  });

  test('refuses a step down from https, and a secret in the URL', async () => {
    expect(await fetchUrl('https://good.test', { location: 'http://good.test' })).toMatchObject({ code: 'ERR_HOST' });
    expect(await fetchUrl(`https://good.test/?q=ghp%5F${'a1B2'.repeat(9)}`)).toMatchObject({
      code: 'ERR_SECRET',
      requests: [],
    });
  });

  test('fetches a link that carries its own token', async () => {
    expect(await fetchUrl(`https://good.test/file?token=${'a1B2'.repeat(6)}`)).toMatchObject({ allowed: true });
  });
});

describe('against a server on loopback', () => {
  async function serve(options = {}) {
    const seen = [];
    const server = createServer((request, response) => {
      seen.push(request.headers.host + request.url);
      if (request.url === '/loop') response.writeHead(302, { location: '/loop' }).end('moved');
      else if (request.url === '/stall') response.write('a');
      else response.end('é'.repeat(100));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const { port } = server.address();
    // Even a lookup that went round the injected resolver would find nothing but this machine.
    const tool = createFetchTool({
      allow: ['localhost'],
      ports: [port],
      allowPrivate: ['127.0.0.1'],
      resolve: async () => ['127.0.0.1'],
      ...options,
    });
    return {
      seen,
      host: `localhost:${port}`,
      get: (path) => tool.run({ url: `http://localhost:${port}${path}` }, caller),
    };
  }

  test('fetches a page', async () => {
    const { seen, host, get } = await serve();
    expect(await get('/a?b=1#c')).toMatchObject({ allowed: true, status: 200, body: 'é'.repeat(100) });
    expect(seen).toEqual([`${host}/a?b=1`]);
  });

  test('by default never connects', async () => {
    const { seen, get } = await serve({ allowPrivate: undefined });
    expect([(await get('/')).code, seen]).toEqual(['ERR_PRIVATE_ADDRESS', []]);
  });

  test.each([
    ['/loop', {}, 'ERR_REDIRECTS'],
    ['/', { maxBytes: 199 }, 'ERR_TOO_LARGE'],
    ['/stall', { timeoutMs: 300 }, 'ERR_FAILED'],
  ])('gives up on %s with %j', async (path, options, code) => {
    expect(await (await serve(options)).get(path)).toMatchObject({ allowed: false, code });
  });
});

test('a name in `allowPrivate` is refused when the tool is made', () => {
  expect(() => createFetchTool({ allow: ['a.example'], allowPrivate: ['localhost'] })).toThrow('must be an IP address');
});

test('a secret in a host name is found in its own letter case', async () => {
  const tool = createFetchTool({ allow: ['*.a.example'], resolve: async () => [] });
  const url = `https://${['AKIA', 'Q7XK2M4ZP5W3T6RB'].join('')}.a.example/`;
  expect(await tool.run({ url }, { capabilities: ['tool:http_fetch'] })).toMatchObject({ code: 'ERR_SECRET' });
});
