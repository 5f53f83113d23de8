import type { Identity } from '../auth/roles.ts';
import type { Database } from '../db/database.ts';
import type { Owner } from '../db/tables.ts';

/** A set of documents, memories and approvals: the lab's own, or those of one demo world. */
export interface Space {
  id: string;
  database: Database;
}

/** The tenant of the bank's published documents. No caller can have this name. */
export const EVERYONE = '*';

export type Person = Pick<Identity, 'user' | 'tenant'>;

export const ownerOf = (space: Space, { user, tenant }: Person): Owner => ({ space: space.id, tenant, user_id: user });

export function emptySpace({ id, database }: Space): Promise<void> {
  return database.write(async (db) => {
    for (const table of ['lab_documents', 'lab_quarantine', 'lab_memories', 'lab_turns', 'lab_approvals'] as const) {
      await db.deleteFrom(table).where('space', '=', id).execute();
    }
  });
}
