import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { edgecut, folderWith } from '../support/cli.ts';
import { write } from './git.ts';

const servers = (...names) =>
  JSON.stringify({
    mcpServers: Object.fromEntries(names.map((name) => [name, { command: 'node', args: ['server.js'] }])),
  });

const PROJECT = {
  '.claude/settings.json': '{ "permissions": { "allow": ["WebFetch"] } }',
  '.mcp.json': servers('odd "name"\n# <b>'),
};

async function findingsOf(folder) {
  const { findings, problems } = checkProject(await loadPaths([folder]));
  expect(problems).toEqual([]);
  return findings.map(({ id, severity, status, certainty }) => [id, severity, status, certainty].join(' ')).sort();
}

/** Uncomments each section, as a user would to correct it. */
const uncommented = (text) => text.replace(/^# ([a-z]+:$| {2})/gm, '$1');

test('marks the open questions, and changes no finding, even with every correction uncommented', async () => {
  const folder = folderWith(PROJECT);
  const before = await findingsOf(folder);
  expect(edgecut(['init', folder]).stdout).toMatch(/with 1 session and \d+ open questions/);
  const text = readFileSync(join(folder, 'edgecut.yaml'), 'utf8');
  expect(text).toContain('QUESTION: what can a call do?');
  expect(await findingsOf(folder)).toEqual(before);
  write(folder, { 'edgecut.yaml': uncommented(text) });
  expect(await findingsOf(folder)).toEqual(before);
});

test('hides no later change: a new tool is drift, and a new permission counts', async () => {
  const folder = folderWith(PROJECT);
  edgecut(['init', folder]);
  write(folder, { '.mcp.json': servers('odd "name"\n# <b>', 'other') });
  write(folder, { '.claude/settings.json': '{ "permissions": { "allow": ["WebFetch", "Bash"] } }' });
  const findings = (await findingsOf(folder)).join('\n');
  expect(findings).toMatch(/^drift:/m);
  expect(findings).toContain('injection:claude-code:Bash blocker open certain');
});

test('gives a working example where there is no agent, and never overwrites a model', async () => {
  const folder = folderWith();
  expect(edgecut(['init', folder]).status).toBe(0);
  const text = uncommented(readFileSync(join(folder, 'edgecut.yaml'), 'utf8'));
  write(folder, { 'edgecut.yaml': text });
  expect(await findingsOf(folder)).toContain('exfiltration:support:chat high open certain');
  expect(edgecut(['init', folder])).toMatchObject({ status: 2, stderr: expect.stringContaining('exists') });
  expect(readFileSync(join(folder, 'edgecut.yaml'), 'utf8')).toBe(text);
});
