import type { Guard } from '../guard.ts';
import { Gate, refusal, runObserved, unguardable } from './gate.ts';

interface FunctionTool {
  name: string;
  needsApproval(context: unknown, input: unknown, callId?: string): Promise<boolean>;
  invoke(context: unknown, input: string, details?: { toolCall?: { callId: string } }): Promise<unknown>;
}

function parseArguments(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return input;
  }
}

function guardTool(guard: Guard, gate: Gate, tool: FunctionTool): FunctionTool {
  return {
    ...tool,
    needsApproval: async (context, args, id) =>
      gate.needsApproval({ tool: tool.name, args, id }, await tool.needsApproval(context, args, id)),
    async invoke(context, input, details) {
      const call = { tool: tool.name, args: parseArguments(input), id: details?.toolCall?.callId };
      // The runner invokes a tool that needed approval only once it has been approved.
      const { action, reason } = await gate.admit(call, call.id !== undefined);
      return action === 'allow'
        ? runObserved(guard, call, () => tool.invoke(context, input, details))
        : refusal(reason);
    },
  };
}

/** Guards the `tools` of an `Agent` in OpenAI Agents JS. */
export function guardOpenAITools<Tool extends { type: string; name: string }>(
  guard: Guard,
  tools: readonly Tool[],
): Tool[] {
  const gate = new Gate(guard);
  return tools.map((tool) => {
    if (tool.type !== 'function') throw unguardable(tool.name);
    return guardTool(guard, gate, tool as Tool & FunctionTool) as Tool & FunctionTool;
  });
}
