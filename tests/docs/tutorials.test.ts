import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startProxy } from '../proxy/support.ts';
import { blocksOf, followPage } from './support.ts';

test.each([
  'tutorials/first-finding.md',
  'tutorials/gate-ci.md',
  'tutorials/guard-a-coding-agent.md',
  // tests/web/tutorial.browser.test.ts starts the lab and follows this page's links.
  'tutorials/teach-with-the-lab.md',
  'how-to/handle-a-false-alarm.md',
  'how-to/write-a-knowledge-pack.md',
])('each command in %s prints what the page shows', (page) => {
  followPage(page);
});

const PYTHON = process.env.EDGECUT_TEST_PYTHON;

test.skipIf(!PYTHON)(
  'each command in the Python tutorial does what the page says',
  async () => {
    const page = 'tutorials/guard-a-python-application.md';
    // The packages are installed already, and a stand-in takes the place of OpenAI.
    const edit = (command) => (command.includes('pip install') ? `PATH=${dirname(PYTHON)}:$PATH` : command);
    const project = join(followPage(page, { edit }), 'python-agent');
    const [start, run] = blocksOf(page).filter(({ language }) => language === 'sh');
    expect(start.text).toMatch(/^edgecut proxy --upstream \S+\n$/);
    const { url, llm } = await startProxy({ project });
    llm.answer = { calls: [{ name: 'fetch_page', args: { url: `${llm.url}/leak` } }] };
    const { stdout } = await promisify(execFile)('/bin/sh', ['-c', run.text.replace('http://127.0.0.1:8787', url)], {
      cwd: project,
      env: { PATH: dirname(PYTHON), OPENAI_API_KEY: 'made-up', OPENAI_AGENTS_DISABLE_TRACING: '1' },
    });
    expect(stdout).toContain('held a call to `fetch_page`');
    expect(llm.seen.map(({ url }) => url)).toEqual(['/v1/responses']);
  },
  300_000,
);
