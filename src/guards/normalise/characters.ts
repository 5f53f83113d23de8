import confusables from 'unhomoglyph/data.json?raw';

// What a character is to the word reader. The kinds from DIGIT up are bits, so that a word can sum up its mix.
export const SPACE = 1;
export const NEWLINE = 2;
export const SYMBOL = 3;
/** A letter of a script that puts no space between words: Chinese, Japanese, Thai and their neighbours. */
export const UNSPACED = 4;
export const DIGIT = 8;
export const LATIN = 16;
/** A letter of any other alphabet. */
export const FOREIGN = 32;

const kinds = new Uint8Array(0x10000);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  if (character === '\n') return NEWLINE;
  if (character === ' ') return SPACE;
  if (/[a-z]/i.test(character)) return LATIN;
  if (/\d/.test(character)) return DIGIT;
  if (!/[\p{L}\p{M}]/u.test(character)) return SYMBOL;
  return /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]/.test(character) ? UNSPACED : FOREIGN;
}

export function kindOf(code: number): number {
  const known = kinds[code] as number;
  if (known !== 0) return known;
  kinds[code] = classify(code);
  return kinds[code] as number;
}

let lookAlikes: Record<string, string> | undefined;

/** The Latin letter that a character can pass for, in lower case. */
export function latinLookAlike(character: string): string | undefined {
  lookAlikes ??= JSON.parse(confusables) as Record<string, string>;
  const twin = lookAlikes[character];
  if (twin === undefined || !/^[a-z]$/i.test(twin)) return undefined;
  // Unicode files every upright stroke under "l", but a capital one stands for "I".
  return twin === 'l' && character !== character.toLowerCase() ? 'i' : twin.toLowerCase();
}

// Characters that Unicode does not decompose, each above its plain form.
const UNUSUAL = 'ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢłøđıς‘’‚´“”„«»「」‐‑–—−。।؟،、\u2800\u3164\uffa0';
const PLAIN = `abcdefghijklmnopqrstuvwyzlodiσ''''"""""""-----..?,,   `;
const LONGEST_FOLD = 3;
const BOXED_ALPHABETS = [0x1f150, 0x1f170, 0x1f1e6];

function computeFold(point: number): string {
  const character = String.fromCodePoint(point);
  if (/[\n\v\f\r\u0085\u2028\u2029]/.test(character)) return '\n';
  const plain = PLAIN[UNUSUAL.indexOf(character.toLowerCase())];
  if (plain !== undefined) return plain;
  if (/[\t\p{Zs}]/u.test(character)) return ' ';
  if (/[\p{Cc}\p{Default_Ignorable_Code_Point}\u0640]/u.test(character)) return '';
  const alphabet = BOXED_ALPHABETS.find((first) => point >= first && point < first + 26);
  if (alphabet !== undefined) return String.fromCharCode(97 + point - alphabet);
  const folded = character
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{Script=Inherited}(?<![\u3099\u309a])|[\u0483-\u0489\u0591-\u05c7]/gu, '')
    .normalize('NFC')
    .replace('ß', 'ss');
  if (folded.length > LONGEST_FOLD) return character;
  return /^(?![a-z])\p{Script=Latin}$/u.test(folded) ? (latinLookAlike(folded) ?? folded) : folded;
}

const folds = new Map<number, string>();

/** One character in lower case, with no accent, width or style. An invisible one gives the empty string. */
export function foldCharacter(point: number): string {
  if (point >= 0xe0000 && point <= 0xe0fff) return '';
  const isStyledLetter = (point >= 0x1d400 && point <= 0x1d7ff) || (point >= 0x1f100 && point <= 0x1f1ff);
  if (point > 0xffff && !isStyledLetter) return String.fromCodePoint(point);
  let folded = folds.get(point);
  if (folded === undefined) {
    folded = computeFold(point);
    folds.set(point, folded);
  }
  return folded;
}
