import { writeFileSync } from 'node:fs';
import { toJSONSchema } from 'zod/mini';
import { modelFileSchema } from '../../src/core/model/schema.ts';

export function writeJsonSchema(): void {
  const schema = toJSONSchema(modelFileSchema, { target: 'draft-7', io: 'input' });
  writeFileSync('edgecut.schema.json', `${JSON.stringify({ title: 'edgecut threat model', ...schema }, null, 2)}\n`);
}
