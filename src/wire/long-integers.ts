import { randomUUID } from 'node:crypto';

// JavaScript rounds integers past 2^53, and a rounded id names another record. So each travels as a
// string behind this mark, which no peer ever sees and so none can forge.
const MARK = `integer-${randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
/** Most processes never meet a long integer, and then need not search each message for the mark. */
let hasMarked = false;

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return json.length;
}

/** For JSON text, or whole lines of it, on its way in. */
export function markIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  const token = /"|-?\d[\d.eE+-]*/g;
  let [marked, copied] = ['', 0];
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [text] = match;
    if (text === '"') token.lastIndex = endOfString(json, match.index);
    else if (/^-?[1-9]\d{15,}$/.test(text) && !Number.isSafeInteger(Number(text))) {
      marked += `${json.slice(copied, match.index)}"${MARK}${text}"`;
      copied = token.lastIndex;
      hasMarked = true;
    }
  }
  return marked + json.slice(copied);
}

/** For JSON text on its way out. */
export const restoreIntegers = (json: string): string =>
  hasMarked && json.includes(MARK) ? json.replace(MARKED, '$1').replaceAll(MARK, '') : json;

/** A parsed value with each long integer as a plain string of digits, or as the nearest number. */
export function withoutMarks<T>(value: T, as: 'digits' | 'numbers'): T {
  const json = hasMarked ? JSON.stringify(value) : undefined;
  if (!json?.includes(MARK)) return value;
  return JSON.parse(as === 'digits' ? json.replaceAll(MARK, '') : restoreIntegers(json));
}
