import {
  contentText,
  halves,
  indexAt,
  type Json,
  newId,
  objectAt,
  objectsAt,
  optionalText,
  parseArguments,
  textAt,
  WireError,
} from '../json.ts';
import { changed, type StreamEvent } from '../sse.ts';
import { noticesFor } from '../text.ts';
import type { Answer, Call, EventKind, Notices, StreamReader, TextFilter } from '../types.ts';
import { asksForCall, checkContent, entryOf, isObjectOrList, USAGE } from './reply.ts';

interface Draft extends Call {
  text: string;
}

class Choice {
  readonly drafts: Draft[] = [];
  readonly byIndex = new Map<number | 'legacy', Draft>();
  isFinished = false;
  hasNotice = false;
}

export class ChatStream implements StreamReader {
  id: string | undefined;
  readonly #onText: ((piece: string) => void) | undefined;
  readonly #choices = new Map<unknown, Choice>();
  /** The call that each fragment belongs to. */
  readonly #owners = new WeakMap<object, Draft>();
  #untaken: Draft[] = [];

  constructor(onText?: (piece: string) => void) {
    this.#onText = onText;
  }

  read({ data, done }: StreamEvent): EventKind {
    if (done) {
      for (const choice of this.#choices.values()) choice.isFinished = true;
      return 'end';
    }
    if (!data) return 'other';
    if (data.error && !data.choices) return 'error';
    if (!data.choices && !data.usage && data.object !== 'chat.completion.chunk' && data.type !== 'ping')
      throw new WireError('A chunk has no `choices`.');
    this.id ??= optionalText(data.id);
    let kind: EventKind = 'other';
    let finishes = false;
    for (const part of objectsAt(data.choices, '`choices`')) {
      const choice = this.#choiceOf(part);
      const message = objectAt(part.message, '`message`');
      if (optionalText(message.content) || [message.tool_calls, message.function_call].some(isObjectOrList))
        throw new WireError('A chunk holds a whole message.');
      const delta = objectAt(part.delta, '`delta`');
      checkContent(delta);
      if (delta.content) this.#onText?.(contentText(delta.content));
      if (this.#readCalls(choice, delta)) kind = 'call';
      else if (delta.content && kind === 'other') kind = 'text';
      if (part.finish_reason) finishes = choice.isFinished = true;
    }
    return finishes && this.#allFinished() ? 'end' : kind;
  }

  // The fragments of several calls may come in any order, so none is whole before its choice is.
  takeCalls(): Call[] | undefined {
    if (this.#untaken.length > 0 && !this.#allFinished()) return undefined;
    const drafts = this.#untaken.splice(0);
    for (const draft of drafts) draft.args = draft.freeform ? { input: draft.text } : parseArguments(draft.text);
    return drafts;
  }

  withhold(events: StreamEvent[], notices: Notices, asRefusal?: boolean): StreamEvent[] {
    const field = asRefusal ? 'refusal' : 'content';
    const parts = events.flatMap(({ data }) => objectsAt(data?.choices, '`choices`'));
    const lastParts = new Map(parts.map((part) => [this.#choiceOf(part), part]));
    for (const event of events) {
      for (const part of objectsAt(event.data?.choices, '`choices`')) {
        const choice = this.#choiceOf(part);
        const kept = choice.drafts.filter((draft) => !notices.has(draft));
        if (kept.length === choice.drafts.length) continue;
        const delta = objectAt(part.delta, '`delta`');
        // Clients use `index` as a place in a list, which must have no gaps.
        const entries = objectsAt(delta.tool_calls, '`tool_calls`')
          .map((entry) => ({ ...entry, index: kept.indexOf(this.#owners.get(entry) as Draft) }))
          .filter(({ index }) => index >= 0);
        delta.tool_calls = entries.length > 0 ? entries : undefined;
        if (notices.has(this.#owners.get(delta.function_call as Json) as Draft)) delta.function_call = undefined;
        if (!choice.hasNotice && part === lastParts.get(choice)) {
          delta[field] = contentText(delta[field]) + noticesFor(choice.drafts, notices);
          choice.hasNotice = true;
        }
        if (kept.length === 0 && asksForCall(part)) part.finish_reason = 'stop';
        part.delta = delta;
        changed(event);
      }
    }
    return events;
  }

  #allFinished(): boolean {
    return [...this.#choices.values()].every(({ isFinished }) => isFinished);
  }

  #choiceOf({ index = 0 }: Json): Choice {
    const choice = this.#choices.get(index) ?? new Choice();
    this.#choices.set(indexAt(index, "A choice's `index`"), choice);
    return choice;
  }

  #readCalls(choice: Choice, delta: Json): boolean {
    const entries = objectsAt(delta.tool_calls, '`tool_calls`');
    if (entries.length === 0 && !delta.function_call) return false;
    if (choice.isFinished) throw new WireError('A call goes on after its reply has finished.');
    for (const entry of entries) {
      if ((entry.custom && entry.function) || !['function', 'custom'].includes(optionalText(entry.type) ?? 'function'))
        throw new WireError('A call is of a type that is not known.');
      const fragment = objectAt(entry.function ?? entry.custom, 'A call');
      // Some servers leave `index` out, or give every call the same one.
      const index = indexAt(entry.index ?? 0, "A call's `index`");
      this.#owners.set(entry, this.#add(choice, index, fragment, optionalText(entry.id), Boolean(entry.custom)));
    }
    if (delta.function_call) {
      const fragment = objectAt(delta.function_call, '`function_call`');
      this.#owners.set(fragment, this.#add(choice, 'legacy', fragment, undefined, false));
    }
    return true;
  }

  #add(choice: Choice, index: number | 'legacy', fragment: Json, id: string | undefined, freeform: boolean): Draft {
    const name = textAt(fragment.name ?? '', "A call's name");
    let draft = choice.byIndex.get(index);
    if (!draft || (name !== '' && id !== undefined && draft.id !== undefined && id !== draft.id)) {
      draft = { id, name, args: {}, text: '', ...(freeform && { freeform }) };
      choice.byIndex.set(index, draft);
      choice.drafts.push(draft);
      this.#untaken.push(draft);
    }
    // One SDK joins a second name to the first, and another puts it in its place.
    if (name !== '' && draft.name !== '' && name !== draft.name) throw new WireError('A call has two names.');
    draft.name ||= name;
    draft.id ??= id;
    draft.text += textAt(fragment.arguments ?? fragment.input ?? '', "A call's arguments");
    return draft;
  }
}

export function filterStream(newFilter: () => TextFilter): (event: StreamEvent) => StreamEvent[] {
  const filters = new Map<string, { index: unknown; field: string; filter: TextFilter }>();
  let last: Json = {};
  return (event) => {
    if (event.done) {
      const choices = [...filters.values()].map(({ index, field, filter }) => ({
        index,
        delta: { [field]: filter.end() },
      }));
      filters.clear();
      return choices.length > 0 ? [{ data: { ...last, usage: undefined, choices } }, event] : [event];
    }
    last = event.data ?? last;
    for (const part of objectsAt(event.data?.choices, '`choices`')) {
      const delta = objectAt(part.delta, '`delta`');
      for (const field of ['content', 'refusal']) {
        const key = `${field} ${part.index}`;
        const text = contentText(delta[field]);
        if (text !== '' && !filters.has(key)) filters.set(key, { index: part.index, field, filter: newFilter() });
        const filter = filters.get(key)?.filter;
        if (!filter) continue;
        const out = filter.push(text) + (part.finish_reason ? filter.end() : '');
        if (part.finish_reason) filters.delete(key);
        if (out === text) continue;
        part.delta = Object.assign(delta, { [field]: out });
        changed(event);
      }
    }
    return [event];
  };
}

export function writeStream({ id = newId('chatcmpl-'), text, calls }: Answer, model: string): StreamEvent[] {
  const head = { id, object: 'chat.completion.chunk', created: Math.floor(Date.now() / 1000), model };
  const chunk = (delta: Json, finish_reason: string | null = null): StreamEvent => ({
    data: { ...head, choices: [{ index: 0, delta, finish_reason }], ...(finish_reason && { usage: USAGE }) },
  });
  const fragments = calls.flatMap((call, index) => {
    const entry = entryOf(call);
    const [kind, field] = call.freeform ? ['custom', 'input'] : ['function', 'arguments'];
    return [
      { index, ...entry, [kind]: { name: call.name, [field]: '' } },
      ...halves((entry[kind] as Json)[field] as string).map((piece) => ({ index, [kind]: { [field]: piece } })),
    ];
  });
  return [
    chunk({ role: 'assistant', content: '' }),
    ...halves(text).map((content) => chunk({ content })),
    ...fragments.map((fragment) => chunk({ tool_calls: [fragment] })),
    chunk({}, calls.length > 0 ? 'tool_calls' : 'stop'),
    { done: true },
  ];
}
