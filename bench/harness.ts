import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.setMaxListeners(0);
// With extra certificates, Node takes twice as long to start, which would flatter every ratio to its start.
delete process.env.NODE_EXTRA_CA_CERTS;

export const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));

/** The folder of public evaluation data, from `npm run bench -- --data DIR`. */
export const DATA: string | undefined = process.env.EDGECUT_BENCH_DATA;

export interface Measurement {
  ms: number;
  peakMb: number;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Writes files into a folder that is removed when the benchmark ends. */
export function scratch(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'edgecut-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

interface RunOptions {
  runs?: number;
  input?: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Any other exit status stops the benchmark, so that a crash never counts as speed. */
  statuses?: number[];
}

/** The median wall time of a program, in milliseconds. */
export function timeProgram(program: string, args: string[], options: RunOptions = {}): number {
  const { runs = 5, statuses = [0, 1], input, cwd, env } = options;
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    const { status, stderr, error } = spawnSync(program, args, {
      input,
      cwd,
      env: { ...process.env, ...env },
      stdio: ['pipe', 'ignore', 'pipe'],
      maxBuffer: 1 << 28,
    });
    if (!statuses.includes(status ?? -1)) throw new Error(`${program} ${args.join(' ')} failed: ${error ?? stderr}`);
    return performance.now() - start;
  });
  return median(times);
}

/** Times `node ARGS`, then runs it once more for its peak memory. */
export function timeNode(args: string[], options: RunOptions = {}): Measurement {
  const folder = scratch({
    'peak.cjs': `process.on('exit', () => require('fs').writeFileSync(__dirname + '/kb', String(process.resourceUsage().maxRSS)))`,
  });
  const ms = timeProgram(process.execPath, args, options);
  timeProgram(process.execPath, ['--require', join(folder, 'peak.cjs'), ...args], { ...options, runs: 1 });
  return { ms, peakMb: Number(readFileSync(join(folder, 'kb'), 'utf8')) / 1024 };
}

/** The median time of a call in this process, in milliseconds, after one call to warm up. */
export async function timeCall(call: () => unknown, runs = 5): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}

const figure = (value: number): string =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** Prints one figure, and whether it meets its target. */
export function row(
  label: string,
  value: number,
  unit: string,
  target?: { atMost: number } | { atLeast: number },
): void {
  let verdict = '';
  if (target) {
    const [met, wording] =
      'atMost' in target
        ? [value <= target.atMost, `at most ${target.atMost}`]
        : [value >= target.atLeast, `at least ${target.atLeast}`];
    verdict = `${met ? 'met' : 'MISSED'}: ${wording}`;
  }
  console.log(`  ${label.padEnd(68)} ${figure(value).padStart(9)} ${unit.padEnd(6)} ${verdict}`.trimEnd());
}

export function rows(label: string, { ms, peakMb }: Measurement, maxMb?: number): void {
  row(label, ms, 'ms');
  row(`${label}, peak memory`, peakMb, 'MB', maxMb ? { atMost: maxMb } : undefined);
}
