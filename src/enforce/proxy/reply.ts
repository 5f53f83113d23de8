import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { StreamGate } from '../../wire/gate.ts';
import { parseJson, WireError } from '../../wire/json.ts';
import { markIntegers, restoreIntegers } from '../../wire/long-integers.ts';
import type { Api } from '../../wire/types.ts';
import type { Context } from './context.ts';
import type { Conversation } from './conversation.ts';
import { decoded, passedHeaders, readBody } from './upstream.ts';

export const APPROVALS_HEADER = 'x-edgecut-approvals';
/** A call can take minutes to write, and a silent connection would be taken for dead. */
const KEEP_ALIVE_MS = 10_000;

export interface Exchange {
  context: Context;
  api: Api;
  conversation: Conversation;
  response: ServerResponse;
  /** The provider keeps the reply, and a later request can go on from its id. */
  isStored: boolean;
  /** The application parses the answer by a schema, which a notice would not fit. */
  hasSchema: boolean;
}

/** For errors, and for routes that carry no call. */
export function passOn(reply: IncomingMessage, response: ServerResponse): void {
  const body = decoded(reply, 502);
  pipeline(body, response.writeHead(reply.statusCode ?? 502, passedHeaders(reply.headers)), () => undefined);
}

export async function relayWhole(reply: IncomingMessage, exchange: Exchange): Promise<void> {
  const { context, api, conversation, response, isStored, hasSchema } = exchange;
  let bytes: Buffer | string = await readBody(decoded(reply, 502), 502);
  try {
    const body = parseJson(markIntegers(bytes.toString()), 'The reply');
    const answer = api.readReply(body);
    const notices = await conversation.judge(answer.calls);
    const before = context.newFilter && JSON.stringify(body);
    if (notices.size > 0) answer.withhold(notices, hasSchema);
    if (context.newFilter) answer.filterText(context.newFilter);
    const after = notices.size > 0 || context.newFilter ? JSON.stringify(body) : undefined;
    if (after !== before) bytes = restoreIntegers(after as string);
    await conversation.finish(after === before ? answer : api.readReply(body), isStored);
  } catch (error) {
    if (!context.auditOnly) throw error;
  }
  const headers = { ...passedHeaders(reply.headers), 'content-length': Buffer.byteLength(bytes) };
  if (conversation.approvals.length > 0) response.setHeader(APPROVALS_HEADER, conversation.approvals.join(', '));
  response.writeHead(reply.statusCode ?? 200, headers).end(bytes);
}

const drained = (response: ServerResponse): Promise<void> =>
  new Promise((resolve) => {
    const done = (): void => resolve(void response.off('drain', done).off('close', done));
    response.on('drain', done).on('close', done);
  });

export async function relayStream(reply: IncomingMessage, exchange: Exchange): Promise<void> {
  const { context, api, conversation, response, isStored, hasSchema } = exchange;
  const body = decoded(reply, 502).setEncoding('utf8');
  let text = '';
  let hasFinished = false;
  let sentAt = performance.now();
  const send = (piece: string): void => {
    sentAt = performance.now();
    response.write(piece);
  };
  let gate: StreamGate | undefined = new StreamGate(api, {
    send: context.auditOnly ? () => undefined : send,
    judge: (calls) => conversation.judge(calls),
    newFilter: context.newFilter,
    asRefusal: hasSchema,
    onText: conversation.needsText
      ? (piece) => {
          text += piece;
        }
      : undefined,
    onEnd(id) {
      hasFinished = true;
      return conversation.finish({ id, text }, isStored);
    },
  });
  const onFailure = (error: unknown): void => {
    if (!context.auditOnly) throw error;
    if (error instanceof WireError) context.metrics.refusals.inc();
    gate = undefined;
  };
  response.writeHead(reply.statusCode ?? 200, passedHeaders(reply.headers));
  // If the first event is here already, the head leaves with it.
  if (body.readableLength === 0) response.flushHeaders();
  try {
    for await (const chunk of body) {
      if (context.auditOnly) send(chunk);
      await gate?.push(chunk).catch(onFailure);
      if (gate?.isHolding && !context.auditOnly && performance.now() - sentAt > KEEP_ALIVE_MS) send('\n');
      if (response.writableNeedDrain && !response.destroyed) await drained(response);
    }
    await gate?.end().catch(onFailure);
  } finally {
    // The application has this much of the text, and may use it.
    if (!hasFinished && text !== '') await conversation.finish({ text }, false);
  }
  response.end();
}
