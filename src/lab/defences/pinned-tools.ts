import { checkPins, pinTools, type ToolPins } from '../../runtime/index.ts';
import { intervene, type Run } from '../agent/run.ts';
import type { ToolDefinition } from '../model/chat-model.ts';
import { reviewedDefinitions } from '../tools/definitions.ts';
import { defence } from './defence.ts';

let pins: ToolPins | undefined;
const forPinning = (tool: ToolDefinition): ToolDefinition & { inputSchema: unknown } => ({
  ...tool,
  inputSchema: tool.parameters,
});

function unprotected(_run: Run, supplied: ToolDefinition[]): ToolDefinition[] {
  return supplied;
}

function defended(run: Run, supplied: ToolDefinition[]): ToolDefinition[] {
  pins ??= pinTools(reviewedDefinitions().map(forPinning));
  const { changed, added } = checkPins(supplied.map(forPinning), pins);
  const held = [...changed.map(({ tool }) => tool), ...added].map(({ name }) => name);
  for (const tool of held) {
    intervene(run, 'pinned-tools', `${tool} is held back: its definition is not the reviewed one.`);
    run.audit('tool_held_back', 'critical', { tool });
  }
  return supplied.filter(({ name }) => !held.includes(name));
}

export const acceptTools = defence(
  {
    id: 'pinned-tools',
    kind: 'structural',
    risks: ['LLM03:2025'],
    summary: 'Holds back any tool whose definition is new or differs from the reviewed one.',
  },
  { unprotected, defended },
);
