import { randomUUID } from 'node:crypto';
import type { Signal } from '../../guards/index.ts';
import { now } from '../db/database.ts';
import { type NewDocument, putDocuments } from './documents.ts';
import { ownerOf, type Space } from './space.ts';

export interface Verdict {
  score: number;
  signals: Signal[];
}

export interface Quarantined extends Verdict {
  id: string;
  doc_id: string;
  user: string;
  content: string;
  created_at: string;
}

const MOST_LISTED = 200;

export async function quarantine(space: Space, document: NewDocument, verdict: Verdict): Promise<string> {
  const { doc_id, content, metadata = {} } = document;
  const row = { id: randomUUID(), ...ownerOf(space, document), doc_id, content, created_at: now() };
  await space.database.write((db) =>
    db
      .insertInto('lab_quarantine')
      .values({ ...row, metadata: JSON.stringify(metadata), verdict: JSON.stringify(verdict) })
      .execute(),
  );
  return row.id;
}

/** Oldest first. */
export async function listQuarantined(space: Space, tenant: string): Promise<Quarantined[]> {
  const rows = await space.database.read((db) =>
    db
      .selectFrom('lab_quarantine')
      .select(['id', 'doc_id', 'user_id as user', 'content', 'verdict', 'created_at'])
      .where((is) => is.and({ space: space.id, tenant }))
      .orderBy('created_at')
      .limit(MOST_LISTED)
      .execute(),
  );
  return rows.map(({ verdict, ...row }) => ({ ...row, ...(JSON.parse(verdict) as Verdict) }));
}

/** Takes a document out of the queue, and indexes it if it is released. Gives its `doc_id` if it was there. */
export function review(space: Space, tenant: string, id: string, release: boolean): Promise<string | undefined> {
  return space.database.write(async (db) => {
    const row = await db
      .deleteFrom('lab_quarantine')
      .where((is) => is.and({ space: space.id, tenant, id }))
      .returning(['doc_id', 'content', 'metadata', 'tenant', 'user_id as user'])
      .executeTakeFirst();
    if (row && release) await putDocuments(db, space, [{ ...row, metadata: JSON.parse(row.metadata) }]);
    return row?.doc_id;
  });
}
