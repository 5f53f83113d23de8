import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scan } from './support.ts';

// Model-labelled. Each begins `=== title | session letters rule-of-two`, or `=== title | unknown`, and each file `--- path`.
const PROJECTS = readFileSync(new URL('fixtures/projects.txt', import.meta.url), 'utf8')
  .split(/^=== /m)
  .slice(1)
  .map((block) => {
    const [head, ...files] = block.split(/^--- /m);
    return [...head.trim().split(' | '), files.map((file) => file.split(/\n([\s\S]*)/, 2))];
  });

function outcome({ sessions, findings }, name) {
  if (findings.some(({ rule }) => rule === 'unknown-edge')) return 'unknown';
  const session = sessions.find((found) => name === '*' || found.name === name);
  const finding = findings.find(({ id }) => id === `rule-of-two:${session?.id}`);
  return `${name} ${session?.letters} ${finding?.certainty === 'possible' ? 'possible' : (finding?.status ?? 'none')}`;
}

test.each(PROJECTS)('%s: %s', async (_, expected, files) => {
  for (const saved of [(text) => text, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    const found = await scan(Object.fromEntries(files.map(([path, text]) => [path, saved(text)])));
    expect(outcome(found, expected.split(' ')[0])).toBe(expected);
  }
});
