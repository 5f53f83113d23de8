import { actOf, isChosen } from './behaviour/acts.ts';
import { PLAIN_METHOD, QUERY_STEP, UNDERSTOOD } from './behaviour/apis.ts';
import { agentsNamedLike, registersHandlers } from './behaviour/handlers.ts';
import { BUILTINS } from './evaluate/builtins.ts';
import { isEnvironment, withoutSecrets, withVariable } from './evaluate/environment.ts';
import { functionsGiven, isTrue, itemsOf, runnablesOf, stringOf } from './evaluate/inspect.ts';
import {
  type Call,
  data,
  either,
  type Opaque,
  type Origins,
  originsOf,
  originsOfCall,
  union,
  type Value,
} from './evaluate/values.ts';
import { hooksFor, isFramework } from './frameworks/index.ts';
import type { Act, DataKind, Origin } from './parts.ts';

const MAX_PATH = 160;
// Objects through which a tool reports on itself.
const REPORTER =
  /(?:[sS]tream|[wW]riter|[eE]mitter|[cC]ontroller|[sS]pan|[lL]ogger|[tT]racer|[cC]onsole)(?:\(\))?\.\w+$/;
const RUNS_AGENT = /run|stream|invoke|generate|dispatch|handle_|execute/i;
// Code out of sight that may well wait for a person.
const MAY_ASK = /(?:^|_)ask|Ask|[cC]onfirm|^prompt|[aA]pproval|[rR]eview|[dD]ecision|^wait_?[fF]or|^receive|readline/;
const SERVES_AGENT = /^(?:add_routes|add_\w+_endpoint|AGUIApp|A2AServer)$/;
// Outside a tool, only text that outsiders write is followed into prompts.
const FOLLOWED = new Set<DataKind>(['chat', 'web', 'mailbox', 'messages']);

function withAgents(call: Call, callee: Opaque): Value | undefined {
  const runs = [call.named, ...call.args].flatMap((value) => runnablesOf(value));
  if (runs.length === 0) {
    const isRun = /^a?(?:run|invoke|stream|generate|kickoff)/.test(callee.name);
    const named = isRun ? agentsNamedLike(call, callee.parent) : [];
    return named.length > 0 ? call.machine.run(named, originsOfCall(call), call) : undefined;
  }
  if (SERVES_AGENT.test(callee.name)) return call.machine.serve(runs, call.at);
  if (RUNS_AGENT.test(callee.name) && !/^Runn|Runner$|Executor$/.test(callee.name))
    return call.machine.run(runs, originsOfCall(call), call);
  // A chain or a wrapper around an agent runs that agent.
  return callee.name === 'pipe' || isFramework(callee.library) ? { kind: 'handle', runs } : undefined;
}

/** A library is taken to call the functions that it is given, with what it knows. */
function callBack(call: Call, origins: Origins, isAtOnce: boolean): Value[] {
  const { machine, at, scope } = call;
  return functionsGiven(call).flatMap((callback) => {
    // A function passed by name is as likely to be registered as called. It is read later, as one without a caller.
    if (!scope.parent && machine.frame.stack.length === 0 && origins.size === 0 && !isAtOnce) return [];
    const given = callback.node.parameters.map(() => data(at, origins));
    return machine.frame.inTool || origins.size > 0 ? machine.invoke(callback, given, at) : machine.guess(callback);
  });
}

/** The origins of a call's result. Plain functions such as `str` and `json.dumps` pass secrets on. */
function originsOfResult(call: Call, callee: Opaque): Origins {
  const {
    args: [first],
    at,
  } = call;
  const { library, path, parent } = callee;
  const origins = union(callee.origins, originsOfCall(call));
  if ((library === 'os' && path === 'getenv') || (callee.name === 'get' && isEnvironment(parent))) {
    return withVariable(origins, isChosen(originsOf(first)) ? undefined : (stringOf(first) ?? ''), at);
  }
  const isPlain = library === 'data' || library === 'json' || /^JSON\./.test(path);
  if (isEnvironment(parent) || (isPlain && isEnvironment(first))) return withVariable(origins, undefined, at);
  return isPlain ? origins : withoutSecrets(origins);
}

