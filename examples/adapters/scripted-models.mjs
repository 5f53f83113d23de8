// Stand-ins for an LLM, one for each framework. Each turn is a call or a list of parallel calls; then it says "Done."

function script(turns) {
  let turn = 0;
  return () => [turns[turn++] ?? []].flat().map((call, index) => ({ id: `call-${turn}-${index}`, ...call }));
}

export async function vercelModel(turns) {
  const { MockLanguageModelV3, convertArrayToReadableStream } = await import('ai/test');
  const next = script(turns);
  const reply = () => {
    const content = next().map(({ id, name, args }) => ({
      type: 'tool-call',
      toolCallId: id,
      toolName: name,
      input: JSON.stringify(args),
    }));
    const finishReason = { unified: content.length > 0 ? 'tool-calls' : 'stop' };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  };
  return new MockLanguageModelV3({
    doGenerate: async () => {
      const result = reply();
      return result.content.length > 0 ? result : { ...result, content: [{ type: 'text', text: 'Done.' }] };
    },
    doStream: async () => {
      const { content, ...finish } = reply();
      return { stream: convertArrayToReadableStream([...content, { type: 'finish', ...finish }]) };
    },
  });
}

export async function openAIModel(turns) {
  const { Usage } = await import('@openai/agents');
  const next = script(turns);
  const done = {
    type: 'message',
    role: 'assistant',
    status: 'completed',
    content: [{ type: 'output_text', text: 'Done.' }],
  };
  return {
    async getResponse() {
      const calls = next().map(({ id, name, args }) => ({
        type: 'function_call',
        callId: id,
        name,
        arguments: JSON.stringify(args),
      }));
      return { usage: new Usage(), output: calls.length > 0 ? calls : [done] };
    },
  };
}

export async function langChainModel(turns) {
  const { BaseChatModel } = await import('@langchain/core/language_models/chat_models');
  const { AIMessage } = await import('@langchain/core/messages');
  const next = script(turns);
  return new (class extends BaseChatModel {
    _llmType() {
      return 'scripted';
    }

    bindTools() {
      return this;
    }

    async _generate() {
      const calls = next();
      const text = calls.length > 0 ? '' : 'Done.';
      return { generations: [{ text, message: new AIMessage({ content: text, tool_calls: calls }) }] };
    }
  })({});
}
