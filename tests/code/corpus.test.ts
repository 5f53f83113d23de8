import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { effectsOf } from './support.ts';

const CORPUS = new URL('corpus/', import.meta.url);

/** A case starts at `== NAME => EFFECTS`, and each of its files at `-- PATH`. */
function casesIn(text) {
  return text
    .split(/^== /m)
    .slice(1)
    .map((written) => {
      const [heading, ...files] = written.split(/^-- /m);
      const [name, effects] = heading.trim().split(' => ');
      const entries = files.map((file) => [file.slice(0, file.indexOf('\n')), file.slice(file.indexOf('\n') + 1)]);
      return [name, Object.fromEntries(entries), effects];
    });
}

describe.each(readdirSync(CORPUS))('%s', (name) => {
  test.each(casesIn(readFileSync(new URL(name, CORPUS), 'utf8')))('%s', async (_, files, expected) => {
    expect(Object.keys(files)).not.toEqual([]);
    expect((await effectsOf(files)) || 'nothing').toBe(expected);
  });
});
