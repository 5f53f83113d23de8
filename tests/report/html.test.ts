import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, launchBrowser } from '../support/browser.ts';
import { edgecut, folderWith } from '../support/cli.ts';
import { hostileModel, wideModel } from './models.ts';

describe.skipIf(!CHROMIUM)('the HTML report in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function open(model, args = ['check', '--format', 'html'], name = 'report.html') {
    const folder = folderWith({ 'edgecut.json': JSON.stringify(model) });
    edgecut([...args, typeof model === 'string' ? model : folder, '--output', join(folder, name)]);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const events = [];
    page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    await page.goto(pathToFileURL(join(folder, name)).href);
    return { page, events };
  }
  const lit = (page) => page.locator('#diagram .node.lit text:first-of-type').allTextContents();

  test('a finding lights its path by mouse and by keyboard, with no request', async () => {
    const { page, events } = await open('examples/code-review/vulnerable');
    await page.getByRole('button', { name: 'exfiltration:reviewer:http_fetch' }).click();
    expect((await lit(page)).sort()).toEqual(['ci_token', 'http_fetch', 'pr_diff', 'read_file', 'reviewer']);
    expect(await page.locator('#diagram .edge.lit').count()).toBe(4);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect((await lit(page)).sort()).toEqual(['pr_diff', 'push_commit', 'reviewer']);
    await page.keyboard.press('Escape');
    expect(await lit(page)).toEqual([]);
    expect(await page.locator('.plan figure').count()).toBe(6);
    expect(await page.locator('#ways-out tbody td:first-child').allTextContents()).toEqual([
      'post_comment',
      'http_fetch',
    ]);
    expect(events).toEqual([]);
    await page.evaluate(axe.source);
    expect((await page.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([]);
  });

  test.each([
    [['check', '--format', 'html'], 'report.html', 1],
    [['graph'], 'graph.svg', 0],
  ])('markup in names stays text in %j', async (args, name, scripts) => {
    const { page, events } = await open(hostileModel, args, name);
    const seen = await page.evaluate(() => [
      window.ran,
      document.querySelectorAll('script').length,
      document.querySelectorAll('img, parsererror').length,
    ]);
    expect([...seen, events]).toEqual([undefined, scripts, 0, []]);
    expect(await page.locator('.node title').first().textContent()).toContain('<script>window.ran=1</script>`|"');
  });

  test('a reviewer sees the description, which controls fail, and no page wider than a phone', async () => {
    const { page } = await open({
      edgecut: 1,
      description: 'The support desk',
      stores: { policy: { writers: 'anyone' } },
      tools: { mail: { effects: ['send'] }, fetch: { effects: ['send'] } },
      sessions: { front_desk_assistant: { tools: ['mail', 'fetch'] } },
      controls: {
        domains: { kind: 'allowlist', on: ['mail'], allow: ['*@corp.example'], config: 'policy' },
        hosts: { kind: 'allowlist', on: ['fetch'], allow: ['github.com'] },
      },
    });
    expect(await page.locator('header').textContent()).toContain('The support desk');
    expect(await page.locator('#ways-out td:nth-child(4)').allTextContents()).toEqual([
      'allowlist (*@corp.example): void',
      'allowlist (github.com): outsiders can read github.com',
    ]);
    await page.setViewportSize({ width: 360, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test('no edge runs behind a session', async () => {
    const model = {
      edgecut: 1,
      secrets: { key: {} },
      tools: { mail: { reads: ['key'], effects: ['send'] } },
      sessions: { a: { delegates: ['b', 'c'], tools: ['mail'] }, b: {}, c: {} },
    };
    const { page } = await open(model, ['graph'], 'graph.svg');
    const behind = await page.evaluate(() =>
      [...document.querySelectorAll('.edge path[fill=none]')].flatMap((path) =>
        [0.2, 0.35, 0.5, 0.65, 0.8].flatMap((share) => {
          const { x, y } = path.getPointAtLength(path.getTotalLength() * share);
          return document.elementFromPoint(x, y).closest('.node')?.textContent ?? [];
        }),
      ),
    );
    expect(behind).toEqual([]);
  });

  test('at 500 elements, labels stay readable, no boxes overlap, and a finding scrolls to its path', async () => {
    const { page } = await open(wideModel(100));
    const boxes = await page
      .locator('#diagram .node rect')
      .evaluateAll((rects) => rects.map((rect) => rect.getBoundingClientRect().toJSON()));
    expect(boxes.length).toBeGreaterThanOrEqual(500);
    expect(Math.min(...boxes.map(({ height }) => height))).toBeGreaterThan(32);
    expect(
      boxes.filter((a) =>
        boxes.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
      ),
    ).toEqual([]);
    await page.getByRole('button', { name: 'exfiltration:agent_90:send_90' }).click();
    const { y } = await page.locator('#diagram .node.lit', { hasText: 'agent_90' }).first().boundingBox();
    expect(y > 0 && y < 900).toBe(true);
  });
});
