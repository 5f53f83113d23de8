import { findSecrets } from '../../guards/secrets/find.ts';
import type { SecretOptions } from '../../guards/secrets/kinds.ts';
import { Refusal } from './tool.ts';

/** Refuses text that holds a secret, and names the kind but never the value. */
export function refuseSecrets(what: string, text: string, options: SecretOptions | undefined): void {
  const kinds = new Set(findSecrets(text, options).map(({ kind }) => kind));
  if (kinds.size > 0) throw new Refusal('ERR_SECRET', `The ${what} holds a secret: ${[...kinds].join(', ')}.`);
}
