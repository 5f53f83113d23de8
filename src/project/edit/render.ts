import { isRecord } from '../../core/collections.ts';
import { escapeTerminal } from '../../guards/escape.ts';

const MAX_INLINE_LENGTH = 110;
const PLAIN = /^[\p{L}_$][\p{L}\p{N}_$./@ ()'-]*(?<! )$|^\.[\p{L}\p{N}_.-]*\/[\p{L}\p{N}_./-]*$/u;
const KEYWORD = /^(?:true|false|null)$/i;
/** What JSON leaves as it is, and YAML refuses or an editor takes for a line break. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A string as a YAML scalar that is safe in both block and flow context. */
export function yamlString(text: string): string {
  if (PLAIN.test(text) && !KEYWORD.test(text)) return text;
  return JSON.stringify(text).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const definedEntries = (value: object): [string, unknown][] =>
  Object.entries(value).filter(([, member]) => member !== undefined);

/** A value on one line. With `JSON.stringify` for `quote`, it is JSON. */
export function inline(value: unknown, quote: (text: string) => string = yamlString): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${value.map((member) => inline(member, quote)).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const members = definedEntries(value).map(([key, member]) => `${quote(key)}: ${inline(member, quote)}`);
  return members.length ? `{ ${members.join(', ')} }` : '{}';
}

export interface BlockStyle {
  /** One level of indentation. */
  step: string;
  /** How many levels are laid out as blocks even when they would fit on a line. */
  blockLevels: number;
}

function blockLines(value: object, style: BlockStyle): string[] {
  return Array.isArray(value)
    ? value.flatMap((member) => entryLines(undefined, member, style))
    : definedEntries(value).flatMap(([key, member]) => entryLines(key, member, style));
}

/** The lines of one member of a YAML block mapping, or of a block sequence when it has no key. */
export function entryLines(key: string | undefined, value: unknown, { step, blockLevels }: BlockStyle): string[] {
  const head = key === undefined ? '-' : `${yamlString(key)}:`;
  const line = `${head} ${inline(value)}`;
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return [line];
  const isWordList = Array.isArray(value) && value.every((member) => typeof member !== 'object');
  if (line.length <= MAX_INLINE_LENGTH && (blockLevels <= 0 || isWordList)) return [line];
  const inner = blockLines(value, { step, blockLevels: blockLevels - 1 });
  if (key === undefined) return inner.map((text, at) => (at === 0 ? '- ' : '  ') + text);
  return [head, ...inner.map((text) => step + text)];
}

export const yamlDocument = (data: object): string =>
  `${blockLines(data, { step: '  ', blockLevels: 1 }).join('\n')}\n`;

/** Text as YAML comment lines, whatever it holds. */
export const yamlComment = (text: string, indent = ''): string =>
  `${indent}# ${escapeTerminal(text).replace(UNPRINTABLE, ' ')}`.trimEnd();
