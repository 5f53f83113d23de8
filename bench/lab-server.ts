import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Pool } from 'undici';
import { CLI } from './harness.ts';

export const KEY = 'benchmark';
export const CLIENTS = 32;

/** Starts the built lab on loopback, with its vulnerable side on and its rate limits out of the way. */
export async function serve(folder: string) {
  const env = {
    LLM_LAB_ADMIN_TOKEN: KEY,
    LLM_LAB_ENABLE_VULNERABLE_DEMO: 'true',
    LLM_LAB_RATE_LIMIT: '100000000',
    LLM_LAB_QUERY_RATE_LIMIT: '100000000',
  };
  const child = spawn(process.execPath, [CLI, 'lab', '--port', '0', '--data', folder], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => child.kill());
  const [printed] = await once(child.stdout, 'data');
  const pool = new Pool(/http:\S+/.exec(String(printed))?.[0] ?? '', { connections: CLIENTS });
  const send = async (path: string, body?: unknown, method = body ? 'POST' : 'GET'): Promise<string> => {
    const response = await pool.request({
      path,
      method,
      headers: { 'x-api-key': KEY },
      body: JSON.stringify(body),
    });
    const text = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${path} gave ${response.statusCode}: ${text}`);
    return text;
  };
  const stop = async (): Promise<void> => {
    await pool.close();
    child.kill();
    await once(child, 'exit');
  };
  return { send, stop };
}
