import { checkText } from '../limits.ts';
import { checkOptions, FUNCTION, type OptionShape } from '../options.ts';
import { asStream, chunkGuard } from '../stream.ts';
import { TextBuilder } from '../text-builder.ts';
import { withoutColours } from './colours.ts';
import { matchesIn, secretRules } from './find.ts';
import type { SecretFinding, SecretKind, SecretOptions } from './kinds.ts';
import { randomHex } from './known-values.ts';
import { eachMatch, type Rules } from './matches.ts';
import { SECRET_OPTIONS } from './options.ts';

export interface RedactOptions extends SecretOptions {
  /** What stands in for a secret. The default is `[REDACTED:kind]`. */
  replacement?: (kind: SecretKind, secret: string) => string;
}

export const REDACT_OPTIONS: OptionShape<RedactOptions> = { ...SECRET_OPTIONS, replacement: FUNCTION };

export const standIn = (kind: SecretKind, secret: string, { replacement }: RedactOptions): string =>
  replacement ? replacement(kind, secret) : `[REDACTED:${kind}]`;

function replaceEach(
  text: string,
  options: RedactOptions,
  each: (visit: (finding: SecretFinding) => void) => void,
): string {
  const result = new TextBuilder();
  let position = 0;
  each(({ kind, start, end }) => {
    result.add(text.slice(position, start));
    result.add(standIn(kind, text.slice(start, end), options));
    position = end;
  });
  return result.take() + text.slice(position);
}

export const redactWith = (text: string, findings: SecretFinding[], options: RedactOptions): string =>
  findings.length === 0 ? text : replaceEach(text, options, (visit) => findings.forEach(visit));

/** Replaces what `findSecrets` finds, and nothing else. */
export function redactSecrets(text: string, options: RedactOptions = {}): string {
  checkOptions('redactSecrets', options, REDACT_OPTIONS);
  checkText(text);
  return replaceEach(text, options, (visit) => eachMatch(text, secretRules(options), options, visit));
}

// No rule reads across these, unless it says so through `unfinished`.
const BREAK = /[ \t\r\n。，、！？]/;

function wordStart(text: string, position: number): number {
  let start = position;
  while (start > 0 && !BREAK.test(text.charAt(start - 1))) start--;
  return start;
}

/** Where the words end that no later text can make part of a secret. */
function settledEnd(coloured: string, { ranked, signs }: Rules): number {
  const { text, original } = withoutColours(coloured);
  const begun = ranked.map((rule) => rule.unfinished?.(text) ?? -1).filter((start) => start >= 0);
  const ignore = (): void => {};
  signs.scan(text, (rule, at) => rule.findAt(text, at, ignore, (start) => begun.push(start)));
  return begun.length === 0 ? coloured.length : wordStart(coloured, original(Math.min(...begun)));
}

/** How much of what has passed is kept, for the name or the command that explains a later value. */
const LOOKBACK = 512;

/** `redactSecrets` for a stream. It holds back the current word, and what may yet turn out to be a secret. */
export function redactSecretsStream(options: RedactOptions = {}): TransformStream<string, string> {
  checkOptions('redactSecretsStream', options, REDACT_OPTIONS);
  const rules = secretRules(options);
  let behind = '';
  return asStream(
    chunkGuard((held, ended) => {
      const words = ended ? held : held.slice(0, wordStart(held, held.length));
      if (words === '') return ['', held];
      const text = behind + words;
      const from = behind.length;
      const matches = matchesIn(text, rules, options);
      let cut = ended ? text.length : settledEnd(text, rules);
      for (const { start, end } of matches.toReversed()) if (end > cut && start < cut) cut = wordStart(text, start);
      if (cut <= from) return ['', held];
      const settled = matches
        .filter(({ end }) => end > from && end <= cut)
        .map(({ kind, start, end }) => ({ kind, start: Math.max(start - from, 0), end: end - from }));
      behind = text.slice(Math.max(cut - LOOKBACK, 0), cut);
      return [redactWith(text.slice(from, cut), settled, options), held.slice(cut - from)];
    }),
  );
}

/** Redaction that can be undone. It keeps the values in memory, so make one for each conversation. */
export interface Redactor {
  /** The same value always gets the same placeholder, and no two values share one. */
  redact(text: string): string;
  /** Puts back the values of this redactor's placeholders. Sanitise the result after this, not before. */
  restore(text: string): string;
  redactStream(): TransformStream<string, string>;
  restoreStream(): TransformStream<string, string>;
}

export function createRedactor(options: SecretOptions = {}): Redactor {
  checkOptions('createRedactor', options, SECRET_OPTIONS);
  // Random, so that neither another redactor nor the text itself can hold the same placeholder.
  const tag = randomHex(4);
  const placeholders = new Map<string, string>();
  const secrets = new Map<string, string>();
  const replacement = (kind: SecretKind, secret: string): string => {
    const placeholder = placeholders.get(secret) ?? `[REDACTED:${kind}:${tag}-${placeholders.size + 1}]`;
    placeholders.set(secret, placeholder);
    secrets.set(placeholder, secret);
    return placeholder;
  };
  const restore = (text: string): string => {
    checkText(text);
    return text.replace(/\[REDACTED:[\w:-]{1,60}\]/g, (placeholder) => secrets.get(placeholder) ?? placeholder);
  };
  return {
    redact: (text) => redactSecrets(text, { ...options, replacement }),
    restore,
    redactStream: () => redactSecretsStream({ ...options, replacement }),
    restoreStream: () =>
      asStream(
        chunkGuard((held, ended) => {
          const open = ended ? -1 : held.search(/\[[\w:-]{0,70}$/);
          return open < 0 ? [restore(held), ''] : [restore(held.slice(0, open)), held.slice(open)];
        }),
      ),
  };
}
