import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { analyze } from '../../core/analysis/analyze.ts';
import { InputError } from '../../core/errors.ts';
import type { Severity } from '../../core/model/vocabulary.ts';
import type { CheckReport } from '../../core/report.ts';
import { combine, type Part } from './combine.ts';
import { type LoadOptions, loadProject } from './load.ts';
import { plannedWork } from './planned.ts';
import type { Project } from './project.ts';
import { openTarget } from './target.ts';
import { today } from './today.ts';

/** What the paths of a folder start with in a report on several. */
export function pathFromHere(root: string): string {
  const path = relative('', root).replaceAll(sep, '/');
  return path && `${path}/`;
}

async function loadPath(path: string, options: LoadOptions): Promise<Part> {
  const target = (options.open ?? openTarget)(path);
  const project = await loadProject(target, options);
  if (project.files.length === 0 && project.problems.length === 0) {
    const message = `Nothing was checked: \`${path}\` holds no threat model, workflow, client config, n8n export or source file. Name another path, or write an edgecut.yaml.`;
    project.problems.push({ code: 'ERR_NOTHING_TO_CHECK', message });
  }
  const folder = pathFromHere(target.root);
  if (!isAbsolute(folder) && !folder.startsWith('../')) project.pathPrefix = folder;
  const inner = target.file ?? target.within;
  return { project, folder, scope: inner === undefined ? folder : `${folder}${inner}/` };
}

/** Drops each part whose files a larger one has read, as with `check . app`. */
function withoutOverlap(parts: readonly Part[]): Part[] {
  const read = new Set<string>();
  const kept = new Set<Part>();
  for (const part of parts.toSorted(
    (a, b) => b.project.files.length - a.project.files.length || a.scope.length - b.scope.length,
  )) {
    const files = part.project.files.map((file) => resolve(part.folder, file));
    if (files.length === 0 || files.some((file) => !read.has(file))) kept.add(part);
    for (const file of files) read.add(file);
  }
  return parts.filter((part) => kept.has(part));
}

export const distinctPaths = (paths: readonly string[]): string[] => [
  ...new Map(paths.map((path) => [resolve(path), path])).values(),
];

/** Loads folders and files into one graph. With several, ids and paths start with where each came from. */
export async function loadPaths(paths: readonly string[], options: LoadOptions = {}): Promise<Project> {
  const parts: Part[] = [];
  for (const path of distinctPaths(paths))
    parts.push(await loadPath(path, parts.length === 0 ? options : { ...options, home: undefined }));
  const [first] = parts;
  return first && parts.length === 1 ? first.project : combine(withoutOverlap(parts));
}

/** A report saved over the model, or over a file with an agent, would destroy it. */
export function refuseOverwriting(output: string | undefined, paths: readonly string[], project: Project): void {
  if (output === undefined || !existsSync(output)) return;
  const [only, ...others] = distinctPaths(paths);
  const root = only === undefined || others.length > 0 ? '' : openTarget(only).root;
  const inputs = new Set([
    ...project.settings.map(({ file }) => file),
    ...[...project.details.values(), ...project.problems].flatMap(({ span }) => span?.file ?? []),
  ]);
  const real = realpathSync(output);
  if ([...inputs].map((file) => resolve(root, file)).some((file) => existsSync(file) && realpathSync(file) === real))
    throw new InputError({
      code: 'ERR_USAGE',
      message: `The report would replace ${output}, which is checked. Name another file.`,
    });
}

/** For jobs that make no sense on part of a project. */
export function refuseProblems(project: Project): Project {
  if (project.problems.length > 0) throw new InputError(project.problems);
  return project;
}

export function checkProject(project: Project, failOn?: Severity): CheckReport {
  const { model, details, files, assumptions, skipped, problems } = project;
  const report = analyze(model, { today: today(), failOn, details });
  const warnings = [...project.warnings, ...plannedWork(project)];
  let { verdict } = report;
  if (verdict === 'pass' && warnings.some(({ kind }) => kind !== 'unread')) verdict = 'review';
  return {
    ...report,
    verdict: problems.length > 0 ? 'fail' : verdict,
    files,
    assumptions,
    skipped,
    warnings,
    problems,
  };
}
