import * as z from 'zod/mini';
import { CHANGE_KINDS } from '../model/vocabulary.ts';

const cost = z.union([z.number().check(z.gte(0.01), z.lte(10_000)), z.literal('never')]);
const costs = z.partialRecord(z.enum(CHANGE_KINDS), cost);

export const fixSettingsSchema = z.strictObject({
  costs: z.optional(costs).check(z.describe('What each kind of change costs. `never` rules it out.')),
  elements: z.optional(z.record(z.string(), costs)).check(z.describe('Costs for single elements, by id.')),
  keep: z.optional(z.array(z.string())).check(z.describe('Elements that must go on working as they do.')),
});
