import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { parseModel } from '../../src/index.ts';
import { PolicyCompiler } from '../../src/runtime/compile.ts';
import { Guard } from '../../src/runtime/guard.ts';
import { ROOT } from '../support/cli.ts';
import { actionOf, assistant, LEAK } from './assistant.ts';

// The hook starts a process for every call, so what decides must stay small.
test('the guard and its file storage load no package and no analysis', async () => {
  const input = ['guard.ts', 'files/file-storage.ts'].map((file) => join(ROOT, 'src/runtime', file));
  const { output } = await build({ input, platform: 'node', write: false });
  const modules = output.flatMap(({ moduleIds }) => moduleIds);
  expect(modules).toContainEqual(expect.stringContaining('judge.ts'));
  expect(modules.filter((id) => /node_modules|src.guards|core.analysis/.test(id))).toEqual([]);
});

test('a policy is plain JSON', async () => {
  const policy = new PolicyCompiler(parseModel(assistant())).policyOf('assistant');
  const cached = JSON.parse(JSON.stringify(policy));
  expect(cached).toStrictEqual(policy);
  const guard = new Guard(cached);
  await guard.observe({ tool: 'read_web' });
  expect([(await guard.decide(LEAK)).action, await actionOf(guard, 'mail', { to: 'general' })]).toEqual([
    'ask',
    'allow',
  ]);
});
