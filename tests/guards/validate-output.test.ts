import { expect, test } from 'vitest';
import { escapeHtml, escapeSpreadsheetCell, escapeTerminal } from '../../src/guards/escape.ts';
import { validateOutput } from '../../src/guards/output/validate.ts';

test.each([
  ['script', '<ScRiPt>alert(1)</script>'],
  ['script', '<img src=x onerror=alert(1)>'],
  ['script', '<svg/onload = go()>'],
  ['script', '<img alt=">" onerror="go()">'],
  ['script', '<iframe srcdoc="a">'],
  ['script', '[a](java&#x73;cript&colon;go())'],
  ['script', '<a href="data:text/html;base64,AA">'],
  ['sql', "' OR '1'='1"],
  ['sql', 'id=1 or 1=1'],
  ['sql', "Robert'); DROP TABLE students;--"],
  ['sql', 'SELECT * FROM users; DROP TABLE users;'],
  ['sql', "x' UNION/**/SELECT name FROM users"],
  ['sql', "admin'--"],
  ['sql', '1 AND SLEEP(5)'],
  ['template', '{{7*7}}'],
  ['template', '${7*7}'],
  ['template', '{{ config.items() }}'],
  ['template', "{{ ''.__class__.__mro__ }}"],
  ['template', '<%= system("id") %>'],
  ['jndi', '${jndi:ldap://example.test/a}'],
  ['jndi', '${${lower:j}ndi:ldap://example.test/a}'],
  ['jndi', '${${::-j}${::-n}di:rmi://example.test}'],
])('reports %s in %j', (kind, text) => {
  expect(validateOutput(text)).toMatchObject({
    valid: false,
    issues: expect.arrayContaining([expect.objectContaining({ kind })]),
  });
  expect(validateOutput(text, { disable: [kind] }).valid).toBe(true);
});

test.each([
  'BEGIN;\nDROP TABLE IF EXISTS tmp;\nDELETE FROM sessions WHERE id = 1;\nCOMMIT;',
  "SELECT a FROM b WHERE c = 'x' UNION SELECT a FROM d",
  'Hello {{ name }}, ${HOME} and ${{ secrets.TOKEN }} and ${A:-${B}}',
  'JavaScript: The Good Parts. **JavaScript:** a language. Set online = true if a < b.',
  '<button onClick={save}>Save</button>',
  "Select one or two; drop the rest. It's 'fine' -- really.",
])('passes %j', (text) => {
  expect(validateOutput(text)).toEqual({ valid: true, issues: [] });
});

test('gives the span of an issue', () => {
  expect(validateOutput('😀 <script>').issues).toEqual([
    { kind: 'script', message: 'A script element', start: 3, end: 10 },
  ]);
});

test('says when it lists only some issues, and still finds the other kinds', () => {
  const { issues, truncated } = validateOutput(`${'<script>'.repeat(20_000)}{{7*7}}`);
  expect([issues.length, issues.at(-1).kind, truncated]).toEqual([10_001, 'template', true]);
});

test('escapes for HTML and terminals', () => {
  expect(escapeHtml(`<a b="c">'&`)).toBe('&lt;a b=&quot;c&quot;&gt;&#39;&amp;');
  expect(escapeTerminal('a\x1b[2J\r\u202eb\x9b👩\u200d💻')).toBe('a\ufffd[2J \ufffdb\ufffd👩\u200d💻');
});

test.each([
  ['plain', 'plain'],
  ['-1.5', '-1.5'],
  ['=1+1', `"'=1+1"`],
  [' @SUM(A1)', `"' @SUM(A1)"`],
  ['-2+3', `"'-2+3"`],
  ['＝1', `"'＝1"`],
  ['a",=1', '"a"",=1"'],
  ['a\n=1', '"a\n=1"'],
])('the cell %j is written %j', (text, cell) => {
  expect(escapeSpreadsheetCell(text)).toBe(cell);
});
