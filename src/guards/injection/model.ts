import { BUCKETS } from './features.ts';
import { HEADS, type Head } from './patterns.ts';
import { WEIGHTS } from './weights.generated.ts';

/** A linear model for one kind of text. */
export interface Model {
  /** The log-odds of a passage with no evidence either way. */
  bias: number;
  /** By feature bucket, in units of `step`. */
  wording: Int8Array;
  step: number;
  /** Two for each pattern: its weight when used, then when only mentioned. */
  patterns: number[];
}

export interface PackedModels {
  heads: Record<Head, Omit<Model, 'wording'>>;
  /** Base64 of records of four bytes: the distance from the last bucket, then its weight for each head. */
  wording: string;
}

const RECORD_BYTES = 1 + HEADS.length;

export function unpack({ heads, wording: packed }: PackedModels, head: Head): Model {
  const bytes = atob(packed);
  const column = 1 + HEADS.indexOf(head);
  const wording = new Int8Array(BUCKETS);
  for (let at = 0, bucket = 0; at < bytes.length; at += RECORD_BYTES) {
    bucket += bytes.charCodeAt(at);
    wording[bucket] = bytes.charCodeAt(at + column);
  }
  return { ...heads[head], wording };
}

const models: Partial<Record<Head, Model>> = {};

export function shippedModel(head: Head): Model {
  models[head] ??= unpack(WEIGHTS, head);
  return models[head];
}
