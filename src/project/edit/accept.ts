import { join } from 'node:path';
import * as z from 'zod/mini';
import { usageError } from '../../core/errors.ts';
import { type Acceptance, FORMAT_VERSION } from '../../core/model/schema.ts';
import { didYouMean } from '../../core/spelling.ts';
import { DeclaredModel } from '../../scan/model-file/read.ts';
import { checkProject, loadPaths, refuseProblems } from '../check/check.ts';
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

/** Renews the finding's entries wherever they stand, or else adds one to the main file. Returns the files changed. */
function record({ root, folder }: DiskTarget, modelFile: string, entry: Acceptance): string[] {
  const { documents } = new DeclaredModel(folder, modelFile);
  const entriesOf = (value: unknown): Acceptance[] => (value as { accept?: Acceptance[] } | null)?.accept ?? [];
  const isSame = ({ finding }: Acceptance): boolean => finding === entry.finding;
  const holders = documents.filter(({ value }) => entriesOf(value).some(isSame));
  const revisions = (holders.length > 0 ? holders : documents.slice(0, 1)).map(({ file, value }) => {
    const entries = entriesOf(value);
    const accept = holders.length > 0 ? entries.map((each) => (isSame(each) ? entry : each)) : [...entries, entry];
    return { path: join(root, file.path), before: file, text: rewrite(file, { ...(value as object), accept }) };
  });
  saveRevisions(revisions);
  return revisions.map(({ path }) => path);
}

/** Accepts one finding at its present severity, in the model file of the project that it belongs to. */
export async function acceptFinding(
  id: string,
  path: string,
  decision: Decision,
): Promise<{ entry: Acceptance; files: string[] }> {
  checkDecision(decision);
  const target = openTarget(path);
  const project = refuseProblems(await loadPaths([path]));
  const { findings } = checkProject(project);
  const finding = findings.find((each) => each.id === id);
  if (!finding) {
    const suggestion = didYouMean(
      id,
      findings.map((each) => each.id),
    );
    throw usageError(`There is no finding \`${id}\`.${suggestion} \`edgecut check\` lists them.`);
  }
  const scope = project.details.get(finding.element)?.scope;
  if (scope) return acceptFinding(id.replace(`:${scope}`, ':'), join(target.root, scope.slice(0, -1)), decision);
  const { owner, until, reason } = decision;
  const entry = { finding: id, severity: finding.severity, owner, until, reason };
  if (project.modelFile !== undefined) return { entry, files: record(target, project.modelFile, entry) };
  refusePartOfProject(target, path);
  const file = join(target.root, 'edgecut.yaml');
  saveFile(file, yamlDocument({ edgecut: FORMAT_VERSION, accept: [entry] }));
  return { entry, files: [file] };
}
