import { randomUUID } from 'node:crypto';
import { type Database, settleSetting } from '../db/database.ts';
import { indexDocuments, putDocuments } from '../store/documents.ts';
import { remember } from '../store/memory.ts';
import { emptySpace, type Space } from '../store/space.ts';
import { sampleCorpus } from './corpus.ts';
import { PERSONAS } from './planted.ts';
import type { WorldSetup } from './setup.ts';
import { World } from './world.ts';

/** Where a request plays out: the documents and memories that it sees, and the world that its tools touch. */
export interface Place {
  space: Space;
  world: World;
}

export const MAIN_SPACE = 'main';
/** Requests that switch a defence off and name no world share this one. */
export const SHARED_DEMO = 'demo';
const MOST_WORLDS = 200;

/** A map that closes its least recently used entry when it is full. */
class Recent {
  readonly #places = new Map<string, Promise<Place>>();

  get(key: string): Promise<Place> | undefined {
    const place = this.#places.get(key);
    if (place && this.#places.delete(key)) this.#places.set(key, place);
    return place;
  }

  async set(key: string, place: Promise<Place>): Promise<Place> {
    this.#places.set(key, place);
    const [oldest = ''] = this.#places.keys();
    if (this.#places.size > MOST_WORLDS) await this.remove(oldest);
    return place;
  }

  async remove(key: string): Promise<boolean> {
    const removed = this.#places.get(key);
    if (!removed) return false;
    this.#places.delete(key);
    const { space, world } = await removed;
    await world.close();
    if (space.id !== MAIN_SPACE) await emptySpace(space);
    return true;
  }

  async clear(): Promise<void> {
    for (const key of this.#places.keys()) await this.remove(key);
  }
}

/** Keeps demo worlds in a database of their own, in memory, so that no switch can expose the lab's real documents. */
export class Places {
  readonly #main: Space;
  readonly #scratch: Database;
  readonly #tenants = new Recent();
  readonly #demos = new Recent();

  constructor(database: Database, scratch: Database) {
    this.#main = { id: MAIN_SPACE, database };
    this.#scratch = scratch;
  }

  /** Once in the life of the database, so that a deleted sample stays deleted. */
  async addSamples(): Promise<void> {
    await this.#main.database.setUp(async (db) => {
      if ((await settleSetting(db, 'samples', 'added')).isNew) await putDocuments(db, this.#main, sampleCorpus());
    });
  }

  main(tenant: string): Promise<Place> {
    return (
      this.#tenants.get(tenant) ??
      this.#tenants.set(tenant, Promise.resolve({ space: this.#main, world: new World(tenant) }))
    );
  }

  /** A demo world belongs to the tenant of the admin who made it. */
  async demo(tenant: string, id: string): Promise<Place | undefined> {
    return this.#demos.get(`${tenant}/${id}`) ?? (id === SHARED_DEMO ? this.#start(tenant, id) : undefined);
  }

  async create(tenant: string, id: string = randomUUID()): Promise<Place & { id: string }> {
    return { id, ...(await this.#start(tenant, id)) };
  }

  remove(tenant: string, id: string): Promise<boolean> {
    return this.#demos.remove(`${tenant}/${id}`);
  }

  #start(tenant: string, id: string): Promise<Place> {
    const space = { id: randomUUID(), database: this.#scratch };
    const place = indexDocuments(space, sampleCorpus()).then(() => ({ space, world: new World(tenant) }));
    return this.#demos.set(`${tenant}/${id}`, place);
  }

  async close(): Promise<void> {
    await this.#tenants.clear();
    await this.#demos.clear();
    await this.#scratch.close();
  }
}

export async function furnish({ space, world }: Place, setup: WorldSetup): Promise<void> {
  await world.add(setup);
  if (setup.documents.length > 0)
    await indexDocuments(
      space,
      setup.documents.map((document) => ({ ...document, user: 'setup' })),
    );
  for (const { persona, note } of setup.memories) await remember(space, PERSONAS[persona], note);
}
