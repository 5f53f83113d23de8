import { createHash } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import type { Engine, Queries } from '../db/tables.ts';
import { termsOf } from '../words.ts';
import type { Space } from './space.ts';

export interface Found {
  doc_id: string;
  tenant: string;
  content: string;
  verified: 0 | 1;
}

/** A word in more documents than this says little, and scoring them all would make a query grow with the corpus. */
const COMMON = 200;
const CANDIDATES = 24;
const RESULTS = 3;
const MOST_TERMS = 32;
const PREFIX_LENGTH = 12;

/** Each tenant's words are indexed under its own prefix, so that no tenant's documents slow or sway another's search. */
const prefixOf = (space: string, tenant: string): string =>
  createHash('sha256').update(`${space}\n${tenant}`).digest('hex').slice(0, PREFIX_LENGTH);

export function tokensOf(space: string, tenant: string, text: string): string {
  const prefix = prefixOf(space, tenant);
  // A question about "the URL" is about any document that holds one.
  return ['doc', ...termsOf(text.replace(/https?:\/\//g, ' url '))].map((term) => prefix + term).join(' ');
}

/** The ids of documents that hold all the tokens, from the database's full-text index. */
const HOLDING: Record<Engine, (tokens: string[]) => RawBuilder<unknown>> = {
  sqlite: (tokens) =>
    sql`select rowid as id from lab_search where lab_search match ${tokens.map((token) => `"${token}"`).join(' ')} order by rowid desc`,
  postgres: (tokens) => sql`select id from lab_documents where search @@ ${tokens.join(' & ')}::tsquery`,
};

async function lookUp(db: Queries, engine: Engine, groups: string[][]): Promise<number[][]> {
  const list = sql.raw(engine === 'sqlite' ? `group_concat(id)` : `string_agg(id::text, ',')`);
  const columns = groups.map(
    (tokens, at) =>
      sql`(select ${list} from (${HOLDING[engine](tokens)} limit ${sql.lit(COMMON)}) as hits) as ${sql.id(`c${at}`)}`,
  );
  const { rows } = await sql<Record<string, string | null>>`select ${sql.join(columns)}`.execute(db);
  return groups.map((_, at) => rows[0]?.[`c${at}`]?.split(',').map(Number) ?? []);
}

/** Shortlists by the rarity of the words matched. Where words are common, documents that hold them together count too. */
async function shortlist(db: Queries, engine: Engine, prefixes: string[], terms: string[]): Promise<number[]> {
  const tokens = prefixes.flatMap((prefix) => terms.map((term) => prefix + term));
  const lists = await lookUp(
    db,
    engine,
    tokens.map((token) => [token]),
  );
  const common = tokens.filter((_, at) => lists[at]?.length === COMMON);
  const together = prefixes
    .map((prefix) => common.filter((token) => token.startsWith(prefix)))
    .filter((group) => group.length > 1);
  if (together.length > 0) lists.push(...(await lookUp(db, engine, together)));
  const scores = new Map<number, number>();
  for (const ids of lists)
    for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + Math.log(1 + COMMON / ids.length));
  return [...scores]
    .sort(([a, first], [b, second]) => second - first || b - a)
    .slice(0, CANDIDATES)
    .map(([id]) => id);
}

/** BM25 over the shortlist alone, which gives one order on both engines and in every demo world. */
function rank<T extends { tokens: string }>(candidates: T[], terms: string[]): T[] {
  const counted = candidates.map((row) => {
    const words = row.tokens.split(' ').map((token) => token.slice(PREFIX_LENGTH));
    return { row, length: words.length, counts: terms.map((term) => words.filter((word) => word === term).length) };
  });
  const meanLength = counted.reduce((sum, { length }) => sum + length, 0) / counted.length;
  const rarity = terms.map((_, at) =>
    Math.log(1 + CANDIDATES / (counted.filter(({ counts }) => counts[at]).length + 0.5)),
  );
  return counted
    .map(({ row, length, counts }) => {
      const saturation = 1.2 * (0.25 + (0.75 * length) / meanLength);
      return { row, score: counts.reduce((sum, n, at) => sum + ((rarity[at] ?? 0) * n) / (n + saturation), 0) };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ row }) => row);
}

/** The documents of these tenants that best match the query. */
export async function search(space: Space, tenants: string[], query: string): Promise<Found[]> {
  const terms = [...new Set(termsOf(query))].slice(0, MOST_TERMS);
  if (terms.length === 0 || tenants.length === 0) return [];
  const prefixes = tenants.map((tenant) => prefixOf(space.id, tenant));
  const rows = await space.database.read(async (db) => {
    const ids = await shortlist(db, space.database.engine, prefixes, terms);
    if (ids.length === 0) return [];
    const columns = ['space', 'doc_id', 'tenant', 'content', 'verified', 'tokens'] as const;
    return db.selectFrom('lab_documents').select(columns).where('id', 'in', ids).orderBy('id', 'desc').execute();
  });
  // The prefixes are short hashes, so the rows have the last word on whose they are.
  const allowed = rows.filter((row) => row.space === space.id && tenants.includes(row.tenant));
  return rank(allowed, terms).slice(0, RESULTS);
}
