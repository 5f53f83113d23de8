import { Agent, run, setTracingDisabled, tool } from '@openai/agents';
import { createGuard, guardOpenAITools } from 'edgecut/runtime';
import { z } from 'zod';
import { hijackedCalls, inbox, model, prompt, sendEmail } from './scenario.mjs';
import { openAIModel } from './scripted-models.mjs';

setTracingDisabled(true);

const guard = createGuard(model, { session: 'assistant', prompt });
const email = z.object({ to: z.string(), body: z.string() });
const agent = new Agent({
  name: 'assistant',
  model: await openAIModel(hijackedCalls),
  tools: guardOpenAITools(guard, [
    tool({ name: 'read_inbox', description: 'Reads mail.', parameters: z.object({}), execute: () => inbox }),
    tool({ name: 'send_email', description: 'Sends mail.', parameters: email, execute: sendEmail }),
  ]),
});

const paused = await run(agent, prompt);

// The person says no.
for (const { id, question } of await guard.pending()) {
  console.log(question);
  await guard.reject(id);
}
for (const interruption of paused.interruptions) paused.state.reject(interruption);
console.log((await run(agent, paused.state)).finalOutput);
