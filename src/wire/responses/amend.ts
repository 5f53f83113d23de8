import type { Json } from '../json.ts';
import { HELD_RESULT } from '../text.ts';
import type { Call } from '../types.ts';
import { callIn, NOTICE_ID, outputItem } from './items.ts';
import { inputItems } from './request.ts';

const isNotice = ({ id }: Json): boolean => typeof id === 'string' && id.startsWith(NOTICE_ID);

/**
 * The provider remembers a reply as it wrote it. So it wants a result for each held call, and does not know the id of a
 * notice. Gives whether the request had to be changed.
 */
export function settleHeldCalls(body: Json, owed: readonly Call[]): boolean {
  const items = inputItems(body);
  if (owed.length === 0 && !items.some(isNotice)) return false;
  const answered = new Set(items.map(({ call_id }) => call_id));
  const results = owed.flatMap((call) => (answered.has(call.id) ? [] : (outputItem(call, HELD_RESULT) ?? [])));
  const history = items.flatMap((item, at): Json[] => {
    if (isNotice(item)) return item.content ? [{ ...item, id: undefined }] : [];
    if (item.type !== 'reasoning' || !isNotice(items[at + 1] ?? {})) return [item];
    // The API refuses reasoning that comes without the item that it led to.
    const next = items.slice(at + 1).find((later) => !isNotice(later));
    return next && callIn(next) ? [item] : [];
  });
  body.input = [...results, ...history];
  return true;
}

/** Gives false if the request would still offer a search. */
export function withoutWebSearch(body: Json): boolean {
  for (const holder of [body, ...inputItems(body)]) {
    if (!Array.isArray(holder.tools)) continue;
    holder.tools = holder.tools.filter(({ type }) => !String(type).startsWith('web_search'));
    if (JSON.stringify(holder.tools).includes('"type":"web_search')) return false;
  }
  return true;
}
