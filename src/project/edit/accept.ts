import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { acceptancesOf } from '../../core/analysis/acceptances.ts';
import { usageError } from '../../core/errors.ts';
import type { Acceptance, CauseAcceptance } from '../../core/model/schema.ts';
import { FORMAT_VERSION } from '../../core/model/vocabulary.ts';
import type { Finding } from '../../core/report.ts';
import { withFileLock } from '../../runtime/files/lock.ts';
import { MODEL_FILE_NAMES } from '../../scan/model-file/names.ts';
import { DeclaredModel } from '../../scan/model-file/read.ts';
import { checkProject, loadPaths, refuseProblems } from '../check/check.ts';
import { causeOrFinding } from '../check/lookup.ts';
import { hasFile } from '../check/project.ts';
import { type DiskTarget, openTarget, refusePartOfProject } from '../check/target.ts';
import { today } from '../check/today.ts';
import { yamlDocument } from './render.ts';
import { rewrite } from './rewrite.ts';
import { saveFile, saveRevisions } from './save.ts';

export type Decision = Pick<Acceptance, 'owner' | 'until' | 'reason'>;

function checkDecision({ owner, until, reason }: Decision): void {
  if (!owner.trim() || !reason.trim()) throw usageError('--owner and --reason must not be empty.');
  if (!z.iso.date().safeParse(until).success)
    throw usageError(`--until takes a real date as YYYY-MM-DD, and \`${until}\` is none.`);
  if (until < today()) throw usageError(`${until} has passed, so the acceptance would never hold. Give a later date.`);
}

type Entry = Acceptance | CauseAcceptance;

/** Puts the entry where the first that it renews stood, and takes its findings out of all others. */
function renewed(entries: readonly Entry[], entry: Entry, isPlaced: boolean): Entry[] {
  const ids = new Set(acceptancesOf({ accept: [entry] }).map(({ finding }) => finding));
  let placed = isPlaced;
  const result = entries.flatMap((old): Entry[] => {
    const kept = acceptancesOf({ accept: [old] }).filter(({ finding }) => !ids.has(finding));
    if (kept.length > 0)
      return 'finding' in old
        ? [old]
        : [{ ...old, findings: Object.fromEntries(kept.map((each) => [each.finding, each.severity])) }];
    if (placed) return [];
    placed = true;
    return [entry];
  });
  return placed ? result : [...result, entry];
}

/** Records an entry in a project's threat model, which is made if there is none. Returns the files changed. */
function record({ root, folder }: DiskTarget, named: string | undefined, entry: Entry): string[] {
  const modelFile = named ?? MODEL_FILE_NAMES.find((name) => hasFile(folder, name));
  if (modelFile === undefined) {
    const file = join(root, 'edgecut.yaml');
    saveFile(file, yamlDocument({ edgecut: FORMAT_VERSION, accept: [entry] }));
    return [file];
  }
  const { documents } = new DeclaredModel(folder, modelFile);
  const entriesOf = (value: unknown): Entry[] => (value as { accept?: Entry[] } | null)?.accept ?? [];
  const changes = (value: unknown): boolean =>
    !isDeepStrictEqual(renewed(entriesOf(value), entry, true), entriesOf(value));
  const holders = documents.filter(({ value }) => changes(value));
  const revisions = (holders.length > 0 ? holders : documents.slice(0, 1)).map(({ file, value }, at) => {
    const accept = renewed(entriesOf(value), entry, at > 0);
    return { path: join(root, file.path), before: file, text: rewrite(file, { ...(value as object), accept }) };
  });
  saveRevisions(revisions);
  return revisions.map(({ path }) => path);
}

/** Accepts a finding, or those of a cause, at the present severity, in the threat model of the project that has them. */
export async function accept(
  id: string,
  path: string,
  decision: Decision,
): Promise<{ findings: Finding[]; files: string[] }> {
  checkDecision(decision);
  const project = refuseProblems(await loadPaths([path]));
  const report = checkProject(project);
  const found = causeOrFinding(report, id);
  const ids = new Set('rule' in found ? [id] : found.findings);
  const findings = report.findings.filter((finding) => ids.has(finding.id));
  const first = findings[0] as Finding;
  const scope = project.details.get(first.element)?.scope ?? '';
  const local = (finding: Finding): string => finding.id.replace(`:${scope}`, ':');
  const { owner, until, reason } = decision;
  const entry: Entry =
    'rule' in found
      ? { finding: local(first), severity: first.severity, owner, until, reason }
      : {
          cause: id,
          owner,
          until,
          reason,
          findings: Object.fromEntries(findings.map((each) => [local(each), each.severity])),
        };
  const target = openTarget(scope ? join(openTarget(path).root, scope.slice(0, -1)) : path);
  const modelFile = scope ? target.file : project.modelFile;
  if (!scope && modelFile === undefined) refusePartOfProject(target, path);
  // The file is read again under the lock, so that commands that run at once all keep their entries.
  const files = await withFileLock(join(target.root, '.edgecut-accept'), () => record(target, modelFile, entry));
  return { findings, files };
}
