import type { Detection, DetectorOptions } from '../injection/detection.ts';
import { judge } from '../injection/judge.ts';

/** Looks for planted instructions, overridden facts and stuffing in a document, before it is indexed. */
export function detectPoisoning(text: string, options: DetectorOptions = {}): Detection {
  const { flagged, score, signals } = judge(text, 'poisoning', options);
  return { flagged, score, signals };
}
