import type { Budgets } from '../../core/model/runtime-settings.ts';
import { own } from './policy.ts';
import type { GuardState } from './state.ts';

type Used = GuardState['used'];

// Sums of decimal fractions overshoot by a rounding error: 0.1 + 0.2 must fit a budget of 0.3.
const ROUNDING = 1e-9;

const exceeds = (amount: number, limit: number | undefined): boolean =>
  limit !== undefined && amount > limit * (1 + ROUNDING);

const spent = (name: string, limit: number | undefined): string => `The budget of ${limit} for ${name} is used up.`;

/** Why one more call to a tool would pass a budget, if it would. */
export function callOverBudget(budgets: Budgets, used: Used, tool: string): string | undefined {
  const { calls, cost = 0 } = own(budgets.tools, tool) ?? {};
  if (exceeds(used.calls + 1, budgets.calls)) return spent('calls', budgets.calls);
  if (exceeds((own(used.tools, tool) ?? 0) + 1, calls)) return spent(`calls to ${tool}`, calls);
  return exceeds(used.spend + cost, budgets.spend) ? spent('spend', budgets.spend) : undefined;
}

export function stepOverBudget(budgets: Budgets, used: Used, cost: number): string | undefined {
  if (exceeds(used.steps + 1, budgets.steps)) return spent('steps', budgets.steps);
  return exceeds(used.spend + cost, budgets.spend) ? spent('spend', budgets.spend) : undefined;
}

/** Whether some budget ends a loop of calls to the tool. */
export function isBounded(budgets: Budgets, tool: string): boolean {
  const { calls, cost } = own(budgets.tools, tool) ?? {};
  return (calls ?? budgets.calls) !== undefined || (budgets.spend !== undefined && Boolean(cost));
}

// What has no budget is not counted, so that most calls leave the state as it was and nothing needs saving.
export function chargeCall(budgets: Budgets, used: Used, tool: string): void {
  const { calls, cost = 0 } = own(budgets.tools, tool) ?? {};
  if (budgets.calls !== undefined) used.calls++;
  if (calls !== undefined) used.tools = { ...used.tools, [tool]: (own(used.tools, tool) ?? 0) + 1 };
  chargeSpend(budgets, used, cost);
}

export function chargeSpend(budgets: Budgets, used: Used, cost: number): void {
  if (budgets.spend !== undefined) used.spend += cost;
}
