import * as z from 'zod/mini';
import { row, texts } from '../packs/row.ts';

export const hostRow = row({
  /**
   * `shared` and `open-inbox` name domains, and `public-mail` their first labels. The others name parts of addresses,
   * in which `*` stands for any text without a slash.
   */
  kind: z.enum(['shared', 'public-mail', 'open-inbox', 'llm', 'agent', 'web', 'social', 'media']),
  names: texts,
});
