import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const digest = (seed: string): Buffer => createHash('shake256', { outputLength: 96 }).update(seed).digest();
const alphanumeric = (seed: string, length: number): string =>
  digest(seed).toString('base64').replace(/\W/g, '').slice(0, length);
const WORDS = ['sunflower', 'marmalade', 'blackbird', 'tangerine', 'lighthouse', 'snowdrop', 'kingfisher'];
const word = (seed: string): string => WORDS[(digest(seed)[0] as number) % WORDS.length] as string;

/** Made-up values, which differ from form to form. */
const VALUES: Record<string, (seed: string) => string> = {
  word,
  basic: (seed) => btoa(`ann:${alphanumeric(seed, 12)}`),
  phrase: (seed) => ['a', 'b', 'c', 'd'].map((part) => word(seed + part)).join(' '),
  password: (seed) =>
    `${alphanumeric(seed, 5)}7${'!#@%'[(digest(seed)[1] as number) % 4]}${alphanumeric(`${seed}+`, 5)}`,
  // As people choose them: Snowdrop42, tangerine1987!
  chosen(seed) {
    const [, style = 0, number = 0] = digest(seed);
    const stem = style % 2 ? word(seed) : word(seed).replace(/./, (first) => first.toUpperCase());
    return `${stem}${style % 3 ? 1950 + (number % 75) : number}${style % 5 < 2 ? '' : '!'}`;
  },
  leet: (seed) =>
    word(seed)
      .replace(/[aeios]/g, (letter) => '@310$'.charAt('aeios'.indexOf(letter)))
      .replace(/^\W/, 'S'),
  short: (seed) => alphanumeric(seed, 16),
  base32: (seed) =>
    alphanumeric(seed, 64)
      .toUpperCase()
      .replace(/[0189]/g, '')
      .slice(0, 32),
  urlsafe: (seed) => digest(seed).subarray(0, 32).toString('base64url'),
  alnum: (seed) => alphanumeric(seed, 32),
  hex: (seed) => digest(seed).toString('hex').slice(0, 32),
  base64: (seed) => digest(seed).subarray(0, 32).toString('base64'),
  uuid: (seed) =>
    digest(seed)
      .toString('hex')
      .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
};

export interface Form {
  form: string;
  text: string;
  start: number;
  end: number;
}

/** Reads model-labelled ways to write a credential, one a line. `«kind»` is the secret, and `⏎` a line break. */
export function readForms(path: string | URL): Form[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((form) => {
    const [, before = '', slots = '', after = ''] = /^([^«]*)(«.*»)(.*)$/s.exec(form.replaceAll('⏎', '\n')) ?? [];
    const secret = slots
      .replace(/«(\w+)»/g, (_, kind: string, at: number) => VALUES[kind]?.(form + at) as string)
      .replace(/=(?=.)/g, '');
    return { form, text: before + secret + after, start: before.length, end: before.length + secret.length };
  });
}

export const isCovered = ({ start, end }: Form, findings: { start: number; end: number }[]): boolean =>
  findings.some((finding) => finding.start <= start && finding.end >= end);
