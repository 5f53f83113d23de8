import type { Handler } from '../../../code/entries/handlers.ts';
import type { FunctionNode, Node } from '../../../code/syntax/ir.ts';
import { remembered } from '../../../core/collections.ts';
import { type Act, type Agent, agentsIn, type Channel, type Runnable } from '../parts.ts';
import { Budget, carriesFrameworkPart, DullFunctions } from './economy.ts';
import { withoutSecrets } from './environment.ts';
import { evaluate } from './expressions.ts';
import type { Frame, Running } from './frame.ts';
import { callClosure, construct, guessArguments } from './functions.ts';
import { classField, itemsOf } from './inspect.ts';
import { memberOf } from './members.ts';
import type { Modules } from './modules.ts';
import { Scope } from './scope.ts';
import {
  type Call,
  type Class,
  type Closure,
  data,
  either,
  isPart,
  NOTHING,
  type Opaque,
  type Origins,
  opaque,
  optionsOf,
  originsOfCall,
  type Place,
  siteAt,
  struct,
  type Value,
} from './values.ts';

const MAX_STEPS = 5_000_000;
const MAX_CALL_DEPTH = 24;
const MAX_NESTING = 900;
// A helper that is called over and over from deep inside is read this often from each starting point.
const MAX_REPEATS = 12;
const SHALLOW = 2;
const BUSY_STEPS = 10_000;
/** What a tool logs or measures is housekeeping. */
const REPORTS =
  /(?:^|\/)_?(?:log|logger|logging|telemetry|tracing|metrics|sentry|posthog)(?:\/index|\/__init__)?\.\w+$/;

/** Handles a call into a library or into code out of sight. */
export type Outside = (call: Call, callee: Opaque) => Value;

/** Reads code by following it with abstract values. Nothing is run, and both arms of every branch count. */
export class Machine {
  readonly agents: Agent[] = [];
  readonly channels: Channel[] = [];
  /** What the program does outside tools with text that came from elsewhere. */
  readonly acts: Act[] = [];
  /** Functions that were read on behalf of a caller. */
  readonly called = new Set<FunctionNode>();
  /** Where reading stopped at a limit. */
  readonly cuts: Place[] = [];
  /** Work that must wait until the modules' top levels have been read. */
  readonly deferred: (() => void)[] = [];
  /** Functions that outsiders call, each with the work that reads it. */
  readonly handlers = new Map<FunctionNode, () => void>();
  /** Work that needs everything else to have been read. */
  readonly finishing: (() => void)[] = [];
  /** What each call that gives text to agents runs, by its site. */
  readonly runs = new Map<string, Set<Runnable>>();
  readonly modules: Modules;
  frame: Running = { steps: 0, stack: [], results: new Map() };
  /** Counts what is of note: calls into frameworks, runs of agents, and acts. */
  events = 0;
  hasSkippedCalls = false;
  readonly #outside: Outside;
  readonly #dull = { inTool: new DullFunctions(), outside: new DullFunctions() };
  /** Functions that were seen to return a tool or an agent. */
  readonly #makers = new Set<FunctionNode>();
  readonly #handlersBySite: Map<string, Handler>;
  readonly #notable: Set<string>;
  #nesting = 0;
  readonly #budget = new Budget();
  /** The calls at which a framework was seen to make or run something. */
  readonly #frameworkSites = new Set<string>();

