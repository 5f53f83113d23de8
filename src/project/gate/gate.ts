import { compareReports } from '../../core/comparison.ts';
import type { CheckReport } from '../../core/report.ts';
import { checkProject, distinctPaths, loadPaths, pathFromHere } from '../check/check.ts';
import type { LoadOptions } from '../check/load.ts';
import { hasFile, type Project } from '../check/project.ts';
import { type DiskTarget, openTarget } from '../check/target.ts';
import { listingOnly } from '../edit/folders.ts';
import { baseFolder } from './base-folder.ts';
import { exclusions } from './exclusions.ts';
import { resolveCommit, versionedFiles } from './git.ts';
import { followMoves } from './moves.ts';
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
  /** The folder of each target, with what its paths start with in the report. */
  const prefixes = new Map<string, string>();
  const isSingle = distinctPaths(paths).length === 1;
  const open = (path: string): DiskTarget => {
    const target = openTarget(path);
    const commit = resolveCommit(target.root, base);
    commits.add(commit);
    const prefix = isSingle ? '' : pathFromHere(target.root);
    prefixes.set(target.root, prefix);
    const inside = project.files.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
    const { folder, unversioned } = baseFolder(
      target,
      commit,
      inside.filter((file) => !file.startsWith('../')),
    );
    for (const file of unversioned)
      assumptions.push(`Git ignores ${prefix}${file}, so it counts as unchanged since the base.`);
    const isNewFile = target.file !== undefined && !hasFile(folder, target.file);
    return isNewFile ? { root: target.root, folder: listingOnly(folder, []) } : { ...target, folder };
  };
  const before = await loadPaths(paths, { ...options, open });
  const earlier = followMoves({ project: before, report: checkProject(before, report.failOn) }, { project, report });
  const versioned = (): string[] =>
    [...prefixes].flatMap(([root, prefix]) => versionedFiles(root).map((file) => prefix + file));
  const unread = before.problems.filter(({ code }) => code !== 'ERR_NOTHING_TO_CHECK');
  const comparison = compareReports(earlier, report, {
    base,
    commit: [...commits].join(' '),
    silencers: [...silencers(before, project, earlier, report), ...exclusions(before, project, versioned)],
    unreadInBase: [...new Set(unread.flatMap(({ span }) => span?.file ?? []))],
  });
  if (report.problems.length > 0) comparison.verdict = 'fail';
  return { ...report, verdict: comparison.verdict, assumptions, comparison };
}
