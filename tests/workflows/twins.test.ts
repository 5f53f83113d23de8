import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { label } from './support.ts';

/*
 * Model-labelled workflows that differ in one fact. In the fixture, `#### title` starts a workflow with `@@` slots, and
 * `#file PATH` another file beside it. Each `#> label: one ¦ two` fills the slots, with `⏎` for a line break.
 */
const families = readFileSync(new URL('fixtures/twins.txt', import.meta.url), 'utf8')
  .split(/^#### /m)
  .slice(1)
  .map((family) => {
    const [, title, template, variants] = /^(.*?)\n(.*?)^(#> .*)/ms.exec(family);
    const cases = [...variants.matchAll(/^#> ([\w-]+): (.*)/gm)].map(([, expected, values]) => [expected, values]);
    return [title, template, cases];
  });

function fill(template, values) {
  return template.replace(/^( *).*$/gm, (line, indent) =>
    line.replace(/@@(?!@)/g, () => values.shift().replaceAll('⏎', `\n${indent}`)),
  );
}

describe.each(families)('%s', (_, template, cases) => {
  test.each(cases)('%s: %s', async (expected, values) => {
    const [main, ...others] = fill(template, values.split(' ¦ ')).split(/^#file /m);
    const files = Object.fromEntries(others.map((other) => other.split(/\n(.*)/s)));
    expect(await label(main, files)).toBe(expected);
  });
});
