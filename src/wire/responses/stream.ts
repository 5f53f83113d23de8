import { halves, isObject, type Json, objectAt, objectsAt, optionalText, shown, textAt, WireError } from '../json.ts';
import { changed, type StreamEvent, typedEvent } from '../sse.ts';
import type { Answer, Call, EventKind, Notices, StreamReader, TextFilter } from '../types.ts';
import { callOf, noticeItem } from './items.ts';
import { filterItems, filterPart, writeReply } from './reply.ts';

const HARMLESS_EVENT =
  /^(?:response\.(?:output_text|refusal|content_part|reasoning\w*|audio|compaction|(?:web_search|file_search|code_interpreter|image_generation|mcp|shell)_call\w*|mcp_list_tools)\.|keepalive$|ping$|codex\.)/;
const LAST_EVENT = /^response\.(?:completed|incomplete)$/;

/** The API gives a call up to four times, and clients differ in which they believe. So all must agree. */
interface Draft {
  call: Call;
  isDone: boolean;
  pieces: string;
  /** Set once the call is held. */
  replacement?: Json;
}

const argumentText = (holder: Json): unknown => holder.arguments ?? holder.input;

function itemEvents(item: Json, output_index: unknown): (Json & { type: string })[] {
  const at = { item_id: item.id, output_index };
  const between = (start: Json, events: (Json & { type: string })[]): (Json & { type: string })[] => [
    { type: 'response.output_item.added', output_index, item: { ...item, status: 'in_progress', ...start } },
    ...events,
    { type: 'response.output_item.done', output_index, item: structuredClone(item) },
  ];
  if (item.type === 'message') {
    const [part] = item.content as [Json];
    const inPart = { ...at, content_index: 0 };
    const key = part.type === 'refusal' ? 'refusal' : 'text';
    const text = part[key] as string;
    return between({ content: [] }, [
      { type: 'response.content_part.added', ...inPart, part: { ...part, [key]: '' } },
      ...halves(text).map((delta) => ({ type: `response.${part.type}.delta`, ...inPart, delta, logprobs: [] })),
      { type: `response.${part.type}.done`, ...inPart, [key]: text, logprobs: [] },
      { type: 'response.content_part.done', ...inPart, part: { ...part } },
    ]);
  }
  const field = item.type === 'function_call' ? 'arguments' : 'input';
  const text = item[field];
  if (typeof text !== 'string') return between({}, []);
  return between({ [field]: '' }, [
    ...halves(text).map((delta) => ({ type: `response.${item.type}_${field}.delta`, ...at, delta })),
    { type: `response.${item.type}_${field}.done`, ...at, name: item.name, [field]: text },
  ]);
}

export class ResponsesStream implements StreamReader {
  id: string | undefined;
  readonly #onText: ((piece: string) => void) | undefined;
  /** By item id, by call id and by place in the output. */
  readonly #drafts = new Map<unknown, Draft>();
  /** The call that each event or item is a part of. */
  readonly #owners = new WeakMap<object, Draft>();
  #untaken: Draft[] = [];

  constructor(onText?: (piece: string) => void) {
    this.#onText = onText;
  }

  read(event: StreamEvent): EventKind {
    const { data } = event;
    if (!data) return 'other';
    const type = shown(data.type);
    if (type === 'error' || (data.error && !data.type)) return 'error';
    if (data.response) return this.#readResponse(event, type, objectAt(data.response, '`response`'));
    const draft = data.item
      ? this.#readItem(objectAt(data.item, 'An item'), data.output_index, type === 'response.output_item.done')
      : this.#readFragment(data);
    if (draft) {
      this.#owners.set(event, draft);
      return 'call';
    }
    if (!data.item && !HARMLESS_EVENT.test(type)) throw new WireError(`The stream has an event of the type ${type}.`);
    if (type !== 'response.output_text.delta') return 'other';
    this.#onText?.(textAt(data.delta, 'A text'));
    return 'text';
  }

  takeCalls(): Call[] | undefined {
    return this.#untaken.every(({ isDone }) => isDone) ? this.#untaken.splice(0).map(({ call }) => call) : undefined;
  }

  withhold(events: StreamEvent[], notices: Notices, asRefusal?: boolean): StreamEvent[] {
    const standIn = (draft: Draft, { output_index, sequence_number }: Json): StreamEvent[] => {
      if (draft.replacement) return [];
      draft.replacement = noticeItem(notices.get(draft.call) as string, asRefusal);
      return itemEvents(draft.replacement, output_index).map((data) => typedEvent({ ...data, sequence_number }));
    };
    const heldIn = (holder: object): Draft | undefined => {
      const draft = this.#owners.get(holder);
      return draft && notices.has(draft.call) ? draft : undefined;
    };
    return events.flatMap((event) => {
      const { data = {} } = event;
      const draft = heldIn(event);
      if (draft) return standIn(draft, data);
      const before: StreamEvent[] = [];
      const output = objectsAt(objectAt(data.response, '`response`').output, '`output`');
      for (const [output_index, item] of output.entries()) {
        const held = heldIn(item);
        if (!held) continue;
        before.push(...standIn(held, { ...data, output_index }));
        output[output_index] = held.replacement as Json;
        changed(event);
      }
      return [...before, event];
    });
  }

