import { InputError } from '../../core/errors.ts';
import { canonicalJson } from '../decision/arguments.ts';
import type { Action, Decision, ToolCall } from '../decision/types.ts';
import type { Guard } from '../guard.ts';

const MAX_WAITING = 256;

/** What the model is told about a call that did not run. */
export const refusal = (reason: string): string => `edgecut did not run this call. ${reason}`;

export function unguardable(name: string): InputError {
  const message = `The tool ${name} does not run in this process, so no guard can stand before it. Use a function tool.`;
  return new InputError({ code: 'ERR_USAGE', message });
}

/** Runs an allowed call, and observes it whether it succeeds or fails. */
export async function runObserved<T>(guard: Guard, call: ToolCall, run: () => T | Promise<T>): Promise<T> {
  try {
    return await run();
  } finally {
    await guard.observe(call);
  }
}

const keyOf = ({ tool, id, args }: ToolCall): string | undefined => canonicalJson([tool, id, args]);

/** For frameworks that first ask whether a call needs approval and later run it, perhaps in another request. */
export class Gate {
  readonly #guard: Guard;
  readonly #decided = new Map<string, Decision>();

  constructor(guard: Guard) {
    this.#guard = guard;
  }

  /** @param pausesAnyway The tool has its own need for approval, so the call will be decided again when it resumes. */
  async needsApproval(call: ToolCall, pausesAnyway: boolean): Promise<boolean> {
    const decision = await this.#guard.decide(call);
    const outcome: Action = decision.action === 'allow' && pausesAnyway ? 'ask' : decision.action;
    const key = keyOf(call);
    if (outcome !== 'ask' && key !== undefined) {
      const [oldest] = this.#decided.keys();
      if (oldest !== undefined && this.#decided.size >= MAX_WAITING) this.#decided.delete(oldest);
      this.#decided.set(key, decision);
    }
    return outcome === 'ask';
  }

  /** The last word before a call runs. The framework's approval counts only for a question that the guard has open. */
  async admit(call: ToolCall, approved: boolean): Promise<Decision> {
    const key = keyOf(call) ?? '';
    const decided = this.#decided.get(key);
    this.#decided.delete(key);
    if (decided) return decided;
    if (approved) await this.#guard.approve(call);
    return this.#guard.decide(call, { canAsk: false });
  }
}
