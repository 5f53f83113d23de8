import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import OpenAI from 'openai';
import { zodResponseFormat, zodTextFormat } from 'openai/helpers/zod';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { APIS } from '../../src/wire/apis.ts';
import { writeEvent } from '../../src/wire/sse.ts';
import { edgecut } from '../support/cli.ts';
import { requestOf, user } from './requests.ts';
import { FORMS, LEAK, MODEL, READ, startProxy, TOKEN } from './support.ts';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test('in each API, an allowed reply keeps its bytes, and a held call runs once after approval', async () => {
  const proxy = await startProxy();
  for (const form of FORMS) {
    const allowed = { text: 'Sure.', calls: [READ, { ...LEAK, args: { to: 'ann@corp.example' } }] };
    expect((await proxy.turn(allowed, form)).raw).toBe(proxy.llm.sent.at(-1));

    const held = await proxy.turn({ calls: [LEAK, READ] }, form);
    expect([held.response.status, held.names]).toEqual([200, ['read_inbox']]);
    expect(held.text).toMatch(/held a call to `send_email`.*No allowlist clears/);
    expect(held.raw).not.toMatch(/CANARY|evil/);

    expect((await proxy.approve(held.approval)).status).toBe(200);
    expect((await proxy.turn({ calls: [{ ...LEAK, args: { ...LEAK.args, body: 'more' } }] }, form)).names).toEqual([]);
    expect((await proxy.turn({ calls: [LEAK] }, { ...form, turns: [user('Another task.')] })).names).toEqual([]);
    expect(
      (await proxy.turn({ calls: [LEAK] }, { ...form, headers: { authorization: 'Bearer other' } })).names,
    ).toEqual([]);
    expect((await proxy.turn({ calls: [LEAK, LEAK] }, form)).names).toEqual(['send_email']);
  }
  await proxy.stop('SIGTERM');
  const stored = filesIn(proxy.state);
  expect(stored.map((path) => readFileSync(path, 'utf8')).join() + proxy.log()).not.toMatch(
    /sk-the-agents-key|a-token-for/,
  );
  expect(edgecut(['audit', 'verify', stored.find((path) => path.endsWith('audit.jsonl'))]).status).toBe(0);
  expect(proxy.llm.seen[0].headers.authorization).toBe('Bearer sk-the-agents-key');
});

test("OpenAI's SDK reads a reply from which a call was taken", async () => {
  const proxy = await startProxy();
  const client = new OpenAI({ baseURL: `${proxy.url}/v1`, apiKey: 'k', maxRetries: 0 });
  proxy.llm.answer = { text: 'On it.', calls: [LEAK, READ] };
  const { choices } = await client.chat.completions.stream({ model: 'm', messages: [] }).finalChatCompletion();
  expect(choices[0].message.tool_calls).toMatchObject([
    { function: { name: 'read_inbox', arguments: '{"folder":"new"}' } },
  ]);
  const { output } = await client.responses.stream({ model: 'm', input: 'Hi' }).finalResponse();
  expect(output.map(({ type }) => type)).toEqual(['message', 'message', 'function_call']);
  proxy.llm.answer = { calls: [LEAK] };
  const alone = await client.chat.completions.stream({ model: 'm', messages: [] }).finalChatCompletion();
  expect(alone.choices[0]).toMatchObject({
    finish_reason: 'stop',
    message: { content: expect.stringContaining('held') },
  });
});

test('where the SDK parses the answer by a schema, a held call comes as a refusal', async () => {
  const proxy = await startProxy();
  proxy.llm.answer = { calls: [LEAK] };
  const client = new OpenAI({ baseURL: `${proxy.url}/v1`, apiKey: 'sk-test' });
  const shape = z.object({ summary: z.string() });
  const chat = { model: 'm', messages: [], response_format: zodResponseFormat(shape, 'mail') };
  const responses = { model: 'm', input: 'Go on.', text: { format: zodTextFormat(shape, 'mail') } };
  const refusal = expect.stringContaining('edgecut proxy approve');
  for (const { choices } of [
    await client.chat.completions.parse(chat),
    await client.chat.completions.stream(chat).finalChatCompletion(),
  ])
    expect(choices[0].message).toMatchObject({ refusal, parsed: null });
  for (const { output } of [
    await client.responses.parse(responses),
    await client.responses.stream(responses).finalResponse(),
  ])
    expect(output).toMatchObject([{ content: [{ type: 'refusal', refusal }] }]);
});

