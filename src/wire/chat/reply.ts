import {
  contentText,
  isObject,
  type Json,
  newId,
  objectAt,
  objectsAt,
  optionalText,
  shown,
  WireError,
  writeArguments,
} from '../json.ts';
import { filterParts, filterWhole, noticesFor } from '../text.ts';
import type { Answer, Call, Reply } from '../types.ts';
import { callOf } from './request.ts';

const PLAIN_PARTS = new Set(['text', 'thinking', 'refusal', 'reference', 'image_url']);

/** Some servers give content as a list of parts. */
export function checkContent({ content }: Json): void {
  if (typeof content === 'string') return;
  const odd = objectsAt(content, '`content`').find(({ type }) => !PLAIN_PARTS.has(type as string));
  if (odd) throw new WireError(`The content has a part of the type ${shown(odd.type)}.`);
}

export const asksForCall = (choice: Json): boolean =>
  choice.finish_reason === 'tool_calls' || choice.finish_reason === 'function_call';

export function readReply(body: unknown): Reply {
  if (!isObject(body) || !(body.choices || body.error)) throw new WireError('The reply has no `choices`.');
  const choices = objectsAt(body.choices, '`choices`').map((choice) => {
    if (choice.delta && Object.values(choice.delta).some(isObjectOrList))
      throw new WireError('A whole reply holds a `delta`.');
    const message = objectAt(choice.message, '`message`');
    checkContent(message);
    const entries = objectsAt(message.tool_calls, '`tool_calls`');
    const calls = [...entries, ...(message.function_call ? [{ function: message.function_call }] : [])].map(callOf);
    return { choice, message, entries, calls };
  });
  return {
    id: optionalText(body.id),
    text: choices.map(({ message }) => contentText(message.content)).join(''),
    calls: choices.flatMap(({ calls }) => calls),
    withhold(notices, asRefusal) {
      const field = asRefusal ? 'refusal' : 'content';
      for (const { choice, message, entries, calls } of choices) {
        const notice = noticesFor(calls, notices);
        if (notice === '') continue;
        const isKept = (_: unknown, at: number): boolean => !notices.has(calls[at] as Call);
        const kept = entries.filter(isKept);
        message.tool_calls = kept.length > 0 ? kept : undefined;
        if (!isKept(null, entries.length)) message.function_call = undefined;
        message[field] = (contentText(message[field]) + notice).trimStart();
        if (!calls.some(isKept) && asksForCall(choice)) choice.finish_reason = 'stop';
      }
    },
    filterText(newFilter) {
      for (const { message } of choices) {
        if (Array.isArray(message.content)) filterParts(newFilter(), message.content);
        for (const field of ['content', 'refusal'])
          if (typeof message[field] === 'string') message[field] = filterWhole(newFilter(), message[field]);
      }
    },
  };
}

export const isObjectOrList = (value: unknown): boolean => typeof value === 'object' && value !== null;

export const entryOf = ({ id = newId('call_'), name, args, freeform }: Call): Json =>
  freeform
    ? { id, type: 'custom', custom: { name, input: (args as Json).input } }
    : { id, type: 'function', function: { name, arguments: writeArguments(args) } };

export const USAGE = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };

export function writeReply({ id = newId('chatcmpl-'), text, calls }: Answer, model: string): Json {
  const hasCalls = calls.length > 0;
  const message = {
    role: 'assistant',
    content: text || (hasCalls ? null : ''),
    ...(hasCalls && { tool_calls: calls.map(entryOf) }),
  };
  return {
    id,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [{ index: 0, message, finish_reason: hasCalls ? 'tool_calls' : 'stop' }],
    usage: USAGE,
  };
}

export const writeError = (status: number, message: string): Json => ({
  error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: null },
});
