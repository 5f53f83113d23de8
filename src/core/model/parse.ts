import { InputError } from '../errors.ts';
import { checkElements } from './check-elements.ts';
import { checkShape } from './check-shape.ts';
import type { Model } from './schema.ts';

/** Checks a plain object against the model format. Throws an `InputError` that lists every problem. */
export function parseModel(input: unknown): Model {
  const { model, problems, missing, broken } = checkShape(input);
  const all = [...problems, ...missing, ...checkElements(model, broken)];
  if (Array.isArray(model.include) && model.include.length > 0) {
    const message = '`include` names files, which `parseModel` does not read. Load the file with `loadModel`.';
    all.push({ code: 'ERR_INVALID', path: ['include'], message });
  }
  if (all.length > 0) throw new InputError(all);
  return model;
}
