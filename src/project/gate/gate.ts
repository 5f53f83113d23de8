import { compareReports } from '../../core/comparison.ts';
import type { CheckReport } from '../../core/report.ts';
import { checkProject, loadPaths } from '../check/check.ts';
import type { LoadOptions } from '../check/load.ts';
import type { Project } from '../check/project.ts';
import { type DiskTarget, openTarget } from '../check/target.ts';
import { listingOnly } from '../edit/folders.ts';
import { baseFolder } from './base-folder.ts';
import { resolveCommit } from './git.ts';
import { silencers } from './silencers.ts';

/** What `check` has once it has judged the work tree. */
interface Checked {
  paths: readonly string[];
  options: LoadOptions;
  project: Project;
  report: CheckReport;
}

/** The report with its comparison to a commit, and with the gate's verdict. The work tree is not touched. */
export async function gate(base: string, { paths, options, project, report }: Checked): Promise<CheckReport> {
  const commits = new Set<string>();
  const assumptions = [...report.assumptions];
  const open = (path: string): DiskTarget => {
    const target = openTarget(path);
    const commit = resolveCommit(target.root, base);
    commits.add(commit);
    const { folder, unversioned } = baseFolder(target, commit, paths.length === 1 ? project.files : []);
    for (const file of unversioned) assumptions.push(`Git ignores ${file}, so it counts as unchanged since the base.`);
    const isNewFile = target.file !== undefined && !isIn(folder, target.file);
    return isNewFile ? { root: target.root, folder: listingOnly(folder, []) } : { ...target, folder };
  };
  const before = await loadPaths(paths, { ...options, open });
  const earlier = checkProject(before, report.failOn);
  const unread = before.problems.filter(({ code }) => code !== 'ERR_NOTHING_TO_CHECK');
  const comparison = compareReports(earlier, report, {
    base,
    commit: [...commits].join(' '),
    silencers: silencers(before, project, earlier, report),
    unreadInBase: [...new Set(unread.flatMap(({ span }) => span?.file ?? []))],
  });
  if (report.problems.length > 0) comparison.verdict = 'fail';
  return { ...report, verdict: comparison.verdict, assumptions, comparison };
}

function isIn(folder: DiskTarget['folder'], path: string): boolean {
  try {
    return folder.read(path) !== undefined;
  } catch {
    return false;
  }
}
