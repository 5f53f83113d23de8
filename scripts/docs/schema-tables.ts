import * as z from 'zod/mini';
import { elementSchemas, modelFileSchema } from '../../src/core/model/schema.ts';
import { provenance } from '../../src/knowledge/packs/row.ts';
import { sectionSchemas } from '../../src/knowledge/packs/schema.ts';
import { code, table } from './markdown.ts';

interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  enum?: string[];
}

const jsonSchema = (schema: z.ZodMiniType): Schema => z.toJSONSchema(schema) as Schema;

/** The fields of an object, but for those in `omit`. A required one is in bold. */
const fieldsOf = ({ properties = {}, required = [] }: Schema, omit: string[]): [string, Schema][] =>
  Object.entries(properties)
    .filter(([name]) => !omit.includes(name))
    .map(([name, field]) => [required.includes(name) ? `**${code(name)}**` : code(name), field]);

/** The fixed words that a field takes. */
const wordsOf = (field: Schema): string[] => [
  ...(field.enum ?? []),
  ...[field.items ?? [], field.anyOf ?? []].flat().flatMap(wordsOf),
];

// The lists with these words are long or recur, so the page explains each once under a heading of its own.
const HEADINGS: Record<string, string> = {
  anyone: 'who',
  exec: 'effects',
  critical: 'ranking',
  markdown: 'effects',
  approval: 'controls',
};

function meaningOf(field: Schema): string {
  const words = wordsOf(field);
  const heading = words.map((word) => HEADINGS[word]).find(Boolean);
  const text = (field.description ?? '').replace(' Default: false.', '');
  if (heading) return text.replace(/^[^.]+/, `[$&](#${heading})`);
  return words.length > 0 ? text.replace('.', `: ${words.map(code).join(', ')}.`) : text;
}

const fieldTable = (head: string[], schema: Schema, omit: string[]): string =>
  table(
    head,
    fieldsOf(schema, omit).map(([name, field]) => [name, meaningOf(field)]),
  );

export function threatModelFields(): string {
  const file = jsonSchema(modelFileSchema);
  return [
    fieldTable(['Top level', 'Meaning'], file, ['$schema', 'name', 'description', ...Object.keys(elementSchemas)]),
    ...Object.entries(elementSchemas).map(([name, element]) =>
      fieldTable([code(name), file.properties?.[name]?.description ?? ''], jsonSchema(element), ['description', 'was']),
    ),
  ].join('\n\n');
}

export const packSections = (): string =>
  table(
    ['Section', 'Fields of a row'],
    Object.entries(sectionSchemas).map(([name, rows]) => [
      code(name),
      fieldsOf(jsonSchema(rows).items ?? {}, Object.keys(provenance))
        .map(([field]) => field)
        .join(', '),
    ]),
  );
