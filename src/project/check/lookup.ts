import { InputError } from '../../core/errors.ts';
import type { System } from '../../core/model/details.ts';
import { didYouMean } from '../../core/spelling.ts';

/** The element with this id, or else all that reports show under this name. */
export function idsNamed({ details }: System, name: string): Set<string> {
  const ids = details.has(name) ? [name] : [...details].filter(([, detail]) => detail.name === name).map(([id]) => id);
  if (ids.length > 0) return new Set(ids);
  throw new InputError({
    code: 'ERR_USAGE',
    message: `No element is called \`${name}\`.${didYouMean(name, details.keys())}`,
  });
}
