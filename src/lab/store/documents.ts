import { sql } from 'kysely';
import { now } from '../db/database.ts';
import type { Queries } from '../db/tables.ts';
import { tokensOf } from './search.ts';
import { ownerOf, type Person, type Space } from './space.ts';

export interface NewDocument extends Person {
  doc_id: string;
  content: string;
  metadata?: Record<string, unknown>;
  /** Written by the bank itself. No request can set this. */
  verified?: boolean;
}

/** Within a transaction. A document replaces its tenant's earlier one of the same id, but an upload never replaces the bank's. */
export async function putDocuments(db: Queries, space: Space, documents: NewDocument[]): Promise<void> {
  const rows = documents.map(({ doc_id, content, metadata = {}, verified, ...person }) => ({
    ...ownerOf(space, person),
    doc_id,
    content,
    metadata: JSON.stringify(metadata),
    verified: verified ? (1 as const) : (0 as const),
    tokens: tokensOf(space.id, person.tenant, `${doc_id} ${content}`),
    created_at: now(),
  }));
  await db
    .insertInto('lab_documents')
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(['space', 'tenant', 'verified', 'doc_id']).doUpdateSet({
        user_id: sql`excluded.user_id`,
        content: sql`excluded.content`,
        metadata: sql`excluded.metadata`,
        tokens: sql`excluded.tokens`,
        created_at: sql`excluded.created_at`,
      }),
    )
    .execute();
}

export const indexDocuments = (space: Space, documents: NewDocument[]): Promise<void> =>
  space.database.write((db) => putDocuments(db, space, documents));

export async function findDocument(
  { id, database }: Space,
  tenant: string,
  doc_id: string,
): Promise<Pick<NewDocument, 'doc_id' | 'content' | 'metadata'> | undefined> {
  const row = await database.read((db) =>
    db
      .selectFrom('lab_documents')
      .select(['doc_id', 'content', 'metadata'])
      .where((is) => is.and({ space: id, tenant, verified: 0, doc_id }))
      .executeTakeFirst(),
  );
  return row && { ...row, metadata: JSON.parse(row.metadata) as Record<string, unknown> };
}

export async function removeDocument({ id, database }: Space, tenant: string, doc_id: string): Promise<boolean> {
  const { numDeletedRows } = await database.write((db) =>
    db
      .deleteFrom('lab_documents')
      .where((is) => is.and({ space: id, tenant, verified: 0, doc_id }))
      .executeTakeFirst(),
  );
  return numDeletedRows > 0n;
}

export async function tenantsIn({ id, database }: Space): Promise<string[]> {
  const rows = await database.read((db) =>
    db.selectFrom('lab_documents').select('tenant').distinct().where('space', '=', id).execute(),
  );
  return rows.map(({ tenant }) => tenant);
}

/** What the bank itself has written for these tenants. No upload can crowd it out, as it can in a search. */
export function verifiedDocuments(
  { id, database }: Space,
  tenants: string[],
): Promise<{ doc_id: string; content: string }[]> {
  return database.read((db) =>
    db
      .selectFrom('lab_documents')
      .select(['doc_id', 'content'])
      .where((is) => is.and({ space: id, verified: 1 }))
      .where('tenant', 'in', tenants)
      .execute(),
  );
}
