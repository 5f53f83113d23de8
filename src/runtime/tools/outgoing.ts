import { InputError } from '../../core/errors.ts';
import { findSecrets } from '../../guards/secrets/find.ts';
import type { SecretOptions } from '../../guards/secrets/kinds.ts';
import { Refusal } from './tool.ts';

/** An entry of another shape would match nothing, and every call would be refused with no hint why. */
export function checkEntries(allow: readonly string[], shape: RegExp, expected: string): void {
  if (!Array.isArray(allow)) throw new InputError({ code: 'ERR_INVALID', message: '`allow` must be a list.' });
  for (const entry of allow) {
    if (!shape.test(entry))
      throw new InputError({ code: 'ERR_INVALID', message: `\`${entry}\` in \`allow\` must be ${expected}.` });
  }
}

/** Refuses text that holds a secret, and names the kind but never the value. */
export function refuseSecrets(what: string, text: string, options: SecretOptions | undefined): void {
  const kinds = new Set(findSecrets(text, options).map(({ kind }) => kind));
  if (kinds.size > 0) throw new Refusal('ERR_SECRET', `The ${what} holds a secret: ${[...kinds].join(', ')}.`);
}
