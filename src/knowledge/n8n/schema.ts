import * as z from 'zod/mini';
import { row, text, texts } from '../packs/row.ts';
import { TRAITS } from '../tools/traits.ts';

/** What an app is for, which decides what its operations do. `docs/reference/n8n.md` lists them. */
const kind = z.enum([
  'agent',
  'classifier',
  'llm',
  'subworkflow',
  'mail',
  'chat',
  'teamChat',
  'notifier',
  'calendar',
  'forge',
  'tickets',
  'forms',
  'publisher',
  'web',
  'browser',
  'sql',
  'money',
  'identity',
  'shell',
  'code',
  'http',
  'branch',
  'plumbing',
  'records',
  'unknown',
]);

const traits = z.array(z.enum(TRAITS));

/** Rows add up: each field comes from the last row that gives it for the app. */
export const n8nRow = row({
  /** n8n's own nodes by their type without package and ending, as `gmail`. Other nodes by their whole type. */
  apps: z.optional(texts),
  /** Community nodes whose type holds one of these words, in lower case. */
  like: z.optional(texts),
  kind: z.optional(kind),
  /** What its reading operations return. Default: private. */
  reads: z.optional(traits),
  /** What it does, whatever its operation. */
  does: z.optional(traits),
  /** Who writes what its trigger brings. `feed` is anyone, who gets no reply, and `nobody` brings nothing. */
  trigger: z.optional(z.enum(['anyone', 'customer', 'staff', 'feed', 'unknown', 'nobody'])),
  /** For each app, the resources whose default operation only reads. `*` is all, and `_` the default one. */
  readsByDefault: z.optional(z.record(text, texts)),
});

export type N8nRow = z.infer<typeof n8nRow>;
export type AppKind = z.infer<typeof kind>;