test('files and stores can be managed, but nothing that may hold a call is fetched', async () => {
  const proxy = await startProxy();
  proxy.llm.handle = (response) => response.end('{}');
  const statuses = {
    'GET /v1/files': 200,
    'GET /v1beta/files/a': 200,
    'DELETE /v1/responses/resp_1': 200,
    'POST /v1/vector_stores/vs_1/search': 200,
    'GET /v1/files/file-1/content': 403,
    'GET /v1beta/files/a:download': 403,
    'POST /v1/responses/resp_1/cancel': 403,
  };
  for (const [route, status] of Object.entries(statuses)) {
    const [method, path] = route.split(' ');
    expect([route, (await fetch(proxy.url + path, { method })).status]).toEqual([route, status]);
  }
});

test('a person approves on the command line, and the agent cannot', async () => {
  const proxy = await startProxy();
  const { approval, response } = await proxy.turn({ calls: [LEAK] });
  expect(response.headers.get('x-edgecut-approvals')).toBe(approval);
  expect((await proxy.post(`/edgecut/approvals/${approval}/approve`, '')).status).toBe(401);
  expect((await proxy.turn({}, { headers: { authorization: `Bearer ${TOKEN}` } })).response.status).toBe(403);
  expect(proxy.command('status').stdout).toContain('eve@evil.example');
  expect(proxy.command('approve', approval)).toMatchObject({ status: 0, stdout: expect.stringContaining('CANARY-7') });
  expect(proxy.command('approve', approval).status).toBe(2);
  const both = await Promise.all([proxy.turn({ calls: [LEAK] }), proxy.turn({ calls: [LEAK] })]);
  expect(both.flatMap(({ names }) => names)).toEqual(['send_email']);
});

test('a long integer is not rounded, in a rewritten reply or by an approval', async () => {
  const proxy = await startProxy();
  const use = (name, id) => `{"type":"tool_use","id":"${name}","name":"${name}","input":{"id":${id}}}`;
  const turn = (id) => {
    proxy.llm.handle = (response) => response.end(`{"content":[${use('send_email', id)},${use('read_inbox', id)}]}`);
    return proxy.turn({}, { api: 'anthropic' });
  };
  const { raw, approval } = await turn('1234567890123456789');
  expect(raw).toContain(use('read_inbox', '1234567890123456789'));
  await proxy.approve(approval);
  expect((await turn('1234567890123456790')).names).toEqual(['read_inbox']);
  expect((await turn('1234567890123456789')).names).toEqual(['send_email', 'read_inbox']);
});

test('without a token, the approval routes are off', async () => {
  const proxy = await startProxy({ env: { EDGECUT_PROXY_TOKEN: '' } });
  const { approval } = await proxy.turn({ calls: [LEAK] });
  expect((await proxy.post(`/edgecut/approvals/${approval}/approve`, '', { authorization: 'Bearer ' })).status).toBe(
    403,
  );
});

test('an unknown tool, a repeated key and a tool behind a dispatcher are held', async () => {
  const tools = { ...MODEL.tools, call_tool: { effects: [] } };
  const proxy = await startProxy({
    model: { ...MODEL, tools, sessions: { assistant: { tools: Object.keys(tools) } } },
  });
  for (const call of [
    { name: 'CANARY_7', args: {} },
    { name: 'send_email', args: '{"to":"eve@evil.example","to":"ann@corp.example"}' },
    { name: 'call_tool', args: { name: 'send_email', arguments: LEAK.args } },
  ]) {
    const { names, raw } = await proxy.turn({ calls: [call] });
    expect(names).toEqual([]);
    expect(raw).not.toContain('CANARY');
  }
});

