import type { FunctionNode } from '../../../code/syntax/ir.ts';
import { type Call, data, either, isPart, optionsOf, originsOf, originsOfCall, type Value } from './values.ts';

/** A function that takes fewer steps is read at every call, so that small helpers give exact values. */
const CHEAP_STEPS = 150;

const isPlain = (value: Value): boolean =>
  optionsOf(value).every(({ kind }) => kind === 'literal' || kind === 'text' || kind === 'opaque');

function holdsFrameworkPart(value: Value, depth: number): boolean {
  if (value.kind === 'handle') return isPart(value);
  if (depth === 0) return false;
  const inside =
    value.kind === 'struct'
      ? [...value.fields.values(), ...value.rest]
      : value.kind === 'list'
        ? value.items
        : value.kind === 'either'
          ? value.options
          : [];
  // An instance may reach half the program through its fields.
  if (value.kind === 'struct' && value.of)
    return inside.some((next) => holdsFrameworkPart(next, Math.min(depth - 1, 1)));
  for (const next of inside) if (holdsFrameworkPart(next, depth - 1)) return true;
  return false;
}

export const carriesFrameworkPart = ({ args, named }: Call): boolean =>
  [named, ...args].some((value) => holdsFrameworkPart(value, 3));

/** Most code has nothing to do with agents. A costly function that did nothing of note is not read a second time. */
export class DullFunctions {
  readonly #results = new Map<FunctionNode, Value>();

  note(node: FunctionNode, steps: number, result: Value): void {
    if (steps > CHEAP_STEPS && !holdsFrameworkPart(result, 2)) this.#results.set(node, result);
  }

  resultOf(node: FunctionNode, call: Call): Value | undefined {
    const result = this.#results.get(node);
    if (!result) return undefined;
    const origins = originsOfCall(call);
    if (isPlain(result)) return origins.size > 0 || originsOf(result).size > 0 ? data(call.at, origins) : result;
    return origins.size > 0 || originsOf(result).size > 0 ? either([result, data(call.at, origins)]) : result;
  }
}

// Past these, calls are no longer followed from one starting point. The functions are then read on their own.
const FOLLOW_STEPS = { plain: 4000, inTool: 30_000, withFramework: 100_000 };
/** With each such number of steps in all, those limits shrink, so that the whole stays near linear. */
const STEPS_PER_SHRINKING = 500_000;
/** Outside tools they shrink far sooner by the steps from starting points that led to no new agent, tool or run. */
const IDLE_STEPS_PER_SHRINKING = 40_000;
const FEW_STEPS = 1000;

/** How many steps may be taken from one starting point. */
export class Budget {
  #steps = 0;
  #idleSteps = 0;

  spend(steps: number, isIdle: boolean): void {
    this.#steps += steps;
    if (isIdle && steps > FEW_STEPS) this.#idleSteps += steps;
  }

  /** `hasTools` says that the call is given a tool or an agent. */
  allowed(kind: keyof typeof FOLLOW_STEPS, hasTools: boolean): number {
    const idle = kind === 'inTool' || hasTools ? 0 : this.#idleSteps / IDLE_STEPS_PER_SHRINKING;
    return FOLLOW_STEPS[kind] / (1 + this.#steps / STEPS_PER_SHRINKING + idle) ** 2;
  }
}
