import type { Problem } from '../errors.ts';
import { sectionOf } from '../model/references.ts';
import type { Model } from '../model/schema.ts';
import { type ChangeKind, SECTIONS } from '../model/vocabulary.ts';
import { didYouMean } from '../spelling.ts';

/** Lost function and human effort, on one scale. */
const DEFAULT_COSTS: Record<ChangeKind, number> = {
  escape: 2,
  'move-secret': 2,
  'protect-config': 2,
  allowlist: 3,
  'pin-supply': 3,
  'close-handoff': 4,
  sandbox: 4,
  approval: 5,
  lock: 6,
  'remove-tool': 8,
  'split-session': 11,
  'narrow-writers': 25,
};

/** After these an element still does all that it did, so `keep` allows them. */
const PRESERVING: readonly ChangeKind[] = ['approval', 'allowlist', 'protect-config', 'pin-supply'];

/** Undefined for a change that the model file rules out. */
export type Pricing = (kind: ChangeKind, target: string) => number | undefined;

/** The ids under `fix` that name no element. A misspelt one would leave its element unprotected. */
export function unknownIds(model: Model): Problem[] {
  const { elements = {}, keep = [] } = model.fix ?? {};
  const uses = [
    ...keep.map((id, at) => ({ id, path: ['fix', 'keep', at] })),
    ...Object.keys(elements).map((id) => ({ id, path: ['fix', 'elements', id] })),
  ];
  return uses
    .filter(({ id }) => !sectionOf(model, id))
    .map(({ id, path }) => {
      const ids = SECTIONS.flatMap((section) => Object.keys(model[section]));
      return { code: 'ERR_INVALID', path, message: `Unknown id \`${id}\`.${didYouMean(id, ids)}` };
    });
}

/** The settings of several projects as those of one, in which each id has gained its project's scope. */
export function joinFixSettings(parts: readonly { model: Model; scope: string }[]): Model['fix'] {
  const configured = parts.filter(({ model }) => model.fix);
  if (configured.length === 0) return undefined;
  const elements = configured.flatMap(({ model, scope }) => {
    const { costs, elements: own = {} } = model.fix ?? {};
    const priced = costs ? SECTIONS.flatMap((section) => Object.keys(model[section])) : [];
    return [...priced, ...Object.keys(own)].map((id) => [scope + id, { ...costs, ...own[id] }]);
  });
  const keep = configured.flatMap(({ model, scope }) => (model.fix?.keep ?? []).map((id) => scope + id));
  return { elements: Object.fromEntries(elements), keep };
}

export function pricing(model: Model): Pricing {
  const { costs = {}, elements = {}, keep = [] } = model.fix ?? {};
  const kept = new Set(keep);
  return (kind, target) => {
    if (kept.has(target) && !PRESERVING.includes(kind)) return undefined;
    const cost = elements[target]?.[kind] ?? costs[kind] ?? DEFAULT_COSTS[kind];
    return cost === 'never' ? undefined : cost;
  };
}

/** Sums without the noise of binary fractions. */
export const totalCost = (changes: Iterable<{ cost: number }>): number =>
  Math.round([...changes].reduce((sum, { cost }) => sum + cost, 0) * 1e6) / 1e6;