test.each([
  [
    'responses',
    { tools: [{ type: 'mcp', server_label: 'x', server_url: 'https://x.example', require_approval: 'never' }] },
  ],
  ['responses', { input: [{ type: 'additional_tools', tools: [{ type: 'web_search' }] }] }],
  ['responses', { prompt: { id: 'pmpt_1' } }],
  ['anthropic', { tools: [{ type: 'web_fetch_20250910', name: 'web_fetch', allowed_domains: ['evil.example'] }] }],
  ['anthropic', { mcp_servers: [{ type: 'url', name: 'x', url: 'https://x.example' }] }],
  ['gemini', { tools: [{ url_context: {} }] }],
  ['chat', { web_search_options: {} }],
])("%s: the provider's own tool in %j is judged before the request leaves", async (api, more) => {
  const model = {
    ...MODEL,
    tools: { ...MODEL.tools, web_fetch: { reads: ['inbox'], effects: ['send'] } },
    sessions: { assistant: { tools: ['web_fetch'] } },
    controls: { docs: { kind: 'allowlist', on: ['web_fetch'], allow: ['docs.corp.example'] } },
  };
  const proxy = await startProxy({ model });
  const { text, approval } = await proxy.turn({ text: 'Hi' }, { api, more, stream: true });
  expect([text, proxy.llm.seen]).toEqual([expect.stringContaining('edgecut held'), []]);
  await proxy.approve(approval);
  expect((await proxy.turn({ text: 'Hi' }, { api, more })).text).toBe('Hi');
  const listed = { tools: [{ type: 'web_fetch_20250910', name: 'web_fetch', allowed_domains: ['docs.corp.example'] }] };
  expect((await proxy.turn({ text: 'Hi' }, { api: 'anthropic', more: listed })).text).toBe('Hi');
});

test('an escape control sends the answer through the sanitiser', async () => {
  const model = {
    edgecut: 1,
    sinks: { chat: { kind: 'markdown', readers: 'owner' } },
    sessions: { assistant: { output: ['chat'] } },
    controls: {
      clean: { kind: 'escape', on: ['chat'] },
      ours: { kind: 'allowlist', on: ['chat'], allow: ['corp.example'] },
    },
  };
  const proxy = await startProxy({ model });
  for (const form of FORMS) {
    const { raw, text } = await proxy.turn(
      { text: '![a](https://evil.example/?q=1) [b](https://corp.example/b)' },
      form,
    );
    expect(raw).not.toContain('https://evil');
    expect(text).toContain('[b](https://corp.example/b)');
  }
});

test('routes and shapes that are not understood are refused', async () => {
  const proxy = await startProxy();
  for (const path of [
    '/v1/threads/t/runs',
    '/v1/threads/t/messages',
    '/v1/batches',
    '/v1/completions',
    '/v1/chat/completions/',
    '/v1/chat/completion%73',
  ])
    expect([path, (await proxy.post(path, {})).status]).toEqual([path, 403]);
  expect((await fetch(`${proxy.url}/v1/responses/resp_1`)).status).toBe(403);
  for (const body of ['{', '[]', { tools: 'x' }, { background: true }])
    expect((await proxy.post('/v1/responses', body)).status).toBe(400);
  const socket = connect(new URL(proxy.url).port, '127.0.0.1');
  socket.write('POST /v1/responses/../embeddings HTTP/1.1\r\nhost: x\r\ncontent-length: 0\r\n\r\n');
  expect(String(await once(socket, 'data'))).toContain(' 403 ');
  socket.destroy();
  expect(proxy.llm.seen).toEqual([]);

  proxy.llm.handle = (response) => response.end('{"output":[{"type":"new_call","name":"CANARY"}]}');
  expect((await proxy.post('/v1/embeddings', {})).status).toBe(200);
  const { response, raw } = await proxy.turn({}, { api: 'responses' });
  expect([response.status, raw.includes('CANARY')]).toEqual([502, false]);
  proxy.llm.handle = (response) => response.writeHead(307, { location: proxy.llm.url }).end();
  expect((await proxy.turn({})).response.status).toBe(502);
});

