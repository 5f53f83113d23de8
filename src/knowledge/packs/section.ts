import type { Pack, RowOf, SectionName } from './schema.ts';

/** A user's packs, checked, in the order of the model file. They are plain data, and can be saved as JSON. */
export type Packs = readonly (Pack & { file: string })[];

export const NO_PACKS: Packs = [];

const rowsIn = <Name extends SectionName>(pack: Pack, name: Name): RowOf<Name>[] =>
  ((pack[name] ?? []) as RowOf<Name>[]).map((row) => ({ source: pack.source, versions: pack.versions, ...row }));

/**
 * The way in to one section. `builtIn` holds `?pack` imports, which are parsed at the first call and checked by a test
 * alone. `index` gets the built-in rows and then the user's, so a later row should win. It runs once for each `packs`.
 */
export function section<Name extends SectionName, Index>(
  name: Name,
  builtIn: readonly string[],
  index: (rows: RowOf<Name>[]) => Index,
): (packs?: Packs) => Index {
  const indexes = new WeakMap<Packs, Index>();
  let shipped: RowOf<Name>[] | undefined;
  let plain: Index | undefined;
  return (packs = NO_PACKS) => {
    if (plain && packs.length === 0) return plain;
    const key = packs.some((pack) => pack[name]) ? packs : NO_PACKS;
    shipped ??= builtIn.flatMap((json) => rowsIn(JSON.parse(json), name));
    if (!indexes.has(key)) indexes.set(key, index([...shipped, ...key.flatMap((pack) => rowsIn(pack, name))]));
    plain = indexes.get(NO_PACKS);
    return indexes.get(key) as Index;
  };
}
