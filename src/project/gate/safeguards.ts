import { isDeepStrictEqual } from 'node:util';
import { acceptancesOf } from '../../core/analysis/acceptances.ts';
import { emptyModel, REFERENCE_FIELDS, sectionOf } from '../../core/model/references.ts';
import type { Control, Model } from '../../core/model/schema.ts';
import { SECTIONS, type Section } from '../../core/model/vocabulary.ts';
import type { Report } from '../../core/report.ts';
import { recordOf } from '../check/corrections.ts';
import type { Project } from '../check/project.ts';
import { withRiskierLabels } from './labels.ts';

type Fields = Record<string, unknown>;

/** The base's version of a control, as far as the present one still covers the same ground. */
function earlierControl(was: Control | undefined, now: Control, model: Model): Control | undefined {
  if (was?.kind !== now.kind) return undefined;
  const config = [was.config, now.config].find((id) => id !== undefined && id in model.stores);
  const on = now.on.filter((id) => was.on.includes(id));
  const sessions = was.in?.filter((id) => now.in?.includes(id) ?? id in model.sessions) ?? now.in;
  return { ...now, on, in: sessions, config, allow: now.allow && [...new Set([...now.allow, ...(was.allow ?? [])])] };
}

/** A corrected element with the base's correction, if that was made of what is still discovered, and else with none. */
function earlierCorrection(section: Section, id: string, before: Project, after: Project): Fields {
  const discovered = after.details.get(id)?.overridden as Fields;
  const { overridden, corrected } = before.details.get(id) ?? {};
  const was = before.model[section][id] as Fields | undefined;
  const fields = corrected && was ? Object.fromEntries(corrected.map((field) => [field, was[field]])) : was;
  if (section === 'sessions') {
    // A threat model only adds to a session's lists, so just its other fields can hide anything.
    const lists = Object.entries(after.model.sessions[id] ?? {}).filter(([, value]) => Array.isArray(value));
    return { ...discovered, ...(corrected && fields), ...Object.fromEntries(lists) };
  }
  if (!overridden || !fields || !isDeepStrictEqual(recordOf(overridden, fields), recordOf(discovered, fields)))
    return discovered;
  const refersToGone = Object.keys(REFERENCE_FIELDS[section] ?? {}).some((field) =>
    [fields[field] ?? []].flat().some((other) => other !== 'unknown' && !sectionOf(after.model, other as string)),
  );
  if (refersToGone) return discovered;
  return corrected ? { ...discovered, ...fields } : fields;
}

/**
 * A project with the base's acceptances, controls, corrections and labels in place of its own. Undefined if they are the same.
 * `earlier` is the base's report with the ids that its findings have now.
 */
export function withSafeguardsOf(before: Project, after: Project, earlier: Report): Project | undefined {
  const model = { ...after.model, ...emptyModel() };
  for (const section of SECTIONS) Object.assign(model[section], after.model[section]);
  const moved = earlier.findings.flatMap(({ id, acceptance }) =>
    acceptance && acceptance.finding !== id ? { ...acceptance, finding: id } : [],
  );
  model.accept = [...acceptancesOf(before.model), ...moved];
  let differs = !isDeepStrictEqual(model.accept, acceptancesOf(after.model));
  for (const [id, { discoveredBy, overridden }] of after.details) {
    const section = (overridden || !discoveredBy) && sectionOf(after.model, id);
    if (!section) continue;
    const now = after.model[section][id];
    if (!overridden && isDeepStrictEqual(before.model[section][id], now)) continue;
    let element: unknown;
    if (overridden) element = earlierCorrection(section, id, before, after);
    else if (section === 'controls') element = earlierControl(before.model.controls[id], now as Control, model);
    else element = withRiskierLabels(id, before, after) ?? now;
    differs ||= !isDeepStrictEqual(element, now);
    if (element) model[section][id] = element as never;
    else delete model[section][id];
  }
  return differs ? { ...after, model } : undefined;
}
