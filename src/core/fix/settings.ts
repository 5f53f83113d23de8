import * as z from 'zod/mini';
import { CHANGE_KINDS } from '../model/vocabulary.ts';

export const fixSettingsSchema = z.strictObject({
  costs: z.optional(z.partialRecord(z.enum(CHANGE_KINDS), z.number().check(z.positive()))),
  keep: z.optional(z.array(z.string())),
});
