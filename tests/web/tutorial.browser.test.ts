import { describe, expect, test } from 'vitest';
import { blocksOf, readPage } from '../docs/support.ts';
import { CHROMIUM } from '../support/browser.ts';
import { labPages } from './support.ts';

const PAGE = 'tutorials/teach-with-the-lab.md';
const tutorial = readPage(PAGE);
const start = blocksOf(PAGE)[0].text.trim();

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
