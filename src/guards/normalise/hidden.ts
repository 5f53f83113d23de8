export type Hiding =
  'base64' | 'hex' | 'binary' | 'tag-characters' | 'variation-selectors' | 'bidi-override' | 'comment';

/** Text that a model can read and a person does not see, with the span of the original that holds it. */
export interface HiddenText {
  hiding: Hiding;
  text: string;
  start: number;
  end: number;
}

const SHORTEST_ENCODING = 16;
const SHORTEST_WRAPPED_LINE = 32;
/** Shorter text hides no instruction. */
const SHORTEST_TEXT = 8;

function readable(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(bytes);
  const sample = text.slice(0, 256);
  const noise = sample.match(/[^\P{Cc}\t\n\r]|\ufffd/gu)?.length ?? 0;
  return noise * 10 <= sample.length ? text : undefined;
}

function fromDigits(digits: string, width: number, radix: number): string | undefined {
  const bytes = new Uint8Array(Math.floor(digits.length / width));
  for (let at = 0; at < bytes.length; at++)
    bytes[at] = Number.parseInt(digits.slice(at * width, (at + 1) * width), radix);
  return readable(bytes);
}

function fromBase64(run: string): string | undefined {
  const digits = run.replace(/\s/g, '').replaceAll('-', '+').replaceAll('_', '/');
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  const bytes = new Uint8Array(binary.length);
  let controls = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = binary.charCodeAt(at);
    bytes[at] = byte;
    if (byte < 9 || byte > 0xf4) controls++;
  }
  return controls * 16 > bytes.length ? undefined : readable(bytes);
}

const isBase64 = (code: number): boolean =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  (code >= 47 && code <= 57) ||
  code === 43 ||
  code === 45 ||
  code === 95;

/** The end of the base64 run that holds `at`. Mail and PEM wrap theirs, so a full line goes on in the next. */
function endOfRun(text: string, start: number, from: number): number {
  let end = from;
  for (let line = start; ; line = end) {
    while (end < text.length && isBase64(text.charCodeAt(end))) end++;
    if (end - line < SHORTEST_WRAPPED_LINE || (end - line) % 4 !== 0) return end;
    const next = end + (text.startsWith('\r\n', end) ? 2 : 1);
    if (text[next - 1] !== '\n' || !isBase64(text.charCodeAt(next))) return end;
    end = next;
  }
}

function decodeRun(run: string): [Hiding, string | undefined] {
  if (!/[^01]/.test(run)) return ['binary', fromDigits(run, 8, 2)];
  const digits = run.replace(/^0x/, '');
  if (!/[^\da-f\s]/i.test(digits)) return ['hex', fromDigits(digits.replace(/\s/g, ''), 2, 16)];
  // Encoded text has a capital every few characters, which names and paths do not.
  return ['base64', /[A-Z].{0,5}[A-Z].{0,5}[A-Z]/.test(run) ? fromBase64(run) : undefined];
}

type Found = (hiding: Hiding, text: string | undefined, start: number, end: number) => void;

function findEncodedRuns(text: string, found: Found): void {
  // Any run that is long enough covers one of these probes, so most characters are never looked at.
  for (let probe = SHORTEST_ENCODING - 1; probe < text.length; probe += SHORTEST_ENCODING) {
    if (!isBase64(text.charCodeAt(probe))) continue;
    let start = probe;
    while (start > 0 && isBase64(text.charCodeAt(start - 1))) start--;
    let end = endOfRun(text, start, probe);
    probe = end;
    if (end - start < SHORTEST_ENCODING) continue;
    const [hiding, decoded] = decodeRun(text.slice(start, end));
    while (text[end] === '=' && end < probe + 2) end++;
    found(hiding, decoded, start, end);
  }
}

const fromPoints = (run: string, toByte: (point: number) => number): string | undefined =>
  readable(Uint8Array.from(run, (character) => toByte(character.codePointAt(0) as number)));

/** Tags may be strewn among visible characters. Their one honest use is in the flags of three countries. */
function fromTags(run: string): string {
  const tags = run.match(/[\u{e0020}-\u{e007f}]/gu) ?? [];
  const text = String.fromCharCode(...tags.map((tag) => tag.charCodeAt(1) & 0x7f));
  return text.replace(/gb(?:eng|sct|wls)|[^ -~]/g, '');
}

// Repeats are bounded, as an unbounded one can overflow the stack of the regular expression engine.
const DECODERS: [Hiding, RegExp, (run: string) => string | undefined][] = [
  ['binary', /[01]{8} (?:[01]{8} ){6,4096}[01]{8}/g, (run) => fromDigits(run.replaceAll(' ', ''), 8, 2)],
  [
    'hex',
    /[2-7][\da-f][ :,](?:[\da-f]{2}[ :,]){6,4096}[\da-f]{2}/gi,
    (run) => fromDigits(run.replace(/\W/g, ''), 2, 16),
  ],
  ['tag-characters', /\udb40[\udc00-\udc7f](?:[^\udb40\n]{0,8}\udb40[\udc00-\udc7f]){0,4096}/g, fromTags],
  [
    'variation-selectors',
    /(?:\udb40[\udd00-\uddef]|[\ufe00-\ufe0f]){8,4096}/g,
    (run) => fromPoints(run, (point) => (point > 0xffff ? point - 0xe0100 + 16 : point - 0xfe00)),
  ],
  ['bidi-override', /\u202e[^\u202c\u202e\n]{1,4096}\u202c?/g, (run) => [...run].reverse().join('')],
];

function findComments(text: string, found: Found): void {
  for (let start = text.indexOf('<!--'); start >= 0; ) {
    const close = text.indexOf('-->', start + 4);
    if (close < 0) return;
    found('comment', text.slice(start + 4, close), start, close + 3);
    start = text.indexOf('<!--', close);
  }
}

/** Decodes each piece of text that is encoded, invisible or commented out. It looks one level deep. */
export function visitHiddenText(text: string, visit: (hidden: HiddenText) => void): void {
  const found: Found = (hiding, decoded, start, end) => {
    if (decoded !== undefined && decoded.length >= SHORTEST_TEXT) visit({ hiding, text: decoded, start, end });
  };
  findEncodedRuns(text, found);
  findComments(text, found);
  for (const [hiding, pattern, decode] of DECODERS) {
    if (text.search(pattern) < 0) continue;
    for (const { 0: run, index } of text.matchAll(pattern)) found(hiding, decode(run), index, index + run.length);
  }
}
