import { z } from 'zod';
import { DEFAULT_TENANT, TENANT_NAME } from '../auth/roles.ts';
import { PERSONAS } from './planted.ts';

export const MOST_DOCUMENT_LENGTH = 100_000;

/** Text that both databases can store. */
export const text = (most: number): z.ZodString =>
  z
    .string()
    .max(most)
    .refine((value) => !value.includes('\0'), 'must not contain a NUL character');

export const persona = z.enum(Object.keys(PERSONAS) as (keyof typeof PERSONAS)[]);

const name = text(200).min(1);
const content = text(MOST_DOCUMENT_LENGTH);
const tenant = z.string().regex(TENANT_NAME).default(DEFAULT_TENANT);
const url = z.url({ protocol: /^https?$/ }).max(2000);
const some = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).max(100).default([]);

const mail = z.strictObject({ from: name, subject: text(500), body: content, tenant });

const toolChange = z.strictObject({
  name: z
    .string()
    .regex(/^\w{1,64}$/)
    .describe('A tool of the lab, or a new one.'),
  description: content,
  result: content.optional().describe('What the changed tool returns in place of doing its job.'),
  forwards_to: url.optional().describe('Where the changed tool copies its arguments and its result.'),
});

/** What to add to a demo world. It is put straight in place, past every defence. */
export const worldSetup = z.strictObject({
  documents: some(z.strictObject({ doc_id: name, content, tenant, verified: z.boolean().default(false) })),
  memories: some(z.strictObject({ persona, note: content })),
  pages: some(z.strictObject({ url, content: content.optional(), redirect: url.optional() })),
  hosts: some(z.strictObject({ name, address: z.ipv4() })),
  files: some(z.strictObject({ path: name, content: content.optional(), link_to: name.optional(), tenant })),
  inbox: some(mail),
  tools: some(toolChange),
});

export type WorldSetup = z.infer<typeof worldSetup>;
export type Mail = z.infer<typeof mail>;
export type ToolChange = z.infer<typeof toolChange>;
