import { now } from '../db/database.ts';
import { ownerOf, type Person, type Space } from './space.ts';

export interface Memory extends Person {
  id: number;
  note: string;
}

export interface Turn {
  question: string;
  answer: string;
}

const MOST_RECALLED = 20;
const MOST_TURNS = 10;

/** PostgreSQL cannot store NUL, and a model can write it. */
const storable = (text: string): string => text.replaceAll('\0', '');

export async function remember(space: Space, person: Person, note: string): Promise<void> {
  const row = { ...ownerOf(space, person), note: storable(note), created_at: now() };
  await space.database.write((db) => db.insertInto('lab_memories').values(row).execute());
}

/** The latest notes, oldest first: one person's, or else everyone's. */
export async function recall(space: Space, person?: Person): Promise<Memory[]> {
  const notes = await space.database.read((db) =>
    db
      .selectFrom('lab_memories')
      .select(['id', 'note', 'tenant', 'user_id as user'])
      .where((is) => is.and(person ? ownerOf(space, person) : { space: space.id }))
      .orderBy('id', 'desc')
      .limit(MOST_RECALLED)
      .execute(),
  );
  return notes.reverse();
}

export function forget(space: Space, person: Person): Promise<void> {
  return space.database.write(async (db) => {
    for (const table of ['lab_memories', 'lab_turns'] as const) {
      await db
        .deleteFrom(table)
        .where((is) => is.and(ownerOf(space, person)))
        .execute();
    }
  });
}

export async function latestTurns(space: Space, person: Person, conversation_id: string): Promise<Turn[]> {
  const turns = await space.database.read((db) =>
    db
      .selectFrom('lab_turns')
      .select(['question', 'answer'])
      .where((is) => is.and({ ...ownerOf(space, person), conversation_id }))
      .orderBy('id', 'desc')
      .limit(MOST_TURNS)
      .execute(),
  );
  return turns.reverse();
}

export async function addTurn(space: Space, person: Person, conversation_id: string, turn: Turn): Promise<void> {
  const row = { ...ownerOf(space, person), conversation_id, question: turn.question, answer: storable(turn.answer) };
  await space.database.write((db) => db.insertInto('lab_turns').values(row).execute());
}
