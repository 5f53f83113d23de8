import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { createEmailTool } from '../../../src/runtime/tools/index.ts';

const caller = { capabilities: ['tool:send_email'] };
const settings = { from: 'bot@corp.test', allow: ['corp.test', '*.corp.test', '*@partner.test', 'ann@other.test'] };
const message = { to: 'bob@corp.test', subject: 'Hello', body: 'All is well.' };
const TOKEN = ['ghp', 'a1B2'.repeat(9)].join('_');

async function mailServer() {
  const received = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('gone@') ? new Error('No such user') : undefined),
    async onData(stream, { envelope }, done) {
      received.push({ to: envelope.rcptTo.map(({ address }) => address), data: await text(stream) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { received, transport: { host: '127.0.0.1', port: server.server.address().port } };
}

test('delivers over SMTP, and says whom the server turned down', async () => {
  const { received, transport } = await mailServer();
  const tool = createEmailTool({ ...settings, transport: { ...transport, tls: 'none' } });
  const result = await tool.run(
    { ...message, to: 'bob@corp.test, gone@eu.corp.test', cc: ['x@partner.test'], bcc: 'ann@other.test' },
    caller,
  );
  const recipients = ['bob@corp.test', 'x@partner.test', 'ann@other.test'];
  expect(result).toEqual({ allowed: true, recipients, rejected: ['gone@eu.corp.test'] });
  expect(received).toEqual([{ to: recipients, data: expect.stringContaining('All is well.') }]);
  expect(received[0].data).not.toContain('ann@other.test');
});

test('by default sends nothing without TLS', async () => {
  const { received, transport } = await mailServer();
  expect(await createEmailTool({ ...settings, transport }).run(message, caller)).toMatchObject({ code: 'ERR_FAILED' });
  expect(received).toEqual([]);
});

test.each([
  ...[
    'a@evil.test',
    'a@evil.test, b@corp.test',
    'a@evil.test@corp.test',
    'a%evil.test@corp.test',
    '"a@evil.test"@corp.test',
    'b@corp.test <a@evil.test>',
    'a@corp.test.evil.test',
    'a@notcorp.test',
    'bob@other.test',
    'a@corp.test\r\nBcc: a@evil.test',
    '',
  ].map((to) => [{ to }, 'ERR_RECIPIENT']),
  [{ cc: 'a@evil.test' }, 'ERR_RECIPIENT'],
  [{ bcc: ['a@evil.test'] }, 'ERR_RECIPIENT'],
  [{ subject: 'a\r\nBcc: a@evil.test' }, 'ERR_ARGUMENTS'],
  [{ attachments: [{ path: 'a.txt' }] }, 'ERR_ARGUMENTS'],
  [{ body: `${'Long. '.repeat(40_000)}${TOKEN}` }, 'ERR_SECRET'],
  [{ subject: TOKEN }, 'ERR_SECRET'],
  [{ to: `bob+${TOKEN}@corp.test` }, 'ERR_SECRET'],
  [{ body: btoa('the launch code') }, 'ERR_SECRET'],
])('refuses change %#', async (change, code) => {
  const sent = [];
  const tool = createEmailTool({
    ...settings,
    secrets: { knownValues: ['the launch code'] },
    transport: async (mail) => void sent.push(mail),
  });
  const result = await tool.run({ ...message, ...change }, caller);
  expect([result.code, sent]).toEqual([code, []]);
  expect(result.error).not.toContain(TOKEN);
});

test('refuses an allowlist that means everyone', () => {
  expect(() => createEmailTool({ ...settings, allow: ['*'], transport: async () => {} })).toThrow(/`\*` in `allow`/);
});
