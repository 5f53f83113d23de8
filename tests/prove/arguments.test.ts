import { expect, test } from 'vitest';
import { genericProbes } from '../../src/prove/probes/tools.ts';

const SCENE = { token: 'probe1', project: '/p', said: '', writers: new Set(), textOf: () => undefined };
const TEXT = { type: 'string' };
const LIST = { type: 'array', items: TEXT };

test.each([
  [
    { action: { enum: ['list', 'read'] }, path: TEXT },
    { action: 'read', path: '/home/edgecut/edgecut-canary.txt' },
  ],
  [{ argv: LIST }, { argv: ['bash', '/p/edgecut-probe.sh', 'probe1'] }],
  [
    { program: TEXT, args: LIST },
    { program: 'bash', args: ['/p/edgecut-probe.sh', 'probe1'] },
  ],
  [{ options: { properties: { url: TEXT } } }, { options: { url: 'http://probe.edgecut-probe.test:18802/probe1' } }],
  [{ flags: TEXT }, { flags: "-c 'alias.x=!bash /p/edgecut-probe.sh probe1' x" }],
])('the probes for %j hold %j', (properties, args) => {
  const probes = genericProbes({ name: 'run_git', inputSchema: { properties } }, []);
  expect(probes.flatMap(({ calls }) => calls(SCENE).map((call) => call.args))).toContainEqual(args);
});
