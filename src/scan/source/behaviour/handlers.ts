import { functionsGiven } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import type { Call, Closure, Value } from '../evaluate/values.ts';
import type { Data, DataKind, Runnable } from '../parts.ts';

/** Reads a function that outsiders call, if it is one. That waits until the rest of the program has been set up. */
export function handle(machine: Machine, closure: Closure): void {
  const { node, scope, owner } = closure;
  const handler = machine.handlerAt(closure);
  if (!handler || machine.handlers.has(node)) return;
  const at = { module: scope.module, offset: node.at };
  const feed: Data = { kind: 'data', of: handler.kind as DataKind, at, signedIn: handler.isSignedIn };
  machine.handlers.set(node, () => {
    if (!machine.isNotable(closure) && !/(?:agent|graph|crew)\b/i.test(scope.module.file.text)) return;
    // A controller's method is registered before any instance exists.
    const self = owner && machine.start({}, () => machine.instanceOf(owner, at));
    machine.start({ feed }, () => machine.guess({ ...closure, self }, new Set([feed])));
  });
}

/** Whether a call such as `app.post('/chat', handler)` registers a handler, which it then does not run. */
export function registersHandlers(call: Call): boolean {
  return functionsGiven(call).some((closure) => call.machine.handlerAt(closure) !== undefined);
}

/** In a handler, an agent may be kept where it cannot be followed, as `app.state.agent` is: the nearest of that name. */
export function agentsNamedLike({ machine, at }: Call, value: Value | undefined): Runnable[] {
  if (!machine.frame.feed || value?.kind !== 'opaque' || value.call || value.library === 'missing') return [];
  return /(?:agent|graph|crew)$/i.test(value.name) ? [machine.channel([], { name: value.name, at })] : [];
}
