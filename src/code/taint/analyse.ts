import type { Edge } from '../calls/call-graph.ts';
import { llmCommands } from '../entries/handed-replies.ts';
import { replyPathOf } from '../entries/llm-calls.ts';
import { repliesByName, repliesByShape, suspectedTools } from '../entries/suspects.ts';
import { argumentsOf, isChosenParameter, type ToolEntry } from '../entries/tools.ts';
import { Fn, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { type Effect, effectOf } from './effects.ts';
import { DOUBT, SAFE_FOR, type Use } from './marks.ts';
import { type Origin, Origins } from './origins.ts';
import { isShownInside } from './runners.ts';
import { shownMessages } from './shown-messages.ts';
import { type Fact, Solver } from './solver.ts';
import { FlowRules } from './transfer.ts';
import type { Owner } from './visits.ts';
import { type Witness, Witnesses } from './witnesses.ts';
import { callsThatAsk, namedAround, Wrappers } from './wrappers.ts';

/** The calls of one function that ask an LLM, and what comes of the replies. */
export interface LlmUse<Known = unknown> extends Owner {
  fn: Fn;
  calls: Value[];
  /** What the caller of the analysis said these calls are. */
  known?: Known;
  /** It is seen to ask an LLM, and does not just read something like a reply. */
  isAsked?: boolean;
  origins: Origin[];
  /** Some handler runs it, whether or not the handler's text gets there. */
  hasHandler?: boolean;
  effects: Effect[];
}

export interface ToolUse extends Owner {
  entry: ToolEntry;
  effects: Effect[];
  /** Queries in which the LLM says whose rows are meant. */
  ownerChoices: Effect[];
}

export interface Taint<Known> {
  uses: LlmUse<Known>[];
  tools: ToolUse[];
  /** Where a limit stopped the analysis. */
  limits: Value[];
}

/** A call that the caller knows to run an agent. With `isClosed`, its schema admits no free text. */
export interface KnownCall<Known> {
  known: Known;
  isClosed: boolean;
  /** It is left to the callers of its function, if that turns out to be a wrapper. */
  mayBeWrapper: boolean;
}

const LATER_STEPS = { doubtful: 0.5, sure: 2 };
/** A reply that is known by its shape alone is certain to get no further than this. */
const MAX_STEPS_BY_SHAPE = 6;
const OWNER_ID = /^(?:customer|user|tenant|org(?:ani[sz]ation)?|account|owner|patient|member|workspace)_?id$/i;

function rankOf(origins: Origin[]): number {
  const sure = origins.filter(({ isGuess, kind }) => !isGuess && kind !== 'documents');
  return sure.length === 0 ? 0 : sure.every(({ handler }) => handler?.isSignedIn) ? 1 : 2;
}

function ownerIdsOf({ fn }: ToolEntry): Value[] {
  const chosen = fn.parameters.filter((parameter, position) => isChosenParameter(parameter, position, fn));
  return chosen
    .flatMap(({ value }) => [value, ...value.uses.filter(({ op }) => op === 'load')])
    .filter(({ text }) => OWNER_ID.test(text ?? ''));
}

/** The parameters of callbacks such as `onFinish`, which get the reply too. */
function callbacksOf(call: Value): Value[] {
  const callbacks = call.inputs
    .slice(1)
    .flatMap((input) =>
      input.op === 'record'
        ? input.inputs.filter((_, index) => /^on(?!Error)[A-Z]/.test(input.keys?.[index] ?? ''))
        : input,
    );
  return callbacks.flatMap(({ payload }) =>
    payload instanceof Fn
      ? payload.parameters
          .filter(({ name }) => !/^(?:e|err|error)$/.test(name))
          .slice(0, 1)
          .map(({ value }) => value)
      : [],
  );
}

/** Follows every LLM's text to the dangerous calls that it reaches, and outsiders' text to every LLM. */
export function analyseTaint<Known>(
  program: Program,
  knownCalls: Map<Value, KnownCall<Known>>,
  entries: readonly ToolEntry[],
): Taint<Known> {
  type Who = LlmUse<Known> | ToolUse;
  const { whole, llmCalls, graph } = program;
  const calls = new Set([...llmCalls, ...llmCommands(program), ...knownCalls.keys()]);
  const asking = callsThatAsk(program, calls);
  const toolBodies = new Set(entries.map(({ fn }) => fn));
  const answersAnew = ({ call, fn }: Edge, cameIn: boolean): boolean =>
    (cameIn && asking.has(call)) || (toolBodies.has(fn) && graph.hasManyCallees(call));
  const rules = new FlowRules(program, { stopsAt: (call) => calls.has(call), answersAnew, judges: true });
  const solver = new Solver(rules, whole, program.calls.length);
  const replies = new Map<Value, Fact[]>();
  for (const call of calls) {
    const path = knownCalls.get(call)?.isClosed ? undefined : replyPathOf(program, call);
    replies.set(call, path ? [call, ...callbacksOf(call)].map((value) => solver.root(value, path)) : []);
  }
  const roots: [Fact, Who][] = [];
  const follow = (entry: ToolEntry): ToolUse => {
    const tool: ToolUse = { entry, effects: [], ownerChoices: [], rank: entry.isGuess ? 2.5 : 3, isTool: true };
    for (const [value, path] of argumentsOf(program, entry)) roots.push([solver.argument(value, path), tool]);
    return tool;
  };
  const tools = entries.map(follow);
  const ownerIds = tools.flatMap((tool) =>
    ownerIdsOf(tool.entry).map((value): [Fact, Who] => [solver.argument(value, whole), tool]),
  );
  solver.solve();
  const limits = [...solver.unfollowed, ...[graph.pointsTo.stoppedAt].filter((value) => value !== undefined)];

  // Where the text was lost on its way, the code's own shapes and names show where it turns up again.
  const isLost = (value: Value): boolean => !solver.hasReached(value, DOUBT.possible);
  // Text that arrives with much doubt may be given up before it gets to where it is run.
  const isFaint = (value: Value): boolean => !solver.hasReached(value, DOUBT.guess);
  const isOpen = ![...replies.values()].some((facts) => facts.length === 0);
  for (const value of [...program.handedReplies, ...(isOpen ? repliesByShape(program) : [])].filter(isLost))
    replies.set(value, [solver.root(value, whole)]);
  solver.solve(LATER_STEPS);
  const named = new Set(isOpen ? repliesByName(program).filter(isLost) : []);
  for (const value of named) replies.set(value, [solver.root(value, whole)]);
  const suspects = suspectedTools(program).filter(
    ({ fn, given, mustRun }) => !toolBodies.has(fn) && given.every(mustRun ? isFaint : isLost),
  );
  const suspected = suspects.map(follow);
  const shown = shownMessages(program).map((value) => solver.root(value, whole));
  solver.solve(LATER_STEPS);

  const { uses, useAt } = usesOf(new Wrappers(program, solver), replies, knownCalls, roots, (call) => calls.has(call));
  if (uses.length > 0) addOrigins(uses, new Origins(program, (call) => replies.get(call)?.length === 0));

  const choicesAt = (call: Value): number => graph.callees(call).length;
  const witnesses = new Witnesses<Who>(solver, (value) => useAt.get(value), choicesAt);
  const isOpaque = ({ sink }: Witness): boolean => !sink.row.wrapper || !isShownInside(program, solver, sink);
  for (const use of Object.keys(SAFE_FOR) as Use[])
    for (const witness of witnesses.find(roots, use).filter(isOpaque)) {
      const effect = effectOf(program, witness);
      const isFar = !calls.has(witness.root) && replies.has(witness.root) && effect.steps.length > MAX_STEPS_BY_SHAPE;
      const isGuess = isFar || named.has(witness.root) || (witness.owner as ToolUse).entry?.isGuess;
      witness.owner.effects.push(isGuess ? { ...effect, isGuess, isConnected: false } : effect);
    }
  const reached = new Set([...uses, ...tools].flatMap(({ effects }) => effects.map(({ sink }) => sink.site)));
  for (const [index, tool] of suspected.entries()) {
    const counts = ({ kind, sink }: Effect): boolean =>
      !reached.has(sink.site) && (!suspects[index]?.mustRun || kind === 'exec' || kind === 'sql' || kind === 'send');
    tool.effects = tool.effects.filter(counts);
    for (const { sink } of suspects[index]?.mustRun ? tool.effects : []) reached.add(sink.site);
  }
  const kept = uses.filter(
    (use) =>
      use.effects.length > 0 ||
      use.isAsked ||
      (calls.size === 0 && use.calls.some((call) => replies.has(call) && !named.has(call))),
  );
  addShown(program, witnesses, shown, kept, reached);
  for (const witness of ownerIds.length > 0 ? witnesses.find(ownerIds, 'query') : [])
    (witness.owner as ToolUse).ownerChoices.push(effectOf(program, witness));
  return { uses: kept, tools: [...tools, ...suspected.filter(({ effects }) => effects.length > 0)], limits };
}

function addOrigins(uses: LlmUse[], origins: Origins): void {
  for (const use of uses) {
    use.origins = origins.of(use.calls);
    use.hasHandler = origins.hasHandler(use.calls);
    use.rank = rankOf(use.origins);
  }
}

const asWrapper = <Known>(use: LlmUse<Known>): LlmUse<Known> => ({ ...use, isWrapper: true, rank: -1 });

/** Groups the replies by the function that uses them, and adds each to the roots with its owner. */
function usesOf<Known>(
  wrappers: Wrappers,
  replies: Map<Value, Fact[]>,
  knownCalls: Map<Value, KnownCall<Known>>,
  roots: [Fact, LlmUse<Known> | ToolUse][],
  isAsked: (call: Value) => boolean,
): { uses: LlmUse<Known>[]; useAt: Map<Value, LlmUse<Known>> } {
  const uses = new Map<unknown, LlmUse<Known>>();
  const useAt = new Map<Value, LlmUse<Known>>();
  for (const [call, facts] of replies) {
    const given = knownCalls.get(call);
    const users = (given && !given.mayBeWrapper) || call.op === 'parameter' ? [call] : wrappers.usersOf(call);
    for (const user of users.filter((each) => !useAt.has(each))) {
      const known = knownCalls.get(user)?.known;
      const fn = namedAround(user.fn);
      const use = uses.get(known ?? fn) ?? { fn, known, calls: [], origins: [], effects: [], rank: 0 };
      use.calls.push(user);
      use.isAsked ||= isAsked(call);
      uses.set(known ?? fn, use);
      useAt.set(user, use);
    }
    // What a wrapper itself does with a reply is put down to its first user.
    const first = useAt.get(users[0] as Value) as LlmUse<Known>;
    const owner = users[0] === call ? first : asWrapper(first);
    for (const fact of facts) roots.push([fact, owner]);
  }
  for (const [call, user] of wrappers.passed()) {
    const use = useAt.get(user);
    if (use && !useAt.has(call)) useAt.set(call, asWrapper(use));
  }
  return { uses: [...uses.values()], useAt };
}

/** Puts the markup that a page makes of its messages down to the likeliest session, or to the page itself. */
function addShown<Known>(
  program: Program,
  witnesses: Witnesses<LlmUse<Known> | ToolUse>,
  shown: Fact[],
  uses: LlmUse<Known>[],
  reached: Set<Value>,
): void {
  const [likeliest] = uses.toSorted(
    (one, other) => other.rank - one.rank || Number(other.effects.length > 0) - Number(one.effects.length > 0),
  );
  const page: LlmUse<Known> = { fn: shown[0]?.value.fn as Fn, calls: [], origins: [], effects: [], rank: 0 };
  const found = witnesses.find(
    shown.map((fact) => [fact, likeliest ?? page]),
    'html',
  );
  for (const witness of found.filter(({ sink }) => !reached.has(sink.site))) {
    const root = likeliest?.calls[0] ?? witness.root;
    const effect = effectOf(program, witness);
    witness.owner.effects.push({
      ...effect,
      root,
      steps: [witness.root, ...effect.steps],
      isGuess: true,
      isConnected: false,
    });
  }
  const root = page.effects[0]?.root;
  if (root) uses.push({ ...page, fn: namedAround(root.fn), calls: [root] });
}
