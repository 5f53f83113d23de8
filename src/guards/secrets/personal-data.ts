import { modulo97, passesLuhn } from './checksums.ts';
import type { PersonalDataKind, Report, SecretRule } from './kinds.ts';
import { findNationalId, openNationalId } from './national-ids.ts';
import { eachHitAt, endOfDigits, matchEnd, matchesAt, searchTail } from './search.ts';

const MAIL_DOMAIN = /@(?:[A-Za-z\d\u00c0-\u024f-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![A-Za-z\d])/y;
const MAILBOX = /(?<=([\w.%+'\u00c0-\u024f\u0400-\u04ff-]{0,64}))/y;

function findEmails(text: string, report: Report): void {
  eachHitAt(text, '@', MAIL_DOMAIN, ({ 0: domain, index }) => {
    MAILBOX.lastIndex = index;
    let start = index - (MAILBOX.exec(text)?.[1]?.length ?? 0);
    while (start < index && ".'-".includes(text.charAt(start))) start++;
    const isImageOrRemote = /\.(?:png|jpe?g|gif|svg|webp)$/.test(domain) || text.slice(start, index) === 'git';
    if (start < index && !isImageOrRemote) report('email', start, index + domain.length);
  });
}

const CARD = /(?<![\w.-])(?:\d{13,19}|\d{4}([ \u00a0.-])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{4}))(?!\w|[.-]\d)/y;
const CARD_ISSUER =
  /^(?:4(?:\d{12}|\d{15}|\d{18})|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:35|6[0245])\d{14,17})$/;

function findCard(text: string, at: number, report: Report): void {
  const end = matchEnd(CARD, text, at);
  if (end < 0) return;
  const digits = text.slice(at, end).replace(/\D/g, '');
  if (CARD_ISSUER.test(digits) && passesLuhn(digits)) report('card', at, end);
}

const IBAN = /\b[A-Z]{2}\d{2}(?:[A-Z\d]{11,30}|(?:[ \u00a0][A-Z\d]{4}){2,7}(?:[ \u00a0][A-Z\d]{1,3})?)\b/y;

const passesMod97 = (iban: string): boolean => modulo97(iban.slice(4) + iban.slice(0, 4)) === 1;

function findIban(text: string, checkDigits: number, report: Report): void {
  const start = checkDigits - 2;
  const end = start < 0 ? -1 : matchEnd(IBAN, text, start);
  if (end < 0) return;
  // The last groups may be words that follow the number, such as `BIC` or `EUR`.
  for (const groups = text.slice(start, end).split(/\s/); groups.join('').length >= 15; groups.pop()) {
    if (!passesMod97(groups.join(''))) continue;
    report('iban', start, start + groups.join(' ').length);
    break;
  }
}

// A bare run of digits is more often an id, so a number needs a country code or a national way of grouping.
const PHONE =
  /(?<![\w.+/-])(?:\+[1-9](?:[ \u00a0.-]?(?:\d|\(\d{1,4}\))){6,14}|(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}|0[1-9]([ \u00a0.-])\d\d(?:\2\d\d){3}|0[1-9]\d{1,3} \d{3,4} ?\d{3,4})(?!\w|[.:-]\d)/y;

function findPhone(text: string, firstDigit: number, report: Report): void {
  for (
    let start = /[(+]/.test(text.charAt(firstDigit - 1)) ? firstDigit - 1 : firstDigit;
    start <= firstDigit;
    start++
  ) {
    const end = matchEnd(PHONE, text, start);
    if (end < 0) continue;
    const number = text.slice(start, end);
    const isDecimal = /^\+\d+\.\d+$/.test(number);
    if (!isDecimal && number.replace(/\D/g, '').length >= 9) report('phone', start, end);
    return;
  }
}

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = String.raw`${OCTET}(?:\.${OCTET}){3}`;
const IP_ADDRESS = new RegExp(
  String.raw`(?<![\w.]|\d-)${IPV4}(?!\w|\.\d)|(?<![\w.]|[\da-f:]:)(?:[\da-f]{1,4}|:)(?::[\da-f]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?(?![\w:])`,
  'iy',
);
/** Loopback, "any address" and masks point at nobody. */
const NOBODY = /^(?:127\.|0\.|255\.)/;
const VERSION = /(?<=(?:version|\bver\.?|\bv|firmware|release|build|section|chrome\/|==)["':= ]{0,4})/iy;

/** The first group of an address, from the dot or the colon that ends it. Most names in code fail here. */
const FIRST_GROUP = /(?<=(?<![\w.])([\da-f]{0,4}))/iy;

function findIpAddress(text: string, at: number, report: Report): number {
  FIRST_GROUP.lastIndex = at;
  const group = FIRST_GROUP.exec(text)?.[1];
  if (group === undefined) return at + 1;
  const start = at - group.length;
  const end = matchEnd(IP_ADDRESS, text, start);
  if (end < 0) return at + 1;
  const address = text.slice(start, end);
  // A scope in C++ or a slice in Python can be spelled like a short IPv6 address.
  const isAddress = address.includes(':')
    ? /\d/.test(address) && /[\da-f]{4}/i.test(address) && URL.canParse(`http://[${address}]`)
    : !NOBODY.test(address) && matchEnd(VERSION, text, start) < 0;
  if (isAddress) report('ip-address', start, end);
  return end;
}

const openDigits = (text: string): number => searchTail(text, /[+(\d][\d().\u00a0 -]*[ \u00a0]$/, 64);

/** Each is called at the first digit of a number. */
const NUMBERS = {
  card: { findAt: findCard, unfinished: openDigits },
  iban: {
    findAt: findIban,
    unfinished: (text: string) => searchTail(text, /[A-Z]{2}\d{2}[ \u00a0](?:[A-Z\d]{4}[ \u00a0])*$/, 48),
  },
  'national-id': { findAt: findNationalId, unfinished: openNationalId },
  phone: { findAt: findPhone, unfinished: openDigits },
};
/** Six digits or more, or two after capitals. Years, prices and the digits within a word are none. */
const LONG_NUMBER = /(?<![a-z\d])(?:\d(?:[ \u00a0.()-]{0,2}\d){5}|(?<=[A-Z]{2})\d\d)/y;

/** One rule for all kinds of number, so that a short one is passed over once. */
function numberRule(finders: (typeof NUMBERS)[keyof typeof NUMBERS][]): SecretRule {
  return {
    signs: ['00', '0(', '0\u00a0', ...[...' .-'].flatMap((gap) => [`0${gap}0`, `0${gap}(`])],
    findAt(text, at, report) {
      if (matchesAt(LONG_NUMBER, text, at)) for (const { findAt } of finders) findAt(text, at, report);
      return endOfDigits(text, at);
    },
    unfinished(text) {
      const begun = finders.map(({ unfinished }) => unfinished(text)).filter((start) => start >= 0);
      return begun.length > 0 ? Math.min(...begun) : -1;
    },
  };
}

const ipAddressRule: SecretRule = {
  signs: ['.0.', '.00.', '.000.', ...[...':0abcdef'].map((next) => `:${next}`)],
  findAt: findIpAddress,
};

export function personalDataRules(kinds: readonly PersonalDataKind[]): SecretRule[] {
  const numbers = kinds.flatMap((kind) => (kind === 'email' || kind === 'ip-address' ? [] : NUMBERS[kind]));
  return [
    ...(kinds.includes('email') ? [{ find: findEmails }] : []),
    ...(kinds.includes('ip-address') ? [ipAddressRule] : []),
    ...(numbers.length > 0 ? [numberRule(numbers)] : []),
  ];
}
