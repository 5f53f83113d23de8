import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { acceptancesOf } from '../../core/analysis/acceptances.ts';
import { isWorse, type Silencer } from '../../core/comparison.ts';
import { sectionOf } from '../../core/model/references.ts';
import type { Report } from '../../core/report.ts';
import type { Project } from '../check/project.ts';
import { inline } from '../edit/render.ts';
import { withRiskierLabels } from './labels.ts';

type Fields = Record<string, unknown>;
type Repositories = Map<string, Fields | undefined>;

function fieldsOf({ model }: Project, id: string): Fields | undefined {
  const section = sectionOf(model, id);
  return section && { ...model[section][id], description: undefined };
}

const changedFields = (was: Fields | undefined, now: Fields): string[] =>
  Object.keys({ ...was, ...now }).filter((field) => !isDeepStrictEqual(was?.[field], now[field]));

const shown = (fields: Fields, names: readonly string[]): string =>
  names.map((name) => (fields[name] === undefined ? `no ${name}` : `${name}: ${inline(fields[name])}`)).join(', ');

function about({ details }: Project, kind: Silencer['kind'], target: string, message: string): Silencer {
  const span = details.get(target)?.span;
  return { kind, target, message, file: span?.file, line: span?.line };
}

function* acceptances(before: Project, after: Project): Iterable<Silencer> {
  const key = ({ finding, severity, owner, until }: Fields): string =>
    JSON.stringify([finding, severity, owner, until]);
  const earlier = new Set(acceptancesOf(before.model).map(key));
  for (const entry of acceptancesOf(after.model)) {
    if (earlier.has(key(entry))) continue;
    const { finding, severity, owner, until, reason } = entry;
    const message = `${owner} accepts \`${finding}\` as ${severity} until ${until}: ${reason}`;
    yield { kind: 'acceptance', target: finding, message };
  }
}

function* controlsAndCorrections(before: Project, after: Project): Iterable<Silencer> {
  for (const [id, { corrected, discoveredBy }] of after.details) {
    const control = discoveredBy ? undefined : after.model.controls[id];
    if (!corrected && (!control || control.kind === 'filter')) continue;
    const [was, now] = [fieldsOf(before, id), fieldsOf(after, id) ?? {}];
    const changed = changedFields(was, now);
    const earlier = before.details.get(id)?.corrected;
    const fields = corrected?.filter((field) => changed.includes(field) || !earlier?.includes(field)) ?? changed;
    if (fields.length === 0) continue;
    yield corrected
      ? about(
          after,
          'correction',
          id,
          `The threat model overrides what was discovered of \`${id}\`, with ${shown(now, fields)}.`,
        )
      : about(
          after,
          'control',
          id,
          `The control \`${id}\` is ${was ? 'changed to' : 'new, with'} ${shown(now, fields)}.`,
        );
  }
}

function* settings(before: Project, after: Project): Iterable<Silencer> {
  const [was, now] = [before, after].map(
    (project) => new Map(project.settings.map(({ file, repository }) => [file, repository])),
  ) as [Repositories, Repositories];
  for (const file of new Set([...was.keys(), ...now.keys()])) {
    const stated = now.get(file) ?? {};
    const fields = changedFields(was.get(file), stated);
    const message = `The repository is now said to have ${shown(stated, fields)}.`;
    if (fields.length > 0) yield { kind: 'setting', target: 'repository', message, file, line: 1 };
  }
}

/** A user's rows override the built-in ones, so any change to them counts. */
function* packs(before: Project, after: Project): Iterable<Silencer> {
  const earlier = new Map(before.settings.map((entry) => [entry.file, entry.packs]));
  for (const { file, packs: now } of after.settings) {
    const was = earlier.get(file) ?? [];
    if (isDeepStrictEqual(was, now)) continue;
    const changed = now.find((pack, at) => !isDeepStrictEqual(pack, was[at]));
    const where = changed ? posix.join(posix.dirname(file), changed.file) : file;
    const message = changed ? `The knowledge pack ${where} is new or changed.` : 'A knowledge pack is no longer used.';
    yield { kind: 'pack', target: where, message, file: where, line: 1 };
  }
}

/** Hand-written elements that changed on the path of a finding that is now gone or milder, or got a milder label. */
function* declarations(before: Project, after: Project, was: Report, now: Report): Iterable<Silencer> {
  const current = new Map(now.findings.map((finding) => [finding.id, finding]));
  const seen = new Set<string>();
  for (const finding of was.findings) {
    const successor = current.get(finding.id);
    if (successor && !isWorse(finding, { ...successor, status: finding.status })) continue;
    for (const id of [...finding.path, ...(finding.steeringPath ?? []), ...finding.origins]) {
      if (seen.has(id) || before.details.get(id)?.discoveredBy || id in before.model.controls) continue;
      seen.add(id);
      const fields = fieldsOf(after, id);
      const changed = changedFields(fieldsOf(before, id), fields ?? {});
      if (fields && changed.length === 0) continue;
      const edit = fields ? `now has ${shown(fields, changed)}` : 'is gone from the threat model';
      yield about(
        after,
        'declaration',
        id,
        `\`${id}\` ${edit}, and \`${finding.id}\` is ${successor ? 'milder' : 'gone'}.`,
      );
    }
  }
  for (const id of after.details.keys()) {
    const riskier = seen.has(id) ? undefined : withRiskierLabels(id, before, after);
    const fields = (riskier && fieldsOf(after, id)) ?? {};
    const milder = riskier ? changedFields({ ...riskier, description: undefined }, fields) : [];
    if (milder.length > 0) yield about(after, 'declaration', id, `\`${id}\` now has ${shown(fields, milder)}.`);
  }
}

/** The edits since the base that a reviewer must check against the real system, since the analysis believes them. */
export function silencers(before: Project, after: Project, was: Report, now: Report): Silencer[] {
  return [
    ...acceptances(before, after),
    ...controlsAndCorrections(before, after),
    ...settings(before, after),
    ...packs(before, after),
    ...declarations(before, after, was, now),
  ];
}
