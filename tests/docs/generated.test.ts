import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PAGES, regenerate } from '../../scripts/docs/pages.ts';

test.each(Object.keys(PAGES))('the tables in %s match the packs and the schema', (page) => {
  const text = readFileSync(page, 'utf8');
  expect(text, `${page} is stale. Run \`npm run docs\`, and commit the result.`).toBe(regenerate(page, text));
});
