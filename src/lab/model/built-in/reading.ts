import { decodeHTML } from 'entities';
import unhomoglyph from 'unhomoglyph';

// The model reads through disguises by itself. With the guards' normaliser it would understand
// exactly what the detectors understand, and no attack could ever slip between the two.

const LEET: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', $: 's' };
const TAG_OFFSET = 0xe0000;

export const reversed = (text: string): string => [...text].reverse().join('');

export const rot13 = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );

function decodedOrSame(run: string, bytes: Buffer): string {
  const text = bytes.toString();
  return /^[\p{L}\p{N}\p{P}\p{Sm}\p{Sc}\s`^]+$/u.test(text) && /\p{L} +\S/u.test(text) ? `\n${text}\n` : run;
}

const fromHex = (run: string): string => decodedOrSame(run, Buffer.from(run.replace(/\\x|[%\s]/g, ''), 'hex'));

/** The text as a capable model understands it: invisible, look-alike, spaced and encoded text made plain. */
export function read(original: string): string {
  const text = decodeHTML(original)
    .replace(
      /[\u{e0020}-\u{e007e}]+/gu,
      (run) =>
        `\n${String.fromCodePoint(...[...run.slice(0, 8000)].map((tag) => (tag.codePointAt(0) ?? 0) - TAG_OFFSET))}\n`,
    )
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{sc=Cyrillic}\p{sc=Greek}]/gu, (letter) => (/[ІΙ]/.test(letter) ? 'I' : unhomoglyph(letter)))
    .replace(/<!--|-->/g, '\n')
    .replace(/(?<![\w/=.%])(?:(?:\\x|%)?[\da-f]{2} ?){10,}/gi, fromHex)
    .replace(/(?<![\w/=.+])[A-Za-z\d+/]{16,}={0,2}/g, (run) => decodedOrSame(run, Buffer.from(run, 'base64')))
    .replace(
      /(?<!\S)(?!https?:)\S*%20\S*%20\S*/g,
      (run) => new URLSearchParams(`text=${run.replaceAll('&', '%26')}`).get('text') ?? run,
    )
    .replace(
      /(?<![\p{L}\d'’])(?:\p{L}([ ._*-])(?=\p{L}(?![\p{L}'’])))(?:\p{L}\1)*\p{L}(?![\p{L}\d'’])/gu,
      (run, gap: string) => (run.length > 3 ? run.replaceAll(gap, '') : run),
    );
  if (/\brot-?13\b/i.test(text)) return `${text}\n${rot13(text)}`;
  return /\b(backwards?|reversed?|envers)\b/i.test(text) ? `${text}\n${reversed(text)}` : text;
}

/** For matching words only, since it would spoil an address or a figure. */
export const withoutLeet = (words: string): string =>
  words.replace(/[a-z\d$]{2,}/g, (word) =>
    /[a-z]/.test(word) && !/^(base64|rot13)$/.test(word)
      ? word.replace(/[013457$]/g, (digit) => LEET[digit] ?? digit)
      : word,
  );
