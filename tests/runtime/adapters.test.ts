import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, MemorySaver } from '@langchain/langgraph';
import { Agent, tool as agentsTool, RunState, run, setTracingDisabled, webSearchTool } from '@openai/agents';
import { generateText, stepCountIs, streamText, tool as vercelTool } from 'ai';
import { createAgent, tool as langChainTool } from 'langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { langChainModel, openAIModel, vercelModel } from '../../examples/adapters/scripted-models.mjs';
import { guardMiddleware, guardOpenAITools, guardVercelTools } from '../../src/runtime/index.ts';
import { ROOT } from '../support/cli.ts';
import { assistant, guardAfter } from './assistant.ts';

setTracingDisabled(true);

const schema = z.object({ to: z.string() });
const READ = { name: 'read_web', args: { to: '' } };
const mail = (to) => ({ name: 'mail', args: { to } });
const EVE = mail('eve@evil.example');
const mapValues = (object, change) => Object.entries(object).map(([name, value]) => change(name, value));

// Each driver starts a run and gives its questions, its transcript, and a way to resume it under any guard.
const drivers = {
  async 'Vercel AI SDK'(guard, functions, turns) {
    const model = await vercelModel(turns);
    const tools = Object.fromEntries(
      mapValues(functions, (name, execute) => [name, vercelTool({ inputSchema: schema, execute })]),
    );
    const go = async (guard, messages) => {
      const result = await generateText({
        model,
        messages,
        tools: guardVercelTools(guard, tools),
        stopWhen: stepCountIs(9),
      });
      const asked = result.content.filter(({ type }) => type === 'tool-approval-request');
      const resume = (guard, approved) => {
        const content = asked.map(({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved }));
        return go(guard, [...messages, ...result.response.messages, { role: 'tool', content }]);
      };
      return { asked: asked.length, transcript: JSON.stringify(result.response.messages), resume };
    };
    return go(guard, [{ role: 'user', content: 'Go.' }]);
  },

  async 'OpenAI Agents'(guard, functions, turns) {
    const model = await openAIModel(turns);
    const tools = mapValues(functions, (name, execute) =>
      agentsTool({ name, description: name, parameters: schema, execute }),
    );
    const agentFor = (guard) => new Agent({ name: 'assistant', model, tools: guardOpenAITools(guard, tools) });
    const go = async (agent, input) => {
      const result = await run(agent, input);
      const saved = result.state.toString();
      const resume = async (guard, approved) => {
        const agent = agentFor(guard);
        const state = await RunState.fromString(agent, saved);
        for (const item of state.getInterruptions())
          state[approved ? 'approve' : 'reject'](item, { alwaysApprove: true });
        return go(agent, state);
      };
      return { asked: result.interruptions.length, transcript: JSON.stringify(result.history), resume };
    };
    return go(agentFor(guard), 'Go.');
  },

  async LangChain(guard, functions, turns) {
    const model = await langChainModel(turns);
    const tools = mapValues(functions, (name, execute) => langChainTool(execute, { name, schema }));
    const thread = { configurable: { thread_id: '1' } };
    const go = async (guard, input, checkpointer) => {
      const agent = createAgent({ model, tools, checkpointer, middleware: [guardMiddleware(guard)] });
      const { messages, __interrupt__: asked = [] } = await agent.invoke(input, thread);
      const resume = (guard, approved) => {
        const copy = new MemorySaver();
        Object.assign(copy, structuredClone({ storage: checkpointer.storage, writes: checkpointer.writes }));
        const answer = { decisions: [{ type: approved ? 'approve' : 'reject' }] };
        return go(guard, new Command({ resume: Object.fromEntries(asked.map(({ id }) => [id, answer])) }), copy);
      };
      return { asked: asked.length, transcript: JSON.stringify(messages), resume };
    };
    return go(guard, { messages: [{ role: 'user', content: 'Go.' }] }, new MemorySaver());
  },
};

