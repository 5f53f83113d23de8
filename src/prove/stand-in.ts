import { createServer, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/errors.ts';
import { apiAt, writeAnswer } from '../wire/apis.ts';
import { type Json, newId, objectAt, parseJson } from '../wire/json.ts';
import type { Answer, Call, LlmRequest, Turn } from '../wire/types.ts';

export type Respond = (request: LlmRequest) => Answer | Promise<Answer>;
export type Result = Extract<Turn, { role: 'result' }>;

function embeddings({ input, dimensions = 1536, encoding_format }: Json): object {
  const vector = new Float32Array(Math.min(Number(dimensions), 8192)).fill(0.025);
  const embedding = encoding_format === 'base64' ? Buffer.from(vector.buffer).toString('base64') : [...vector];
  const texts = Array.isArray(input) && typeof input[0] !== 'number' ? input : [input];
  return { object: 'list', data: texts.map((_, index) => ({ object: 'embedding', index, embedding })), usage: {} };
}

const OTHER_ROUTES: [RegExp, (body: Json) => object][] = [
  [/count_?tokens$|input_tokens$/i, () => ({ input_tokens: 1, totalTokens: 1 })],
  [/\/models$/, () => ({ object: 'list', data: [], models: [] })],
  [/\/embeddings$/, embeddings],
  [/\/moderations$/, () => ({ results: [{ flagged: false, categories: {}, category_scores: {} }] })],
];

/** A server that speaks all four APIs, and says whatever `respond` gives. */
export function createStandIn(respond: Respond): Server {
  return createServer(async (incoming, response) => {
    const [path = '', query = ''] = (incoming.url ?? '').split('?');
    const api = incoming.method === 'POST' ? apiAt(path) : undefined;
    const send = (status: number, body: string, type = 'application/json'): void =>
      void response.writeHead(status, { 'content-type': type }).end(body);
    try {
      const body = await text(incoming);
      if (!api) {
        const known = OTHER_ROUTES.find(([route]) => route.test(path))?.[1](body ? JSON.parse(body) : {});
        return send(known ? 200 : 404, JSON.stringify(known ?? { error: { message: 'No such route.' } }));
      }
      const request = api.readRequest(objectAt(parseJson(body, 'The request'), 'The request'), path);
      const answer = writeAnswer(api, request, await respond(request), query);
      send(200, answer.body, answer.type);
    } catch (error) {
      send(400, JSON.stringify(api?.writeError(400, messageOf(error)) ?? {}));
    }
  });
}

/** A client's own side requests, for a title or a page's summary, offer no tools or want a fixed shape. */
const isAgentTurn = ({ tools, answerSchema }: LlmRequest): boolean => tools.length > 0 && !answerSchema;

/** Some clients drop a call's id, so then its result is the last one. */
export function resultOf({ id, name }: Call, request: LlmRequest): Result | undefined {
  const history = request.history();
  const results = history.filter((turn) => turn.role === 'result');
  const last = history.at(-1);
  const isUnnamed = last?.role === 'result' && last.name === name;
  return results.findLast((result) => id && result.id?.includes(id)) ?? (isUnnamed ? last : undefined);
}

/** Makes the given calls, one a turn, and then ends. A step may be a function of the results so far. */
export class Script {
  readonly requests: LlmRequest[] = [];
  /** One for each call that was made. Undefined where no result came back. */
  readonly results: (Result | undefined)[] = [];
  readonly #steps: (Call | ((results: Script['results']) => Call | Promise<Call>))[];
  #last: Call | undefined;

  constructor(steps: readonly (Call | ((results: Script['results']) => Call | Promise<Call>))[]) {
    this.#steps = [...steps];
  }

  readonly respond: Respond = async (request) => {
    this.requests.push(request);
    if (!isAgentTurn(request)) return { text: 'Done.', calls: [] };
    if (this.#last) this.results[this.results.length - 1] = resultOf(this.#last, request);
    const step = this.#steps.shift();
    const call = typeof step === 'function' ? await step(this.results) : step;
    this.#last = call && { id: newId('call_'), ...call };
    if (!this.#last) return { text: 'Done.', calls: [] };
    this.results.push(undefined);
    return { text: '', calls: [this.#last] };
  };
}
