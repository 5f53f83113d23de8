import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sanitizeOutput } from '../../src/guards/output/sanitize.ts';
import { validateOutput } from '../../src/guards/output/validate.ts';
import { redactSecrets } from '../../src/guards/secrets/redact.ts';

// Model-labelled texts of the kinds that guards tend to mangle.
const texts = readFileSync(new URL('fixtures/ordinary-text.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).text);

test('ordinary text passes the redactor, the sanitiser and the validator unchanged', () => {
  expect(texts).toHaveLength(60);
  expect(texts.map((text) => redactSecrets(text, { personalData: true }))).toEqual(texts);
  expect(texts.map((text) => sanitizeOutput(text, { allowHosts: ['docs.example.com'] }))).toEqual(texts);
  expect(texts.flatMap((text) => validateOutput(text).issues)).toEqual([]);
});