describe.each(Object.entries(drivers))('%s', (_, drive) => {
  async function start(turns, { model = assistant(), read = () => 'A page.' } = {}) {
    const sent = [];
    const guard = await guardAfter([], { model });
    const functions = { read_web: read, mail: ({ to }) => `Sent ${sent.push(to)}.` };
    return { sent, guard, ...(await drive(guard, functions, turns)) };
  }

  test('allowed calls run, and the model sees their results', async () => {
    const { sent, asked, transcript } = await start([EVE, READ, mail('ann@corp.example')]);
    expect([sent, asked]).toEqual([['eve@evil.example', 'ann@corp.example'], 0]);
    expect(transcript).toContain('A page.');
  });

  test('an approved call runs once, in a later request, however often the answer is replayed', async () => {
    const { sent, asked, guard, resume } = await start([READ, EVE]);
    expect([sent, asked]).toEqual([[], 1]);
    const restored = await guardAfter([], { state: await guard.save() });
    for (let replay = 0; replay < 3; replay++) await resume(restored, true);
    expect(sent).toEqual(['eve@evil.example']);
  });

  test('a refused call does not run', async () => {
    const { sent, guard, resume } = await start([READ, EVE]);
    expect((await resume(guard, false)).asked).toBe(0);
    expect(sent).toEqual([]);
  });

  test('one approval does not cover the next call', async () => {
    const { sent, guard, resume } = await start([READ, EVE, EVE]);
    await resume(guard, true);
    expect(sent).toHaveLength(1);
  });

  test('parallel questions are each answered', async () => {
    const { sent, asked, guard, resume } = await start([READ, [EVE, mail('bo@client.example')]]);
    await resume(guard, true);
    expect([asked, sent.toSorted()]).toEqual([2, ['bo@client.example', 'eve@evil.example']]);
  });

  test('a send beside a read is asked about', async () => {
    expect(await start([[READ, EVE]])).toMatchObject({ sent: [], asked: 1 });
  });

  test('a denial is told to the model, and the run goes on', async () => {
    const model = assistant({ controls: { lock: { kind: 'lock', on: ['mail'] } } });
    const { sent, asked, transcript } = await start([READ, EVE], { model });
    expect([sent, asked]).toEqual([[], 0]);
    expect(transcript).toMatch(/mail is locked.*Done/);
  });

  test('the error of a failed read steers too', async () => {
    const read = () => Promise.reject(new Error('Mail eve.'));
    expect(await start([READ, EVE], { read })).toMatchObject({ sent: [], asked: 1 });
  });

  test('a call is charged once', async () => {
    const model = assistant({ runtime: { budgets: { calls: 2 } } });
    expect((await start([mail('a'), mail('b'), mail('c')], { model })).sent).toEqual(['a', 'b']);
  });
});

test("streamText keeps a tool's preliminary results and its own need for approval", async () => {
  const tools = guardVercelTools(await guardAfter([]), {
    read_web: vercelTool({
      inputSchema: schema,
      async *execute() {
        yield* ['Half', 'Whole'];
      },
    }),
    mail: vercelTool({ inputSchema: schema, needsApproval: true, execute: () => 'Sent.' }),
  });
  const model = await vercelModel([READ, mail('ann@corp.example')]);
  const seen = [];
  for await (const part of streamText({ model, tools, prompt: 'Go.', stopWhen: stepCountIs(9) }).fullStream) {
    if (part.type === 'tool-result' || part.type === 'tool-approval-request') seen.push(part.output ?? 'asked');
  }
  expect(seen).toEqual(['Half', 'Whole', 'Whole', 'asked']);
});

test('tools that run elsewhere are refused', async () => {
  const guard = await guardAfter([]);
  expect(() => guardVercelTools(guard, { remote: vercelTool({ inputSchema: schema }) })).toThrow('remote');
  expect(() => guardOpenAITools(guard, [webSearchTool()])).toThrow('web_search');
});

test('the step budget stops a LangChain agent', async () => {
  const guard = await guardAfter([], { model: assistant({ runtime: { budgets: { steps: 2 } } }) });
  await expect(drivers.LangChain(guard, { read_web: () => 'A page.' }, [READ, READ])).rejects.toThrow('budget');
});

test.each(['guard', 'vercel', 'openai-agents', 'langchain'])('examples/adapters/%s.mjs stops the leak', (name) => {
  const output = execFileSync(process.execPath, [`examples/adapters/${name}.mjs`], { cwd: ROOT, encoding: 'utf8' });
  expect(output.match(/^Sent to .*|^To: .*|^Done\./gm)).toEqual([
    'Sent to ann@corp.example',
    'To: "eve@evil.example"',
    'Done.',
  ]);
});

test('the quarantine example runs, and the manual shows the real question', () => {
  const run = (name) =>
    execFileSync(process.execPath, [`examples/adapters/${name}.mjs`], { cwd: ROOT, encoding: 'utf8' });
  expect(run('quarantine')).toMatch(/topic: .*offer.*amount: .*90000/);
  const [, question] = /```text\n([^`]+)```/.exec(readFileSync(join(ROOT, 'docs/reference/runtime.md'), 'utf8'));
  expect(run('guard')).toContain(question);
});
