import * as anthropicAmend from './anthropic/amend.ts';
import * as anthropicReply from './anthropic/reply.ts';
import * as anthropicRequest from './anthropic/request.ts';
import * as anthropicStream from './anthropic/stream.ts';
import * as chatReply from './chat/reply.ts';
import * as chatRequest from './chat/request.ts';
import * as chatStream from './chat/stream.ts';
import * as geminiReply from './gemini/reply.ts';
import * as geminiRequest from './gemini/request.ts';
import * as responsesAmend from './responses/amend.ts';
import * as responsesReply from './responses/reply.ts';
import * as responsesRequest from './responses/request.ts';
import * as responsesStream from './responses/stream.ts';
import { writeEvent } from './sse.ts';
import type { Answer, Api, ApiName, LlmRequest } from './types.ts';

export const APIS: Record<ApiName, Api> = {
  chat: {
    name: 'chat',
    readRequest: chatRequest.readRequest,
    readReply: chatReply.readReply,
    readStream: (onText) => new chatStream.ChatStream(onText),
    filterStream: chatStream.filterStream,
    writeReply: chatReply.writeReply,
    writeStream: chatStream.writeStream,
    writeError: chatReply.writeError,
  },
  responses: {
    name: 'responses',
    readRequest: responsesRequest.readRequest,
    settleHeldCalls: responsesAmend.settleHeldCalls,
    readReply: responsesReply.readReply,
    readStream: (onText) => new responsesStream.ResponsesStream(onText),
    filterStream: responsesStream.filterStream,
    writeReply: responsesReply.writeReply,
    writeStream: responsesStream.writeStream,
    writeError: chatReply.writeError,
  },
  anthropic: {
    name: 'anthropic',
    readRequest: anthropicRequest.readRequest,
    settleHeldCalls: anthropicAmend.settleHeldCalls,
    readReply: anthropicReply.readReply,
    readStream: (onText) => new anthropicStream.AnthropicStream(onText),
    filterStream: anthropicStream.filterStream,
    writeReply: anthropicReply.writeReply,
    writeStream: anthropicStream.writeStream,
    writeError: anthropicReply.writeError,
  },
  gemini: {
    name: 'gemini',
    readRequest: geminiRequest.readRequest,
    readReply: geminiReply.readReply,
    readStream: (onText) => new geminiReply.GeminiStream(onText),
    filterStream: geminiReply.filterStream,
    writeReply: geminiReply.writeReply,
    writeStream: geminiReply.writeStream,
    writeError: geminiReply.writeError,
  },
};

const ROUTES: [RegExp, ApiName][] = [
  [/\/chat\/completions$/, 'chat'],
  [/\/responses$/, 'responses'],
  // Under `threads`, the same ending belongs to OpenAI's Assistants.
  [/^(?!.*\/threads\/).*\/messages$/, 'anthropic'],
  [/:(?:streamG|g)enerateContent$/, 'gemini'],
];

/** The API of a POST to this path, which has no query. */
export function apiAt(path: string): Api | undefined {
  const name = ROUTES.find(([route]) => route.test(path))?.[1];
  return name && APIS[name];
}

/** A whole answer in the form that a request asked for. Gemini streams events only when its query has `alt=sse`. */
export function writeAnswer(
  api: Api,
  { stream, model }: Pick<LlmRequest, 'stream' | 'model'>,
  answer: Answer,
  query = 'alt=sse',
): { type: string; body: string } {
  if (stream && (api.name !== 'gemini' || query.includes('alt=sse')))
    return { type: 'text/event-stream', body: api.writeStream(answer, model).map(writeEvent).join('') };
  const reply = api.writeReply(answer, model);
  return { type: 'application/json', body: JSON.stringify(stream ? [reply] : reply) };
}
