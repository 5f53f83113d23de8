import { acceptancesOf } from '../../core/analysis/acceptances.ts';
import type { Span } from '../../core/errors.ts';
import { joinFixSettings } from '../../core/fix/costs.ts';
import { type Detail, withRemedies } from '../../core/model/details.ts';
import { emptyModel, sectionOf } from '../../core/model/references.ts';
import { renameIds } from '../../core/model/rename.ts';
import { SECTIONS } from '../../core/model/vocabulary.ts';
import type { Project } from './project.ts';

/** A project within a larger report. Its ids gain `scope` and its paths gain `folder`; either may be empty. */
export interface Part {
  project: Project;
  scope: string;
  folder: string;
}

function scopedDetail(id: string, detail: Detail, { scope, folder }: Part): Detail {
  const remedies = (): Detail['remedies'] =>
    detail.remedies?.map((remedy) => ({
      ...remedy,
      edits: remedy.edits.map((edit) => ({ ...edit, file: folder + edit.file })),
    }));
  return Object.assign('remedies' in detail ? withRemedies(detail, remedies) : { ...detail }, {
    name: detail.name ?? id,
    scope: scope + (detail.scope ?? ''),
    span: detail.span && { ...detail.span, file: folder + detail.span.file },
    trace: detail.trace?.map((step) => ({ ...step, file: folder + step.file })),
    cause: detail.cause && scope + detail.cause,
    undeclaredTools: detail.undeclaredTools?.map((tool) => scope + tool),
  });
}

type Fields = Record<string, unknown>;

function withListsOf(element: Fields, other: Fields): Fields {
  const joined = { ...other, ...element };
  for (const [field, list] of Object.entries(other))
    if (Array.isArray(list) && Array.isArray(element[field]))
      joined[field] = [...new Set([...element[field], ...list])];
  return joined;
}

/** Joins separate projects into one graph with no edge between them. Settings come from a part with no scope. */
export function combine(parts: readonly Part[]): Project {
  const top = parts.find(({ scope }) => scope === '')?.project;
  const model = { ...top?.model, ...emptyModel() };
  const details = new Map<string, Detail>();
  const clashes = new Set<string>();
  for (const part of parts) {
    const renamed = renameIds(part.project.model, (id) => part.scope + id);
    for (const [local, own] of part.project.details) {
      const id = part.scope + local;
      const [outer, detail] = [details.get(id), part.scope ? scopedDetail(local, own, part) : own];
      details.set(id, detail);
      if (!outer) continue;
      // Code that imports from a subproject finds the same things there, and may see more of what reaches them.
      const section = outer.discoveredBy && detail.discoveredBy && sectionOf(model, id);
      if (!section || section !== sectionOf(renamed, id)) clashes.add(id);
      else {
        details.set(id, { ...detail, trace: outer.trace ?? detail.trace });
        if (section === 'sessions' || !detail.corrected)
          renamed[section][id] = withListsOf(renamed[section][id] as Fields, model[section][id] as Fields) as never;
      }
    }
    for (const section of SECTIONS) Object.assign(model[section], renamed[section]);
  }
  model.fix = joinFixSettings(parts.map(({ project, scope }) => ({ model: project.model, scope })));
  model.accept = parts.flatMap(({ project, scope }) =>
    acceptancesOf(project.model).map((entry) => ({ ...entry, finding: entry.finding.replace(':', () => `:${scope}`) })),
  );
  const deepestFirst = parts.toSorted((a, b) => b.folder.length - a.folder.length);
  const within = (folder: string, span?: Span): Span | undefined => span && { ...span, file: folder + span.file };
  return {
    model,
    details,
    modelFile: top?.modelFile,
    packs: top?.packs ?? [],
    settings: parts.flatMap(({ project, folder }) =>
      project.settings.map((entry) => ({ ...entry, file: folder + entry.file })),
    ),
    files: parts.flatMap(({ project, folder }) => project.files.map((file) => folder + file)),
    assumptions: [...new Set(parts.flatMap(({ project }) => project.assumptions))],
    skipped: parts.flatMap(({ project, folder }) =>
      project.skipped.map((entry) => ({ ...entry, file: folder + entry.file })),
    ),
    used: parts.flatMap(({ project, folder }) => project.used.map((path) => folder + path)),
    warnings: parts.flatMap(({ project, folder }) =>
      project.warnings.map((warning) => ({ ...warning, file: warning.file && folder + warning.file })),
    ),
    problems: [
      ...parts.flatMap(({ project, folder }) =>
        project.problems.map((problem) => ({ ...problem, span: within(folder, problem.span) })),
      ),
      ...[...clashes].map((id) => ({
        code: 'ERR_INVALID' as const,
        span: details.get(id)?.span,
        message: `Two projects both give the id \`${id}\`. Rename one of the two.`,
      })),
    ],
    read(path) {
      const owner = deepestFirst.find(({ folder }) => path.startsWith(folder));
      return owner?.project.read(path.slice(owner.folder.length));
    },
  };
}
