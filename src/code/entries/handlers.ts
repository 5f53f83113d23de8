import type { SourceRow } from '../../knowledge/libraries/rows.ts';
import { argumentOf, dottedName, type Fn, type Module, nameOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { exported } from '../syntax/ir.ts';
import { functionsBehind, type Registered } from './registered.ts';

/** A function that outsiders call. */
export interface Handler {
  fn: Fn;
  kind: SourceRow['kind'];
  /** The call that registers it, and the address at which it answers. */
  by?: Value;
  route?: string;
  /** Who is calling is checked before it runs, or by its own code. */
  isSignedIn?: boolean;
}

const NOT_FROM_CALLER =
  /^(?:res|response|reply|next|db|session|background_tasks|client|say|ack|logger|(?:current_)?user)$/;
const VERBS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'onRequest', 'onRequestPost'];
const HANDLER_NAME = /^(?:lambda_handler|do_(?:GET|POST|PUT)|onChatMessage)$/;

/** Frameworks that route by file serve `app/api/chat/route.ts` at `/api/chat`. */
const routeOfFile = ({ file }: Module): string =>
  `/${file.path.replace(/(?:\/(?:route|index|\+server))?(?:\.(?:get|post))?\.\w+$/, '')}`;

/** Handlers that a platform finds by their export: route files, workers and server actions. */
function exportedBy(program: Program, module: Module): Handler[] {
  if (module.language !== 'script') return [];
  const { variables, file } = module;
  const valuesOf = (name: string): Value[] => (variables.get(exported(name)) ?? variables.get(name))?.inputs ?? [];
  const route = routeOfFile(module);
  const handlers = (values: Value[], kind: Handler['kind'] = 'request'): Handler[] =>
    values.flatMap((value) => functionsBehind(program, value)).map((fn) => ({ fn, kind, route }));
  const worker = (name: string): Value[] =>
    valuesOf('default').flatMap((value) => program.constants.fieldsOf(value, name));
  const actions = /^['"]use server['"]/m.test(file.text)
    ? [...file.text.matchAll(/^export (?:async function|const) (\w+)/gm)].flatMap(([, name = '']) => valuesOf(name))
    : [];
  return [
    ...handlers([...VERBS.flatMap(valuesOf), ...worker('fetch'), ...actions]),
    ...handlers(worker('email'), 'mailbox'),
  ];
}

/** For a function that nothing is seen to call: whether its name or parameters are those of a handler. */
function looksLikeHandler({ name = '', parameters, module }: Fn): boolean {
  const [first, second] = parameters;
  if (HANDLER_NAME.test(name) || (name === 'handler' && /^e(?:vent)?$/.test(first?.name ?? ''))) return true;
  if (!first) return false;
  const takes = (field: string): boolean => !first.name && first.value.uses.some(({ text }) => text === field);
  if (module.language === 'python')
    return first.name === 'request' && /\b(?:django|rest_framework|starlette|aiohttp|sanic)\b/.test(module.file.text);
  if (name === 'handler' ? takes('body') : /^(?:action|loader)$/.test(name) && takes('request')) return true;
  const isTyped = first.types.some((type) => /^(?:Next(?:Api)?|Vercel|Fastify|Http)?Request$/.test(dottedName(type)));
  return isTyped || (/^req(?:uest)?$/.test(first.name) && /^(?:res|response|reply)$/.test(second?.name ?? ''));
}

export function findHandlers(program: Program, registered: readonly Registered[]): Handler[] {
  const { graph, constants } = program;
  const found = new Map<Fn, Handler>();
  const add = (handler: Handler): unknown => found.has(handler.fn) || found.set(handler.fn, handler);
  for (const { fn, row, by } of registered) {
    const address = by && constants.of(argumentOf(by, 0))[0];
    if (row.kind !== 'tool' && row.kind !== 'llm')
      add({ fn, by, kind: row.kind, route: address && /[a-z]/i.test(address) ? address : routeOfFile(fn.module) });
  }
  for (const module of graph.modules) {
    for (const handler of exportedBy(program, module)) add(handler);
    for (const fn of module.functions)
      if (graph.callers(fn).length === 0 && looksLikeHandler(fn))
        add({
          fn,
          kind: 'request',
          route: /(?:^|\/)(?:api|functions)\//.test(module.file.path) ? routeOfFile(module) : `/${fn.name}`,
        });
  }
  return [...found.values()];
}

/** The values that a handler's caller writes. */
export function inputsOf({ fn }: Handler): Value[] {
  const own = fn.parameters.filter(
    ({ name, fallbacks, isClosed }) =>
      !NOT_FROM_CALLER.test(name) &&
      !isClosed &&
      !fallbacks.some((each) => each.op === 'call' && nameOf(each.first) === 'Depends'),
  );
  // Flask's `request` is a name of the module, and a tornado or http.server handler reads from itself.
  const ambient = [fn.module.variables.get('request'), fn.self].flatMap(
    (holder) =>
      holder?.uses.filter(
        (use) =>
          use.fn.isWithin(fn) && (holder !== fn.self || /^(?:request|rfile|get_argument|path)$/.test(use.text ?? '')),
      ) ?? [],
  );
  return [...own.map(({ value }) => value), ...ambient.flatMap((use) => (use.op === 'method' ? use.uses : [use]))];
}
