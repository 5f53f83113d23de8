import { isSchema, type OpenField, openFields } from '../model/closed-schema.ts';
import type { Handoff } from '../model/schema.ts';
import { plainCopy, toDo } from './draft.ts';

type Schema = Record<string | number, unknown>;

/** Closed, and true to what is known: the values themselves are for the team to choose. */
export const choiceSchema = (): Schema => ({
  type: 'integer',
  description: toDo('list the values as an enum, or use this as an index into a list that code holds.'),
});

function mend(root: Schema, { path, why }: OpenField): void {
  const steps = ['schema', ...path];
  const key = steps.pop() as string | number;
  const parent = steps.reduce((at: unknown, step) => (isSchema(at) ? at[step] : undefined), root);
  if (!isSchema(parent)) return;
  const field = parent[key];
  if (why === 'admits extra properties' && isSchema(field)) {
    field.additionalProperties = false;
    delete field.patternProperties;
  } else parent[key] = choiceSchema();
}

/** The schema with each free field turned into a choice, and its closed fields as they were. */
export function closeSchema(schema: Handoff['schema']): Handoff['schema'] {
  const root: Schema = plainCopy({ schema });
  for (const field of openFields(schema)) mend(root, field);
  return openFields(root.schema).length === 0 ? (root.schema as Schema) : choiceSchema();
}
