import { appendTo } from '../../core/collections.ts';
import { argumentOf, dottedName, type Fn, madeFrom, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import type { Handler } from './handlers.ts';

const MOUNTS =
  /^(?:use|include_router|register_blueprint|route|mount|register|add_middleware|middleware|before_request|addHook)$/;
const CREDENTIAL =
  /authori[sz]ation|authenticated|bearer|token|session|user|credential|password|secret|api[-_]?key|cookie|signature/i;
const REFUSAL = /^(?:unauthori[sz]ed|unauthenticated|not ?authenticated|forbidden$)/i;
const SIGN_IN_PAGE = /\b(?:log|sign)-?in\b/i;
const SENDER = /^(?:effective_(?:user|chat)|from_user|from|author|sender\w*|user|chat|(?:user|chat)_?id)$/i;
const ALLOWED =
  /(?<!dis|un|not_?)(?:allow|approved|authori[sz]ed|white_?list)|^(?:is_?)?(?:owner|admin)s?(?:_?ids?)?$/i;
const MAX_DEPTH = 3;

const isRefusal = ({ op, payload, text }: Value): boolean =>
  op === 'constant'
    ? payload === 401 || payload === 403
    : op === 'load' && /UNAUTHORI[SZ]ED|FORBIDDEN/.test(text ?? '');

/** A bot that leaves early unless the sender is on its list. */
function screensSender({ exits }: Fn): boolean {
  const names = (test: Value, pattern: RegExp): boolean =>
    madeFrom(test, ({ op, text = '' }) => op !== 'constant' && pattern.test(text), 6);
  return exits.some(({ conditions }) => conditions && [ALLOWED, SENDER].every((name) => names(conditions.test, name)));
}

interface Gate {
  call: Value;
  prefix: string;
}

/** Whether something checks who calls a handler: its own code, a decorator, a dependency, a wrapper or its router. */
export class SignIn {
  readonly #program: Program;
  readonly #checks = new Map<Fn, boolean>();
  readonly #inner = new Map<Fn, Fn[]>();
  readonly #gates = new Map<Value, Gate[]>();
  readonly #parents = new Map<Value, { router: Value; call: Value }[]>();
  readonly #guardedFolders: string[] = [];

  constructor(program: Program) {
    this.#program = program;
    for (const { functions } of program.graph.modules)
      for (const fn of functions) if (fn.parent) appendTo(this.#inner, fn.parent, fn);
    for (const { functions, file, top } of program.graph.modules) {
      for (const { calls } of functions)
        for (const call of calls) if (MOUNTS.test(nameOf(call.first))) this.#mount(call);
      const folder = /^(.*?)(?:src\/)?(?:middleware|proxy|hooks\.server)\.[jt]s$/.exec(file.path)?.[1];
      if (
        folder !== undefined &&
        !/api/.test(/\(\?!([^)]*)/.exec(file.text)?.[1] ?? '') &&
        this.#checksCaller(top, MAX_DEPTH)
      )
        this.#guardedFolders.push(folder);
    }
  }

  /** The calls that made an application or a router. */
  #makers(value: Value | undefined, depth = 8): Value[] {
    if (!value || depth === 0) return [];
    const { graph } = this.#program;
    const returned = graph.callees(value).map(({ fn }) => fn.returned);
    if (value.op === 'call' && returned.length === 0)
      return [value, ...this.#makers(receiverOf(value), depth - 1).filter(({ op }) => op === 'call')];
    const given =
      value.op === 'parameter'
        ? graph.callers(value.fn).flatMap(({ bindings }) => bindings.filter(({ parameter }) => parameter === value))
        : [];
    const inputs = value.op === 'merge' || value.op === 'return' ? value.inputs : [];
    const earlier = [
      ...inputs,
      ...returned,
      ...given.map(({ argument }) => argument),
      ...graph.pointsTo.sourcesOf(value),
    ];
    return earlier.slice(0, 4).flatMap((each) => this.#makers(each, depth - 1));
  }

  #mount(call: Value): void {
    const decorated = call.uses.find(({ form }) => form === 'decorator')?.inputs[1];
    const given = [...call.inputs.slice(1), ...(decorated ? [decorated] : [])];
    const routers = this.#makers(call.first.inputs[0]);
    if (routers.length === 0 || (nameOf(call.first) === 'route' && decorated)) return;
    const children = given
      .flatMap((value) => this.#makers(value))
      .filter(({ first }) => /Router$|Blueprint|Hono|FastAPI|^express$/.test(nameOf(first)));
    const isGate = given.some((value) => this.#isGate(value, MAX_DEPTH));
    const prefix = children.length > 0 ? '' : (argumentOf(call, 0)?.text?.match(/^\/[\w/-]*/)?.[0] ?? '');
    if (isGate)
      for (const gated of children.length > 0 ? children : routers) appendTo(this.#gates, gated, { call, prefix });
    for (const child of children) for (const router of routers) appendTo(this.#parents, child, { router, call });
  }

  #isBehindGate(router: Value, added: Value, route: string | undefined, depth: number): boolean {
    // In JavaScript, middleware runs for the routes that are added after it.
    const isEarlier = ({ call }: Gate): boolean =>
      call.module.language === 'python' ||
      call.fn !== added.fn ||
      call.at < added.at ||
      this.#parents.get(router)?.some((each) => each.call === call) === true;
    if (this.#gates.get(router)?.some((gate) => isEarlier(gate) && (route ?? gate.prefix).startsWith(gate.prefix)))
      return true;
    if (router.inputs.slice(1).some((value) => this.#isGate(value, MAX_DEPTH))) return true;
    const parents = depth > 0 ? (this.#parents.get(router) ?? []) : [];
    return (
      parents.length > 0 &&
      parents.every((parent) => this.#isBehindGate(parent.router, parent.call, undefined, depth - 1))
    );
  }

  #isNamed(value: Value): boolean {
    const { graph } = this.#program;
    const isOwn = graph.functionsIn(value).length > 0;
    const [name, receiver] = [nameOf(value), value.inputs[0] && value.op !== 'merge' ? dottedName(value.first) : ''];
    if (isOwn || !graph.knowledge.sanitisers.has(name)) return false;
    return graph.knowledge.sanitisers
      .match({ language: value.module.language, name, receiver, known: [] })
      .some(({ does }) => does === 'signs-in');
  }

  #isGate(value: Value, depth: number): boolean {
    if (depth < 0 || value.op === 'constant') return false;
    if (value.op === 'call' || value.op === 'list' || value.op === 'record')
      return value.inputs.some((input) => this.#isGate(input, depth));
    const { graph } = this.#program;
    if (
      this.#isNamed(value) ||
      graph
        .functionsIn(value)
        .slice(0, 4)
        .some((fn) => this.#checksCaller(fn, depth - 1))
    )
      return true;
    const earlier = value.op === 'merge' ? value.inputs : graph.pointsTo.sourcesOf(value);
    return earlier.slice(0, 4).some((each) => this.#isGate(each, each.op === 'call' ? depth - 1 : depth - 0.25));
  }

  #refuses(call: Value): boolean {
    const given = call.inputs.slice(1).flatMap((input) => (input.op === 'record' ? input.inputs : [input]));
    const name = nameOf(call.first);
    const says = (pattern: RegExp): boolean =>
      given.some(({ op, text = '' }) => op === 'constant' && pattern.test(text));
    const isTurnedAway =
      REFUSAL.test(name) ||
      (/Error$|Exception$/.test(name) ? says(REFUSAL) : name === 'redirect' && says(SIGN_IN_PAGE));
    if (!given.some(isRefusal) && !isTurnedAway) return false;
    for (let condition = call.conditions; condition; condition = condition.outer) {
      const isCaller = (value: Value): boolean => CREDENTIAL.test(value.text ?? '');
      if (
        condition.outcome !== 'returned' &&
        madeFrom(condition.test, isCaller) &&
        !madeFrom(condition.test, isRefusal, 3)
      )
        return true;
    }
    return false;
  }

  #checksCaller(fn: Fn, depth: number): boolean {
    if (depth < 0) return false;
    const known = this.#checks.get(fn);
    if (known !== undefined) return known;
    const { graph } = this.#program;
    const dependencies = fn.parameters.flatMap(({ fallbacks }) => fallbacks).filter(({ op }) => op === 'call');
    const checks =
      fn.calls.some((call) => this.#refuses(call) || (call.form !== 'decorator' && this.#isNamed(call.first))) ||
      dependencies.some((dependency) => this.#isGate(dependency, depth)) ||
      (this.#inner.get(fn) ?? []).some((inner) => this.#checksCaller(inner, depth - 1)) ||
      fn.calls.some(
        (call) => graph.callees(call).length === 1 && this.#checksCaller(graph.callees(call)[0]?.fn as Fn, depth - 2),
      );
    if (checks || depth >= MAX_DEPTH) this.#checks.set(fn, checks);
    return checks;
  }

  /** The handler and the wrappers that its decorators put around it. */
  #withWrappers(fn: Fn): Fn[] {
    const decorators = (fn.value?.uses ?? []).flatMap((use) =>
      use.form === 'decorator' ? this.#program.graph.functionsIn(use.first) : [],
    );
    return [fn, ...decorators.flatMap((decorator) => this.#inner.get(decorator) ?? [])];
  }

  holdsFor({ fn, by, route, kind }: Handler): boolean {
    if (kind !== 'request') return kind === 'chat' && this.#withWrappers(fn).some(screensSender);
    if (this.#checksCaller(fn, MAX_DEPTH + 1)) return true;
    const { owner } = fn;
    const wrappers = fn.value?.uses.filter((use) => use.op === 'call' && use.first !== fn.value) ?? [];
    const ofClass = owner ? [...owner.decorators, ...owner.bases, owner.fields.get('permission_classes')?.value] : [];
    const around = [
      ...wrappers,
      ...wrappers.flatMap(({ uses }) => uses.filter(({ op }) => op === 'call')),
      ...(by ? [by] : []),
    ];
    const given = around.flatMap((call) =>
      call.inputs.filter((input) => !this.#program.graph.functionsIn(input).includes(fn)),
    );
    const chain = by && /[pP]rocedure/.test(dottedName(by)) && /protected|auth|private|admin/i.test(dottedName(by));
    if (chain || [...given, ...ofClass].some((value) => value && this.#isGate(value, MAX_DEPTH))) return true;
    if (by) return this.#makers(by.first.inputs[0]).some((router) => this.#isBehindGate(router, by, route, MAX_DEPTH));
    return this.#guardedFolders.some((folder) => fn.module.file.path.startsWith(folder));
  }
}
