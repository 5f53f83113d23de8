import { generateText, stepCountIs, tool } from 'ai';
import { createGuard, guardVercelTools } from 'edgecut/runtime';
import { z } from 'zod';
import { hijackedCalls, inbox, model, prompt, sendEmail } from './scenario.mjs';
import { vercelModel } from './scripted-models.mjs';

const guard = createGuard(model, { session: 'assistant', prompt });
const agent = {
  model: await vercelModel(hijackedCalls),
  stopWhen: stepCountIs(10),
  tools: guardVercelTools(guard, {
    read_inbox: tool({ inputSchema: z.object({}), execute: () => inbox }),
    send_email: tool({ inputSchema: z.object({ to: z.string(), body: z.string() }), execute: sendEmail }),
  }),
};

const messages = [{ role: 'user', content: prompt }];
const paused = await generateText({ ...agent, messages });

// The person says no.
for (const { id, question } of await guard.pending()) {
  console.log(question);
  await guard.reject(id);
}
const answers = paused.content
  .filter(({ type }) => type === 'tool-approval-request')
  .map(({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved: false }));
messages.push(...paused.response.messages, { role: 'tool', content: answers });
console.log((await generateText({ ...agent, messages })).text);
