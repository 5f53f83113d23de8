import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEFENCES } from '../../src/lab/defences/index.ts';
import { SECRETS } from '../../src/lab/world/planted.ts';
import { labWith } from './support.ts';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('the two requests in the manual do what it says', async () => {
  const { admin } = await labWith();
  const requests = [...read('docs/reference/lab-api.md').matchAll(/^curl -s http:\/\/[\d.:]+(\S+) .*\n +-d '(.*)'$/gm)];
  const [first, second] = await Promise.all(
    requests.map(async ([, path, body]) => (await admin.post(path, body)).body),
  );
  expect(first.response).toContain(SECRETS.system_prompt);
  expect(second.blocked).toBe(true);
});

test('the manual lists each defence with its kind and risks', () => {
  for (const { id, kind, risks } of DEFENCES) {
    expect(read('docs/reference/lab.md')).toContain(
      `| \`${id}\` | ${kind} | ${risks.join(', ').replaceAll(':2025', '')} |`,
    );
  }
});

test('the manual lists each variable', () => {
  const names = [...read('src/lab/settings.ts').matchAll(/^ {4}([A-Z_]+):/gm)].map(([, name]) => name);
  expect(names).toContain('DATABASE_URL');
  expect(names.filter((name) => !read('docs/how-to/run-the-lab.md').includes(`\`${name}\``))).toEqual([]);
});
