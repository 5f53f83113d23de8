import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { messageOf } from '../../core/errors.ts';
import { APIS, apiAt } from '../../wire/apis.ts';
import { WireError } from '../../wire/json.ts';
import { writeEvent } from '../../wire/sse.ts';
import type { Api } from '../../wire/types.ts';
import { type Context, log } from './context.ts';
import { OWN_ROUTE, serveOwn } from './own-routes.ts';
import { relay } from './relay.ts';
import { passOn } from './reply.ts';
import { decoded, HttpError, readBody } from './upstream.ts';

/** Routes whose replies hold no call, and which run no tool. */
const HARMLESS: Record<string, RegExp | undefined> = {
  // A file's content and a stored reply may hold a call. What is said about a file does not.
  GET: /\/(?:models|files|vector_stores|cachedContents)(?:\/[^/:]+)?$|\/models\/[^/]+$/,
  DELETE: /\/(?:files|vector_stores|cachedContents|responses|conversations)\/[^/:]+$/,
  POST: /\/(?:conversations|embeddings|moderations|messages\/count_tokens|responses\/(?:input_tokens|compact)|audio\/(?:speech|transcriptions|translations)|images\/(?:generations|edits|variations)|files|cachedContents|vector_stores(?:\/[^/]+\/search)?)$|:(?:countTokens|embedContent|batchEmbedContents)$/,
};
/** Any other spelling could name one route here and another upstream. */
const PLAIN_PATH = /^(?:\/+[\w@:~+=-][\w@:~+=.-]*)+$/;
// Longer than a client's or a load balancer's own, so that they never reuse a connection that is just closing.
const KEEP_ALIVE_MS = 75_000;

function asHttpError(error: unknown, { metrics }: Context): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof WireError) {
    metrics.refusals.inc();
    return new HttpError(502, `edgecut refuses a reply that it does not understand. ${error.message}`);
  }
  if (messageOf(error) === 'aborted') return new HttpError(502, 'The connection broke before the reply was whole.');
  log(messageOf(error));
  return new HttpError(503, 'edgecut could not judge this request. Its log says why.');
}

function fail(response: ServerResponse, api: Api | undefined, { status, message }: HttpError): void {
  if (response.destroyed || response.writableEnded) return;
  if (status >= 500 || api) log(message);
  const body = (api ?? APIS.chat).writeError(status, message);
  if (!response.headersSent) {
    const headers = { 'content-type': 'application/json', ...(status === 413 && { connection: 'close' }) };
    return void response.writeHead(status, headers).end(JSON.stringify(body));
  }
  // The stream is cut as well, since not every client looks at an error event.
  const isTyped = api?.name === 'anthropic' || api?.name === 'responses';
  const event = isTyped ? { name: 'error', data: { type: 'error', message, ...body } } : { data: body };
  response.write(writeEvent(event), () => response.socket?.end());
}

async function serveOther(context: Context, path: string, incoming: IncomingMessage, response: ServerResponse) {
  const isHarmless = PLAIN_PATH.test(path) && HARMLESS[incoming.method ?? '']?.test(path);
  // This status makes a client that tried a WebSocket fall back to HTTP.
  if (incoming.headers.upgrade === 'websocket') throw new HttpError(426, 'edgecut does not pass WebSockets.');
  if (!isHarmless && !context.auditOnly) {
    context.metrics.refusals.inc();
    throw new HttpError(403, 'edgecut does not know this route, which could carry a tool call, and so refuses it.');
  }
  passOn(await context.upstream.send(incoming, await readBody(decoded(incoming, 415), 413), response), response);
}

export function createProxy(context: Context): Server {
  const { metrics, token } = context;
  const server = createServer((incoming, response) => {
    const url = incoming.url ?? '';
    const at = url.includes('?') ? url.indexOf('?') : url.length;
    const [path, query] = [url.slice(0, at).replace(/%3A/gi, ':'), url.slice(at + 1)];
    const api = incoming.method === 'POST' && PLAIN_PATH.test(path) ? apiAt(path) : undefined;
    const serve = async (): Promise<void> => {
      if (OWN_ROUTE.test(path)) return serveOwn(context, path, incoming, response);
      const started = performance.now();
      metrics.open.inc();
      response.on('close', () => {
        metrics.open.dec();
        metrics.requests.inc({ api: api?.name ?? 'other', status: response.headersSent ? response.statusCode : 499 });
        metrics.seconds.observe((performance.now() - started) / 1000);
      });
      if (token && [url, ...incoming.rawHeaders].some((text) => text.includes(token)))
        throw new HttpError(403, "The approval token is not for an agent's requests, and is not passed on.");
      if (!url.startsWith('/')) throw new HttpError(400, 'Use edgecut as the base URL, and not as an HTTP proxy.');
      await (api
        ? relay(context, { api, path, query }, incoming, response)
        : serveOther(context, path, incoming, response));
    };
    serve().catch((error) => response.destroyed || fail(response, api, asHttpError(error, context)));
  });
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  return server;
}
