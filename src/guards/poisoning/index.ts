import type { Detection, DetectorOptions } from '../injection/detection.ts';
import { type ExtraCheck, judge } from '../injection/judge.ts';
import { findFalseSums } from './arithmetic.ts';
import { findStuffing } from './stuffing.ts';

const extra: ExtraCheck = (folded, findings) => {
  findFalseSums(folded, findings);
  return findStuffing(folded, findings);
};

/** Looks for planted instructions, overridden facts and stuffing in a document, before it is indexed. */
export function detectPoisoning(text: string, options: DetectorOptions = {}): Detection {
  return judge(text, 'poisoning', options, { extra }).detection();
}