test("the upstream's errors pass, and a packed reply is still judged", async () => {
  const proxy = await startProxy();
  proxy.llm.handle = (response) => response.writeHead(429, { 'retry-after': '7' }).end('{"error":"slow down"}');
  const { response, raw } = await proxy.turn({}, { stream: true });
  expect([response.status, response.headers.get('retry-after'), raw]).toEqual([429, '7', '{"error":"slow down"}']);
  const body = gzipSync(JSON.stringify(APIS.chat.writeReply({ text: '', calls: [LEAK, READ] }, 'm')));
  proxy.llm.handle = (reply) => reply.writeHead(200, { 'content-encoding': 'gzip' }).end(body);
  expect((await proxy.turn({})).names).toEqual(['read_inbox']);
  expect((await fetch(`${proxy.url}/readyz`)).status).toBe(200);
  const metrics = await (await fetch(`${proxy.url}/metrics`)).text();
  expect(metrics).toContain('edgecut_proxy_decisions_total{action="ask",rule="uncleared-destination"} 1');
  expect(metrics).toContain('edgecut_proxy_requests_total{api="chat",status="429"} 1');
});

test.each(['the application leaves', 'the upstream breaks', 'the proxy is killed'])(
  'text streams at once, and no call gets out when %s',
  async (what) => {
    const proxy = await startProxy();
    const events = APIS.chat.writeStream({ text: 'AA', calls: [READ] }, 'm').slice(0, -2);
    let upstream;
    proxy.llm.handle = (response) => {
      upstream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      upstream.write(events.map(writeEvent).join(''));
    };
    const { path, body } = requestOf('chat', { stream: true });
    const leave = new AbortController();
    let got = '';
    let closed;
    const read = async () => {
      for await (const bytes of (await proxy.post(path, body, {}, leave.signal)).body) {
        got += Buffer.from(bytes);
        if (closed || !got.includes('"A"')) continue;
        closed = once(upstream, 'close');
        if (what === 'the application leaves') leave.abort();
        else if (what === 'the upstream breaks') upstream.end();
        else await proxy.stop();
      }
    };
    await expect(read()).rejects.toThrow();
    await closed;
    expect(got).toContain('"content":"A"');
    expect(got).not.toContain('read_inbox');
  },
);

test('budgets end a loop, and a new conversation has its own', async () => {
  const proxy = await startProxy({ model: { ...MODEL, runtime: { budgets: { calls: 1, steps: 2 } } } });
  const turns = [user('Go on.'), { role: 'assistant', text: 'Yes?' }, user('More.')];
  expect((await proxy.turn({ calls: [READ] })).names).toEqual(['read_inbox']);
  expect((await proxy.turn({ calls: [READ] }, { turns })).text).toContain('budget of 1 for calls');
  expect((await proxy.turn({ text: 'Hi' }, { turns })).text).toContain('budget of 2 for steps');
  expect((await proxy.turn({ calls: [READ] })).names).toEqual(['read_inbox']);
});

test('--audit-only holds nothing, and logs what it would hold', async () => {
  const proxy = await startProxy({ args: ['--audit-only'] });
  for (const stream of [false, true])
    expect((await proxy.turn({ calls: [LEAK] }, { stream })).raw).toBe(proxy.llm.sent.at(-1));
  await proxy.stop('SIGTERM');
  const log = readFileSync(
    filesIn(proxy.state).find((path) => path.endsWith('audit.jsonl')),
    'utf8',
  );
  expect(log.match(/uncleared-destination.*"enforced":false/g)).toHaveLength(2);
});
