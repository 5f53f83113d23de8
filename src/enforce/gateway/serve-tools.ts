import {
  type CallToolRequest,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
} from '@modelcontextprotocol/server';
import { InputError } from '../../core/errors.ts';
import { isJson, quote } from '../../runtime/decision/arguments.ts';
import { withoutMarks } from '../../wire/long-integers.ts';
import { changeConfirmations } from '../state/confirmations.ts';
import type { Gateway } from './gateway.ts';
import { Refusal, runGuarded } from './guarded.ts';
import { type Caller, withoutProgressToken } from './relay.ts';
import type { Route, Toolset } from './toolset.ts';

/** @param isRecheck The call has been decided, and only a change of its tool can still stop it. */
async function findRoute(gateway: Gateway, name: string, isRecheck = false): Promise<[Toolset, Route]> {
  let toolset = await gateway.toolset().catch(() => gateway.refresh([]));
  const known = toolset.routes.get(name);
  const changes = known?.upstream.changes ?? 0;
  const isGuess = !isRecheck && name in toolset.guesses && !toolset.enforcer.policy.tools[name]?.confirmed;
  // A server that starts again may have changed, and a person may have just accepted or confirmed a tool.
  if (known && (known.asOf < changes || !known.upstream.isConnected)) toolset = await gateway.refresh([known.upstream]);
  else if (known?.held || isGuess) toolset = await gateway.refresh([]);
  const route = toolset.routes.get(name);
  if (!route) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Tool ${name} not found`);
  if (route.asOf < changes && route.upstream.isConnected && !gateway.setup.auditOnly)
    throw new Refusal(
      `edgecut did not run this call: the tools of ${route.upstream.name} may have changed, and it has not listed them again. Try later.`,
    );
  if (!route.held) return [toolset, route];
  // The reason may quote the hostile text, so the model does not get it.
  const status = gateway.setup.places.command('gateway', 'status');
  throw new Refusal(
    `edgecut holds ${quote(name)} back: its definition has changed, or gives the LLM orders. The user can review and accept it in a terminal of their own, starting with: ${status}`,
  );
}

async function callTool(gateway: Gateway, { params }: CallToolRequest, caller: Caller): Promise<CallToolResult> {
  const [{ enforcer, guesses }, { upstream, tool, asOf }] = await findRoute(gateway, params.name);
  const forwarded = { name: tool.name, arguments: params.arguments, _meta: withoutProgressToken(params._meta) };
  // The client checks the output against the schema, as it would without a gateway.
  const toolDefinition = { ...tool, outputSchema: undefined };
  const result = await runGuarded(enforcer, {
    call: {
      tool: params.name,
      args: isJson(params.arguments) ? withoutMarks(params.arguments, 'digits') : params.arguments,
    },
    confirm: () =>
      changeConfirmations(gateway.setup.places, (tools) => ({
        ...tools,
        [guesses[params.name] as string]: params.name,
      })),
    caller,
    base: gateway.setup.places.project,
    auditOnly: gateway.setup.auditOnly,
    run: () =>
      upstream.use(async (client, options) => {
        // It may have changed while a person read the question, or with a new session.
        if (upstream.changes > asOf) await findRoute(gateway, params.name, true);
        return client.callTool(forwarded, { ...options, toolDefinition });
      }, caller),
  });
  for (const part of result.content ?? [])
    if (part.type === 'resource_link') gateway.resources.rememberLink(part.uri, upstream);
  return result;
}

export function serveTools(server: Server, gateway: Gateway): void {
  server.setRequestHandler('tools/list', async () => {
    const { routes } = await gateway.refresh();
    gateway.tools.requireSome();
    return { tools: [...routes].flatMap(([name, { tool, held }]) => (held ? [] : { ...tool, name })) };
  });
  server.setRequestHandler('tools/call', (request, context) =>
    gateway.relay.serve(server, request, context, async (caller): Promise<CallToolResult> => {
      try {
        return await callTool(gateway, request, caller);
      } catch (error) {
        if (!(error instanceof Refusal || error instanceof InputError)) throw error;
        // As a result, not as a protocol error, so that the model reads it and can tell the user.
        return { content: [{ type: 'text', text: error.message }], isError: true };
      }
    }),
  );
}
