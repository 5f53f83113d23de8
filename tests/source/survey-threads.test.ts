import { expect, test } from 'vitest';
import { edgecut, folderWith } from '../support/cli.ts';

const AGENT = `from agents import Agent
from lib.helper import run
support = Agent(name="Support", tools=[run])
`;
const HELPER = `import os
from agents import function_tool
@function_tool
def run(command):
    os.system(command)
`;

test('a large folder gives the same report on one thread and on two', () => {
  const plain = Array.from({ length: 8200 }, (_, at) => [`m/${at >> 9}/f${at}.py`, 'import os\n']);
  const folder = folderWith({ 'lib/helper.py': HELPER, ...Object.fromEntries(plain), 'n.py': 'x\0', 'z.py': AGENT });
  // With EDGECUT_DEBUG, a worker that fails says so.
  const check = (threads) =>
    edgecut(['check', folder, '--format=json'], { env: { EDGECUT_THREADS: threads, EDGECUT_DEBUG: '1' } });
  const shared = check('2');
  expect(shared).toEqual(check('1'));
  const { sessions, files, skipped } = JSON.parse(shared.stdout);
  expect(sessions).toMatchObject([{ name: 'Support', tools: [expect.stringContaining('run')] }]);
  expect(files).toHaveLength(8202);
  expect(skipped).toEqual([{ file: 'n.py', reason: 'could not be read' }]);
});
