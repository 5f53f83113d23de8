import type { IncomingMessage, ServerResponse } from 'node:http';
import { writeAnswer } from '../../wire/apis.ts';
import { isObject, type Json, parseJson, WireError } from '../../wire/json.ts';
import { markIntegers, restoreIntegers } from '../../wire/long-integers.ts';
import { withoutWebSearch } from '../../wire/responses/amend.ts';
import type { Api } from '../../wire/types.ts';
import type { Context } from './context.ts';
import { Conversation } from './conversation.ts';
import { APPROVALS_HEADER, type Exchange, passOn, relayStream, relayWhole } from './reply.ts';
import { decoded, HttpError, readBody } from './upstream.ts';

export interface Route {
  api: Api;
  path: string;
  query: string;
}

interface Sent {
  reply: Promise<IncomingMessage>;
  exchange?: Exchange;
  wantsStream?: boolean;
}

/** Codex offers the provider's search in every request, so holding those would stop it altogether. */
const alwaysOffersSearch = ({ headers }: IncomingMessage): boolean => /^codex/.test(String(headers.originator));

function readRequest(bytes: Buffer, { api, path }: Route) {
  const body = parseJson(bytes.toString(), 'The request');
  if (!isObject(body)) throw new WireError('The request is not an object.');
  const request = api.readRequest(body, path);
  if (body.background === true && !request.stream)
    throw new WireError('A background request is fetched later, by a route that is not guarded. Stream it.');
  return { body, request };
}

/** `body` has had the changes. It is read again only if it holds integers that JavaScript may have rounded. */
function amended(bytes: Buffer, body: Json, changes: readonly ((body: Json) => unknown)[]): Buffer {
  if (changes.length === 0) return bytes;
  const text = bytes.toString();
  const marked = markIntegers(text);
  if (marked === text) return Buffer.from(JSON.stringify(body));
  const exact = JSON.parse(marked);
  for (const change of changes) change(exact);
  return Buffer.from(restoreIntegers(JSON.stringify(exact)));
}

const isStored = ({ name }: Api, body: Json): boolean =>
  name === 'responses' ? body.store !== false || Boolean(body.conversation) : Boolean(body.thread);

/** Judges a request, and sends it on or answers it. The request's body does not outlive this function. */
async function judgeRequest(
  context: Context,
  route: Route,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<Sent | undefined> {
  const { api, query } = route;
  const bytes = await readBody(decoded(incoming, 415), 413);
  try {
    const { body, request } = readRequest(bytes, route);
    const key = query.includes('key=') ? new URLSearchParams(query).get('key') : null;
    const conversation = new Conversation(context, request, incoming, key);
    await context.recorder?.add(request);
    await conversation.begin();
    const notices: string[] = [];
    const settle = (json: Json): boolean => api.settleHeldCalls?.(json, conversation.owed) === true;
    const changes = settle(body) ? [settle] : [];
    const canDrop = request.hosted.length > 0 && alwaysOffersSearch(incoming);
    for (const [{ name }, notice] of await conversation.judgeHosted(!canDrop)) {
      if (canDrop && name === 'web_search' && withoutWebSearch(body)) changes.push(withoutWebSearch);
      else notices.push(notice);
    }
    const { steps, spend } = context.guarded.model.runtime?.budgets ?? {};
    const overBudget = notices.length === 0 && (steps ?? spend) !== undefined && (await conversation.step());
    if (overBudget) notices.push(overBudget);
    if (notices.length > 0) {
      const answer = writeAnswer(api, request, { text: notices.join('\n\n'), calls: [] }, query);
      if (conversation.approvals.length > 0) response.setHeader(APPROVALS_HEADER, conversation.approvals.join(', '));
      response.writeHead(200, { 'content-type': answer.type }).end(answer.body);
      return undefined;
    }
    return {
      reply: context.upstream.send(incoming, amended(bytes, body, changes), response),
      exchange: {
        context,
        api,
        conversation,
        response,
        isStored: isStored(api, body),
        hasSchema: Boolean(request.answerSchema),
      },
      wantsStream: request.stream,
    };
  } catch (error) {
    if (context.auditOnly) return { reply: context.upstream.send(incoming, bytes, response) };
    if (!(error instanceof WireError)) throw error;
    context.metrics.refusals.inc();
    throw new HttpError(400, `edgecut refuses a request that it does not understand. ${error.message}`);
  }
}

/** One request to an LLM, from its first byte to the last of its reply. */
export async function relay(
  context: Context,
  route: Route,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const sent = await judgeRequest(context, route, incoming, response);
  if (!sent) return;
  const reply = await sent.reply;
  if (!sent.exchange || (reply.statusCode ?? 0) >= 400) return passOn(reply, response);
  const type = reply.headers['content-type'] ?? '';
  const isStream = type.includes('event-stream') || (sent.wantsStream && !type.includes('json'));
  await (isStream ? relayStream : relayWhole)(reply, sent.exchange);
}
