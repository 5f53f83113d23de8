import type { ToolCall } from '../decision/types.ts';
import type { Guard } from '../guard.ts';
import { Gate, refusal, runObserved, unguardable } from './gate.ts';

interface Part {
  type: string;
  approvalId?: string;
  toolCallId?: string;
  approved?: boolean;
}

interface CallOptions {
  toolCallId: string;
  messages?: { content: string | Part[] }[];
}

interface VercelTool {
  execute?: (input: unknown, options: CallOptions) => unknown;
  needsApproval?: boolean | ((input: unknown, options: CallOptions) => boolean | PromiseLike<boolean>);
}

/** Whether the run resumes with an approval of this call. The SDK reads approvals from the last message alone. */
function isApproved({ toolCallId, messages = [] }: CallOptions): boolean {
  const partsOf = (content: string | Part[] | undefined): Part[] => (Array.isArray(content) ? content : []);
  const answers = partsOf(messages.at(-1)?.content).filter((part) => part.approved === true);
  return answers.some(({ approvalId }) =>
    messages.some(({ content }) =>
      partsOf(content).some((part) => part.approvalId === approvalId && part.toolCallId === toolCallId),
    ),
  );
}

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

async function finalOutput(output: unknown): Promise<unknown> {
  if (!isStream(output)) return output;
  let last: unknown;
  for await (const value of output) last = value;
  return last;
}

function guardTool(guard: Guard, gate: Gate, name: string, tool: VercelTool): VercelTool {
  const { execute, needsApproval: own = false } = tool;
  if (!execute) throw unguardable(name);
  const callOf = (args: unknown, { toolCallId }: CallOptions): ToolCall => ({ tool: name, args, id: toolCallId });
  const admit = async (input: unknown, options: CallOptions): Promise<ToolCall> => {
    const call = callOf(input, options);
    const { action, reason } = await gate.admit(call, isApproved(options));
    if (action !== 'allow') throw new Error(refusal(reason));
    return call;
  };
  async function run(input: unknown, options: CallOptions): Promise<unknown> {
    return runObserved(guard, await admit(input, options), () => finalOutput(execute?.call(tool, input, options)));
  }
  async function* stream(input: unknown, options: CallOptions): AsyncGenerator<unknown> {
    const call = await admit(input, options);
    try {
      yield* execute?.call(tool, input, options) as AsyncIterable<unknown>;
    } finally {
      await guard.observe(call);
    }
  }
  return {
    ...tool,
    // The SDK asks again on resume, and drops an approved call if the answer is then no.
    needsApproval: async (input, options) =>
      isApproved(options) ||
      gate.needsApproval(
        callOf(input, options),
        typeof own === 'function' ? await own.call(tool, input, options) : own,
      ),
    execute: Object.getPrototypeOf(execute) === Object.getPrototypeOf(stream) ? stream : run,
  };
}

/** Guards the `tools` of `generateText`, `streamText` or an agent in the Vercel AI SDK 6. */
export function guardVercelTools<Tools extends Record<string, object>>(guard: Guard, tools: Tools): Tools {
  const gate = new Gate(guard);
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(guard, gate, name, tool)]);
  return Object.fromEntries(guarded);
}
