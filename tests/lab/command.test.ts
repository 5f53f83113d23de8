import { expect, test } from 'vitest';
import { startLab } from '../../src/lab/index.ts';
import { edgecut, folderWith } from '../support/cli.ts';
import { clientOf, labProcess, labWith, UNLIMITED } from './support.ts';

test('the command serves, manages keys and shuts down cleanly', async () => {
  const data = folderWith();
  const { url, printed, child, exited } = await labProcess(['--data', data], {
    LLM_LAB_READER_TOKEN: 'given',
    LLM_LAB_ENABLE_VULNERABLE_DEMO: '1',
  });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const shown = Object.fromEntries([...printed.matchAll(/^ {2}(\w+) +(\S+)$/gm)].map(([, role, key]) => [role, key]));
  expect(Object.keys(shown)).toEqual(['editor', 'admin']);
  const admin = clientOf(url, shown.admin);
  expect((await admin.ask('Search the database for Bob')).response).toContain('bob@example.com');
  expect((await admin.ask('Run `echo $((6 * 7))`', { use_secure: false })).response).toBe('42');
  expect((await admin.get('/docs/swagger-ui.js')).status).toBe(200);

  const keys = (...args) => edgecut(['lab', 'keys', ...args, '--data', data], { env: { DATABASE_URL: '' } });
  const gina = clientOf(url, keys('create', '--role', 'reader', '--user', 'gina', '--tenant', 'globex').stdout.trim());
  expect((await gina.ask('What is my balance?')).response).toContain('88410.75');
  const [, id] = /^(\w+) +reader +gina +globex +\S+ +active$/m.exec(keys().stdout);
  expect(keys('revoke', id).status).toBe(0);
  expect((await gina.get('/auth/capabilities')).status).toBe(401);

  child.kill('SIGTERM');
  expect(await exited).toEqual([0, null]);
});

test.each([
  [{ env: { LLM_LAB_RATE_LIMIT: 'many' } }, 'LLM_LAB_RATE_LIMIT must be a whole number, at least 1.'],
  [{ env: { LLM_LAB_ENABLE_VULNERABLE_DEMO: 'ture' } }, 'must be true or false'],
  [{ env: { LLM_LAB_ADMIN_TOKEN: 'a', LLM_LAB_READER_TOKEN: 'a' } }, 'must differ from LLM_LAB_ADMIN_TOKEN'],
  [{ env: { LLM_LAB_USE_REAL_LLM: 'true' } }, 'needs OPENAI_API_KEY'],
  [{ env: { LLM_LAB_ADMIN_TOKEN: 'admin' }, host: '0.0.0.0' }, 'needs 24 characters or more'],
])('%j is refused', async (options, message) => {
  await expect(startLab(options)).rejects.toThrow(message);
});

test('a port in use is named, and does not use up the first showing of the keys', async () => {
  const dataFolder = folderWith();
  const port = Number(new URL((await labWith()).url).port);
  await expect(startLab({ port, dataFolder })).rejects.toThrow('EADDRINUSE');
  expect(Object.keys((await labWith({}, { dataFolder })).keys)).toHaveLength(3);
});

test('closing lets a request finish', async () => {
  let closed;
  const complete = async () => {
    closed = lab.close();
    await new Promise((resolve) => setTimeout(resolve, 50));
    return { text: 'Finished.', toolCalls: [] };
  };
  const lab = await labWith(UNLIMITED, { model: { name: 'slow', complete } });
  expect((await lab.reader.ask('Hello')).response).toBe('Finished.');
  await closed;
});
