import { parameterName } from '../evaluate/functions.ts';
import { entriesOf, fieldOf, itemsOf, lineage, stringOf } from '../evaluate/inspect.ts';
import type { Machine } from '../evaluate/machine.ts';
import { type Module, read } from '../evaluate/scope.ts';
import type { Call, Closure, Opaque, Value } from '../evaluate/values.ts';
import type { Data, DataKind, Runnable } from '../parts.ts';

const ROUTE_DECORATOR =
  /^(?:get|post|put|patch|delete|route|api_route|websocket|api_view|csrf_exempt|require_POST|on_request|http|entrypoint|web_endpoint|fastapi_endpoint)$/i;
const ROUTE_METHOD =
  /^(?:get|post|put|patch|delete|all|ws|route|openapi|add_url_rule|add_api_route|add_post|add_get|Route|registerApiRoute)$/;
const SERVER_FUNCTION = /^(?:createServer|serve|defineEventHandler|eventHandler|onRequest|onCall|httpAction)$/;
const CHAT_LIBRARY = /slack|discord|telegra|grammy|chainlit|gradio|botbuilder|whatsapp|socket\.?io|^ws$/;
const CHAT_HOOK =
  /^(?:event|message|command|on|hears|on_message|message_handler|MessageHandler|CommandHandler|ChatInterface|Interface|submit|click|user_message|listener)$/;
const EXPORTED_HANDLERS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'onRequest', 'onRequestPost'];
const CHECKS_CALLER =
  /"(?:auth|authenticate\w*|getServerSession|getSession|getUser|currentUser|require_?[aA]uth\w*|get_current_\w*user|verify_token|login_required|jwt_required)"/;
const HANDLER_NAME = /^(?:lambda_handler|do_(?:GET|POST|PUT)|onChatMessage|onRequest|on_message|onMessage)$/;

/** Reads a function as one that outsiders call. It waits until the rest of the program has been set up. */
export function handle(machine: Machine, handler: Value | undefined, of: DataKind): void {
  for (const option of itemsOf(handler)) {
    if (option.kind === 'opaque')
      for (const wrapped of option.call?.args ?? []) if (wrapped.kind === 'closure') handle(machine, wrapped, of);
    if (option.kind !== 'closure' || machine.handlers.has(option.node)) continue;
    const feed: Data = {
      kind: 'data',
      of,
      at: { module: option.scope.module, offset: option.node.at },
      signedIn: of === 'request' && CHECKS_CALLER.test(JSON.stringify(option.node)),
    };
    machine.handlers.set(option.node, () => {
      // A controller's method is registered before any instance exists.
      const { owner, self = owner && machine.start({}, () => machine.instanceOf(owner, feed.at)) } = option;
      machine.start({ feed }, () => machine.guess({ ...option, self }, new Set([feed])));
    });
  }
}

function kindOfRegistration({ args, decorates, scope }: Call, { library, path, name }: Opaque): DataKind | undefined {
  const first = stringOf(args[0]);
  if (CHAT_LIBRARY.test(library) && CHAT_HOOK.test(name))
    return /^(?:ready|error|close|disconnect)$/.test(first ?? '') ? undefined : 'chat';
  if (name === 'on' && /imap|mail/.test(library)) return 'mailbox';
  if (name === 'on' && /probot|octokit/.test(library)) return 'messages';
  if (decorates) return ROUTE_DECORATOR.test(name) ? 'request' : undefined;
  if (ROUTE_METHOD.test(name) && (first?.startsWith('/') || /express|hono|fastify|koa/.test(library))) return 'request';
  if (SERVER_FUNCTION.test(name) && scope.module.language === 'script') return 'request';
  return /[pP]rocedure\b.*\.(?:mutation|query)$|createServerFn.*\.handler$/.test(path) ? 'request' : undefined;
}

/** Notes the handlers that a call such as `app.post('/chat', handler)` registers, and says whether it did. */
export function registersHandlers(call: Call, callee: Opaque): boolean {
  // In a tool, `client.post('/orders')` is a request.
  const kind = !call.machine.frame.inTool && kindOfRegistration(call, callee);
  if (!kind) return false;
  const inside = call.args.map((value) => (value.kind === 'struct' ? fieldOf(value, 'handler', 'fetch') : value));
  const routes = entriesOf(fieldOf(call.args[0], 'routes')).flatMap(([, route]) => [
    route,
    ...entriesOf(route).map(([, verb]) => verb),
  ]);
  for (const value of [...routes, ...inside, ...call.named.fields.values()]) handle(call.machine, value, kind);
  return true;
}

/** Handlers that a platform finds by their export: route files, workers and server actions. */
export function findExportedHandlers(machine: Machine, module: Module): void {
  if (module.language !== 'script') return;
  const { text } = module.file;
  const exportOf = (name: string): Value | undefined =>
    text.includes(name) ? (read(module.variables, `export ${name}`) ?? read(module.variables, name)) : undefined;
  for (const name of EXPORTED_HANDLERS) handle(machine, exportOf(name), 'request');
  const main = exportOf('default');
  if (main?.kind === 'struct') {
    handle(machine, main.fields.get('fetch'), 'request');
    handle(machine, main.fields.get('email'), 'mailbox');
  }
  if (/^['"]use server['"]/m.test(text)) {
    for (const value of machine.modules.asStruct(module).fields.values()) handle(machine, value, 'request');
  }
}

/** For a function that nothing is seen to call: whether its name or parameters are those of a handler. */
export function looksLikeHandler({ node, name = '', scope, owner }: Closure): boolean {
  const names = node.parameters.map(parameterName).filter((parameter) => parameter !== 'self');
  const [first = '', second = ''] = names;
  if (HANDLER_NAME.test(name) || (name === 'handler' && first === 'event')) return true;
  const target = node.parameters[0]?.target;
  if (name === 'handler' && target?.op === 'record') return JSON.stringify(target).includes('"body"');
  if (scope.module.language === 'python') {
    const isView = lineage(owner).some(
      (base) => base.kind === 'opaque' && /(?:Resource|View|Handler|Endpoint)$/.test(base.name),
    );
    if (isView && /^(?:get|post|put|patch|delete)$/.test(name)) return true;
    return first === 'request' && /\b(?:django|rest_framework|starlette|aiohttp|sanic)\b/.test(scope.module.file.text);
  }
  if (/^(?:action|loader)$/.test(name)) return target?.op === 'record';
  const type = node.parameters[0]?.type;
  const takesRequest = type?.op === 'name' && /^(?:Next(?:Api)?|Vercel|Fastify|Http)?Request$/.test(type.name);
  return takesRequest || (/^req(?:uest)?$/.test(first) && /^(?:res|response|reply)$/.test(second));
}

/** In a handler, an agent may be kept where it cannot be followed, as `app.state.agent` is: the nearest of that name. */
export function agentsNamedLike({ machine, at }: Call, value: Value | undefined): Runnable[] {
  if (!machine.frame.feed || value?.kind !== 'opaque' || value.call || value.library === 'missing') return [];
  return /(?:agent|graph|crew)$/i.test(value.name) ? [machine.channel([], { name: value.name, at })] : [];
}
