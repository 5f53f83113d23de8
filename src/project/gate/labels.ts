import { sectionOf } from '../../core/model/references.ts';
import type { Model } from '../../core/model/schema.ts';
import { CONSEQUENCES, SINK_KINDS, WHO } from '../../core/model/vocabulary.ts';
import type { Project } from '../check/project.ts';

type Fields = Record<string, unknown>;

/** From the mildest value to the worst. A field that is left out has a default that depends on the element. */
const RANKS: Record<string, readonly unknown[]> = {
  trust: ['trusted', 'internal', 'unknown', 'untrusted'],
  writers: WHO,
  readers: ['owner', ...WHO],
  startedBy: [...WHO, undefined],
  consequence: CONSEQUENCES,
  kind: SINK_KINDS,
  private: [undefined, false, true],
  executed: [undefined, false, true],
  pinned: [true, false],
  assumed: [true, false, undefined],
  indirect: [true, false, undefined],
  reply: [true, false, undefined],
};
const LISTS = ['effects', 'reads', 'writes', 'contains'];
/** Nothing ranks these, so the earlier value stands. */
const UNRANKED = ['schema', 'supply'];

function riskier(field: string, was: unknown, now: unknown, model: Model): unknown {
  const exists = (id: unknown): boolean => sectionOf(model, id as string) !== undefined;
  if (field === 'supply' && !exists(was)) return now;
  if (LISTS.includes(field)) {
    if (was === 'unknown' || now === 'unknown') return 'unknown';
    const earlier = ((was ?? []) as string[]).filter((item) => !/reads|writes/.test(field) || exists(item));
    return earlier.length === 0 ? now : [...new Set([...((now ?? []) as string[]), ...earlier])];
  }
  const [before = -1, after = -1] = [was, now].map((value) => RANKS[field]?.indexOf(value));
  return before >= 0 && after > before ? now : was;
}

/**
 * A hand-written element that the base has too, with the riskier of the two values of each label. To take the base's
 * whole would hide a label that the same change makes worse.
 */
export function withRiskierLabels(id: string, before: Project, after: Project): Fields | undefined {
  const section = sectionOf(after.model, id);
  const isWritten = ({ details }: Project): boolean => details.has(id) && !details.get(id)?.discoveredBy;
  if (!section || section === 'controls' || !isWritten(before) || !isWritten(after)) return undefined;
  const [was, now] = [before.model[section][id], after.model[section][id]] as [Fields | undefined, Fields];
  if (!was) return undefined;
  const labels = [...Object.keys(RANKS), ...LISTS, ...UNRANKED].map((field) => [
    field,
    riskier(field, was[field], now[field], after.model),
  ]);
  return Object.fromEntries(
    Object.entries({ ...now, ...Object.fromEntries(labels) }).filter(([, value]) => value !== undefined),
  );
}
