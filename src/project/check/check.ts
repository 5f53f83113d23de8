import { isAbsolute, relative, sep } from 'node:path';
import { analyze } from '../../core/analysis/analyze.ts';
import { InputError } from '../../core/errors.ts';
import type { Severity } from '../../core/model/vocabulary.ts';
import type { CheckReport } from '../../core/report.ts';
import { combine, type Part } from './combine.ts';
import { type LoadOptions, loadProject } from './load.ts';
import type { Project } from './project.ts';
import { openTarget } from './target.ts';
import { today } from './today.ts';

async function loadPath(path: string, options: LoadOptions): Promise<Part> {
  const target = (options.open ?? openTarget)(path);
  const project = await loadProject(target, options);
  if (project.files.length === 0 && project.problems.length === 0) {
    const message = `Nothing was checked: \`${path}\` holds no model, workflow, client config, n8n export or source file. Name another path, or write an edgecut.yaml.`;
    project.problems.push({ code: 'ERR_NOTHING_TO_CHECK', message });
  }
  const root = relative('', target.root).replaceAll(sep, '/');
  const folder = root && `${root}/`;
  if (!isAbsolute(root) && !folder.startsWith('../')) project.pathPrefix = folder;
  return { project, folder, scope: target.file === undefined ? folder : `${folder}${target.file}/` };
}

/** Loads folders and files into one graph. With several, ids and paths start with where each came from. */
export async function loadPaths(paths: readonly string[], options: LoadOptions = {}): Promise<Project> {
  const parts = new Map<string, Part>();
  for (const path of paths) {
    const part = await loadPath(path, parts.size === 0 ? options : { ...options, home: undefined });
    parts.set(part.scope, part);
  }
  const [first] = parts.values();
  return first && parts.size === 1 ? first.project : combine([...parts.values()]);
}

/** For jobs that make no sense on part of a project. */
export function refuseProblems(project: Project): Project {
  if (project.problems.length > 0) throw new InputError(project.problems);
  return project;
}

export function checkProject(
  { model, details, files, assumptions, skipped, problems }: Project,
  failOn?: Severity,
): CheckReport {
  const report = analyze(model, { today: today(), failOn, details });
  return { ...report, verdict: problems.length > 0 ? 'fail' : report.verdict, files, assumptions, skipped, problems };
}
