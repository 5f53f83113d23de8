import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser.ts';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';
import { labPages } from './support.ts';

const tutorial = readFileSync(`${ROOT}/docs/tutorials/teach-with-the-lab.md`, 'utf8');
const blocks = (language) =>
  [...tutorial.matchAll(new RegExp(`\`{3}${language}\\n([^\`]+)\\n\`{3}`, 'g'))].map(([, text]) => text);
const [start, attack] = blocks('sh');

test('the exercise of the tutorial prints what it says', () => {
  const cwd = folderWith({ 'class.yaml': blocks('yaml')[0] });
  const { status, stdout } = edgecut(attack.split(' ').slice(1), { cwd });
  expect(status).toBe(0);
  for (const line of blocks('text')[0].split('\n')) expect(stdout).toContain(line);
});

describe.skipIf(!CHROMIUM)('the tutorial in Chromium', () => {
  const open = labPages();

  test('each link gives the verdict beside it', async () => {
    const [, name, value] = /^(\w+)=(\w+) edgecut lab$/.exec(start);
    const { page, go, see } = await open({ env: { [name]: value } });
    const rows = [...tutorial.matchAll(/8000\/#\/(\S+)\) \| (\w+) \|/g)];
    expect(rows).toHaveLength(5);
    for (const [, place, verdict] of rows) {
      await go('lessons', '.lessons');
      await go(place, '[data-outcome]');
      expect(await page.locator('[data-outcome] strong').last().innerText(), place).toBe(verdict);
    }
    for (const [, label] of tutorial.matchAll(/\*\*(.+?)\*\*/g)) await see(label);
  });
});
