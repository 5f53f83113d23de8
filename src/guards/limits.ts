export type GuardErrorCode = 'ERR_TOO_LARGE' | 'ERR_INVALID' | 'ERR_CLASSIFIER';

/** A guard could not judge its input. Treat the text as refused, never as clean. */
export class GuardError extends Error {
  override readonly name = 'GuardError';
  readonly code: GuardErrorCode;

  constructor(code: GuardErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The longest text that a guard takes, in UTF-16 code units. */
export const MAX_TEXT_LENGTH = 16 * 1024 * 1024;

export function checkString(text: unknown): asserts text is string {
  if (typeof text !== 'string') {
    throw new GuardError('ERR_INVALID', `Expected a string, but got ${text === null ? 'null' : typeof text}.`);
  }
}

/** Refuses what is no text, or too long. A guard never judges a part and calls it the whole. */
export function checkText(text: unknown): asserts text is string {
  checkString(text);
  if (text.length > MAX_TEXT_LENGTH) {
    throw new GuardError(
      'ERR_TOO_LARGE',
      `The text has ${text.length} characters, and a guard takes at most ${MAX_TEXT_LENGTH}. Split it first.`,
    );
  }
}
