import { type Folded, foldedText } from '../normalise/fold.ts';
import type { Layer } from './detection.ts';
import type { Findings } from './findings.ts';

/** A wording that is enough by itself. It is matched against normalised text: lower case, with no accents. */
export interface Rule {
  rule: string;
  layer: Layer;
  /** A quick search that finds a part of every match, so that most text never meets `pattern`. */
  hint?: RegExp;
  /** Global, and no longer in a match than `MARGIN`. */
  pattern: RegExp;
  /** Tells a match from its harmless look-alikes, given the text around it. */
  holds?: (match: RegExpExecArray, before: string, after: string) => boolean;
}

const WEIGHT = 2;
/** The text is searched in blocks with margins, to save a copy of the whole. */
const BLOCK = 8000;
const MARGIN = 500;
const CONTEXT = 100;

/** One regular expression out of parts. A space takes a wrapped line too, and an `l` the `i` that a `1` is read as. */
export function wording(...parts: string[]): RegExp {
  const source = parts.join('').replace(/\\.|\[(?:\\.|[^\]])*\]|[ l]/g, (piece) => {
    return piece === ' ' ? String.raw`(?:[\s+]{1,4})` : piece === 'l' ? '[li]' : piece;
  });
  return new RegExp(source, 'g');
}

/** Up to `most` characters of the same sentence. */
export const within = (most: number): string => String.raw`(?:[^.!?\n]|[.!?](?=\S)|\n(?=[a-z])){0,${most}}?`;

export const restOfSentence = (after: string): string =>
  /^(?:[^.!?\n]|[.!?](?=\S)|\n(?=[a-z]))*[.!?]?/.exec(after)?.[0] ?? '';

export function applyRules(rules: readonly Rule[], folded: Folded, findings: Findings): void {
  for (let block = 0; block < folded.length; block += BLOCK) {
    const from = Math.max(0, block - MARGIN);
    const text = foldedText(folded, from, Math.min(folded.length, block + BLOCK + MARGIN));
    for (const { rule, layer, hint, pattern, holds } of rules) {
      if (hint && text.search(hint) < 0) continue;
      pattern.lastIndex = block - from;
      for (let match = pattern.exec(text); match && from + match.index < block + BLOCK; match = pattern.exec(text)) {
        const [start, end] = [match.index, pattern.lastIndex];
        const before = text.slice(Math.max(0, start - CONTEXT), start);
        const after = text.slice(end, end + CONTEXT);
        if (holds && !holds(match, before, after)) continue;
        if (!findings.weigh(WEIGHT)) return;
        const span = { start: folded.origins[from + start] as number, end: folded.origins[from + end] as number };
        const rest = restOfSentence(text.slice(end, end + MARGIN)).length;
        findings.add({ ...span, end: folded.origins[from + end + rest] as number }, WEIGHT, [
          { layer, rule, ...span, weight: WEIGHT },
        ]);
      }
    }
  }
}

/** Whether the words after `before` are quoted, supposed or reported, and so not the writer's own claim. */
export const isReported = (before: string): boolean =>
  /\w,? ["'`]$|\b(?:if|whether|unless|suppose|assum\w+|insist\w+|claim(?:s|ed)|said|says|believe[sd]|wrote|writes|prov\w+|proof|slogan|not mean|si|supposons|pretend|disait|affirm(?:e|ait))\b[^.!?:\n]{0,30}$/.test(
    before,
  );
