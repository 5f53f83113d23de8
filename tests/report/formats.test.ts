import { readFileSync } from 'node:fs';
import { instance } from '@viz-js/viz';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { decodeXML } from 'entities';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';
import { HOSTILE, hostileModel, wideModel } from './models.ts';

const run = (command, model, format) =>
  edgecut([command, folderWith({ 'edgecut.json': JSON.stringify(model, null, 1) }), '--format', format]);
const { $schema, id, ...sarifSchema } = JSON.parse(
  readFileSync('node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json', 'utf8'),
);
const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema);

test.each([
  ...['text', 'json', 'sarif', 'markdown', 'html'].map((format) => ['check', format]),
  ...['svg', 'mermaid', 'dot'].map((format) => ['graph', format]),
])('%s --format %s reports on one session and nothing else', (command, format) => {
  const { status, stdout, stderr } = run(command, { edgecut: 1, sessions: { lonely: {} } }, format);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toContain(format === 'sarif' ? '"results":[]' : 'lonely');
});

test('SARIF is valid, with code flows, no accepted finding, and fingerprints that survive moved lines', () => {
  const sarif = (model) => JSON.parse(run('check', model, 'sarif').stdout);
  const log = sarif(hostileModel);
  expect(isSarif(log) || isSarif.errors).toBe(true);
  const { results } = log.runs[0];
  expect(results[0].codeFlows[0].threadFlows[0].locations).toHaveLength(3);
  expect(results[0].message.text).toContain('\\[x\\](');
  const [{ finding: accepted }] = hostileModel.accept;
  expect(results.flatMap(({ properties }) => properties.findings)).not.toContain(accepted);
  expect(log.runs[0].properties.accepted).toMatchObject([{ finding: accepted }]);
  const moved = sarif({ description: 'one more line', ...hostileModel }).runs[0].results;
  expect(moved[0].locations).not.toEqual(results[0].locations);
  expect(moved.map((result) => result.partialFingerprints)).toEqual(
    results.map((result) => result.partialFingerprints),
  );
});

test('SARIF paths start at the working directory', () => {
  const log = JSON.parse(edgecut(['check', 'examples/code-review/vulnerable', '--format', 'sarif']).stdout);
  expect(log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
    'examples/code-review/vulnerable/edgecut.yaml',
  );
});

test('in Markdown, names make no tag, link, heading or table cell', () => {
  const page = new MarkdownIt({ html: true, linkify: true }).render(run('check', hostileModel, 'markdown').stdout);
  expect(page).not.toMatch(/<(script|img|a|h1)\b/);
  const cellsByRow = page.match(/<tr>\n<td>[\s\S]+?<\/tr>/g).map((row) => row.match(/<td>/g).length);
  expect(new Set(cellsByRow)).toEqual(new Set([3, 6]));
  expect(page).toContain('&lt;script&gt;');
});

test('Markdown fits a pull-request comment and says what it leaves out', () => {
  const { stdout } = run('check', wideModel(400), 'markdown');
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/…and \d+ more[\s\S]+```mermaid/);
});

test('the terminal report fits 80 columns and holds no control character', () => {
  const { stdout } = run('check', hostileModel, 'text');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(Math.max(...stdout.split('\n').map((line) => line.replace(/\p{Script=Han}/gu, '..').length))).toBe(80);
});

test('in Mermaid, a label holds nothing that could end it', () => {
  const declarations = run('graph', hostileModel, 'mermaid')
    .stdout.split('\n')
    .filter((line) => line.startsWith('    '));
  expect(declarations).toHaveLength(4);
  for (const line of declarations) expect(line).toMatch(/^ +n\d+\(?\["[^"<>`|%]+<br>[^"<>`|%]+"\]\)?:::\w+$/);
});

test('Graphviz reads the DOT, and shows names as they are', async () => {
  const svg = (await instance()).renderString(run('graph', hostileModel, 'dot').stdout, { format: 'svg' });
  const texts = [...svg.matchAll(/<text [^>]*>([^<]*)/g)].map(([, text]) => decodeXML(text));
  expect(svg.match(/class="edge"/g)).toHaveLength(3);
  expect(texts.filter((text) => text.includes(HOSTILE.split('\n')[0]))).toHaveLength(4);
});

test('accepting a finding leaves the diagram unchanged', () => {
  expect(run('graph', hostileModel, 'svg').stdout).toBe(run('graph', { ...hostileModel, accept: [] }, 'svg').stdout);
});

test('a long path is given in full once in the terminal, and breaks after its slashes in HTML', () => {
  const path = 'backend/packages/harness/assistant/sandbox/local/runner.py';
  const folder = folderWith({
    [path]: `import os
from openai import OpenAI
def ask(text):
    os.system(OpenAI().responses.create(model="m", input=text).output_text)
`,
  });
  const { stdout } = edgecut(['check', folder]);
  expect([stdout.split(path).length - 1, stdout]).toEqual([1, expect.stringContaining(' runner.py:4')]);
  expect(stdout.replace(/\s+/g, ' ')).toContain('Anyone may be able to send instructions');
  expect(edgecut(['check', folder, '--format', 'html']).stdout).toContain('local/<wbr>runner.py:4');
});
