import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { CLI, scratch } from '../harness.ts';

export const TOKEN = 'a-token-for-the-benchmark';

export interface Started {
  url: string;
  /** All threads, on Linux. */
  cpuMs(): number;
  memoryMb(): number;
  stop(): void;
}

export function start(args: string[], cwd?: string, ready = /Listening on (\S+) /): Promise<Started> {
  const env = { EDGECUT_STATE_DIR: scratch(), EDGECUT_PROXY_TOKEN: TOKEN };
  const child = spawn(process.execPath, args, { cwd, env });
  const stop = (): void => void child.kill('SIGKILL');
  process.on('exit', stop);
  const read = (file: string): string => readFileSync(`/proc/${child.pid}/${file}`, 'utf8');
  const cpuMs = (): number =>
    readdirSync(`/proc/${child.pid}/task`).reduce(
      (sum, id) => sum + Number.parseFloat(read(`task/${id}/schedstat`)) / 1e6,
      0,
    );
  const memoryMb = (): number => Number(/VmRSS:\s*(\d+)/.exec(read('status'))?.[1]) / 1024;
  return new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error(`${args.join(' ')} stopped.`)));
    for (const output of [child.stdout, child.stderr])
      output.on('data', (bytes) => {
        const url = ready.exec(String(bytes))?.[1];
        if (url) resolve({ url, cpuMs, memoryMb, stop });
      });
  });
}

export const startProxy = (upstream: string, model: object, flags: string[] = []): Promise<Started> =>
  start(
    [CLI, 'proxy', '--upstream', upstream, '--port', '0', ...flags],
    scratch({ 'edgecut.json': JSON.stringify(model) }),
  );
