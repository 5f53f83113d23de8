import { contentText, isObject, type Json, newId, objectsAt, optionalText, WireError } from '../json.ts';
import { filterParts, filterWhole } from '../text.ts';
import type { Answer, Call, Reply, TextFilter } from '../types.ts';
import { callItem, callOf, messageItem, noticeItem } from './items.ts';

const partsOf = (items: Json[]): Json[] =>
  items.flatMap(({ type, content }) => (type === 'message' ? objectsAt(content, '`content`') : []));

export function filterPart(part: Json, newFilter: () => TextFilter): void {
  for (const field of ['text', 'refusal'])
    if (typeof part[field] === 'string') part[field] = filterWhole(newFilter(), part[field]);
}

export function filterItems(items: Json[], newFilter: () => TextFilter): void {
  for (const part of partsOf(items)) filterPart(part, newFilter);
}

export function readReply(body: unknown): Reply {
  if (!isObject(body) || !(body.output || body.error)) throw new WireError('The reply has no `output`.');
  const items = objectsAt(body.output, '`output`');
  const calls = items.map(callOf);
  return {
    id: optionalText(body.id),
    text: contentText(partsOf(items)),
    calls: calls.filter((call) => call !== undefined),
    withhold(notices, asRefusal) {
      for (const [at, call] of calls.entries()) {
        const notice = notices.get(call as Call);
        if (notice !== undefined) items[at] = noticeItem(notice, asRefusal);
      }
    },
    filterText(newFilter) {
      filterParts(newFilter(), partsOf(items));
      filterItems(items, newFilter);
      if (typeof body.output_text === 'string') body.output_text = contentText(partsOf(items));
    },
  };
}

export const writeReply = ({ id = newId('resp_'), text, calls }: Answer, model: string): Json => ({
  id,
  object: 'response',
  created_at: Math.floor(Date.now() / 1000),
  status: 'completed',
  model,
  output: [...(text || calls.length === 0 ? [messageItem(text)] : []), ...calls.map(callItem)],
  error: null,
  incomplete_details: null,
  parallel_tool_calls: true,
  tool_choice: 'auto',
  tools: [],
  usage: {
    input_tokens: 1,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens: 1,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: 2,
  },
});
