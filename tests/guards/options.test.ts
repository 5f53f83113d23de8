import { expect, test } from 'vitest';
import * as exported from '../../src/guards/index.ts';

const guards = { ...exported };
const withText = (name) => (options) => guards[name]('Hi', options);
const alone = (name) => (options) => guards[name](options);
const SECRETS = { knownValues: 'hunter2', personalData: 'true', disable: 'password', allow: 'a' };
const OUTPUT = { allowRelative: 'false', allowHosts: 'a.test', format: 'text', onRemove: true };
const DETECTOR = { threshold: '0.5', exempt: [1] };

test.each([
  ...['findSecrets', 'redactSecrets', 'redactJson'].map((name) => [name, withText(name), SECRETS]),
  ...['redactSecretsStream', 'createRedactor'].map((name) => [name, alone(name), SECRETS]),
  ['sanitizeOutput', withText('sanitizeOutput'), OUTPUT],
  ...['sanitizeOutputStream', 'createSanitizer'].map((name) => [name, alone(name), OUTPUT]),
  ['validateOutput', withText('validateOutput'), { disable: 'sql' }],
  ...['detectInjection', 'detectPoisoning', 'sanitizeContext'].map((name) => [name, withText(name), DETECTOR]),
  [
    'detectInjectionAsync',
    (options) => guards.detectInjectionAsync('Hi', options && { classifier: () => 0, ...options }),
    { ...DETECTOR, timeoutMs: '5' },
  ],
])('%s refuses an unknown option and a wrong type', async (_, call, wrong) => {
  const failure = (options) => expect((async () => call(options))()).rejects;
  await failure(null).toMatchObject({ code: 'ERR_INVALID' });
  for (const [name, value] of Object.entries(wrong)) {
    await failure({ [name]: value }).toThrow(`\`${name}\` of`);
    await failure({ [name.slice(0, -1)]: value }).toThrow(`Did you mean \`${name}\`?`);
    await call({ [name]: undefined });
  }
});

test.each(['escapeHtml', 'escapeTerminal', 'escapeSpreadsheetCell', 'normalise'])(
  '%s refuses what is no string',
  (name) => {
    for (const wrong of [42, ['=1+1'], undefined])
      expect(() => guards[name](wrong)).toThrow(expect.objectContaining({ code: 'ERR_INVALID' }));
  },
);

test('a message never quotes a value', () => {
  expect(() => guards.redactSecrets('a', { knownValues: 'hunter2' })).toThrow(
    expect.objectContaining({ message: expect.not.stringContaining('hunter2') }),
  );
});
