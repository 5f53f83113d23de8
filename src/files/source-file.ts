import { InputError, type InputErrorCode, type Span } from '../core/errors.ts';

/** A file's text, and the one place where offsets become lines and columns. */
export class SourceFile {
  /** Relative to the scanned folder, with forward slashes. */
  readonly path: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
  }

  span(start = 0, end?: number): Span {
    const span: Span = { file: this.path, ...this.#position(start) };
    if (end !== undefined) ({ line: span.endLine, column: span.endColumn } = this.#position(end));
    return span;
  }

  /** The text of a line, counted from 1, without its line break. */
  line(number: number): string {
    const starts = this.#starts();
    return this.text.slice(starts[number - 1] ?? this.text.length, starts[number]).replace(/\r?\n$|\r$/, '');
  }

  error(code: InputErrorCode, offset: number, message: string): InputError {
    return new InputError({ code, span: this.span(offset), message });
  }

  duplicateKey(key: string, earlier: number, later: number): InputError {
    const message = `The key \`${key}\` is also on line ${this.span(earlier).line}. Rename or remove one of the two.`;
    return this.error('ERR_SYNTAX', later, message);
  }

  #starts(): number[] {
    if (!this.#lineStarts) {
      this.#lineStarts = [0];
      const lineBreak = /\r\n?|\n/g;
      while (lineBreak.test(this.text)) this.#lineStarts.push(lineBreak.lastIndex);
    }
    return this.#lineStarts;
  }

  #position(offset: number): { line: number; column: number } {
    const starts = this.#starts();
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(offset - (starts[low] as number), 0) + 1 };
  }
}

const MEBIBYTE = 1024 * 1024;
const MAX_FILE_BYTES = 32 * MEBIBYTE;

export function fileError(code: InputErrorCode, path: string, message: string): InputError {
  return new InputError({ code, span: { file: path, line: 1, column: 1 }, message });
}

export function refuseOversized(path: string, size: number, limit = MAX_FILE_BYTES): void {
  if (size <= limit) return;
  throw fileError(
    'ERR_TOO_LARGE',
    path,
    `The file is over the limit of ${limit / MEBIBYTE} MiB. Split it, or list it under \`exclude\`.`,
  );
}

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

const refusedTexts = new WeakMap<InputError, string>();

/** The ASCII in a file that was refused as binary: enough to tell whether it matters. */
export const legibleText = (error: InputError): string | undefined =>
  refusedTexts.get(error)?.replace(/[^\t\n\r -~]/g, '');

/** Decodes UTF-8 and drops a byte order mark. */
export const decodeFile = (path: string, bytes: Uint8Array): SourceFile => textFile(path, utf8.decode(bytes));

/** For text that Node has decoded, which keeps the mark. */
export function textFile(path: string, decoded: string): SourceFile {
  const text = decoded.startsWith('\ufeff') ? decoded.slice(1) : decoded;
  if (!text.includes('\0')) return new SourceFile(path, text);
  const error = fileError('ERR_UNREADABLE', path, 'The file is binary or UTF-16. Save it as UTF-8 text.');
  refusedTexts.set(error, text);
  throw error;
}
