import * as z from 'zod/mini';

const field = <T extends z.ZodMiniType>(schema: T, text: string): z.ZodMiniOptional<T> =>
  z.optional(schema).check(z.describe(text));

const count = z.int().check(z.nonnegative());
const amount = z.number().check(z.nonnegative());

const toolBudget = z.strictObject({
  calls: field(count, 'The most calls to this tool.'),
  cost: field(amount, 'What one call adds to `spend`.'),
});

const budgets = z.strictObject({
  calls: field(count, 'The most tool calls.'),
  steps: field(count, 'The most requests to the LLM.'),
  spend: field(amount, 'The most cost, in a unit of your choice.'),
  tools: field(z.record(z.string(), toolBudget), 'Limits and costs of single tools.'),
});

/** Settings that the guard, the gateway and the hook read. The analysis ignores them. */
export const runtimeSettingsSchema = z.strictObject({
  mediated: field(z.boolean(), 'The guard sees every untrusted input, so a session starts clean. Default: false.'),
  budgets: field(budgets, 'Limits for one conversation, its delegates included. Default: none.'),
  approvalMinutes: field(z.number().check(z.positive()), 'How long a question stays open. Default: 1440.'),
});

export type Budgets = z.infer<typeof budgets>;