  constructor(
    modules: (machine: Machine) => Modules,
    outside: Outside,
    handlers: readonly Handler[],
    notable: Set<string>,
  ) {
    this.#notable = notable;

    this.#handlersBySite = new Map(
      handlers.map((handler) => [`${handler.fn.module.file.path}:${handler.fn.at}`, handler]),
    );
    this.modules = modules(this);
    this.#outside = outside;
  }

  handlerAt({ scope, node }: Closure): Handler | undefined {
    return this.#handlersBySite.get(siteAt({ module: scope.module, offset: node.at }));
  }

  isNotable({ scope, node }: Closure): boolean {
    return this.#notable.has(siteAt({ module: scope.module, offset: node.at }));
  }

  start<T>(frame: Frame, work: () => T): T {
    const [outer, known] = [this.frame, this.#frameworkSites.size];
    this.frame = { ...frame, steps: 0, stack: [], results: new Map() };
    try {
      return work();
    } finally {
      this.#budget.spend(this.frame.steps, !frame.inTool && this.#frameworkSites.size === known);
      this.frame = outer;
    }
  }

  noteFramework(at: Place): void {
    this.events++;
    this.#frameworkSites.add(siteAt(at));
  }

  defer(frame: Frame, work: () => void): void {
    const { guessedIn } = this.frame;
    this.deferred.push(() => this.start({ guessedIn, ...frame }, work));
  }

  evaluate(node: Node, scope: Scope): Value {
    if (++this.frame.steps > MAX_STEPS || this.#nesting > MAX_NESTING) {
      return this.#cut({ module: scope.module, offset: node.at });
    }
    this.#nesting++;
    const value = evaluate(this, node, scope);
    this.#nesting--;
    return value;
  }

  #cut(at: Place): Value {
    const { frame } = this;
    if (!frame.isCut && frame.inTool) frame.trace?.acts.push({ at, open: 'library' });
    else if (!frame.isCut) this.cuts.push(at);
    frame.isCut = true;
    return opaque(at, '', 'result');
  }

  member(object: Value, key: string, at: Place): Value {
    this.frame.steps += optionsOf(object).length;
    return memberOf(this, object, key, at);
  }

  /** A TypeScript class's own field, which is worked out when first asked for. */
  staticField(of: Class, key: string): Value | undefined {
    const node = of.node.members.find(({ name }) => name === key)?.value;
    if (!node) return undefined;
    of.fields.set(key, NOTHING);
    of.fields.set(key, this.evaluate(node, of.scope));
    return of.fields.get(key);
  }

  invoke(callee: Value, args: Value[], at: Place): Value {
    return this.apply(callee, { machine: this, at, scope: new Scope(at.module), args, named: struct(at) });
  }

  /** Reads a function whose caller is out of sight. */
  guess(closure: Closure, origins?: Origins): Value {
    const at = { module: closure.scope.module, offset: closure.node.at };
    return this.invoke(closure, guessArguments(this, closure, origins), at);
  }

  apply(callee: Value, call: Call): Value {
    const options = optionsOf(callee);
    this.frame.steps += options.length;
    this.frame.trace?.calls.add(siteAt(call.at));
    return callee.kind === 'either'
      ? either(options.map((option) => this.#applyOne(option, call)))
      : this.#applyOne(callee, call);
  }

  #applyOne(callee: Value, call: Call): Value {
    switch (callee.kind) {
      case 'closure':
        return this.#enter(callee, call);
      case 'class':
        return this.#nested(() => construct(call, callee), call.at);
      case 'opaque':
        return this.#outside(call, callee);
      case 'handle':
        if (callee.call) return callee.call(call, opaque(call.at, '', '')) ?? NOTHING;
        if (callee.runs) return this.run(callee.runs, originsOfCall(call), call);
        // Outside a tool, this is the program's own tool loop, which is judged as the tool.
        if (callee.tool?.body && this.frame.inTool) return this.apply(callee.tool.body, call);
        return data(call.at, originsOfCall(call));
      case 'struct': {
        const method = classField(callee.of, '__call__');
        if (method?.kind === 'closure') return this.#enter({ ...method, self: callee }, call);
        return callee.base ? this.apply(callee.base, call) : NOTHING;
      }
      case 'namespace':
        return this.#nested(() => this.apply(this.member(callee, 'default', call.at), call), call.at);
      default:
        return data(call.at, originsOfCall(call));
    }
  }

  #nested(work: () => Value, at: Place): Value {
    if (this.#nesting > MAX_NESTING) return opaque(at, '', 'result');
    this.#nesting += MAX_NESTING / 30;
    const value = work();
    this.#nesting -= MAX_NESTING / 30;
    return value;
  }

  #enter(closure: Closure, call: Call): Value {
    const { frame, events } = this;
    const { stack, results, guessedIn, inTool, steps } = frame;
    const dull = this.#dull[inTool ? 'inTool' : 'outside'];
    const { node } = closure;
    if (stack.some((running) => running.node === node)) return data(call.at, originsOfCall(call));
    if (inTool && stack.length > 0 && REPORTS.test(closure.scope.module.file.path))
      return data(call.at, originsOfCall(call));
    const carries = carriesFrameworkPart(call);
    const isPromising =
      carries ||
      this.#makers.has(node) ||
      (closure.scope.module.usesFramework && !this.called.has(node)) ||
      this.isNotable(closure);
    const allowed = this.#budget.allowed(inTool ? 'inTool' : isPromising ? 'withFramework' : 'plain', carries);
    // A script's top level may itself make thousands of calls that have nothing to do with an agent.
    const isBusy = !inTool && !isPromising && steps > allowed + BUSY_STEPS;
    const isSpent = isBusy || (steps > allowed && stack.length >= SHALLOW);
    if (isSpent || stack.length >= MAX_CALL_DEPTH) {
      this.events++;
      this.hasSkippedCalls ||= !inTool;
      const given = originsOfCall(call);
      if (inTool) frame.trace?.acts.push({ at: call.at, open: 'library', given, isInHelper: true });
      return opaque(call.at, '', 'result', given);
    }
    // What a function did with one callback says nothing about the next.
    const callsBack = call.args.some(({ kind }) => kind === 'closure');
    const known =
      !carries && !callsBack && this.called.has(node) && stack.length > 0 ? dull.resultOf(node, call) : undefined;
    if (known) return known;
    const earlier = results.get(node) ?? { count: 0, value: NOTHING, isOfNote: false };
    if (earlier.count >= MAX_REPEATS && stack.length >= SHALLOW && !carries) {
      if (earlier.isOfNote) this.events++;
      return earlier.value;
    }
    if (node !== guessedIn) this.called.add(node);
    stack.push(closure);
    const value = callClosure(call, closure);
    stack.pop();
    const isOfNote = this.events !== events;
    // What came of one caller's tools must not be handed to the next caller.
    if (carries) return value;
    if (isPart(value)) this.#makers.add(node);
    results.set(node, { count: earlier.count + 1, value, isOfNote });
    if (!isOfNote) dull.note(node, frame.steps - steps, value);
    return value;
  }

  /** Some instance of a declared type, when the type says anything about behaviour. */
  instanceOf(type: Value, at: Place): Value | undefined {
    for (const option of itemsOf(type)) {
      if (option.kind === 'class') {
        const init = classField(option, '__init__') ?? classField(option, 'constructor');
        if (option.lastInstance) return option.lastInstance;
        option.lastInstance = { ...struct(at), of: option };
        if (init?.kind !== 'closure') return this.invoke(option, [], at);
        return this.start({ guessedIn: init.node }, () => this.invoke(option, guessArguments(this, init), at));
      }
      if (option.kind !== 'opaque') continue;
      if (/^(?:Optional|Annotated|Union)$/.test(option.name))
        return option.subscript && this.instanceOf(option.subscript, at);
      if (option.library === 'global' || option.library === 'typing') return undefined;
      return { ...opaque(at, option.library, `${option.path}()`), name: option.name, parent: option };
    }
    return undefined;
  }

  channel(runs: Iterable<Runnable> = [], wants?: Channel['wants']): Channel {
    const channel: Channel = { kind: 'channel', inputs: new Set(), runs: new Set(runs), wants };
    this.channels.push(channel);
    return channel;
  }

  /** Gives text to agents, and returns their answer. */
  run(runnables: Runnable[], given: Origins, call: Call): Value {
    const { feed, trace } = this.frame;
    this.noteFramework(call.at);
    const known = remembered(this.runs, siteAt(call.at), () => new Set<Runnable>());
    for (const runnable of runnables) known.add(runnable);
    this.frame.unreviewed = runnables;
    const answers = [...given].filter((origin) => origin.kind === 'agent');
    const isRelayed = given.size > 0 && answers.length === given.size;
    for (const runnable of runnables) {
      for (const origin of withoutSecrets(given)) runnable.inputs.add(origin);
      if (feed) runnable.inputs.add(isRelayed ? { ...feed, relayedBy: answers } : feed);
      trace?.runs.add(runnable);
    }
    return data(call.at, new Set(runnables));
  }

  /** Lets a paused run go on. Where nobody was asked since it began, the program has approved its own calls. */
  resume(at: Place): void {
    const { unreviewed } = this.frame;
    if (!unreviewed) return;
    this.finishing.push(() => {
      for (const agent of agentsIn(unreviewed)) agent.approvesItself = at;
    });
  }

  /** Puts agents behind an HTTP endpoint that a library provides. */
  serve(runnables: Runnable[], at: Place): Value {
    for (const { inputs } of runnables) inputs.add({ kind: 'data', of: 'request', at });
    return data(at);
  }
}
