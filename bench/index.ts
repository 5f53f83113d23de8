// npm run bench -- [NAME...] [--data DIR] runs each NAME.bench.ts, or all of them, in a process of its own.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const SUFFIX = '.bench.ts';
const { values, positionals } = parseArgs({ allowPositionals: true, options: { data: { type: 'string' } } });
const all = readdirSync(import.meta.dirname).flatMap((file) =>
  file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
);

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
for (const name of positionals.length > 0 ? positionals : all) {
  console.log(`\n${name}`);
  const { status } = spawnSync(
    process.execPath,
    [...process.execArgv, '--expose-gc', join(import.meta.dirname, name + SUFFIX)],
    {
      stdio: 'inherit',
      env: { ...process.env, EDGECUT_BENCH_DATA: values.data && resolve(values.data) },
    },
  );
  if (status !== 0) process.exitCode = 1;
}
