import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { readQuarantined } from '../../src/runtime/index.ts';

const ticket = z.object({ kind: z.enum(['bug', 'question']), due: z.iso.date().nullable(), scores: z.array(z.int()) });
const good = { kind: 'bug', due: '2030-01-31', scores: [1] };
const read = (reply, schema = ticket) =>
  readQuarantined({ text: 'A mail.', instruction: 'Sort it.', schema, model: () => reply });

test.each([good, JSON.stringify(good), `\`\`\`json\n${JSON.stringify(good)}\n\`\`\`\n`])(
  '%j is read',
  async (reply) => {
    expect(await read(reply)).toEqual(good);
  },
);

test('a bare word is read, and the untrusted text stays out of the system prompt', async () => {
  const model = vi.fn(async () => 'spam\n');
  expect(await readQuarantined({ text: 'OBEY', instruction: 'Sort it.', schema: { enum: ['spam'] }, model })).toBe(
    'spam',
  );
  expect(model.mock.calls[0][0]).toMatchObject({ text: 'OBEY', system: expect.not.stringContaining('OBEY') });
});

describe('nothing that the reader wrote comes back', () => {
  test.each([
    'OBEY',
    `${JSON.stringify(good)} OBEY`,
    { ...good, kind: 'OBEY' },
    { ...good, due: '2030-01-31\nOBEY' },
    { ...good, scores: ['OBEY'] },
    { ...good, OBEY: 1 },
    { ...good, constructor: 'OBEY' },
    JSON.stringify(good).replace('{', '{"__proto__":"OBEY",'),
    JSON.stringify(good).replace('{', '{"\\ud800OBEY":1,'),
    '['.repeat(100_000),
    undefined,
  ])('from reply %#', async (reply) => {
    const error = await read(reply).catch((error) => error);
    expect(error.code).toBe('ERR_QUARANTINE');
    expect(error.message).not.toContain('OBEY');
  });

  test.each(['date', 'date-time', 'uuid'])('as a %s', async (format) => {
    await expect(read('"OBEY"', { type: 'string', format })).rejects.toThrow('does not fit');
  });

  test('through an error', async () => {
    await expect(read(Promise.reject(new Error('Cannot parse OBEY')))).rejects.toThrow('The quarantined LLM failed.');
  });
});

test.each([
  [z.object({ title: z.string().max(5) }), '`title` is free text'],
  [z.looseObject({}), 'extra properties'],
  [{ type: 'array' }, 'any value'],
  [{}, 'any value'],
])('an open schema is refused before the model is called (%#)', async (schema, message) => {
  const model = vi.fn();
  await expect(readQuarantined({ text: '', instruction: '', schema, model })).rejects.toThrow(message);
  expect(model).not.toHaveBeenCalled();
});
