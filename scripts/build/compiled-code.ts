import { spawnSync } from 'node:child_process';

/** Runs a check of every kind of file, during which `src/cli/launcher.ts` saves the code that V8 compiles. */
export function recordCompiledCode(): void {
  const env = { ...process.env, EDGECUT_RECORD_COMPILED: '1' };
  const { status, stderr } = spawnSync(process.execPath, ['dist/cli.cjs', 'check', 'examples'], { env });
  // Status 1, since some examples are vulnerable on purpose.
  if (status !== 1 || stderr.length > 0) throw new Error(`The built command failed on the examples: ${stderr}`);
}