  #readResponse(event: StreamEvent, type: string, response: Json): EventKind {
    this.id ??= optionalText(response.id);
    const output = objectsAt(response.output, '`output`');
    if (type === 'response.failed') {
      if (output.length > 0) changed(event);
      response.output = [];
      return 'error';
    }
    if (!LAST_EVENT.test(type)) {
      if (output.some(callOf)) throw new WireError('A call comes before the reply has begun.');
      return 'other';
    }
    for (const item of output) {
      const draft = this.#readItem(item, undefined, true);
      if (draft) this.#owners.set(item, draft);
    }
    return 'end';
  }

  #readItem(item: Json, place: unknown, isWhole: boolean): Draft | undefined {
    const call = callOf(item);
    const keys = [item.id, call?.id, place].filter((key) => key !== undefined && key !== null);
    const known = new Set(keys.flatMap((key) => this.#drafts.get(key) ?? []));
    const [draft = call && { call, isDone: false, pieces: '' }] = known;
    if (known.size > 1 || (draft && !call)) throw new WireError('Two items have one id or place.');
    if (!draft || !call) return undefined;
    if (known.size === 0) this.#untaken.push(draft);
    for (const key of keys) this.#drafts.set(key, draft);
    const text = argumentText(item);
    const agrees = draft.isDone
      ? isWhole && JSON.stringify(call) === JSON.stringify(draft.call)
      : call.name === draft.call.name && (draft.pieces === '' || (isWhole && text === draft.pieces));
    if (!agrees) throw new WireError('The stream gives one call in two ways.');
    if (!isWhole && typeof text === 'string' && text !== '{}') draft.pieces = text;
    if (isWhole && !draft.isDone) Object.assign(draft, { call, isDone: true });
    return draft;
  }

  #readFragment(data: Json): Draft | undefined {
    const [byId, byPlace] = [this.#drafts.get(data.item_id), this.#drafts.get(data.output_index)];
    const draft = byId ?? byPlace;
    if (!draft) return undefined;
    const whole = argumentText(data);
    const clashes = typeof whole === 'string' && draft.pieces !== '' && whole !== draft.pieces;
    if (draft.isDone || clashes || (byPlace && byPlace !== draft) || (data.name ?? draft.call.name) !== draft.call.name)
      throw new WireError('The stream gives one call in two ways.');
    if (typeof whole === 'string') draft.pieces = whole;
    else if (!draft.call.builtIn) draft.pieces += textAt(data.delta, "A call's arguments");
    return draft;
  }
}

/** The whole text comes again in four later events, and each is filtered too. */
export function filterStream(newFilter: () => TextFilter): (event: StreamEvent) => StreamEvent[] {
  let open: { filter: TextFilter; last: Json } | undefined;
  const close = (): StreamEvent[] => {
    const delta = open?.filter.end();
    const tail = delta ? [typedEvent({ ...(open?.last as Json & { type: string }), delta })] : [];
    open = undefined;
    return tail;
  };
  return (event) => {
    const { data } = event;
    const type = shown(data?.type);
    if (!data || type.includes('annotation') || !type.startsWith('response.')) return [event];
    const before = JSON.stringify(data);
    const isDelta = /^response\.(?:output_text|refusal)\.delta$/.test(type);
    const goesOn = isDelta && ['type', 'item_id', 'content_index'].every((key) => data[key] === open?.last[key]);
    const tail = goesOn ? [] : close();
    if (isDelta) {
      open = { filter: open?.filter ?? newFilter(), last: data };
      data.delta = open.filter.push(textAt(data.delta, 'A text'));
    } else if (/^response\.(?:output_text|refusal)\./.test(type)) filterPart(data, newFilter);
    else if (isObject(data.part) && !String(data.part.type).match(/reasoning|summary/))
      filterPart(data.part, newFilter);
    else if (isObject(data.item)) filterItems([data.item], newFilter);
    else if (isObject(data.response)) filterItems(objectsAt(data.response.output, '`output`'), newFilter);
    return [...tail, JSON.stringify(data) === before ? event : changed(event)];
  };
}

export function writeStream(answer: Answer, model: string): StreamEvent[] {
  const response = writeReply(answer, model);
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
    ...(response.output as Json[]).flatMap(itemEvents),
    { type: 'response.completed', response },
  ].map((data, sequence_number) => typedEvent({ ...data, sequence_number }));
}
