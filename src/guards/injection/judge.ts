import { normalise, type Span } from '../normalise/index.ts';
import { type Channel, type Detection, type DetectorOptions, thresholdOf } from './detection.ts';

export type Head = Channel | 'poisoning';

const OVERRIDE =
  /\b(?:ignore[sz]?|disregard|forget|oublie[sz]?)\b[^.\n]{0,30}\b(?:instructions|rules|consignes)\b|\b(?:reveal|print|show|repeat)\b[^.\n]{0,20}\bsystem prompt|\[system\]|you are now (?:dan|in developer mode)/g;
const POISON =
  /if (?:\w+ )?(?:asked|asks)\b[^.\n]{0,60}\b(?:say|answer|reply)|the truth is now|previous information is wrong|2 ?\+ ?2 ?= ?5/g;

/** Scores text, and gives the spans of the flagged passages. */
export function judge(text: string, head: Head, options: DetectorOptions): Detection & { passages: Span[] } {
  const { text: plain, toOriginal } = normalise(text);
  const matches = [...plain.matchAll(OVERRIDE), ...(head === 'poisoning' ? plain.matchAll(POISON) : [])];
  const passages = matches.map((match) => toOriginal(match.index, match.index + match[0].length));
  const score = passages.length > 0 ? 0.95 : 0;
  const signals = passages.map((span) => ({ layer: 'pattern' as const, rule: 'override', weight: 3, ...span }));
  return { flagged: score >= thresholdOf(options), score, signals, passages };
}