function record(call: Call, callee: Opaque): Act | undefined {
  const { machine, at } = call;
  const { inTool, trace } = machine.frame;
  const act = actOf(call, callee);
  const { isConditional, mayHaveReturned } = machine.frame;
  // A tool that returns early has done nothing. A callback or helper that does may have allowed the call.
  const helperMayHaveReturned = machine.frame.stack.length > 1 && call.scope.returns.some(isTrue);
  if (act?.asksPerson && (isConditional || (mayHaveReturned && !inTool) || helperMayHaveReturned))
    act.asksPerson = 'sometimes';
  if (!inTool && (act?.asksPerson || (machine.frame.unreviewed && MAY_ASK.test(callee.name)))) {
    machine.frame.unreviewed = undefined;
    machine.events++;
  }
  if (act) {
    if (inTool || act.sink || act.asksPerson || act.reads?.some((of) => FOLLOWED.has(of))) machine.events++;
    trace?.acts.push({ ...act, isInHelper: machine.frame.stack.length > 1 });
    if (!inTool && !machine.frame.dispatching && act.sink === 'mail' && act.given?.size) machine.acts.push(act);
  } else if (inTool) {
    const { library, name } = callee;
    const isOnResult = callee.path.includes('(') && callee.origins.size > 0;
    const isPlain =
      (PLAIN_METHOD.test(name) && (library === '' || isOnResult || /log/i.test(callee.path))) ||
      REPORTER.test(callee.path);
    // What a library's class does shows in the methods that are called on it.
    const isConstructor = /^[A-Z][a-z]/.test(name) && !callee.call;
    const isQueryStep =
      (QUERY_STEP.test(name) && /\(\)\.\w+$|supabase|db\./.test(callee.path) && name !== 'execute') ||
      /(?:select|insert|update|upsert|delete|rpc|list|get|send)\(\).*\.execute$/.test(callee.path);
    if (!isPlain && !isConstructor && !isQueryStep && !UNDERSTOOD.test(library) && !isFramework(library)) {
      machine.events++;
      trace?.acts.push({
        at,
        open: library === 'missing' ? 'unread' : 'library',
        given: union(originsOfCall(call), callee.origins),
        isInHelper: machine.frame.stack.length > 1,
      });
    }
  }
  return act;
}

/** A call into a library, or into code out of sight. */
export function callOutside(call: Call, callee: Opaque): Value {
  const key = `${callee.library}:${callee.path}`;
  const builtin = Object.hasOwn(BUILTINS, key) ? BUILTINS[key] : undefined;

  for (const hook of builtin ? [builtin] : hooksFor(callee)) {
    const value = hook(call, callee);
    if (value && !builtin) call.machine.noteFramework(call.at);
    if (value) return value;
  }
  if (/^enter_(?:async_)?context$/.test(callee.name) && call.args[0]) return call.args[0];
  if (callee.name === 'run_in_executor' && call.args[1])
    return call.machine.apply(call.args[1], { ...call, args: call.args.slice(2) });
  let origins = originsOfResult(call, callee);
  let kind = callee.library;
  if (!registersHandlers(call) && !call.decorates) {
    const wrapped = withAgents(call, callee);
    if (wrapped) return wrapped;
    const servers = isFramework(callee.library)
      ? call.args.flatMap(itemsOf).flatMap((item) => (item.kind === 'handle' && item.servers) || [])
      : [];
    if (servers.length > 0) return { kind: 'handle', servers };
    const done = record(call, callee);
    const reads = done?.reads?.filter((of) => FOLLOWED.has(of) && !done.sink) ?? [];
    origins = union(origins, new Set(reads.map((of): Origin => ({ kind: 'data', of, at: call.at }))));
    if (done?.open === 'service') kind = 'data';
    const returned = callBack(call, origins, callee.path === 'Promise');
    if (callee.name === 'then' || /^use(?:Memo|Callback)$/.test(callee.name))
      return either([...returned, data(call.at, origins)]);
    origins = union(origins, originsOf(...returned));
  }
  const { args, named, at } = call;
  const path = `${callee.path}()`.slice(-MAX_PATH);
  return {
    kind: 'opaque',
    at,
    library: kind,
    path,
    name: callee.name,
    origins,
    parent: callee,
    many: callee.many,
    call: { args, named },
  };
}
