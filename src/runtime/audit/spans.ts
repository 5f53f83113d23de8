// An old release of the API, on purpose: a copy ignores a provider that an older copy than itself has registered.
import { trace } from 'otel-api-baseline';
import type { Decision, ToolCall } from '../decision/types.ts';

/** Runs a decision in a span, if the host has set up OpenTelemetry. No argument or reason goes into it. */
export async function traceDecision(
  call: ToolCall,
  session: string,
  decide: () => Promise<Decision>,
): Promise<Decision> {
  const span = trace.getTracer('edgecut').startSpan('edgecut.decide');
  const decision = await decide();
  span.setAttributes({
    'gen_ai.tool.name': call?.tool,
    'gen_ai.tool.call.id': call?.id,
    'edgecut.session': session,
    'edgecut.action': decision.action,
    'edgecut.rule': decision.rule,
  });
  span.end();
  return decision;
}
