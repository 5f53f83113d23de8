import { emptyModel, isUnknownWord, REFERENCE_FIELDS } from './references.ts';
import type { Model } from './schema.ts';
import { SECTIONS } from './vocabulary.ts';

/** A copy of a model with each id, and each reference to it, renamed. */
export function renameIds(model: Model, rename: (id: string) => string): Model {
  const renamed = { ...model, ...emptyModel() };
  for (const section of SECTIONS) {
    const fields = Object.keys(REFERENCE_FIELDS[section] ?? {});
    for (const [id, element] of Object.entries(model[section])) {
      const copy: Record<string, unknown> = { ...element };
      for (const field of fields) {
        const value = copy[field] as string | string[] | undefined;
        if (value === undefined || isUnknownWord(field, value)) continue;
        copy[field] = Array.isArray(value) ? value.map(rename) : rename(value);
      }
      renamed[section][rename(id)] = copy as never;
    }
  }
  return renamed;
}
