import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';

const EXAMPLE = 'examples/ci-workflow/vulnerable';

test('--also writes what a run in that format would', () => {
  const folder = folderWith();
  const formats = ['sarif', 'markdown', 'json'];
  const also = formats.map((format) => `--also=${format}=${join(folder, `a=b.${format}`)}`);
  expect(edgecut(['check', EXAMPLE, ...also])).toEqual(edgecut(['check', EXAMPLE]));
  for (const format of formats)
    expect(readFileSync(join(folder, `a=b.${format}`), 'utf8')).toBe(
      edgecut(['check', EXAMPLE, '--format', format]).stdout,
    );
});

test.each([
  ['xml=out', 'edgecut: 1\n', '--also takes FORMAT=FILE'],
  ['sarif=edgecut.yaml', 'edgecut: 1\n', 'would replace edgecut.yaml'],
  ['sarif=out', 'edgecut: [\n', 'Not valid YAML'],
])('--also %s writes nothing for %j', (also, model, message) => {
  const cwd = folderWith({ 'edgecut.yaml': model });
  expect(edgecut(['check', '--also', also], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect([existsSync(join(cwd, 'out')), readFileSync(join(cwd, 'edgecut.yaml'), 'utf8')]).toEqual([false, model]);
});
