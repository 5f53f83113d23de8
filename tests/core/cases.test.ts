import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { analyze, loadModel } from '../../src/index.ts';
import cases from './fixtures/models/expected.json';

// Models of published incidents, each also with filters and with a structural fix. The labels are model-labelled.
test.each(cases)('$file gives $verdict', async ({ file, verdict, letters, findings }) => {
  const report = analyze(await loadModel(fileURLToPath(new URL(`./fixtures/models/${file}`, import.meta.url))));
  expect(report.verdict).toBe(verdict);
  expect(Object.fromEntries(report.sessions.map((session) => [session.id, session.letters]))).toEqual(letters);
  expect(report.findings.map(({ id }) => id)).toEqual(expect.arrayContaining(findings));
});
