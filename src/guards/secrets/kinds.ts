import type { TokenKind } from './token-formats.ts';

export type PersonalDataKind = 'email' | 'phone' | 'card' | 'iban';

export type SecretKind =
  | TokenKind
  | 'private-key'
  | 'connection-string'
  | 'authorization'
  | 'password'
  | 'aws-secret-key'
  | 'generic-secret'
  | 'known-value'
  | 'canary'
  | PersonalDataKind;

/** `text.slice(start, end)` is the secret. It is not copied here, so a finding is safe to log. */
export interface SecretFinding {
  kind: SecretKind;
  start: number;
  end: number;
}

export interface SecretOptions {
  /** Also look for personal data: every kind, or the listed ones. */
  personalData?: boolean | readonly PersonalDataKind[];
  /** Secrets of your own, of any shape. They are found encoded too. */
  knownValues?: readonly string[];
  /** Like `knownValues`, but reported as `canary`. See `createCanary`. */
  canaries?: readonly string[];
  /** Rules to switch off. */
  disable?: readonly SecretKind[];
  /** Exact values that are no secret, such as your support address. */
  allow?: readonly string[];
}

/** `from` is where the evidence starts, such as the name before a password. A stream never cuts after it. */
export type Report = (kind: SecretKind, start: number, end: number, from?: number) => void;

export interface SecretRule {
  /** Reports its matches in order of their start. */
  find(text: string, report: Report): void;
  /** For a match that can hold a space: where one may have begun, given a text that ends with a break. Else -1. */
  unfinished?(text: string): number;
}
