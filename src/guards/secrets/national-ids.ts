import { modulo97, passesLuhn, passesMod11And10, passesVerhoeff, weightedSum } from './checksums.ts';
import type { Report } from './kinds.ts';
import { matchEnd, searchTail } from './search.ts';

interface IdFormat {
  /** A way of writing it that little else has. */
  shape?: string;
  /** One in ten rows of digits passes any checksum, so this way counts only after the number's name. */
  named?: [name: string, shape: string];
  /** Takes the letters and digits alone. */
  isValid(id: string): boolean;
}

const raw = String.raw;
const MONTH_DAY = raw`(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
const countdown = (from: number, length: number): number[] => Array.from({ length }, (_, at) => from - at);

/** What each letter in an odd place of a codice fiscale counts. A digit counts as the letter of its rank. */
const ODD_PLACES = [1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23];
const rankOf = (character: string): number => Number.parseInt(character, 36) - (/\d/.test(character) ? 0 : 10);

const FORMATS: Record<string, IdFormat> = {
  // These two have no checksum, only ranges that are never issued.
  'United States, Social Security number': {
    shape: raw`\d{3}-\d\d-\d{4}`,
    named: ['ssn|social security', raw`\d{3} ?\d\d ?\d{4}`],
    isValid: (id) => !/^(?:000|666|9)|^...00|0000$/.test(id),
  },
  'United Kingdom, National Insurance number': {
    shape: raw`[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D]`,
    isValid: (id) => !/^(?:BG|GB|KN|NK|NT|TN|ZZ)/.test(id),
  },
  'United Kingdom, NHS number': {
    named: ['nhs', raw`\d{3}[ -]?\d{3}[ -]?\d{4}`],
    isValid: (id) => weightedSum(id, countdown(10, 10)) % 11 === 0,
  },
  'Canada, Social Insurance Number': {
    named: ['sin|nas|social insurance', raw`[1-79]\d\d[ -]?\d{3}[ -]?\d{3}`],
    isValid: passesLuhn,
  },
  'France, NIR': {
    shape: raw`[12] ?\d\d ?(?:0[1-9]|1[0-2]) ?(?:\d\d|2[AB]) ?\d{3} ?\d{3} ?\d\d`,
    isValid: (id) => 97 - modulo97(id.slice(0, 13).replace('2A', '19').replace('2B', '18')) === Number(id.slice(13)),
  },
  'Belgium, national number': {
    shape: raw`\d\d\.\d\d\.\d\d-\d{3}\.\d\d`,
    isValid: (id) => ['', '2'].some((century) => 97 - modulo97(century + id.slice(0, 9)) === Number(id.slice(9))),
  },
  'Germany, tax identification number': {
    named: [raw`steuer[\w-]{0,24}|idnr|tax id`, raw`[1-9]\d ?\d{3} ?\d{3} ?\d{3}`],
    isValid: passesMod11And10,
  },
  'Netherlands, BSN': {
    named: ['bsn|burgerservicenummer', raw`\d{4}\.?\d\d\.?\d{3}`],
    isValid: (id) => weightedSum(id, [...countdown(9, 8), -1]) % 11 === 0,
  },
  'Spain, DNI and NIE': {
    shape: raw`(?:\d{8}|[XYZ]-?\d{7})-?[A-Z]`,
    isValid: (id) =>
      'TRWAGMYFPDXBNJZSQVHLCKE'[
        Number(id.slice(0, 8).replace(/[XYZ]/, (letter) => `${'XYZ'.indexOf(letter)}`)) % 23
      ] === id[8],
  },
  'Italy, codice fiscale': {
    shape: raw`[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]`,
    isValid(id) {
      const counts = [...id.slice(0, 15)]
        .map(rankOf)
        .map((rank, at) => (at % 2 === 0 ? (ODD_PLACES[rank] as number) : rank));
      return counts.reduce((sum, count) => sum + count) % 26 === rankOf(id.charAt(15));
    },
  },
  'Poland, PESEL': {
    named: ['pesel', raw`\d{11}`],
    isValid: (id) => weightedSum(id, [1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1]) % 10 === 0,
  },
  'Sweden, personnummer': {
    shape: raw`(?:19|20)?\d\d${MONTH_DAY}[-+]\d{4}`,
    isValid: (id) => passesLuhn(id.slice(-10)),
  },
  'Brazil, CPF': {
    shape: raw`\d{3}\.\d{3}\.\d{3}-\d\d`,
    named: ['cpf', raw`\d{11}`],
    isValid: (id) =>
      [9, 10].every((at) => ((weightedSum(id, countdown(at + 1, at)) * 10) % 11) % 10 === Number(id[at])),
  },
  'India, Aadhaar': {
    shape: raw`(?<!\d )[2-9]\d{3} \d{4} \d{4}(?! \d)`,
    named: ['aadhaa?r', raw`[2-9]\d{3}-?\d{4}-?\d{4}`],
    isValid: passesVerhoeff,
  },
  'China, resident identity number': {
    shape: raw`[1-8]\d{5}(?:19|20)\d\d${MONTH_DAY}\d{3}[\dX]`,
    isValid: (id) =>
      '10X98765432'[
        weightedSum(
          id,
          countdown(17, 17).map((power) => 2 ** power % 11),
        ) % 11
      ] === id[17],
  },
  'Australia, tax file number': {
    named: ['tfn|tax file', raw`\d{3} ?\d{3} ?\d{3}`],
    isValid: (id) => weightedSum(id, [1, 4, 3, 7, 5, 8, 6, 9, 10]) % 11 === 0,
  },
};

const whole = (shape: string): string => raw`(?<![A-Za-z\d]|\w[.-])(${shape})(?![A-Za-z\d]|[.-]\d)`;

function compile(): { any: RegExp; each: [RegExp, IdFormat][] } {
  const formats = Object.values(FORMATS);
  const each = formats.flatMap((format) => {
    const { shape, named } = format;
    const patterns = [
      shape && new RegExp(whole(shape), 'y'),
      named && new RegExp(raw`(?=${whole(named[1])})(?<=(?<![a-z])(?:${named[0]})(?![a-z])[^\d\n]{0,24})\1`, 'iy'),
    ];
    return patterns.flatMap((pattern): [RegExp, IdFormat][] => (pattern ? [[pattern, format]] : []));
  });
  const shapes = formats.flatMap(({ shape, named }) => [shape, named?.[1]]).filter(Boolean);
  return { any: new RegExp(whole(shapes.join('|')), 'y'), each };
}

let patterns: ReturnType<typeof compile> | undefined;
/** How every format starts, from its first digit. The group holds the letters that some have before it. */
const START = /(?=\d(?:[ .-]?\d){5}|\d\d[A-Z]\d\d[A-Z]\d{3})(?<=(?<![A-Za-z\d])([A-Z]{6}|[A-Z]{2} ?|[XYZ]-?|))/y;

export function findNationalId(text: string, firstDigit: number, report: Report): void {
  START.lastIndex = firstDigit;
  const letters = START.exec(text)?.[1];
  if (letters === undefined) return;
  patterns ??= compile();
  for (const start of letters ? [firstDigit - letters.length, firstDigit] : [firstDigit]) {
    if (matchEnd(patterns.any, text, start) < 0) continue;
    for (const [pattern, { isValid }] of patterns.each) {
      const end = matchEnd(pattern, text, start);
      if (end >= 0 && isValid(text.slice(start, end).replace(/\W/g, ''))) report('national-id', start, end);
    }
  }
}

export const openNationalId = (text: string): number =>
  searchTail(text, /\b(?:[A-Z]{2}|[A-Z]{0,2}\d[\dAB]*) (?:\d[\dAB]* )*$/, 40);
