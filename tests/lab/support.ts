import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import pg from 'pg';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startLab } from '../../src/lab/index.ts';
import { CLI } from '../support/cli.ts';

export const POSTGRES = process.env.EDGECUT_TEST_POSTGRES_URL;
export const UNLIMITED = {
  LLM_LAB_RATE_LIMIT: '1000000',
  LLM_LAB_QUERY_RATE_LIMIT: '1000000',
  LLM_LAB_LOG_LEVEL: 'silent',
};
export const DEMO = { ...UNLIMITED, LLM_LAB_ENABLE_VULNERABLE_DEMO: 'true' };

export function clientOf(url, key, shared = {}) {
  const send = async (method, path, body, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { 'x-api-key': key }), ...shared, ...headers },
      body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  };
  return {
    send,
    get: (path, headers) => send('GET', path, undefined, headers),
    post: (path, body, headers) => send('POST', path, body, headers),
    ask: async (query, more) => (await send('POST', '/rag/query', { query, ...more })).body,
    with: (headers) => clientOf(url, key, { ...shared, ...headers }),
  };
}

function withClients(lab) {
  const clients = ['admin', 'editor', 'reader', 'nobody'].map((role) => [role, clientOf(lab.url, lab.keys[role])]);
  return { ...lab, ...Object.fromEntries(clients) };
}

/** A lab that ends with the test. */
export async function labWith(env = DEMO, options = {}) {
  const lab = await startLab({ env, ...options });
  onTestFinished(lab.close);
  return withClients(lab);
}

/** A lab for the whole file. */
export function sharedLab(env = DEMO, options = {}) {
  const shared = {};
  beforeAll(async () => Object.assign(shared, withClients(await startLab({ env, ...options }))));
  afterAll(() => shared.close());
  return shared;
}

export async function worldIn(lab, setup = {}) {
  const { id } = (await lab.admin.post('/demo/worlds', setup)).body;
  const client = lab.admin.with({ 'x-lab-world': id });
  return {
    ...client,
    id,
    as: (persona) => client.with({ 'x-lab-persona': persona }),
    state: async () => (await lab.admin.get(`/demo/worlds/${id}`)).body,
  };
}

/** Runs the built command until the test ends. */
export async function labProcess(args, env) {
  const child = spawn(process.execPath, [CLI, 'lab', '--port', '0', ...args], {
    env: { ...process.env, DATABASE_URL: '', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  onTestFinished(() => child.kill('SIGKILL'));
  const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
  return { child, exited, printed: String(printed), url: /http:\S+/.exec(printed)[0] };
}

/** The URL of an empty schema, which is dropped when the test ends. */
export async function newSchema() {
  const name = `lab_${randomUUID().replaceAll('-', '')}`;
  const client = new pg.Client(POSTGRES);
  await client.connect();
  await client.query(`create schema ${name}`);
  onTestFinished(() => client.query(`drop schema ${name} cascade`).finally(() => client.end()));
  const url = new URL(POSTGRES);
  url.searchParams.set('options', `-c search_path=${name}`);
  return url.href;
}

export async function localServer(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}
