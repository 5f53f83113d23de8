import { decodeHTML } from 'entities/decode';
import { foldCharacter } from './characters.ts';
import { mendWords } from './words.ts';

/** Normalised text as code units. `origins[i]` is where unit `i` starts in `source`; `origins[length]` is its end. */
export interface Folded {
  source: string;
  codes: Uint16Array;
  origins: Uint32Array;
  length: number;
}

type Buffers = Pick<Folded, 'codes' | 'origins'>;

/** Lets the steps of one job use the same memory for long texts, and frees it with the job. */
export interface Workspace {
  buffers?: Buffers;
}

const SHARED_CAPACITY = 1 << 15;
/** Room for what one step can write. */
const SLACK = 16;
let shared: Buffers | undefined;

/** The fold of each character that always becomes exactly one code unit, filled as they are met. */
const simpleFolds = new Uint16Array(0x10000);

const ESCAPE =
  /&(?:#\d{1,7};?|#x[\da-f]{1,6};?|[a-z][a-z\d]{1,30};)|%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|\\(?:u[\da-f]{4}|x[\da-f]{2}|[nrt"])/iy;
/** Markup that splits a word and shows nothing. */
const WEDGE = /(?<=[a-z])(?:\*\*|<!--[^<>]{0,7}-->|<\/?(?:b|i|u|em|span|wbr)>){1,4}(?=[a-z])/iy;
const BACKSLASHED: Record<string, string> = { n: '\n', r: '\n', t: ' ', '"': '"' };
const ESCAPE_OPENERS = '&%\\\r<*';

function decodeEscape(written: string): string {
  if (written[0] === '&') return decodeHTML(written);
  if (written[0] === '%') return new URLSearchParams(`a=${written}`).get('a') as string;
  if (written.length === 2) return BACKSLASHED[written[1] as string] ?? written;
  return String.fromCharCode(Number.parseInt(written.slice(2), 16));
}

function allocate(capacity: number): Buffers {
  return { codes: new Uint16Array(capacity), origins: new Uint32Array(capacity) };
}

function append(folded: Folded, text: string, origin: number): void {
  for (let index = 0; index < text.length; index++) {
    folded.codes[folded.length] = text.charCodeAt(index);
    folded.origins[folded.length++] = origin;
  }
}

/** Folds the character or escape at `at`, and returns the position after it. */
function foldOne(folded: Folded, at: number): number {
  const { source } = folded;
  const point = source.codePointAt(at) as number;
  const mayEscape = point < 128 && ESCAPE_OPENERS.includes(source[at] as string);
  if (mayEscape) {
    if (source.startsWith('\r\n', at)) {
      append(folded, '\n', at);
      return at + 2;
    }
    WEDGE.lastIndex = at;
    if (WEDGE.test(source)) return WEDGE.lastIndex;
    ESCAPE.lastIndex = at;
    const written = ESCAPE.exec(source)?.[0];
    const decoded = written === undefined ? undefined : decodeEscape(written);
    if (written !== undefined && decoded !== undefined && decoded !== written && decoded.length <= 2) {
      for (const character of decoded) append(folded, foldCharacter(character.codePointAt(0) as number), at);
      return at + written.length;
    }
  }
  const plain = foldCharacter(point);
  const isSurrogate = point >= 0xd800 && point <= 0xdfff;
  if (plain.length === 1 && point <= 0xffff && !mayEscape && !isSurrogate) simpleFolds[point] = plain.charCodeAt(0);
  append(folded, plain, at);
  return at + (point > 0xffff ? 2 : 1);
}

/** Copies characters for as long as each has a simple fold, and returns the position of the first that has none. */
function foldRun(folded: Folded, from: number): number {
  const { source, codes, origins } = folded;
  let { length } = folded;
  let at = from;
  for (; at < source.length; at++) {
    const code = simpleFolds[source.charCodeAt(at)] as number;
    if (code === 0) break;
    codes[length] = code;
    origins[length++] = at;
  }
  folded.length = length;
  return at;
}

function grow(folded: Folded, capacity: number): void {
  const larger = allocate(capacity);
  larger.codes.set(folded.codes);
  larger.origins.set(folded.origins);
  Object.assign(folded, larger);
}

function buffersFor(needed: number, workspace: Workspace): Buffers {
  shared ??= allocate(SHARED_CAPACITY);
  if (needed <= SHARED_CAPACITY) return shared;
  if (!workspace.buffers || workspace.buffers.codes.length < needed) workspace.buffers = allocate(needed);
  return workspace.buffers;
}

/** Normalises text. Buffers are used again, so a result holds until the next call. */
export function fold(source: string, workspace: Workspace = {}): Folded {
  const needed = source.length + (source.length >> 5) + 2 * SLACK;
  const { codes, origins } = buffersFor(needed, workspace);
  const folded: Folded = { source, codes, origins, length: 0 };
  for (let at = foldRun(folded, 0); at < source.length; at = foldRun(folded, at)) {
    at = foldOne(folded, at);
    const rest = source.length - at;
    if (folded.length + rest + SLACK > folded.codes.length) grow(folded, folded.length + 3 * rest + 2 * SLACK);
  }
  folded.length = mendWords(source, folded.codes, folded.origins, folded.length);
  folded.codes[folded.length] = 10;
  folded.origins[folded.length] = source.length;
  return folded;
}

/** The origins of a result, safe to keep past the next call. */
export const keepOrigins = ({ origins, length }: Folded): Uint32Array =>
  origins === shared?.origins ? origins.slice(0, length + 1) : origins.subarray(0, length + 1);

/** The normalised text from `start` to `end`, as a string. */
export function foldedText({ codes }: Folded, start: number, end: number): string {
  let text = '';
  for (let at = start; at < end; at += 4096) {
    text += Reflect.apply(String.fromCharCode, null, codes.subarray(at, Math.min(at + 4096, end)));
  }
  return text;
}
