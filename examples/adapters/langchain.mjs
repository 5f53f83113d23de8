import { Command, MemorySaver } from '@langchain/langgraph';
import { createGuard, guardMiddleware } from 'edgecut/runtime';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import { hijackedCalls, inbox, model, prompt, sendEmail } from './scenario.mjs';
import { langChainModel } from './scripted-models.mjs';

const guard = createGuard(model, { session: 'assistant', prompt });
const agent = createAgent({
  model: await langChainModel(hijackedCalls),
  tools: [
    tool(() => inbox, { name: 'read_inbox', schema: z.object({}) }),
    tool(sendEmail, { name: 'send_email', schema: z.object({ to: z.string(), body: z.string() }) }),
  ],
  middleware: [guardMiddleware(guard)],
  checkpointer: new MemorySaver(),
});

const thread = { configurable: { thread_id: '1' } };
const paused = await agent.invoke({ messages: [{ role: 'user', content: prompt }] }, thread);
for (const { value } of paused.__interrupt__) console.log(value.actionRequests[0].description);

// The person says no.
const { messages } = await agent.invoke(new Command({ resume: { decisions: [{ type: 'reject' }] } }), thread);
console.log(messages.at(-1).content);
