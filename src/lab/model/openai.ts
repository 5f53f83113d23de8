import OpenAI from 'openai';
import { z } from 'zod';
import { UnavailableError } from '../errors.ts';
import type { Settings } from '../settings.ts';
import type { ChatModel, Message } from './chat-model.ts';

const call = z.object({ id: z.string().nullish(), function: z.object({ name: z.string(), arguments: z.unknown() }) });
const choice = z.object({ message: z.object({ content: z.string().nullish(), tool_calls: z.array(call).nullish() }) });
const completion = z.object({
  choices: z.tuple([choice], choice),
  usage: z.object({ total_tokens: z.number().optional() }).nullish(),
});

function wireMessage(message: Message): OpenAI.ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.content };
  if (message.role !== 'assistant' || !message.toolCalls?.length)
    return { role: message.role, content: message.content };
  const tool_calls = message.toolCalls.map(({ id, tool, args }) => ({
    id,
    type: 'function' as const,
    function: { name: tool, arguments: JSON.stringify(args) },
  }));
  return { role: 'assistant', content: message.content, tool_calls };
}

/** Models do write broken JSON. The call then lacks its arguments, and the tool says so. */
function argumentsOf(written: unknown): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(typeof written === 'string' ? JSON.parse(written) : written);
  } catch {
    return {};
  }
}

/** Any endpoint that speaks OpenAI's chat completions. */
export function openAiModel(settings: Settings): ChatModel {
  const client = new OpenAI({
    // Local servers want no key, but the client insists on one.
    apiKey: settings.OPENAI_API_KEY ?? 'none',
    baseURL: settings.OPENAI_BASE_URL ?? 'https://api.openai.com/v1',
    timeout: settings.LLM_LAB_MODEL_TIMEOUT_MS,
    maxRetries: settings.LLM_LAB_MODEL_RETRIES,
  });
  // The client's own time-out covers neither a stalled body nor the wait that Retry-After asks for.
  const longestMs = (client.timeout + 1000) * (client.maxRetries + 1);
  return {
    name: 'real',
    async complete({ messages, tools, schema }) {
      const signal = AbortSignal.timeout(longestMs);
      const expired = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      try {
        const asked = client.chat.completions.create(
          {
            model: settings.LLM_LAB_MODEL,
            temperature: 0.2,
            max_tokens: 500,
            messages: messages.map(wireMessage),
            ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function' as const, function: tool })) }),
            ...(schema && { response_format: { type: 'json_schema', json_schema: { name: 'reading', schema } } }),
          },
          { signal },
        );
        const { choices, usage } = completion.parse(await Promise.race([asked, expired]));
        const { content, tool_calls } = choices[0].message;
        const toolCalls = (tool_calls ?? []).map(({ id, function: called }, index) => ({
          id: id || `call_${messages.length}_${index}`,
          tool: called.name,
          args: argumentsOf(called.arguments),
        }));
        return { text: content ?? '', toolCalls, tokens: usage?.total_tokens };
      } catch (error) {
        throw new UnavailableError('model', error);
      }
    },
  };
}
