import { posix } from 'node:path';
import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import { HOLE } from '../calls/constants.ts';
import { type Handler, inputsOf } from '../entries/handlers.ts';
import { dottedName, type Fn, madeFrom, nameOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { DISPATCHED, DOUBT, GUESSED } from './marks.ts';
import { type Fact, Solver } from './solver.ts';
import { FlowRules } from './transfer.ts';

/** Where text in a prompt comes from. */
export interface Origin {
  kind: Handler['kind'];
  value: Value;
  /** The handler that takes it in, or none for text that the program goes and gets. */
  handler?: Handler;
  isGuess: boolean;
  /** It waits in a table, a cache or a queue, so whoever sent it may not be there for the reply. */
  isStored?: boolean;
  /** The handlers of its class whose calls lead there. */
  peers?: readonly Handler[];
}

const SETTINGS =
  /^(?:(?:llm|ai|model|provider)_?(?:settings|config)|model(?:_?(?:name|id))?|api_?key|temperature|headers)$/i;
const BROUGHT_IN = /^(?:chat|web|mailbox|messages|documents)$/;
/** A handler is taken to steer the calls this near to it, even where its text is not seen to arrive. */
const MAX_CALL_DEPTH = 2;
/** How far above a call its entry points are counted. */
const MAX_ROUTE_DEPTH = 6;

const MAX_SURE_CHOICES = 5;
const STEPS_PER_CALL = { sure: 2, doubtful: 1 };

export const isInExample = ({ module }: Value): boolean => EXAMPLE_FOLDER.test(module.file.path);

const classOf = ({ kind, handler, value }: Origin): string =>
  `${kind} ${handler?.isSignedIn === true} ${isInExample(value)}`;

/** An example shows one way to use a library, and says nothing sure of who else calls it. */
function seenFrom(call: Value | undefined, origin: Origin): Origin {
  const isApart =
    isInExample(origin.value) && !call?.module.file.path.startsWith(`${posix.dirname(origin.value.module.file.path)}/`);
  return isApart ? { ...origin, isGuess: true } : origin;
}

const doubtOf = ({ isGuess, isStored }: Origin): number => Number(isGuess) * 2 + Number(isStored === true);

/** A page at an address that neither the code nor its settings give. */
function readsAnyPage({ sinks, constants }: Program, call: Value): boolean {
  const address = sinks.addressOf(call);
  if (
    !address ||
    !/^(?:get|urlopen|goto)$/.test(nameOf(call.first)) ||
    /env|config|setting|self\./i.test(dottedName(address))
  )
    return false;
  return address.op !== 'join' && constants.of(address).every((text) => text === HOLE);
}

/** Follows outsiders' text to the calls that it may steer. */
export class Origins {
  readonly #program: Program;
  readonly #solver: Solver;
  /** For each class of origin, the one that reaches each fact. */
  readonly #reached: (Origin | undefined)[][];
  readonly #isClosed: (call: Value) => boolean;
  readonly #handlers: Map<Fn, Handler>;

  constructor(program: Program, isClosed: (call: Value) => boolean) {
    this.#program = program;
    const { graph, whole } = program;
    this.#handlers = new Map(program.handlers.map((handler) => [handler.fn, handler]));
    this.#isClosed = isClosed;
    this.#solver = new Solver(
      new FlowRules(program, { stopsAt: isClosed, judges: false }),
      whole,
      program.calls.length,
    );
    const origins = program.handlers.flatMap((handler) =>
      inputsOf(handler).map((value): Origin => ({ kind: handler.kind, value, handler, isGuess: false })),
    );
    for (const value of program.calls) {
      const kind = graph
        .rows(graph.knowledge.sources, value)
        .find((row) => !row.gives && BROUGHT_IN.test(row.kind))?.kind;
      if (kind || readsAnyPage(program, value)) origins.push({ kind: kind ?? 'web', value, isGuess: !kind });
    }
    const roots = origins.map((origin): [Fact, Origin] => [this.#solver.root(origin.value, whole), origin]);
    // A call that this does not reach still has a caller out of sight, so stopping early hides no path.
    this.#solver.solve(STEPS_PER_CALL);
    this.#reached = [...new Set(origins.map(classOf))].map((name) =>
      this.#spread(roots.filter(([, origin]) => classOf(origin) === name)),
    );
  }

  /** Gives each fact the origin that reaches it with the least doubt. */
  #spread(roots: [Fact, Origin][]): (Origin | undefined)[] {
    const reached = new Array<Origin | undefined>(this.#solver.facts.length);
    const doubts = new Uint8Array(reached.length).fill(DOUBT.possible);
    const queues = Array.from({ length: DOUBT.possible }, (): Fact[] => []);
    const reach = (fact: Fact, origin: Origin, doubt: number): void => {
      if (doubt >= (doubts[fact.id] as number)) return;
      doubts[fact.id] = doubt;
      reached[fact.id] = origin;
      queues[doubt]?.push(fact);
    };
    for (const [fact, origin] of roots) reach(fact, origin, origin.isGuess ? DOUBT.guess : 0);
    for (const [doubt, queue] of queues.entries()) {
      for (const { id, steps } of queue) {
        const origin = reached[id] as Origin;
        for (const { to, marks, site, doubt: added } of doubts[id] === doubt ? steps : []) {
          const isWide = marks & DISPATCHED && this.#program.graph.callees(site as Value).length > MAX_SURE_CHOICES;
          const isGuess = marks & GUESSED || isWide || doubt + added >= DOUBT.guess;
          const isStored = this.#program.graph.hops.has(to.value) || (to.isWritten && doubt + added >= DOUBT.shared);
          const changes = (isGuess && !origin.isGuess) || (isStored && !origin.isStored);
          const next = changes
            ? { ...origin, isGuess: origin.isGuess || Boolean(isGuess), isStored: origin.isStored || isStored }
            : origin;
          reach(to, next, doubt + added);
        }
      }
    }
    return reached;
  }

  #handlersAbove(start: Fn, maxDepth = MAX_CALL_DEPTH): Handler[] {
    const { graph } = this.#program;
    const depths = new Map([[start, 0]]);
    for (const [fn, depth] of depths) {
      if (fn.parent && !this.#handlers.has(fn) && !depths.has(fn.parent)) depths.set(fn.parent, depth);
      for (const { call, isGuess } of depth < maxDepth ? graph.callers(fn) : [])
        if (!isGuess && graph.callees(call).length <= MAX_SURE_CHOICES && !depths.has(call.fn))
          depths.set(call.fn, depth + 1);
    }
    return [...depths.keys()].flatMap((fn) => this.#handlers.get(fn) ?? []);
  }

  hasHandler(calls: readonly Value[]): boolean {
    return calls.some(({ fn }) => this.#handlersAbove(fn).length > 0);
  }

  /** The surest origin of each kind that reaches these calls. */
  of(calls: readonly Value[]): Origin[] {
    const given = calls.flatMap((call) => [
      ...call.inputs.filter(({ text = '' }, index) => index > 0 && !SETTINGS.test(call.keys?.[index] ?? text)),
      ...(call.op === 'call' && call.first.op === 'method' ? [call.first.first] : []),
    ]);
    const facts = given.flatMap((value) => this.#solver.factsOf(value));
    const found = new Map<string, Origin>();
    const add = (origin: Origin | undefined): void => {
      const earlier = origin && found.get(classOf(origin));
      if (origin && (!earlier || doubtOf(origin) < doubtOf(earlier))) found.set(classOf(origin), origin);
    };
    const isRelayed = given.some((value) => madeFrom(value, this.#isClosed, 5));
    for (const reached of this.#reached) for (const { id } of facts) add(reached[id]);
    for (const handler of isRelayed ? [] : calls.flatMap(({ fn }) => this.#handlersAbove(fn))) {
      const [value] = inputsOf(handler);
      if (value) add({ kind: handler.kind, value, handler, isGuess: false });
    }
    const above = [...new Set(calls.map(({ fn }) => fn))].flatMap((fn) => this.#handlersAbove(fn, MAX_ROUTE_DEPTH));
    return [...found].map(([name, origin]) => ({
      ...seenFrom(calls[0], origin),
      peers: above.filter(
        (handler) => classOf({ ...origin, kind: handler.kind, value: handler.fn.returned, handler }) === name,
      ),
    }));
  }
}
