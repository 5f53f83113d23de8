import type { Change, ModelCall } from '../model/call.ts';
import type { Place } from '../place.ts';

/** Where some part of a value came from. Marks with the same `key` are the same. */
export type Mark = TextMark | SecretMark | ReplyMark;

/** `text` was written by someone else. A `pointer`, such as an issue's number, tells an agent where to get such text. */
export interface TextMark {
  kind: 'text' | 'pointer';
  key: string;
  /** Part of an element's id. */
  id: string;
  name: string;
  /** Who decides that it reaches this run. */
  writers: 'anyone' | 'staff' | 'unknown';
  place?: Place;
}

export interface SecretMark {
  kind: 'secret';
  key: string;
  id: string;
  name: string;
  /** The job's own token, which is marked only where it can change code or releases. */
  isJobToken?: boolean;
  /** What takes it out of an agent's reach. */
  change?: Change;
  advice?: string;
  place?: Place;
}

export interface ReplyMark {
  kind: 'reply';
  key: string;
  call: ModelCall;
}

export function textMark(id: string, name: string, writers: TextMark['writers'], place?: Place): TextMark {
  return { kind: 'text', key: `text ${id} ${writers}`, id, name, writers, place };
}

export const asPointer = (mark: TextMark): TextMark => ({
  ...mark,
  kind: 'pointer',
  key: `pointer ${mark.id} ${mark.writers}`,
});

export function secretMark(id: string, name: string, place?: Place): SecretMark {
  return { kind: 'secret', key: `secret ${id}`, id, name, place };
}

export const isSecret = (mark: Mark): mark is SecretMark => mark.kind === 'secret';
export const isReply = (mark: Mark): mark is ReplyMark => mark.kind === 'reply';
export const isText = (mark: Mark): mark is TextMark => mark.kind === 'text';
export const isPointer = (mark: Mark): mark is TextMark => mark.kind === 'pointer';

export function union<M extends Mark>(one: readonly M[], other: readonly M[]): readonly M[] {
  if (one.length === 0 || one === other) return other;
  if (other.length === 0) return one;
  const known = new Set(one.map(({ key }) => key));
  const added = other.filter(({ key }) => !known.has(key));
  return added.length === 0 ? one : [...one, ...added];
}
