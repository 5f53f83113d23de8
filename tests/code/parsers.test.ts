import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeIn } from '../../src/code/syntax/embedded.ts';
import { startParser } from '../../src/code/syntax/parser.ts';
import { SAFE_FOR } from '../../src/code/taint/marks.ts';
import { safeAfterMatch } from '../../src/code/taint/patterns.ts';
import { SourceFile } from '../../src/files/source-file.ts';

const ITEMS = ['a-z', '0-9', '\\w', '\\d', '\\s', '\\S', '\\-', '.', '_', '/', ';', '$', ' -~', '\\.', '!-9', "'"];
const piece = fc.oneof(
  fc.array(fc.constantFrom(...ITEMS), { minLength: 1, maxLength: 3 }).map((items) => `[${items.join('')}]*`),
  fc.constantFrom('\\w*', '.*', '[^a]*', '\\W?', 'a', '(?:b|;)?', '\\/?', '|', '\\x3b?'),
);

test('a pattern is called safe for a shell or a path just when it admits none of their special characters', () => {
  let safe = 0;
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), (pieces) => {
      const source = `^${pieces.join('')}$`;
      const marks = safeAfterMatch(`/${source}/`, 'none');
      const admits = (characters) =>
        [...characters].some((each) => [each, `a${each}`, `${each}a`].some((text) => new RegExp(source).test(text)));
      if (marks & SAFE_FOR.shell) expect(admits(";&|$`'\n")).toBe(false);
      if (marks & SAFE_FOR.file) expect(admits('/\\')).toBe(false);
      if (marks & SAFE_FOR.shell) safe++;
    }),
    { numRuns: 2000 },
  );
  expect(safe).toBeGreaterThan(100);
});

test("a notebook's code keeps the lines of its file", () => {
  const line = fc.stringMatching(/^[a-z =()"'\\é]{0,12}$/);
  fc.assert(
    fc.property(
      fc.array(line, { maxLength: 6 }),
      fc.array(line, { maxLength: 4 }),
      fc.nat(2),
      (code, prose, indent) => {
        const cells = [
          { cell_type: 'markdown', source: [...prose, 'PROSE'] },
          { source: [...code.map((each) => `${each};\n`), 'MARK'], cell_type: 'code' },
        ];
        const host = new SourceFile('a.ipynb', JSON.stringify({ cells }, null, indent));
        const file = codeIn(host);
        expect(file.text).not.toContain('PROSE');
        expect(file.span(file.text.indexOf('MARK')).line).toBe(host.span(host.text.indexOf('MARK')).line);
      },
    ),
  );
});

test("a page's scripts keep their offsets, whatever stands around them", () => {
  const markup = fc.array(
    fc.constantFrom('<p>', '\r\n', 'é😀', '{@html a}', '<b v-html="a">', '<script src="a"></script>'),
  );
  fc.assert(
    fc.property(markup, markup, (before, after) => {
      const host = new SourceFile('a.html', `${before.join('')}<SCRIPT>mark()</SCRIPT>${after.join('')}`);
      expect(codeIn(host).text.indexOf('mark()')).toBe(host.text.indexOf('mark()'));
      expect(codeIn(host).text).not.toContain('<p>');
    }),
  );
});

test('a tree that another reader parsed is used only for the same text and language', async () => {
  const [sound, broken] = ['def f():\n    pass\n', 'def f(:\n    pass\n'].map((text) => new SourceFile('job', text));
  const first = (await startParser())(sound, 'python');
  const parse = await startParser();
  expect(parse(sound, 'python')).toEqual(first);
  expect(first.brokenAt).toBeUndefined();
  expect(parse(broken, 'python').brokenAt).toBeDefined();
  expect(parse(sound, 'python').brokenAt).toBeUndefined();
  expect(parse(sound, 'script').brokenAt).toBeDefined();
});
