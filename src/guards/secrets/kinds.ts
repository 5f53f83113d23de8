export const PERSONAL_DATA_KINDS = ['email', 'card', 'iban', 'national-id', 'ip-address', 'phone'] as const;
export type PersonalDataKind = (typeof PERSONAL_DATA_KINDS)[number];

export type SecretKind =
  | 'private-key'
  | 'connection-string'
  | 'authorization'
  | 'cookie'
  | 'password'
  | 'aws-secret-key'
  | 'generic-secret'
  | 'known-value'
  | 'canary'
  | PersonalDataKind
  // The name of a token format, or of one of your own patterns.
  | (string & {});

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
  /** Formats of your own, each under the kind that it is reported as. */
  patterns?: Readonly<Record<string, RegExp>>;
  /** Rules to switch off. */
  disable?: readonly SecretKind[];
  /** Exact values that are no secret, such as your support address. */
  allow?: readonly string[];
}

export type Report = (kind: SecretKind, start: number, end: number) => void;

/** Sees each place where a value may start that the end of the text leaves undecided. A stream waits there. */
export type Undecided = (start: number) => void;

interface Rule {
  /** Where a match may have begun that more text could still change, given a text that ends with a break. Else -1. */
  unfinished?(text: string): number;
}

/** Reads the whole text by itself. */
export interface SearchRule extends Rule {
  find(text: string, report: Report): void;
}

/** Is called wherever one of its signs stands. */
export interface SignRule extends Rule {
  /** Two characters or more each, whose Latin letters match in any case. `0` stands for any digit. */
  signs: readonly string[];
  /** The start of a long run of letters, digits and marks is a sign too. One rule may ask for that. */
  atLongRuns?: true;
  /** Returns the place from which its signs count again. */
  findAt(text: string, at: number, report: Report, undecided?: Undecided): number;
}

export type SecretRule = SearchRule | SignRule;
