import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the example in the manual prints what its comments say', () => {
  const path = 'examples/guards/screen-retrieved.mjs';
  const code = readFileSync(path, 'utf8');
  expect(readFileSync('docs/reference/detectors.md', 'utf8')).toContain(code);
  const printed = execFileSync(process.execPath, [path], { encoding: 'utf8' });
  expect(printed.trim().split('\n')).toEqual(code.match(/(?<=; \/\/ ).*/g));
});
