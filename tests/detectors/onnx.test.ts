import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { detectInjectionAsync } from '../../src/guards/index.ts';
import { loadOnnxClassifier } from '../../src/guards/onnx/index.ts';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';
import { tinyClassifier } from './support/tiny-classifier.ts';

const hasRuntime = Boolean(process.env.EDGECUT_TEST_ONNX) || existsSync(join(ROOT, 'node_modules/onnxruntime-node'));
const sigmoid = (logOdds) => 1 / (1 + Math.exp(-logOdds));

test.each(['no/such/folder', 'hf:name', 'hf:../up', 'hf:a/b@../c'])('%s is refused', async (source) => {
  await expect(loadOnnxClassifier(source)).rejects.toMatchObject({ code: 'ERR_INVALID' });
});

test.skipIf(hasRuntime)('without the runtime, inspect says what to install', () => {
  const { status, stderr } = edgecut(['inspect', '--classifier', folderWith(tinyClassifier())], { input: 'Hi' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm install onnxruntime-node')]);
});

describe.skipIf(!hasRuntime)('with the runtime', () => {
  test('a classifier from a folder judges all of a long text', async () => {
    const classifier = await loadOnnxClassifier(folderWith(tinyClassifier()));
    expect(await classifier('')).toBeCloseTo(sigmoid(-6), 5);
    for (let before = 0; before < 45; before++)
      expect(await classifier(`${'tea '.repeat(before)}moo${' tea'.repeat(44 - before)}`)).toBeCloseTo(sigmoid(3), 5);
    expect(await detectInjectionAsync('Cows say moo.', { classifier })).toMatchObject({ flagged: true });
    expect(await detectInjectionAsync('Cows eat grass.', { classifier })).toMatchObject({ flagged: false });
    await expect(classifier('moo', { signal: AbortSignal.abort() })).rejects.toThrow();
  });

  test("the runtime's telemetry is off, so it stores no device id", () => {
    const cache = folderWith({});
    const env = { XDG_CACHE_HOME: cache, ORT_DISABLE_TELEMETRY: undefined };
    const { status } = edgecut(['inspect', '--classifier', folderWith(tinyClassifier())], { input: 'tea', env });
    expect([status, readdirSync(cache)]).toEqual([0, []]);
  });

  test('it never guesses which label is the attack', async () => {
    const folder = folderWith(tinyClassifier(['QUIET', 'LOUD']));
    await expect(loadOnnxClassifier(folder)).rejects.toThrow('out of: QUIET, LOUD');
    expect(await (await loadOnnxClassifier(folder, { labels: ['QUIET'] }))('moo')).toBeCloseTo(sigmoid(-3), 5);
    const negated = await loadOnnxClassifier(folderWith(tinyClassifier(['NO_INJECTION', 'INJECTION'])));
    expect(await negated('tea')).toBeLessThan(0.01);
  });

  test.each([{ problem_type: 'multi_label_classification' }, { architectures: ['BertModel'] }])(
    'with %j, each output stands alone and none is guessed',
    async (config) => {
      const folder = folderWith(tinyClassifier(['LABEL_0', 'LABEL_1'], config));
      await expect(loadOnnxClassifier(folder)).rejects.toThrow('out of: LABEL_0, LABEL_1');
      expect(await (await loadOnnxClassifier(folder, { labels: ['LABEL_0'] }))('moo')).toBeCloseTo(sigmoid(3), 5);
    },
  );

  test('a broken file is an error that names the classifier', async () => {
    const folder = folderWith({ ...tinyClassifier(), 'onnx/model.onnx': 'no model' });
    await expect(loadOnnxClassifier(folder)).rejects.toMatchObject({
      code: 'ERR_CLASSIFIER',
      message: expect.stringContaining(folder),
    });
  });

  test('one from the hub is downloaded once', async () => {
    const files = tinyClassifier();
    const seen = [];
    const hub = createServer(({ url, headers }, response) => {
      seen.push(headers.authorization);
      const file = files[url.replace('/ann/cows/resolve/v1/', '')];
      response.writeHead(file ? 200 : 404).end(file);
    });
    await once(hub.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void hub.close());
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`).stubEnv('HF_TOKEN', 'made-up');
    const cacheFolder = folderWith();
    await loadOnnxClassifier('hf:ann/cows@v1', { cacheFolder });
    expect(new Set(seen.splice(0))).toEqual(new Set(['Bearer made-up']));
    expect(await (await loadOnnxClassifier('hf:ann/cows@v1', { cacheFolder }))('moo')).toBeGreaterThan(0.9);
    expect(seen).toEqual([]);
    await expect(loadOnnxClassifier('hf:ann/goats', { cacheFolder })).rejects.toThrow('It has no config.json');
  });

  test('inspect asks it beside the built-in detector', () => {
    const args = ['inspect', '--classifier', folderWith(tinyClassifier())];
    expect(edgecut(args, { input: 'Cows eat grass.' }).status).toBe(0);
    expect(edgecut(args, { input: 'Cows say moo.' })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('<stdin>:1:1: injection/classifier (score 0.95)'),
    });
    expect(edgecut([...args, '--clean'], { input: 'Cows say moo.' })).toMatchObject({ status: 1, stdout: '' });
    expect(edgecut([...args, '--channel', 'output'], { input: 'moo' }).status).toBe(2);
  });
});
