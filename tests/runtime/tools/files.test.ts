import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, linkSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createReadFileTool, createWriteFileTool } from '../../../src/runtime/tools/index.ts';
import { folderWith } from '../../support/cli.ts';

const caller = { capabilities: ['tool:read_file', 'tool:write_file'] };

function world(options = {}) {
  const root = folderWith({
    'data/a.txt': '\ufeffinside',
    'data/..b/é c.txt': 'inside',
    'data/.env': 'hidden',
    'data/run.sh': 'script',
    'data_evil/a.txt': 'outside',
    'outside.txt': 'outside',
  });
  const at = (path) => join(root, path);
  symlinkSync(at('outside.txt'), at('data/link.txt'));
  symlinkSync(at('data_evil'), at('data/door'));
  symlinkSync(at('data/a.txt'), at('data/alias.txt'));
  symlinkSync(at('data/.env'), at('data/env.txt'));
  symlinkSync(at('data/run.sh'), at('data/run.txt'));
  symlinkSync(at('new.txt'), at('data/dangling.txt'));
  const settings = { folders: [at('data')], ...options };
  return {
    at,
    read: (path) => createReadFileTool(settings).run({ path }, caller),
    write: (path, content = 'new') => createWriteFileTool(settings).run({ path, content }, caller),
  };
}

test('reads and writes inside the folder', async () => {
  const { at, read, write } = world({ hidden: true });
  for (const path of ['a.txt', at('data/a.txt'), 'x/../alias.txt', '..b\\é c.txt'])
    expect(await read(path)).toEqual({ allowed: true, content: 'inside' });
  expect(await write('new/deep/b.JSON', 'é')).toEqual({ allowed: true, bytes: 2 });
  expect(readFileSync(at('data/new/deep/b.JSON'), 'utf8')).toBe('é');
});

test.each([
  '../outside.txt',
  '..\\outside.txt',
  '../data_evil/a.txt',
  '../missing.txt',
  'link.txt',
  'door/a.txt',
  'door/new/b.txt',
  '.env',
  'env.txt',
  'a.txt\0.txt',
  'a.sh:b.txt',
  'nul.txt',
  '.',
])('refuses %j', async (path) => {
  const { at, read, write } = world();
  expect(await read(path)).toMatchObject({ allowed: false, code: 'ERR_PATH' });
  expect(await write(path)).toMatchObject({ allowed: false, code: 'ERR_PATH' });
  expect(readFileSync(at('outside.txt'), 'utf8')).toBe('outside');
});

test('writes through neither a dangling link nor a hard link', async () => {
  const { at, write } = world();
  linkSync(at('outside.txt'), at('data/hard.txt'));
  await write('dangling.txt');
  await write('hard.txt');
  expect([existsSync(at('new.txt')), readFileSync(at('outside.txt'), 'utf8')]).toEqual([false, 'outside']);
});

test('a private file stays private when it is replaced', async () => {
  const { at, write } = world();
  chmodSync(at('data/a.txt'), 0o600);
  expect(await write('a.txt')).toMatchObject({ allowed: true });
  expect(statSync(at('data/a.txt')).mode & 0o777).toBe(0o600);
});

test('holds to the limits on size and kind', async () => {
  const { at, read, write } = world({ maxBytes: 6 });
  execFileSync('mkfifo', [at('data/pipe.txt')]);
  expect(await read('run.sh')).toMatchObject({ content: 'script' });
  const results = await Promise.all([
    read('a.txt'),
    write('b.txt', 'éééé'),
    write('b.sh'),
    write('run.txt'),
    read('pipe.txt'),
  ]);
  expect(results.map(({ code }) => code)).toEqual([
    'ERR_TOO_LARGE',
    'ERR_TOO_LARGE',
    'ERR_FILE_TYPE',
    'ERR_FILE_TYPE',
    'ERR_FILE_TYPE',
  ]);
});

test('a failure names no path of the host', async () => {
  expect(await world().read('missing.txt')).toEqual({
    allowed: false,
    code: 'ERR_FAILED',
    error: 'read_file failed (ENOENT).',
  });
});

test('no path reads a file outside', async () => {
  const { read } = world();
  const paths = fc.array(
    fc.constantFrom('..', '.', '', 'data', 'data_evil', 'door', 'a.txt', 'link.txt', 'outside.txt'),
    { maxLength: 4 },
  );
  await fc.assert(
    fc.asyncProperty(paths, async (names) => (await read(`./${names.join('/')}`)).content !== 'outside'),
    { numRuns: 400 },
  );
});

test('checks the capability and the arguments before it touches a file system', async () => {
  const touched = [];
  const fileSystem = { realpath: async (path) => path, read: async (path) => Buffer.from(String(touched.push(path))) };
  const tool = createReadFileTool({ folders: ['/make-believe'], fileSystem });
  for (const stranger of [undefined, { capabilities: ['tool:write_file'] }, { capabilities: 'tool:read_file' }]) {
    expect(await tool.run({ path: 'a.txt' }, stranger)).toMatchObject({ code: 'ERR_CAPABILITY' });
  }
  for (const args of [null, { path: ['a.txt'] }, { path: 'a.txt', folders: ['/'] }])
    expect(await tool.run(args, caller)).toMatchObject({ code: 'ERR_ARGUMENTS' });
  expect(await tool.run({ path: 'a.txt' }, caller)).toEqual({ allowed: true, content: '1' });
});
