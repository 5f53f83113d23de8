import { type Json, objectsAt } from '../json.ts';
import { HELD_RESULT } from '../text.ts';
import type { Call } from '../types.ts';

const blocksOf = ({ content }: Json): Json[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : objectsAt(content, '`content`');

/** A thread keeps a reply as the provider wrote it, so its next message must start with a result for each held call. */
export function settleHeldCalls(body: Json, owed: readonly Call[]): boolean {
  if (owed.length === 0) return false;
  const messages = objectsAt(body.messages, '`messages`');
  const answered = new Set(messages.flatMap(blocksOf).map(({ tool_use_id }) => tool_use_id));
  const results = owed
    .filter(({ id }) => !answered.has(id))
    .map(({ id, namespace }) => ({
      type: 'tool_result',
      tool_use_id: id,
      toolset_name: namespace,
      is_error: true,
      content: HELD_RESULT,
    }));
  if (results.length === 0) return false;
  const [first, ...rest] = messages;
  body.messages =
    first?.role === 'user'
      ? [{ ...first, content: [...results, ...blocksOf(first)] }, ...rest]
      : [{ role: 'user', content: results }, ...messages];
  return true;
}
